import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import type { ReactiveControllerHost } from "lit";
import type { Point } from "../client/messages.ts";
import { type Box, clamp } from "./shapes.ts";

/** How much is drawn beyond each edge of the frame, as a share of its size. The styles say the same. */
const OVERDRAW = 0.5;
const MOST_PIXELS_A_METRE = 240;
const MOST_WHEN_FITTING = 56;
/** In pixels. */
const MARGIN = 12;
const ELBOW_ROOM = 36;

/** The pixels at the top and bottom of the frame that controls cover. */
type Covered = () => { top: number; bottom: number };

/**
 * Pans and zooms. During a gesture it slides what is already drawn, which costs the same for any map,
 * and has it drawn again when the gesture ends or an edge would show.
 */
export class Camera {
  /** The user has moved it, so it no longer fits itself to what there is to see. */
  steered = false;
  /** The size of the frame, in pixels. */
  width = 0;
  height = 0;
  private live = zoomIdentity;
  private drawn = zoomIdentity;
  private frame?: HTMLElement;
  private readonly behaviour = zoom<HTMLElement, unknown>();
  private readonly resizes = new ResizeObserver(([entry]) => entry && this.resize(entry.contentRect));

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly covered: Covered,
    mayPan: (event: Event) => boolean,
  ) {
    this.behaviour
      .filter(mayPan)
      .extent((): [Point, Point] => [
        [0, 0],
        [this.width, this.height],
      ])
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        this.live = transform;
        this.steered ||= Boolean(sourceEvent);
        if (!sourceEvent || this.showsAnEdge()) this.redraw();
        else this.slide();
      })
      .on("end", () => this.redraw());
  }

  /** The frame's first child is what slides. */
  attach(frame?: HTMLElement): void {
    if (frame === this.frame) return;
    this.resizes.disconnect();
    this.frame = frame;
    if (!frame) return;
    select(frame).call(this.behaviour).on("dblclick.zoom", null).call(this.behaviour.transform, this.live);
    this.resizes.observe(frame);
  }

  get isReady(): boolean {
    return this.width > 0;
  }

  /** The metres that a pixel covers. */
  get pixel(): number {
    return 1 / this.drawn.k;
  }

  get centre(): Point {
    return this.live.invert([this.width / 2, this.height / 2]);
  }

  /** What is drawn, which is more than the frame shows. */
  get area(): Box {
    return this.seenThrough(this.drawn, OVERDRAW);
  }

  pointAt(clientX: number, clientY: number): Point {
    const { left = 0, top = 0 } = this.frame?.getBoundingClientRect() ?? {};
    return this.live.invert([clientX - left, clientY - top]);
  }

  /** Keeps some of the map in the frame, and stops it from shrinking to a speck. */
  confineTo(width: number, height: number): void {
    const whole = Math.min(this.width / width, this.height / height, MOST_WHEN_FITTING);
    this.behaviour.scaleExtent([whole / 3, MOST_PIXELS_A_METRE]).constrain((transform) => {
      const [x, y] = transform.invert([this.width / 2, this.height / 2]);
      const slack = Math.min(this.width, this.height) / 3 / transform.k;
      return transform.translate(x - clamp(x, -slack, width + slack), y - clamp(y, -slack, height + slack));
    });
  }

  /** The pixels a metre at which a box fills what the controls leave of the frame. */
  scaleFor({ left, top, right, bottom }: Box): number {
    const { clear } = this;
    return Math.min((this.width - 2 * MARGIN) / (right - left), (clear.height - MARGIN) / (bottom - top));
  }

  fit(box: Box, most = MOST_WHEN_FITTING): void {
    this.centreOn(box, Math.min(this.scaleFor(box), most));
  }

  centreOn(box: Box, scale = this.live.k): void {
    const { top, height } = this.clear;
    const middle = zoomIdentity.translate(this.width / 2, top + height / 2).scale(scale);
    this.moveTo(middle.translate(-(box.left + box.right) / 2, -(box.top + box.bottom) / 2));
  }

  shows(at: Point): boolean {
    const [[x, y], { top, height }] = [this.live.apply(at), this.clear];
    return x > 0 && x < this.width && y > top && y < top + height;
  }

  zoomBy(factor: number): void {
    this.steered = true;
    if (this.frame) select(this.frame).call(this.behaviour.scaleBy, factor);
  }

  reveal(at: Point): void {
    const [[x, y], { top, height }] = [this.live.apply(at), this.clear];
    const room = Math.min(ELBOW_ROOM, height / 2);
    const dx = clamp(x, ELBOW_ROOM, this.width - ELBOW_ROOM) - x;
    const dy = clamp(y, top + room, top + height - room) - y;
    if (dx || dy) this.moveTo(this.live.translate(dx / this.live.k, dy / this.live.k));
  }

  /** Call it after each drawing too, which makes up for the slide so far. */
  slide(): void {
    const { live, drawn } = this;
    const scale = live.k / drawn.k;
    const [x, y] = [live.x - drawn.x * scale, live.y - drawn.y * scale];
    const sheet = this.frame?.firstElementChild;
    if (sheet instanceof HTMLElement) sheet.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  /** The band of the frame between the controls. */
  private get clear() {
    const { top, bottom } = this.covered();
    return { top, height: Math.max(this.height - top - bottom, this.height / 3) };
  }

  private moveTo(transform: ZoomTransform): void {
    if (this.frame && this.isReady && String(transform) !== String(this.live))
      select(this.frame).call(this.behaviour.transform, transform);
  }

  private seenThrough(transform: ZoomTransform, beyond: number): Box {
    const [left, top] = transform.invert([-beyond * this.width, -beyond * this.height]);
    const [right, bottom] = transform.invert([(1 + beyond) * this.width, (1 + beyond) * this.height]);
    return { left, top, right, bottom };
  }

  private showsAnEdge(): boolean {
    const [shown, { area }] = [this.seenThrough(this.live, 0), this];
    return shown.left < area.left || shown.top < area.top || shown.right > area.right || shown.bottom > area.bottom;
  }

  private redraw(): void {
    if (this.drawn === this.live) return;
    this.drawn = this.live;
    this.host.requestUpdate();
  }

  /** A hidden frame has no size, and keeps the one it had. */
  private resize({ width, height }: DOMRectReadOnly): void {
    if (!width || !height) return;
    [this.width, this.height] = [width, height];
    this.host.requestUpdate();
  }
}
