import { nothing, svg } from "lit";
import { t } from "../base/words.ts";
import type { SeenMap, SeenWall } from "../client/messages.ts";
import { isDoor } from "./scene.ts";
import { between, line, metresBetween, middleOf, pinned } from "./shapes.ts";

/** In the order that they are drawn. */
const KINDS = ["low", "wall", "window"] as const;
/** In pixels: a shorter door has no room for a padlock. */
const ROOM_FOR_A_LOCK = 16;

/** One path for each kind, however many walls there are. */
export function wallLayer(walls: SeenMap["walls"]) {
  const all = Object.values(walls);
  const crates = all.filter(({ kind, points }) => kind === "low" && String(points[0]) === String(points.at(-1)));
  const lines = KINDS.map((kind) => {
    const path = all.flatMap((wall) => (wall.kind === kind ? line(wall.points) : [])).join("");
    return svg`<path class="casing ${kind}" d=${path}></path><path class="wall ${kind}" d=${path}></path>`;
  });
  return svg`<path class="crates" d=${crates.map(({ points }) => line(points)).join("")}></path>${lines}`;
}

export function describeDoor({ kind, open, locked }: SeenWall): string {
  const state = t(open ? "open" : locked ? "locked" : "shut");
  return t(kind === "door" ? "Door, {state}" : "Secret door, {state}", { state });
}

/** An open door is drawn as on a floor plan: its leaf, and the arc that it swings through. */
function swing({ points }: SeenWall): string {
  const [x, y] = points[0] ?? [0, 0];
  const end = points.at(-1) ?? [x, y];
  const [dx, dy] = between([0, 0], [end[0] - x, end[1] - y], Math.min(1, 1.5 / metresBetween([x, y], end)));
  const radius = Math.hypot(dx, dy);
  return radius ? `M${x},${y}l${dy},${-dx}A${radius},${radius} 0 0 1 ${x + dx},${y + dy}` : "";
}

export function doorLayer(walls: SeenMap["walls"], pixel: number) {
  const door = (wall: SeenWall) => {
    const { points, kind, open, locked } = wall;
    const [first, last] = [points[0], points.at(-1)];
    const roomy = first && last && metresBetween(first, last) > ROOM_FOR_A_LOCK * pixel;
    return svg`<g role="img" aria-label=${describeDoor(wall)}>
      ${open ? svg`<path class="swing" d=${swing(wall)}></path>` : svg`<path class="casing door" d=${line(points)}></path>`}
      <path class="wall ${kind} ${open ? "open" : ""}" d=${line(points)}></path>
      ${
        locked && roomy
          ? svg`<path class="lock" transform=${pinned({ pixel }, middleOf(points))}
              d="M-5-2h10v8h-10zM-3-2v-2a3 3 0 0 1 6 0v2"></path>`
          : nothing
      }
    </g>`;
  };
  return Object.values(walls).filter(isDoor).map(door);
}
