import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { SeenCharacter } from "../client/messages.ts";
import { describe, type Ware } from "../wares.ts";
import { dotted, matches, t, title } from "../words.ts";
import { TableElement } from "./element.ts";
import { charged, reasonsIn, termsFor } from "./prices.ts";
import { line, lines, searchBox } from "./readouts.ts";
import { common } from "./styles.ts";

const SHELVES = ["weapons", "ammunition", "armor", "gear", "landmates"] as const;
type Shelf = (typeof SHELVES)[number];

/** The catalogue with its prices. A player buys with one tap, and the GM may name a price first. */
@customElement("d6-shop")
export class Shop extends TableElement {
  static override styles = common;

  @property({ attribute: false }) character!: SeenCharacter;
  @state() private search = "";
  private readonly terms = termsFor(this);

  override render() {
    const search = (text: string) => {
      this.search = text;
    };
    const shelves = SHELVES.map((shelf) =>
      lines(
        shelf === "armor" ? t("Armour") : title(shelf),
        Object.entries<Ware>(this.table.catalog[shelf])
          .filter(([id]) => matches(`${this.table.listedName(shelf, id)} ${shelf}`, this.search))
          .map(([id, ware]) => this.ware(shelf, id, ware)),
      ),
    );
    return html`<div class="stack">
      ${searchBox(t("Search the shop"), search)} ${shelves}
      ${shelves.every((shelf) => shelf === nothing) ? html`<p class="muted">${t("Nothing matches.")}</p>` : nothing}
    </div>`;
  }

  private ware(shelf: Shelf, item: string, ware: Ware) {
    const { id: character, money = 0, gear, weapons = {}, armor, stowed_armor = {} } = this.character;
    const name = this.table.listedName(shelf, item);
    const label = t("Buy {name}", { name });
    const buy = () =>
      this.table.isGm
        ? this.openForm("shop.buy", label, { character, item })
        : this.send("shop.buy", { character, item });
    const carried = Object.values(weapons).filter(({ model }) => model === item).length;
    const count = gear?.[item] ?? (carried || Number(armor === item || item in stowed_armor));
    const terms = this.terms.answer?.prices[item];
    const note = dotted(count && t("Owned: {count}", { count }), describe(ware), reasonsIn(terms));
    const look = terms?.refused || (terms?.price ?? ware.cost ?? 0) > money ? "muted" : "primary";
    return line(
      name,
      note,
      charged(ware.cost, terms),
      html`<button class="small ${look}" aria-label=${label} @click=${buy}>${t("Buy")}</button>`,
    );
  }
}
