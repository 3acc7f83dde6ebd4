/** The GM's tools for preparing a map. */
import { html } from "lit";
import { t } from "../../base/words.ts";
import type { MapView, Tool } from "../tool.ts";
import { Arrange } from "./arrange.ts";
import { Cast } from "./cast.ts";
import { DrawFog, DrawZones } from "./draw-areas.ts";
import { DrawWalls } from "./draw-walls.ts";
import { Settings } from "./settings.ts";

const BLANK = { width: 36, height: 24, grid: 1.5 };

export const editingTools = (view: MapView): Tool[] =>
  [Arrange, DrawWalls, Cast, DrawZones, DrawFog, Settings].map((Each) => new Each(view));

export function blankMap(view: MapView): unknown {
  const start = async () => (await view.command("map.set", BLANK)) && view.use("walls");
  return html`<button @click=${start}>${t("Draw on a blank grid")}</button>`;
}
