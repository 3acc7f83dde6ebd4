/** The pins of the journal's pages. */
import { mdiNoteText } from "@mdi/js";
import { html, svg } from "lit";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import type { Point } from "../client/messages.ts";
import { metresBetween, pinned, toCentimetre } from "./shapes.ts";
import type { MapView, Pointer, Tool } from "./tool.ts";

/** In pixels. */
const REACH = 14;

function pinsOf({ state }: Table) {
  return Object.values(state.pins).flatMap(({ id, at }) =>
    at && state.journal[id] ? { ...state.journal[id], at } : [],
  );
}

/** The id of the page that is pinned here. */
export const pinAt = ({ table, pixel }: MapView, at: Point): string | undefined =>
  pinsOf(table).find((pin) => metresBetween(pin.at, at) <= REACH * pixel)?.id;

/** A page that has been shown to nobody is marked as a secret, and is left out through the party's eyes. */
export function pinLayer(view: MapView, asParty: boolean) {
  return pinsOf(view.table).map(({ at, title, readers, public: isPublic }) => {
    const isSecret = !isPublic && readers?.length === 0;
    if (isSecret && asParty) return undefined;
    return svg`<g class="pin ${isSecret ? "unshown" : ""}" role="img" transform=${pinned(view, at)}>
      <title>${t("Page: {title}", { title })}</title>
      <rect x="-10" y="-10" width="20" height="20"></rect><path transform="scale(0.75) translate(-12 -12)" d=${mdiNoteText}></path>
    </g>`;
  });
}

/** It is not in the toolbar. The journal starts it, by setting the table's `pinning`. */
export class Pinning implements Tool {
  readonly id = "pin";
  readonly label = "";
  readonly icon = "";

  constructor(private readonly view: MapView) {}

  offered(): boolean {
    return false;
  }

  tap({ at }: Pointer): void {
    const { pinning: page = "" } = this.view.table;
    this.view.command("journal.pin", { page, at: toCentimetre(at) });
    this.view.use("play");
  }

  leave(): void {
    this.view.table.pinning = undefined;
  }

  panel() {
    const { state, pinning = "" } = this.view.table;
    return html`<div class="row">
      <p class="grow">${t("Tap where “{title}” goes.", { title: state.journal[pinning]?.title ?? "" })}</p>
      <button @click=${() => this.view.use("play")}>${t("Cancel")}</button>
    </div>`;
  }
}
