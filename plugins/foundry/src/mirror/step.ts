import type { World } from "../ports.ts";
import type { Entry, State } from "../shared.ts";

/** The table as a spectator sees it, which is all that a world may hold. */
export interface View {
  table: string;
  state: State;
  log: readonly Entry[];
}

export type Write = () => Promise<unknown>;

/** The writes that would bring one part of the world into line. There are none once it is, so repeats do no harm. */
export type Step = (view: View, world: World) => Write[];

export const batch = <Item>(items: Item[], write: (items: Item[]) => Promise<unknown>): Write[] =>
  items.length ? [() => write(items)] : [];
