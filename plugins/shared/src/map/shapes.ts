/** Small pieces of plane geometry and SVG, for drawing. The rules' geometry is the server's. */
import { svg } from "lit";
import { t } from "../base/words.ts";
import type { Point } from "../client/messages.ts";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Whatever knows how many metres a pixel covers. */
interface Scale {
  readonly pixel: number;
}

/** In pixels, for the monospaced type of labels. */
const LETTER_WIDTH = 6.7;
export const LABEL_HEIGHT = 18;

export const line = (points: readonly Point[]): string => (points.length ? `M${points.join(" ")}` : "");
export const outline = (points: readonly Point[]): string => (points.length ? `${line(points)}Z` : "");

export const metresBetween = ([ax, ay]: Point, [bx, by]: Point): number => Math.hypot(bx - ax, by - ay);
export const metres = (length: number): string => t("{metres} m", { metres: Number(length.toFixed(1)) });

export const between = ([ax, ay]: Point, [bx, by]: Point, share = 0.5): Point => [
  ax + (bx - ax) * share,
  ay + (by - ay) * share,
];

export const toCentimetre = ([x, y]: Point): Point => [Math.round(x * 100) / 100, Math.round(y * 100) / 100];

/** The point halfway along a polyline's middle segment. */
export function middleOf(points: readonly Point[]): Point {
  const [from = [0, 0], to = from] = points.slice(Math.floor(points.length / 2) - 1);
  return between(from, to);
}

export function metresToLine(at: Point, points: readonly Point[]): number {
  let nearest = Infinity;
  for (const [place, to] of points.entries()) {
    const from = points[place - 1] ?? to;
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const share = ((at[0] - from[0]) * dx + (at[1] - from[1]) * dy) / (dx * dx + dy * dy) || 0;
    nearest = Math.min(nearest, metresBetween(at, between(from, to, clamp(share, 0, 1))));
  }
  return nearest;
}

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function boxAround(points: readonly Point[], margin = 0): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x - margin);
    box.top = Math.min(box.top, y - margin);
    box.right = Math.max(box.right, x + margin);
    box.bottom = Math.max(box.bottom, y + margin);
  }
  return box;
}

export const overlap = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** A transform under which lengths are the screen's pixels, measured from this point. */
export const pinned = ({ pixel }: Scale, at: Point): string => `translate(${at}) scale(${pixel})`;

export const labelWidth = (text: string): number => text.length * LETTER_WIDTH + 10;

/** Text on a plate of the same size at any zoom, `rise` pixels above a point. */
export function label(scale: Scale, at: Point, text: string, tone = "accent", rise = 18) {
  const width = labelWidth(text);
  return svg`<g class="label ${tone}" transform=${pinned(scale, at)}>
    <rect x=${-width / 2} y=${-rise - LABEL_HEIGHT / 2} width=${width} height=${LABEL_HEIGHT} rx="2"></rect>
    <text y=${-rise}>${text}</text>
  </g>`;
}

export const dot = ({ pixel }: Scale, [x, y]: Point, tone = "accent") =>
  svg`<circle class="dot ${tone}" cx=${x} cy=${y} r=${4 * pixel}></circle>`;
