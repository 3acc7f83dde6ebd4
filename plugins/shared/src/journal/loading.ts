/** The ways into the journal, which do not load it until one is used. */
import { html, type TemplateResult } from "lit";
import { until } from "lit/directives/until.js";
import type { Dialog } from "../base/element.ts";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";

let script: Promise<unknown> | undefined;
let hasCome = false;

/** Draws this once the journal's script has come. */
export function withJournal(content: TemplateResult): TemplateResult {
  script ??= import("./journal.ts").then(() => {
    hasCome = true;
  });
  const failed = () => html`<p role="alert">${t("This could not be fetched from the server. Reload the page.")}</p>`;
  return html`${until(hasCome ? content : script.then(() => content, failed))}`;
}

/** For a `d6-open` request. */
export const pagesDialog = (table: Table, ids: string[]): Dialog => ({
  heading: t("Journal"),
  content: withJournal(
    html`${ids.map((id) => html`<d6-journal-page .table=${table.live} .page=${id} titled></d6-journal-page>`)}`,
  ),
});
