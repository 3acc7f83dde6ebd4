import { nothing, type ReactiveController, svg } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { t } from "../base/words.ts";
import type { Entry, Point, Pointed } from "../client/messages.ts";
import { tokenFor } from "./scene.ts";
import { stoppedByWalls } from "./shadows.ts";
import { between, label, line, metresBetween, pinned } from "./shapes.ts";
import type { Surface } from "./tool.ts";

/** In milliseconds. The styles fade them out over the same time. */
const LASTS = 2400;
/** After a spell offline, only the last few are worth drawing. */
const MOST = 24;
const BURST = "M0-20v8M0 12v8M-20 0h8m24 0h8M-14-14l6 6m16 16 6 6M14-14l-6 6M-8 8l-6 6";

type Effect = () => unknown;

/** Shots, hits, blasts and pointing, each drawn for a moment. */
export class Effects implements ReactiveController {
  /** The latest pointing, for a screen reader. */
  reading = "";
  private shown: Effect[] = [];
  /** The last change that has been drawn. */
  private seq?: number;
  private stopListening?: () => void;

  constructor(private readonly view: Omit<Surface, "command">) {
    view.addController(this);
  }

  /** What happens while the map is off the screen is not played back. */
  hostDisconnected(): void {
    this.stopListening?.();
    this.seq = this.stopListening = undefined;
  }

  hostUpdate(): void {
    const { client, encounter } = this.view.table;
    if (encounter || !this.view.isConnected) return;
    this.stopListening ??= client.onPointing((pointed) => this.point(pointed));
    const { seq = client.seq } = this;
    this.seq = client.seq;
    const fresh = client.log.slice(client.log.findLastIndex((entry) => entry.seq <= seq) + 1);
    for (const entry of fresh) this.show(this.shot(entry) ?? this.blast(entry) ?? this.wound(entry));
  }

  render() {
    return repeat(
      this.shown,
      (effect) => effect,
      (effect) => svg`<g class="effect" aria-hidden="true">${effect()}</g>`,
    );
  }

  private show(effect?: Effect): void {
    if (!effect) return;
    this.shown = [...this.shown.slice(1 - MOST), effect];
    setTimeout(() => {
      this.shown = this.shown.filter((each) => each !== effect);
      this.view.requestUpdate();
    }, LASTS);
  }

  private placeOf(id?: string): Point | undefined {
    const token = id ? tokenFor(this.view.tokens, id) : undefined;
    return token?.lost ? undefined : token?.at;
  }

  private shot({ kind, actor, target, effect }: Entry): Effect | undefined {
    const [from, to] = [this.placeOf(actor), this.placeOf(target)];
    // An attack that waits on a reaction has no effect yet.
    if (kind !== "attack" || effect === undefined || !from || !to) return undefined;
    const hit = effect >= 0;
    const [muzzle, end] = [between(from, to, Math.min(0.6 / metresBetween(from, to), 0.5)), hit ? to : past(from, to)];
    return () => svg`<path class="shot ${hit ? "hit" : "miss"}" d=${line([muzzle, end])}></path>
      ${hit ? svg`<g transform=${pinned(this.view, to)}><path class="burst" d=${BURST}></path></g>` : label(this.view, to, t("Miss"), "plain", -26)}`;
  }

  private blast({ kind, point, reach = 0 }: Entry): Effect | undefined {
    if (kind !== "blast" || !point) return undefined;
    // In pixels, since a browser animates a picture of it at one pixel to the unit.
    const ring = (radius: number) => svg`<circle class="blast" r=${radius / this.view.pixel}></circle>`;
    const rings = () => svg`<g transform=${pinned(this.view, point)}>${ring(reach)}${ring(reach / 3)}</g>`;
    const { map } = this.view.table.state;
    return () => stoppedByWalls(map, point, reach, rings());
  }

  private wound({ lost, target, actor }: Entry): Effect | undefined {
    const at = this.placeOf(target ?? actor);
    return lost && at ? () => label(this.view, at, `−${lost}`, "solid bad", -26) : undefined;
  }

  private point({ by, at }: Pointed): void {
    const { view } = this;
    this.reading = t("{name} points at {x} m across, {y} m down", {
      name: by,
      x: Math.round(at[0]),
      y: Math.round(at[1]),
    });
    this.show(
      () => svg`<g transform=${pinned(view, at)}><circle class="ping" r="30"></circle><circle class="dot secret" r="5"></circle></g>
        ${by ? label(view, at, by, "solid secret", 42) : nothing}`,
    );
    view.requestUpdate();
  }
}

/** Where a shot that misses is drawn to: a little wide, and a little beyond. */
function past(from: Point, to: Point): Point {
  const [x, y] = between([0, 0], [to[0] - from[0], to[1] - from[1]], 1 / (metresBetween(from, to) || 1));
  return [to[0] + x - y, to[1] + y + x];
}
