import { html, nothing, svg } from "lit";
import { createRef, ref } from "lit/directives/ref.js";
import { t } from "../../base/words.ts";
import type { Point } from "../../client/messages.ts";
import { dot, line, metres, metresBetween } from "../shapes.ts";
import type { Drag, MapView, Pointer, Tool } from "../tool.ts";

/** A shorter line is a slip of the hand. */
const LEAST_PIXELS = 8;

/** Sets the map's scale from a line drawn over something whose length is known. */
export class Scale implements Tool {
  readonly id = "scale";
  readonly label = t("Scale");
  readonly icon = "M3 8v8M21 8v8M3 12h18M7 9l-3 3 3 3M17 9l3 3-3 3";
  readonly prepares = true;
  private ends?: [Point, Point];
  /** The second end still follows the pointer. */
  private open = false;
  /** Scaling twice would not be the same as scaling once. */
  private sending = false;
  private readonly input = createRef<HTMLInputElement>();

  constructor(private readonly view: MapView) {}

  grab(from: Pointer): Drag {
    const { ends, open } = this;
    return {
      move: (to) => {
        [this.ends, this.open] = [[from.at, to.at], true];
      },
      drop: (to) => this.finish(from.at, to.at),
      // A press that turns out to be a tap is cancelled too, and may be the second end.
      cancel: () => {
        [this.ends, this.open] = [ends, open];
      },
    };
  }

  tap({ at }: Pointer): void {
    if (this.ends && this.open) this.finish(this.ends[0], at);
    else [this.ends, this.open] = [[at, at], true];
  }

  hover(over?: Pointer): void {
    if (over && this.ends && this.open) this.ends[1] = over.at;
  }

  leave(): void {
    [this.ends, this.open] = [undefined, false];
  }

  labels() {
    const { view, ends } = this;
    return ends ? svg`<path class="guide accent" d=${line(ends)}></path>${ends.map((end) => dot(view, end))}` : nothing;
  }

  panel() {
    const { ends, open, view } = this;
    if (!ends || open) {
      const size = { width: metres(view.map.width), height: metres(view.map.height) };
      return html`<p role="status">
        <b>${t("Set the scale.")}</b> ${t("Drag over something whose length you know, or tap both its ends.")}
        <small>${t("The map is now {width} by {height}.", size)}</small>
      </p>`;
    }
    const drawn = metresBetween(...ends);
    return html`<form class="row" @submit=${(event: Event) => this.apply(event, drawn)}>
      <label class="row">
        ${t("Its length in metres")}
        <input class="length" ${ref(this.input)} type="number" min="0.01" step="any" required
          placeholder=${drawn.toFixed(1)} />
      </label>
      <button class="primary" aria-busy=${this.sending}>${t("Set the scale")}</button>
    </form>`;
  }

  private async finish(from: Point, to: Point): Promise<void> {
    this.leave();
    if (metresBetween(from, to) < LEAST_PIXELS * this.view.pixel) return;
    this.ends = [from, to];
    this.view.requestUpdate();
    await this.view.updateComplete;
    this.input.value?.focus();
  }

  private async apply(event: Event, drawn: number): Promise<void> {
    event.preventDefault();
    if (this.sending || !this.input.value) return;
    this.sending = true;
    const done = await this.view.command("map.scale", { factor: this.input.value.valueAsNumber / drawn });
    this.sending = false;
    if (done) this.view.use("play");
    this.view.requestUpdate();
  }
}
