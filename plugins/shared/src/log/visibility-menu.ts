import { css, html } from "lit";
import { live } from "lit/directives/live.js";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import { canSetVisibility, setVisibility, type Visibility, visibilityOf } from "./visibility.ts";

const NAMES: Record<Visibility, string> = { public: "Public", gm: "GM", blind: "Blind" };

export const visibilityStyles = css`
  select.private,
  p.private {
    border: 2px solid var(--d6-secret);
    background: color-mix(in srgb, var(--d6-secret) 18%, var(--d6-panel));
    font-weight: 700;
  }
`;

/** Shows and sets who sees this seat's rolls. Its host calls `followVisibility`. */
export function visibilityMenu(table: Table, label: string) {
  const now = visibilityOf(table);
  const choose = ({ target }: Event) => setVisibility(table, (target as HTMLSelectElement).value as Visibility);
  const option = ([id, name]: [string, string]) =>
    html`<option value=${id} .selected=${live(id === now)}>${t(name)}</option>`;
  return html`<select class=${now === "public" ? "" : "private"} aria-label=${label}
    ?disabled=${!canSetVisibility(table)} @change=${choose}>${Object.entries(NAMES).map(option)}</select>`;
}
