import type { Point } from "../client/messages.ts";
import { tokenAt, wallAt } from "./scene.ts";
import { clamp, toCentimetre } from "./shapes.ts";
import type { Drag, MapView, Pointer, Tool } from "./tool.ts";

/** In pixels: a press that strays further is a drag. */
const SLOP = { mouse: 4, finger: 10 };
/** In milliseconds. */
const DOUBLE_TAP = 450;

interface Press {
  down: PointerEvent;
  from: Pointer;
  drag?: Drag;
  moved: boolean;
}

export function pointerAt(view: MapView, [x, y]: Point, keys: MouseEvent | KeyboardEvent, again = false): Pointer {
  const { map, tokens, pixel } = view;
  const at = toCentimetre([clamp(x, 0, map.width), clamp(y, 0, map.height)]);
  return {
    at,
    thing: tokenAt(tokens, [x, y], pixel)?.id,
    // Found only when asked for, since it means a look at every wall.
    get wall() {
      return wallAt(map, at, pixel);
    },
    shift: keys.shiftKey,
    alt: keys.altKey,
    again,
  };
}

const strayed = (from: PointerEvent, to: PointerEvent, slack = 1) =>
  Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) >
  slack * SLOP[to.pointerType === "mouse" ? "mouse" : "finger"];

/** Turns a mouse or fingers into a tool's taps and drags. What the tool does not grab is left to the camera. */
export class Gestures {
  private press?: Press;
  private lastTap?: PointerEvent;

  constructor(
    private readonly view: MapView,
    private readonly tool: () => Tool,
    private readonly pointAt: (clientX: number, clientY: number) => Point,
  ) {}

  /** For the camera, which hears of a press just after this does. */
  readonly mayPan = (event: Event): boolean => event.type === "wheel" || !this.press?.drag;

  readonly down = (event: PointerEvent): void => {
    this.cancel();
    if (!event.isPrimary || event.button !== 0) return;
    const from = this.pointer(event);
    this.press = { down: event, from, drag: this.tool().grab?.(from), moved: false };
    if (this.press.drag) (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };

  readonly move = (event: PointerEvent): void => {
    const { press } = this;
    if (press?.down.pointerId === event.pointerId) {
      press.moved ||= strayed(press.down, event);
      if (!press.moved || !press.drag) return;
      press.drag.move(this.pointer(event));
    } else {
      const tool = this.tool();
      if (event.buttons || !tool.hover) return;
      tool.hover(this.pointer(event));
    }
    this.view.requestUpdate();
  };

  readonly up = (event: PointerEvent): void => {
    const { press, lastTap } = this;
    if (press?.down.pointerId !== event.pointerId) return;
    this.press = undefined;
    if (press.moved) {
      press.drag?.drop(this.pointer(event));
    } else {
      press.drag?.cancel();
      press.from.again = !!lastTap && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP && !strayed(lastTap, event, 2);
      this.lastTap = event;
      this.tool().tap?.(press.from);
    }
    this.view.requestUpdate();
  };

  readonly leave = (): void => {
    this.tool().hover?.();
    this.view.requestUpdate();
  };

  /** Says whether there was a drag to cancel. */
  readonly cancel = (): boolean => {
    const drag = this.press?.drag;
    this.press = undefined;
    drag?.cancel();
    if (drag) this.view.requestUpdate();
    return Boolean(drag);
  };

  /** Or the click that follows a tap would land on whatever the tap has brought up, such as Fire. */
  readonly withoutClick = {
    capture: true,
    handleEvent: (event: TouchEvent) => event.cancelable && event.preventDefault(),
  };

  private pointer(event: PointerEvent): Pointer {
    return pointerAt(this.view, this.pointAt(event.clientX, event.clientY), event);
  }
}
