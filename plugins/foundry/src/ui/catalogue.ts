import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { type Drops, KINDS, type Listing, SHELVES, type Shelf, startDrag } from "../drops.ts";
import {
  common,
  currentPress,
  describe,
  dollars,
  dotted,
  emblemIcon,
  type Frame,
  matches,
  SIDES,
  searchBox,
  type Table,
  t,
  title,
  type Ware,
} from "../shared.ts";
import { SeatedElement } from "./seated.ts";

/** The rulebook's and the table's own entries, to drag onto the map or a sheet. */
@customElement("d6-foundry-catalogue")
export class Catalogue extends SeatedElement {
  static override styles = [
    common,
    css`
      :host {
        display: flex;
        flex-direction: column;
        gap: 8px;
        height: 100%;
      }
      .shelves {
        overflow-y: auto;
        scrollbar-width: thin;
      }
      li {
        cursor: grab;
      }
      li:hover {
        background: var(--d6-raised);
      }
      .emblem {
        flex: none;
        font-size: 28px;
      }
    `,
  ];

  table!: Table;
  drops!: Drops;
  @state() private search = "";
  @state() private side: Frame = "foe";

  override render() {
    const { isGm } = this.table;
    const search = (text: string) => {
      this.search = text;
    };
    const choose = ({ target }: Event) => {
      this.side = (target as HTMLSelectElement).value as Frame;
    };
    const sides = Object.entries(SIDES).map(([side, name]) => html`<option value=${side}>${t(name)}</option>`);
    const shelves = SHELVES.filter((shelf) => isGm || (shelf !== "templates" && shelf !== "cover"))
      .map((shelf) => this.shelf(shelf))
      .filter(Boolean);
    const advice = isGm
      ? t("Drag onto the map, with Alt held to hide it. What you drop on a character's token or sheet is a gift.")
      : t("Drag onto your token or your sheet to buy it.");
    return html`<div class="row">
        ${searchBox(t("Search the catalogue"), search)}
        ${isGm ? html`<select aria-label=${t("Side")} @change=${choose}>${sides}</select>` : nothing}
      </div>
      <p class="muted">${advice}</p>
      <div class="shelves stack">${shelves.length ? shelves : html`<p class="muted">${t("Nothing matches.")}</p>`}</div>`;
  }

  private shelf(shelf: Shelf) {
    const { table } = this;
    const heading = shelf === "armor" ? t("Armour") : title(shelf);
    const rows = Object.entries<Ware>(table.catalog[shelf])
      .filter(([id]) => matches(`${table.listedName(shelf, id)} ${heading}`, this.search))
      .map(([id, ware]) => this.row({ shelf, id, side: this.side }, ware));
    return rows.length && html`<section><h3 class="ruled">${heading}</h3><ul class="lines">${rows}</ul></section>`;
  }

  private row(listing: Listing, ware: Ware) {
    const { table } = this;
    const { shelf, id } = listing;
    const [kind, name] = [KINDS[shelf], table.listedName(shelf, id)];
    const { weapons = [], armor } = shelf === "templates" ? (table.catalog.templates[id] ?? {}) : {};
    const kit = [
      ...weapons.map((each) => table.listedName("weapons", each)),
      armor && table.listedName("armor", armor),
    ];
    const about = shelf === "templates" ? dotted(...kit) : dotted(ware.cost && dollars(ware.cost), describe(ware));
    const verb = table.isGm ? t(kind ? "Place" : "Give") : t("Buy");
    const add = () => {
      const done = this.drops.onCanvas(listing);
      currentPress()?.waitFor(done);
    };
    return html`<li draggable="true" aria-label=${name} @dragstart=${(event: DragEvent) => startDrag(event, { listing })}>
      ${kind && emblemIcon(kind, id)}
      <div class="grow"><b>${name}</b><small>${about}</small></div>
      <button class="small" @click=${add}>${verb}</button>
    </li>`;
  }
}
