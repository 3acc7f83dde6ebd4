/** How a thing's token looks: its emblem, in its side's frame, at its size. */
import type { Look } from "./ports.ts";
import { emblemOf, type Frame, type Kind, kindOf, type State, squaresOf, type Thing } from "./shared.ts";

/** The build writes a picture here for every emblem and side. */
export const PICTURES = "modules/d6table/emblems/";

export const lookFor = (kind: Kind, emblem: string | undefined, side: Frame): Look => ({
  picture: `${PICTURES}${emblemOf(kind, emblem)}-${side}.svg`,
  squares: squaresOf(kind, emblem),
  side,
});

/** A landmate is on its pilot's side. */
export function lookOf(state: State, { id, emblem, pilot }: Thing): Look {
  return lookFor(kindOf(state, id), emblem, state.characters[pilot ?? id]?.side ?? "neutral");
}
