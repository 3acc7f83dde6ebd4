import { nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Explored, SeenMap } from "../client/messages.ts";

const BLOCK = 32;

/** A rectangle for each run of seen cells in a row of a block. The unit is a cell. */
export function exploredPath({ blocks = {} }: Explored): string {
  let path = "";
  for (const [key, encoded] of Object.entries(blocks)) {
    const [left = 0, top = 0] = key.split(",").map((each) => Number(each) * BLOCK);
    const bits = Array.from(atob(encoded), (byte) => byte.charCodeAt(0).toString(2).padStart(8, "0")).join("");
    if (!bits.includes("0")) {
      path += `M${left},${top}h${BLOCK}v${BLOCK}h${-BLOCK}z`;
      continue;
    }
    for (let row = 0; row < BLOCK; row++) {
      for (const run of bits.slice(row * BLOCK, (row + 1) * BLOCK).matchAll(/1+/g))
        path += `M${left + run.index},${top + row}h${run[0].length}v1h${-run[0].length}z`;
    }
  }
  return path;
}

/** Covers what the party has never seen, and veils what it remembers. The GM sees through both. */
export function fogLayer({ width, height, fog, seen, sight = {} }: SeenMap, opaque: boolean) {
  if (!fog) return nothing;
  const explored = () =>
    seen && svg`<path class="remembered" transform="scale(${seen.cell})" d=${exploredPath(seen)}></path>`;
  return svg`<mask id="fog" maskUnits="userSpaceOnUse" x="-1" y="-1" width=${width + 2} height=${height + 2}>
      <rect x="-1" y="-1" width=${width + 2} height=${height + 2} fill="white"></rect>
      ${guard([seen], explored)}
      <g transform="scale(0.01)">
        ${Object.values(sight).map((corners) => svg`<polygon points=${corners.join(" ")}></polygon>`)}
      </g>
    </mask>
    <g mask="url(#fog)">
      <rect class="fog ${opaque ? "" : "thin"}" x="-1" y="-1" width=${width + 2} height=${height + 2}></rect>
      <rect class="unknown" width=${width} height=${height}></rect>
    </g>`;
}
