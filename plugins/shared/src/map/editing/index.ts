import { css, html } from "lit";
import type { Table } from "../../base/table.ts";
import { t } from "../../base/words.ts";
import type { MapView, Tool } from "../tool.ts";

export const editingTools = (_view: MapView): Tool[] => [];

export const editingStyles = css``;

export const blankMap = (table: Table): unknown =>
  html`<d6-form .table=${table} op="map.set" .opener=${t("Blank grid")}></d6-form>`;
