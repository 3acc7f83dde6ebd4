/** Everything that stays put: the ground, the fog, the walls and the doors. */
import { nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Table } from "../base/table.ts";
import type { SeenMap, SeenZone } from "../client/messages.ts";
import { fogLayer } from "./fog.ts";
import { pictureLayer } from "./picture.ts";
import { type Box, boxAround, outline, pinned } from "./shapes.ts";
import { doorLayer, wallLayer } from "./walls.ts";

/** In pixels: a finer grid would only be a grey wash. */
const SMALLEST_CELL = 7;
const ROOM_FOR_A_NAME = 100;

/** Each line is placed by its own number, so that the grid cannot drift from the picture. */
function gridLayer({ width, height, grid, grid_origin: [left, top] = [0, 0] }: SeenMap, pixel: number, area: Box) {
  if (!grid || grid < SMALLEST_CELL * pixel) return nothing;
  const lines = (origin: number, from: number, to: number, end: number) => {
    const first = Math.ceil((Math.max(from, 0) - origin) / grid);
    const length = Math.floor((Math.min(to, end) - origin) / grid) - first + 1;
    return Array.from({ length }, (_, n) => origin + (first + n) * grid);
  };
  const down = lines(left, area.left, area.right, width).map((x) => `M${x},0V${height}`);
  const across = lines(top, area.top, area.bottom, height).map((y) => `M0,${y}H${width}`);
  return svg`<path class="grid" d=${[...down, ...across].join("")}></path>`;
}

export function zoneLayer(table: Table, zones: SeenMap["zones"], pixel: number) {
  const zone = ({ points, situation }: SeenZone) => {
    const [{ left, top, right, bottom }, name] = [boxAround(points), table.listedName("situations", situation)];
    const caption = svg`<text class="place" transform=${pinned({ pixel }, [(left + right) / 2, (top + bottom) / 2])}>${name}</text>`;
    return svg`<g role="img" aria-label=${name}>
      <path class="zone" d=${outline(points)}></path>${right - left > ROOM_FOR_A_NAME * pixel ? caption : nothing}
    </g>`;
  };
  return svg`<pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="scale(${pixel}) rotate(45)">
      <rect class="haze" width="8" height="8"></rect><rect class="haze" width="2" height="8"></rect>
    </pattern>
    ${Object.values(zones).map(zone)}`;
}

export function terrain(table: Table, map: SeenMap, pixel: number, area: Box, fogged: boolean) {
  const { width, height, walls, zones, fog, seen, sight } = map;
  return svg`<rect class="floor" width=${width} height=${height}></rect>
    ${pictureLayer(table.client, map, pixel, area)}
    ${gridLayer(map, pixel, area)}
    ${guard([zones, pixel], () => zoneLayer(table, zones, pixel))}
    <pattern id="dots" width="10" height="10" patternUnits="userSpaceOnUse" patternTransform="scale(${pixel})">
      <rect width="1.5" height="1.5"></rect>
    </pattern>
    ${guard([width, height, fog, seen, sight, fogged], () => fogLayer(map, fogged))}
    <rect class="edge" width=${width} height=${height}></rect>
    ${guard([walls], () => wallLayer(walls))}
    ${guard([walls, pixel], () => doorLayer(walls, pixel))}`;
}
