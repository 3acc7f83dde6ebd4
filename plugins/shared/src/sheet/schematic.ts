/** A landmate from the front. One set of plates goes red at each threshold, and the cockpit at 0 Hit Points. */
import { css, html, nothing, svg } from "lit";
import type { Table } from "../base/table.ts";
import { dotted, t } from "../base/words.ts";
import type { Thing } from "../client/messages.ts";
import { drawingOf } from "../emblems/badge.ts";

/** The right half of each set of plates, which is mirrored, and where the line to its figure starts. */
const PLATES = [
  { shape: "M37 33l27-5 16 12 3 23-8 6-19 1-17-11zM0 12h10l5 7-2 11-5 4H0z", pointer: [78, 46] },
  {
    shape:
      "M58 73l18-2 3 23-16 3zM60 100l24-4 8 38-7 16-17 2-8-17zM69 155l16-2 3 13-7 10-11-4zM29 88l9-5 6 24-9 18-7-3 6-15z",
    pointer: [87, 116],
  },
  {
    shape:
      "M0 117h15l7 8-10 17H0zM25 129l15-5 10 13-2 27-22 2-8-20zM25 170l23-2 9 14-3 32H27l-5-30zM25 217h31l9 13H17z",
    pointer: [55, 190],
  },
] as const;
const COCKPIT = "M0 37h20l14 11 2 27-12 25-9 14H0z";
const PANEL_LINES = "M0 22h11M44 41l19-4 11 9 2 13M67 107l13-2 5 27M30 139l11-3M30 180l15-1 4 7-2 21M0 104h14";
/** How far from the middle the figures stand. */
const MARGIN = 178;
/** A vehicle is its emblem, this much larger. */
const VEHICLE_SCALE = 7.5;

const mirrored = (shape: string, look: string) =>
  svg`<g class=${look}><path d=${shape}></path><path d=${shape} transform="scale(-1 1)"></path></g>`;

/** A figure at the edge, with a line to the part that it is about. `side` is -1 for the left. */
function callout(side: 1 | -1, [x, y]: readonly [number, number], caption: string, figure: unknown, look = "") {
  return svg`<g class="callout ${look}" text-anchor=${side > 0 ? "end" : "start"}>
    <path d="M${x * side} ${y}H${MARGIN * side}"></path><circle cx=${x * side} cy=${y} r="2.5"></circle>
    <text class="caption" x=${MARGIN * side} y=${y - 6}>${caption}</text>
    <text x=${MARGIN * side} y=${y + 18}>${figure}</text>
  </g>`;
}

const shortened = (name: string) => (name.length > 11 ? `${Array.from(name).slice(0, 10).join("")}…` : name);

export function schematic(table: Table, suit: Thing) {
  // Only its owners know its armour, and nobody else a concealed one's Hit Points.
  const { hit_points = Infinity, thresholds = [], armor_value, explodes_at, status, model = "" } = suit;
  const pilot = table.thing(suit.pilot);
  const fuse = explodes_at === undefined ? undefined : explodes_at - (table.state.clock?.now ?? 0);
  const passed = thresholds.filter((each) => hit_points <= each).length;
  const lookAt = (place: number) => (place < passed ? "broken" : "");
  const core = hit_points <= 0 ? "broken" : "";
  const isVehicle = table.catalog.landmates[model]?.vehicle;
  const body = isVehicle
    ? svg`<path class="plate vehicle ${lookAt(0)}" d=${drawingOf("landmate", suit)}
        transform="translate(0 120) scale(${VEHICLE_SCALE}) translate(-12 -12)"></path>`
    : svg`${PLATES.map(({ shape }, place) => mirrored(shape, `plate ${lookAt(place)}`))}
        ${mirrored(COCKPIT, `plate ${core}`)}${mirrored(PANEL_LINES, "seam")}
        <circle class="hatch" cy="71" r="21"></circle>
        ${pilot && svg`<path class="pilot" transform="translate(0 71) scale(1.25) translate(-12 -12)" d=${drawingOf("character", pilot)}></path>`}`;
  const threshold = (points: number, place: number) =>
    callout(1, PLATES[place]?.pointer ?? [0, 0], t(place < passed ? "Passed" : "Threshold"), points, lookAt(place));
  const label = dotted(
    t("Schematic of {name}", { name: suit.name }),
    t("{passed} of {all} thresholds passed", { passed, all: thresholds.length }),
    armor_value !== undefined && t("Armour {armour}", { armour: armor_value }),
    pilot ? t("Pilot: {name}", { name: pilot.name }) : t("No pilot"),
    fuse !== undefined && t("Fuse: {seconds} s", { seconds: fuse }),
  );
  return html`<svg class="schematic ${status}" viewBox="-184 0 368 240" role="img" aria-label=${label}>
    <pattern id="stripes" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <rect width="6" height="6" opacity="0.16"></rect><rect width="2" height="6" opacity="0.55"></rect>
    </pattern>
    <path class="sights" d="M0 2v236M-104 231h208M-112 120a112 112 0 1 0 224 0 112 112 0 1 0-224 0"></path>
    ${body}${thresholds.map(threshold)}
    ${armor_value === undefined ? nothing : callout(-1, [78, 46], t("Armour"), armor_value)}
    ${callout(-1, [14, 106], t("Pilot"), pilot ? shortened(pilot.name) : "—")}
    ${fuse === undefined ? nothing : callout(-1, [40, 190], t("Fuse"), t("{seconds} s", { seconds: fuse }), "broken fuse")}
  </svg>`;
}

export const schematicStyles = css`
  .schematic {
    --tone: var(--d6-accent);
    width: 100%;
    max-height: clamp(240px, 56dvh, 520px);
    fill: none;
    stroke-linejoin: bevel;
  }
  .schematic.destroyed {
    --tone: var(--d6-muted);
  }
  .schematic .broken {
    --tone: var(--d6-bad);
  }
  .schematic pattern {
    fill: var(--d6-bad);
  }
  .sights {
    stroke: var(--d6-line);
    stroke-dasharray: 2 4;
  }
  .plate {
    fill: color-mix(in srgb, var(--tone) 15%, var(--d6-panel));
    stroke: var(--tone);
    stroke-width: 1.4;
  }
  .plate.broken:not(.vehicle) {
    fill: url(#stripes);
  }
  .vehicle {
    fill-rule: evenodd;
    stroke-width: 0.2;
  }
  .seam {
    stroke: var(--d6-edge);
  }
  .hatch {
    fill: var(--d6-ground);
    stroke: var(--d6-edge);
  }
  .pilot {
    fill: var(--d6-ink);
    fill-rule: evenodd;
  }
  .callout {
    fill: var(--d6-ink);
    font-size: 16px;
    font-weight: 700;
  }
  .callout path {
    stroke: var(--tone);
    stroke-opacity: 0.6;
  }
  .callout circle,
  .callout.broken text {
    fill: var(--tone);
  }
  .callout .caption {
    fill: var(--d6-muted);
    font-size: 9.5px;
  }
  @media (prefers-reduced-motion: no-preference) {
    .exploding .plate {
      animation: alarm 0.7s infinite alternate;
    }
  }
  @keyframes alarm {
    to {
      opacity: 0.4;
    }
  }
`;
