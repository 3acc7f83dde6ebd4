/** What only a GM who is preparing a map needs, which is a script of its own. */
import { html } from "lit";
import { blankMap, editingTools } from "./editing/index.ts";
import { importingTools, importMap } from "./importing/index.ts";
import type { MapView, Tool } from "./tool.ts";

export const preparingTools = (view: MapView): Tool[] => [...editingTools(view), ...importingTools(view)];

export const waysToStart = (view: MapView) => html`${importMap(view.table)} ${blankMap(view)}`;
