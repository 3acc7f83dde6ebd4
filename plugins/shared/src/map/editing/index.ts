/** The GM's tools for preparing a map. */
import { css, html } from "lit";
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

export const editingStyles = css`
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
  }
  .choices + .choices {
    margin-left: 8px;
  }
  .choices button[aria-pressed="true"],
  .cards button[aria-pressed="true"] {
    border-color: var(--d6-accent);
    box-shadow: inset 0 -2px var(--d6-accent);
    color: var(--d6-accent);
  }
  .cards {
    display: flex;
    gap: 4px;
    margin: 0;
    padding: 0 0 2px;
    overflow-x: auto;
    list-style: none;
    scrollbar-width: thin;
  }
  .cards button {
    display: grid;
    align-content: start;
    width: 176px;
    height: 100%;
    padding: 4px 8px;
    text-align: left;
    white-space: normal;
    cursor: grab;
  }
`;
