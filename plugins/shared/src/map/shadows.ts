/** Cuts a blast's rings off at the walls that this seat knows. It only draws: the server says who is caught. */
import { svg } from "lit";
import type { Point, SeenMap, SeenWall } from "../client/messages.ts";
import { between, metresBetween, metresToLine, outline } from "./shapes.ts";

const isSolid = ({ kind, open }: SeenWall) => !open && kind !== "low" && kind !== "window";

/** The ground behind one straight piece of wall, out past `reach`. */
function shadow(at: Point, reach: number, from: Point, to: Point): string {
  const away = (point: Point, metres: number) => between(at, point, metres / (metresBetween(at, point) || 1));
  const far = 2 * Math.max(reach, metresBetween(at, from), metresBetween(at, to));
  const [first, last] = [away(from, far), away(to, far)];
  // A wall close by shades nearly half of the ground, so the far edge needs a corner in its middle.
  return outline([from, first, away(between(first, last), far), last, to]);
}

export function stoppedByWalls(map: SeenMap | undefined, at: Point, reach: number, rings: unknown) {
  const shadows = Object.values(map?.walls ?? {})
    .filter(isSolid)
    .flatMap(({ points }) =>
      points.slice(1).flatMap((to, place) => {
        const from = points[place] ?? to;
        return metresToLine(at, [from, to]) < reach ? svg`<path d=${shadow(at, reach, from, to)}></path>` : [];
      }),
    );
  if (!shadows.length) return rings;
  const id = `blast${[...at, reach].join("_")}`;
  return svg`<mask id=${id}><circle cx=${at[0]} cy=${at[1]} r=${2 * reach} fill="white"></circle>${shadows}</mask>
    <g mask="url(#${id})">${rings}</g>`;
}
