import { html } from "lit";
import { t } from "../base/words.ts";
import type { MapView, Pointer, Tool } from "./tool.ts";

/** Marks a spot on everyone's map for a moment. */
export class Pointing implements Tool {
  readonly id = "point";
  readonly label = t("Point");
  readonly icon =
    "M11 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0M8.5 8.5a5 5 0 0 0 0 7m7 0a5 5 0 0 0 0-7M5.5 5.5a9.2 9.2 0 0 0 0 13m13 0a9.2 9.2 0 0 0 0-13";
  readonly shortcut = "p";

  constructor(private readonly view: MapView) {}

  /** Nobody else is looking at a scene that is backstage. */
  offered(): boolean {
    return !this.view.table.encounter;
  }

  tap({ at }: Pointer): void {
    this.view.table.client.point(at);
  }

  panel() {
    return html`<p>${t("Tap a spot, and everyone sees it.")}</p>`;
  }
}
