import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { SeenCharacter } from "../client/messages.ts";
import type { Offer } from "../generated/schema.ts";
import "../gm/purchases.ts";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { lines, searchBox } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dotted, matches, t, title } from "../base/words.ts";
import { awaited, offerLine } from "./prices.ts";
import { carried, describe, type Ware } from "./wares.ts";

const SHELVES = ["weapons", "ammunition", "armor", "gear", "landmates"] as const;
type Shelf = (typeof SHELVES)[number];

/** The catalogue with its prices. A player is asked to confirm, and the GM may name a price first. */
@customElement("d6-shop")
export class Shop extends TableElement {
  static override styles = common;

  @property({ attribute: false }) character!: SeenCharacter;
  @state() private search = "";
  private readonly shop = new LiveQuery(this, "shop.offers", () => ({ character: this.character.id }), { paced: true });

  override render() {
    const { table } = this;
    const { answer, answered, refusal } = this.shop;
    if (!answer || answered?.character !== this.character.id) return awaited(refusal);
    const search = (text: string) => {
      this.search = text;
    };
    const shelves = SHELVES.map((shelf) =>
      lines(
        shelf === "armor" ? t("Armour") : title(shelf),
        Object.entries<Ware>(this.table.catalog[shelf])
          .filter(([id]) => matches(`${this.table.listedName(shelf, id)} ${shelf}`, this.search))
          .flatMap(([id, ware]) => (answer.offers[id] ? [this.ware(shelf, id, ware, answer.offers[id])] : [])),
      ),
    );
    return html`<div class="stack">
      ${table.isGm ? nothing : html`<d6-purchases .table=${table} .character=${this.character.id}></d6-purchases>`}
      ${searchBox(t("Search the shop"), search)} ${shelves}
      ${shelves.every((shelf) => shelf === nothing) ? html`<p class="muted">${t("Nothing matches.")}</p>` : nothing}
    </div>`;
  }

  private ware(shelf: Shelf, item: string, ware: Ware, offer: Offer) {
    const { isGm } = this.table;
    const { id: character, money = 0 } = this.character;
    const buy = (label: string) =>
      isGm ? this.openForm("shop.buy", label, { character, item }) : this.send("shop.buy", { character, item });
    const count = carried(this.character, item) + Number(this.character.armor === item);
    const about = dotted(count && t("Owned: {count}", { count }), describe(ware));
    return offerLine(this.table.listedName(shelf, item), about, offer, { verb: t("Buy"), money, isGm, buy });
  }
}
