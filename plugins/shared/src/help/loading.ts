/** The ways into the rulebook, which do not load it until one is used. */

import { mdiBookSearch } from "@mdi/js";
import { html, type TemplateResult } from "lit";
import { until } from "lit/directives/until.js";
import type { Dialog } from "../base/element.ts";
import { iconButton } from "../base/icon.ts";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import type { Place } from "../places.ts";

/** Draws this once the rulebook's script has come. A browser remembers a failed import until the page is reloaded. */
export function withRulebook(table: Table, content: TemplateResult): TemplateResult {
  const drawn = table
    .loadSchema()
    .then(() => import("./index.ts"))
    .then(({ addGlossary }) => addGlossary(table))
    .then(
      () => content,
      () => html`<p role="alert">${t("The rulebook could not be fetched. Reload the page to try again.")}</p>`,
    );
  return html`${until(drawn, html`<p class="muted">${t("Opening the rulebook…")}</p>`)}`;
}

/** For a `d6-open` request. */
export const rulebookDialog = (table: Table, search = ""): Dialog => ({
  heading: t("Rulebook"),
  content: withRulebook(table, html`<d6-rulebook .table=${table} .search=${search}></d6-rulebook>`),
  wide: true,
});

export const rulebookButton = ({ table, open }: Place) =>
  iconButton(t("Rulebook"), mdiBookSearch, () => open(rulebookDialog(table)), "quiet iconic");
