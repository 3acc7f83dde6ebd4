/** Where on the map people fall in a rehearsal. */
import { html, nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import type { SeenMap } from "../client/messages.ts";
import type { CastMember, Falls, RehearsalReport } from "../generated/schema.ts";
import { terrain } from "../map/terrain.ts";

/** About how many pixels it is drawn across. It decides only the level of detail and the size of marks. */
const PIXELS = 400;
/** The radius of the commonest place, in squares. */
const LARGEST = 1.1;

export function fallMap(table: Table, map: SeenMap, cast: CastMember[], report?: RehearsalReport) {
  const { width, height } = map;
  const pixel = Math.max(width, height * 1.2) / PIXELS;
  const { falls = [], square = 1, fights = 0 } = report ?? {};
  const largestFirst = [...falls].sort((a, b) => b.per_fight - a.per_fight);
  const most = largestFirst[0]?.per_fight ?? 1;
  const fall = ({ at: [x, y], side, per_fight }: Falls) => {
    const radius = Math.max(square * LARGEST * Math.sqrt(per_fight / most), 1.5 * pixel);
    return svg`<circle class="fall ${side}" cx=${x} cy=${y} r=${radius}>
      <title>${t("Falls here: {count} in {fights} fights", { count: Math.round(per_fight * fights), fights })}</title>
    </circle>`;
  };
  const start = ({ at, side, name, count }: CastMember) =>
    at && count
      ? svg`<path class="start ${side}" transform="translate(${at}) scale(${pixel})" d="M0-5 5 0 0 5-5 0z"><title>${name}</title></path>`
      : nothing;
  return html`<section class="falls">
    <h3 class="ruled">${t("Where people fall")}</h3>
    <svg class="sheet ${map.picture ? "pictured" : ""}" viewBox="0 0 ${width} ${height}" role="img"
      aria-label=${t("The map, with a circle wherever someone goes down")}>
      ${guard([map], () => terrain(table, map, pixel, { left: 0, top: 0, right: width, bottom: height }, false))}
      ${largestFirst.map(fall)}${cast.map(start)}
    </svg>
    <p class="row key">
      <small class="friend">${t("Friends")}</small><small class="foe">${t("Foes")}</small>
      <small>${t("Larger is more often. ◇ is where they start.")}</small>
    </p>
  </section>`;
}
