/** What the shop and the clinic charge. */
import { html, nothing } from "lit";
import type { Terms } from "../client/messages.ts";
import { dollars, t } from "../words.ts";
import type { TableElement } from "./element.ts";
import { Question } from "./question.ts";
import { tag } from "./readouts.ts";

/** Only a campaign module changes a list price. */
export const termsFor = (host: TableElement & { character: { id: string } }): Question<"shop.prices"> =>
  new Question(host, "shop.prices", () => (host.table.isOn() ? { character: host.character.id } : undefined), {
    paced: true,
  });

export const price = (amount = 0) => html`<span class="figure">${dollars(amount)}</span>`;

/** The price that will be charged, after the list price if that differs. */
export function charged(listed = 0, { price: asked = listed, refused }: Terms = {}) {
  if (refused) return tag(t("Not to be had"), "warn");
  return html`${asked === listed ? nothing : html`<small><s class="figure">${dollars(listed)}</s></small>`}${price(asked)}`;
}

export const reasonsIn = ({ reasons = [], refused }: Terms = {}): string =>
  refused ?? reasons.map(({ source }) => source).join(", ");
