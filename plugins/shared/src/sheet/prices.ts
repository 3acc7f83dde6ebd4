/** What the shop and the clinic charge. */
import { css, html, nothing } from "lit";
import { line } from "../base/readouts.ts";
import { dollars, dotted, t } from "../base/words.ts";
import type { Offer } from "../generated/schema.ts";

/** On a narrow screen a line's buttons go below its name, so as not to squeeze it. */
export const wrappingLines = css`
  .lines li {
    flex-wrap: wrap;
    justify-content: end;
    row-gap: 2px;
  }
  .lines .grow {
    flex-basis: 140px;
  }
`;

export const price = (amount = 0) => html`<span class="figure">${dollars(amount)}</span>`;

export const monthly = (amount = 0) => amount && t("Upkeep {amount} a month", { amount: dollars(amount) });

/** The price that will be charged, after the list price if that differs. */
function charged({ listed, price: asked, refused }: Offer) {
  if (refused) return asked ? html`<span class="muted">${price(asked)}</span>` : nothing;
  return html`${asked === listed ? nothing : html`<small><s class="figure">${dollars(listed)}</s></small>`}${price(asked)}`;
}

export interface Buying {
  verb: string;
  /** What the buyer has. */
  money: number;
  isGm: boolean;
  buy(label: string): unknown;
}

/** One line of a price list. */
export function offerLine(name: string, about: string, offer: Offer, { verb, money, isGm, buy }: Buying) {
  const { what, refused, restricted, upkeep, reasons = [] } = offer;
  const label = `${verb} ${name}`;
  const note = dotted(
    what !== name && what,
    about,
    monthly(upkeep),
    ...reasons,
    restricted && t(isGm ? "Players need your approval" : "Needs the GM's approval"),
    refused,
  );
  const look = refused || offer.price > money ? "muted" : "primary";
  const button = html`<button class="small ${look}" aria-label=${label} ?disabled=${Boolean(refused)}
    @click=${() => buy(label)}>${verb}</button>`;
  return line(name, note, charged(offer), button);
}

/** What to show until a price list has come. */
export const awaited = (refusal?: string) => html`<p class="muted">${refusal ?? t("Fetching prices…")}</p>`;
