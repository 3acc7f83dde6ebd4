import { html, nothing, svg } from "lit";
import { t } from "../../base/words.ts";
import type { Point } from "../../client/messages.ts";
import { dot, label, line, metres, metresBetween } from "../shapes.ts";
import type { Drag, MapView, Pointer } from "../tool.ts";
import { snapped } from "./snapping.ts";

const same = (a?: Point, b?: Point) => !!a && !!b && metresBetween(a, b) === 0;

/** What the tools that draw have in common: a drag makes a line or a box, and taps make any shape. */
export abstract class Sketch {
  readonly prepares = true;
  private points: Point[] = [];
  private next?: Point;
  /** Each stays on the screen until the server has answered for it. */
  private sent: Point[][] = [];

  constructor(protected readonly view: MapView) {}

  /** Whether a drag draws a box, and not a line. */
  protected abstract get dragsBox(): boolean;
  /** The fewest and the most points of a shape that is tapped. */
  protected abstract get corners(): [number, number];
  /** The classes that a shape is drawn with. */
  protected abstract get look(): string;
  protected abstract send(points: Point[]): Promise<unknown>;

  grab(from: Pointer): Drag | undefined {
    if (this.points.length) return undefined;
    const start = snapped(this.view, from);
    const stretch = (to: Pointer) => {
      const end = snapped(this.view, to);
      const box: Point[] = [start, [end[0], start[1]], end, [start[0], end[1]], start];
      const isFlat = start[0] === end[0] || start[1] === end[1];
      [this.points, this.next] = [this.dragsBox && !isFlat ? box : [start, end], undefined];
    };
    const drop = (at: Pointer) => {
      stretch(at);
      this.finish();
    };
    return { move: stretch, drop, cancel: () => this.leave() };
  }

  tap(pointer: Pointer): void {
    const at = snapped(this.view, pointer, this.points);
    if (same(at, this.points.at(-1))) {
      this.finish();
      return;
    }
    // The second tap of a double tap that has just finished a shape starts no other.
    if (pointer.again && !this.points.length) return;
    const closes = same(at, this.points[0]);
    this.points = [...this.points, at];
    if (closes || this.points.length >= this.corners[1]) this.finish();
  }

  hover(over?: Pointer): void {
    this.next = over && snapped(this.view, over, this.points);
  }

  key({ key }: KeyboardEvent): boolean {
    if (!this.points.length || (key !== "Escape" && key !== "Backspace")) return false;
    this.points = key === "Escape" ? [] : this.points.slice(0, -1);
    return true;
  }

  leave(): void {
    [this.points, this.next] = [[], undefined];
  }

  overlay() {
    const { view, points, next, sent, look } = this;
    const [last, shape] = [points.at(-1), next && points.length ? [...points, next] : points];
    const reading = next && last ? [last, next] : points.length === 2 ? points : undefined;
    return svg`${[...sent, shape].map((each) => svg`<path class=${look} d=${line(each)}></path>`)}
      ${points.map((at) => dot(view, at))} ${next ? dot(view, next) : nothing}
      ${reading?.[0] && reading[1] ? label(view, reading[1], metres(metresBetween(reading[0], reading[1]))) : nothing}`;
  }

  /** How to draw, or while a shape is being tapped, the buttons that end it. */
  protected progress(hint: string) {
    if (!this.points.length) return html`<small>${hint} ${t("Hold Alt to draw without snapping.")}</small>`;
    const then = (act: () => void) => () => {
      act();
      this.view.requestUpdate();
    };
    return html`<div class="row">
      <small class="grow">${t("Tap the next corner, or the last one again to finish.")}</small>
      <button class="small" @click=${then(() => this.leave())}>${t("Cancel")}</button>
      <button class="small primary" ?disabled=${!this.isEnough} @click=${then(() => this.finish())}>${t("Finish")}</button>
    </div>`;
  }

  private get isEnough(): boolean {
    return new Set(this.points.map(String)).size >= this.corners[0];
  }

  private async finish(): Promise<void> {
    const { points, isEnough } = this;
    this.leave();
    if (!isEnough) return;
    this.sent = [...this.sent, points];
    await this.send(points);
    this.sent = this.sent.filter((each) => each !== points);
    this.view.requestUpdate();
  }
}
