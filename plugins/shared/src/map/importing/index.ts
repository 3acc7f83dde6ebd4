import { css, nothing } from "lit";
import type { Table } from "../../base/table.ts";
import type { MapView, Tool } from "../tool.ts";

export const importingTools = (_view: MapView): Tool[] => [];

export const importingStyles = css``;

export const importMap = (_table: Table): unknown => nothing;
