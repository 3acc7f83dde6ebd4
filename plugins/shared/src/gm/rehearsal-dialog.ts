import { html } from "lit";
import { until } from "lit/directives/until.js";
import type { Dialog } from "../base/element.ts";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";

/** Rehearses an encounter, or the live scene. Its script is fetched now, so call this only to open it. */
export function rehearsalDialog({ live }: Table, encounter = ""): Dialog {
  const loaded = import("./rehearsal.ts").then(
    () => html`<d6-rehearsal .table=${live} .encounter=${encounter}></d6-rehearsal>`,
    () => html`<p class="refusal" role="alert">${t("This could not be fetched from the server. Reload the page.")}</p>`,
  );
  return { heading: t("Rehearse"), content: html`${until(loaded)}`, wide: true };
}
