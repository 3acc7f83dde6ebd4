/** Who sees this seat's rolls. There is one setting, which every way of rolling reads, and it outlives a reload. */
import type { ReactiveControllerHost } from "lit";
import type { Table } from "../base/table.ts";
import { seatOf } from "../client/links.ts";
import type { Commands } from "../generated/schema.ts";

export type Visibility = NonNullable<Commands["roll"]["visibility"]>;

/** Where the setting is kept. Without `set` it is the host's to change, and the components only show it. */
export interface VisibilityStore {
  get(): Visibility;
  set?(visibility: Visibility): void;
}

const stores = new WeakMap<Table, VisibilityStore>();
const watchers = new Set<() => void>();

/** Where storage is blocked, the setting lasts until the page is closed. */
function inBrowser({ client }: Table): VisibilityStore {
  const name = () => `d6table.visibility.${seatOf(client)}`;
  let unstored: Visibility | undefined;
  globalThis.addEventListener?.("storage", ({ key }) => key === name() && visibilityChanged());
  return {
    get() {
      try {
        const stored = unstored ?? localStorage.getItem(name());
        return stored === "gm" || stored === "blind" ? stored : "public";
      } catch {
        return "public";
      }
    },
    set(visibility) {
      try {
        localStorage.setItem(name(), visibility);
        unstored = undefined;
      } catch {
        unstored = visibility;
      }
    },
  };
}

function storeOf(table: Table): VisibilityStore {
  const store = stores.get(table) ?? inBrowser(table);
  stores.set(table, store);
  return store;
}

export const visibilityOf = (table: Table): Visibility => storeOf(table).get();

export const canSetVisibility = (table: Table): boolean => storeOf(table).set !== undefined;

export function setVisibility(table: Table, visibility: Visibility): void {
  storeOf(table).set?.(visibility);
  visibilityChanged();
}

/** For a host with a setting of its own. It calls `visibilityChanged` whenever that changes. */
export function keepVisibilityIn(table: Table, store: VisibilityStore): void {
  stores.set(table, store);
  visibilityChanged();
}

export function visibilityChanged(): void {
  for (const watcher of watchers) watcher();
}

/** Draws an element again whenever the setting changes. */
export function followVisibility(host: ReactiveControllerHost): void {
  const redraw = () => host.requestUpdate();
  host.addController({ hostConnected: () => watchers.add(redraw), hostDisconnected: () => watchers.delete(redraw) });
}
