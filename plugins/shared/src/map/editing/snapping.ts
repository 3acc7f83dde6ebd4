import type { Point } from "../../client/messages.ts";
import { clamp, metresBetween, toCentimetre } from "../shapes.ts";
import type { MapView, Pointer } from "../tool.ts";

/** In pixels. */
const CORNER_REACH = 12;

/** The nearest point of a lattice of half cells, which holds every cell's corners and its centre. */
export function onGrid({ map }: MapView, { at, alt }: Pointer): Point {
  if (alt || !map.grid) return at;
  const step = map.grid / 2;
  const [left, top] = map.grid_origin ?? [0, 0];
  const rounded = (value: number, origin: number, most: number) =>
    clamp(origin + Math.round((value - origin) / step) * step, 0, most);
  return toCentimetre([rounded(at[0], left, map.width), rounded(at[1], top, map.height)]);
}

/** A corner of a wall or of the drawing in hand, so that walls meet with no gap, or else the grid. Alt turns it off. */
export function snapped(view: MapView, pointer: Pointer, drawn: readonly Point[] = []): Point {
  if (pointer.alt) return pointer.at;
  let [found, least]: [Point | undefined, number] = [undefined, CORNER_REACH * view.pixel];
  for (const { points } of [{ points: drawn }, ...Object.values(view.map.walls)]) {
    for (const corner of points) {
      const gap = metresBetween(pointer.at, corner);
      if (gap < least) [found, least] = [corner, gap];
    }
  }
  return found ?? onGrid(view, pointer);
}
