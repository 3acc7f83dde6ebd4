import { html } from "lit";
import type { Table } from "../../base/table.ts";
import type { MapView, Tool } from "../tool.ts";
import { FileTool } from "./file-tool.ts";
import { Scale } from "./scale.ts";

export const importingTools = (view: MapView): Tool[] => [new FileTool(view), new Scale(view)];

export const importMap = (table: Table) => html`<d6-map-import .table=${table}></d6-map-import>`;
