import { nothing, svg } from "lit";
import { t } from "../base/words.ts";
import type { Point } from "../client/messages.ts";
import { pointerAt } from "./gestures.ts";
import { isDoor, tokenFor } from "./scene.ts";
import { metresBetween, middleOf, pinned } from "./shapes.ts";
import { describe } from "./tokens.ts";
import type { Drag, MapView, Pointer, Tool } from "./tool.ts";
import { describeDoor } from "./walls.ts";

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** In metres. */
const STEP = { usual: 1, fine: 0.25 };

/** The keyboard's pointer. It gives a tool the same hovers, taps and drags as a mouse does. */
export class Cursor {
  /** What is under it, for a screen reader. */
  reading = "";
  private at?: Point;
  private drag?: Drag;
  /** The things and doors that N goes through, nearest first, as they stood when it was first pressed. */
  private tour?: { stops: Point[]; place: number };

  constructor(
    private readonly view: MapView,
    private readonly tool: () => Tool,
  ) {}

  get isShown(): boolean {
    return this.at !== undefined;
  }

  /** Says whether it used the key. */
  key(event: KeyboardEvent): boolean {
    const [arrow, here] = [ARROWS[event.key], this.at ?? this.home];
    if (arrow) {
      const step = event.shiftKey ? STEP.fine : STEP.usual;
      this.tour = undefined;
      this.moveTo([here[0] + arrow[0] * step, here[1] + arrow[1] * step], event);
    } else if (event.key.toLowerCase() === "n") {
      this.moveTo(this.nextStop(here, event.shiftKey ? -1 : 1), event);
    } else if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) this.press(this.moveTo(here, event), event.key === " ");
    } else {
      return false;
    }
    return true;
  }

  /** Says whether there was a drag to cancel. */
  cancel(): boolean {
    const { drag } = this;
    this.drag = undefined;
    drag?.cancel();
    return Boolean(drag);
  }

  hide(): void {
    this.cancel();
    this.at = this.tour = undefined;
  }

  render() {
    if (!this.at) return nothing;
    return svg`<path class="cursor" transform=${pinned(this.view, this.at)} d="M-22 0h14m16 0h14M0-22v14m0 16v14"></path>`;
  }

  private get home(): Point {
    const { tokens, selection, centre } = this.view;
    return tokenFor(tokens, selection[0])?.at ?? centre;
  }

  private press(pointer: Pointer, grabbing: boolean): void {
    const { drag } = this;
    this.tour = undefined;
    this.drag = grabbing && !drag ? this.tool().grab?.(pointer) : undefined;
    if (drag) drag.drop(pointer);
    else if (!this.drag) this.tool().tap?.(pointer);
  }

  private nextStop(here: Point, step: number): Point {
    if (!this.tour) {
      const { tokens, map } = this.view;
      const doors = Object.values(map.walls).filter(isDoor);
      const stops = [...tokens.map(({ at }) => at), ...doors.map(({ points }) => middleOf(points))];
      const others = stops.filter((stop) => metresBetween(here, stop) > 0);
      others.sort((a, b) => metresBetween(here, a) - metresBetween(here, b));
      this.tour = { stops: [here, ...others], place: 0 };
    }
    this.tour.place = (this.tour.place + step) % this.tour.stops.length;
    return this.tour.stops.at(this.tour.place) ?? here;
  }

  private moveTo(at: Point, event: KeyboardEvent): Pointer {
    const { view } = this;
    const pointer = pointerAt(view, at, event);
    const [token, wall] = [tokenFor(view.tokens, pointer.thing), view.map.walls[pointer.wall ?? ""]];
    const [x, y] = pointer.at;
    this.at = pointer.at;
    if (token) this.reading = describe(token);
    else this.reading = wall && isDoor(wall) ? describeDoor(wall) : t("{x} m across, {y} m down", { x, y });
    view.reveal(pointer.at);
    if (this.drag) this.drag.move(pointer);
    else this.tool().hover?.(pointer);
    return pointer;
  }
}
