import { html, nothing, svg } from "lit";
import { t } from "../base/words.ts";
import type { Point } from "../client/messages.ts";
import { tokenFor } from "./scene.ts";
import { between, dot, label, line, metres, metresBetween } from "./shapes.ts";
import type { Drag, MapView, Pointer, Tool } from "./tool.ts";

/** A ruler. It never leaves this browser and knows no walls, so it can give nothing away. */
export class Measure implements Tool {
  readonly id = "measure";
  readonly label = t("Measure");
  readonly icon = "M3 16 16 3l5 5L8 21zM7 12l2.5 2.5M10 9l1.5 1.5M13 6l2.5 2.5";
  readonly shortcut = "m";
  private from?: Point;
  private to?: Point;
  /** One end has been tapped, and the other follows the pointer. */
  private open = false;

  constructor(private readonly view: MapView) {}

  grab(from: Pointer): Drag {
    const stretch = (to: Pointer) => {
      [this.from, this.to, this.open] = [this.snapped(from), this.snapped(to), false];
    };
    return { move: stretch, drop: stretch, cancel: () => {} };
  }

  tap(pointer: Pointer): void {
    this.to = this.snapped(pointer);
    if (!this.open) this.from = this.to;
    this.open = !this.open;
  }

  hover(over?: Pointer): void {
    if (over && this.open) this.to = this.snapped(over);
  }

  leave(): void {
    this.from = this.to = undefined;
    this.open = false;
  }

  labels() {
    const { view, from, to } = this;
    if (!from || !to) return nothing;
    return svg`<path class="guide accent" d=${line([from, to])}></path>${dot(view, from)}${dot(view, to)}
      ${label(view, between(from, to), metres(metresBetween(from, to)))}`;
  }

  panel() {
    const { from, to } = this;
    const reading = from && to && html`<b class="figure">${metres(metresBetween(from, to))}</b>`;
    return html`<p role="status">${reading ?? t("Drag, or tap both ends.")}</p>`;
  }

  /** Range is between centres. */
  private snapped({ at, thing }: Pointer): Point {
    return tokenFor(this.view.tokens, thing)?.at ?? at;
  }
}
