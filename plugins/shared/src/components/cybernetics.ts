import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { SeenCharacter } from "../client/messages.ts";
import type { Commands } from "../generated/schema.ts";
import { describe, type Ware } from "../wares.ts";
import { dotted, matches, t, title } from "../words.ts";
import { TableElement } from "./element.ts";
import { charged, reasonsIn, termsFor } from "./prices.ts";
import { line, lines, searchBox, tag } from "./readouts.ts";
import { common } from "./styles.ts";

const ratingsIn = (ratings: Record<string, number> = {}) =>
  Object.entries(ratings).map(([rating, value]) => `${title(rating)} ${value}`);

/** A character's implants and limbs, and the clinic's price list. */
@customElement("d6-cybernetics")
export class Cybernetics extends TableElement {
  static override styles = common;

  @property({ attribute: false }) character!: SeenCharacter;
  @state() private search = "";
  private readonly terms = termsFor(this);

  override render() {
    const { table } = this;
    const { implants, packages } = table.catalog;
    const search = (text: string) => {
      this.search = text;
    };
    const fitted = this.fitted();
    const singles = Object.entries(implants).filter(([id]) => matches(table.listedName("implants", id), this.search));
    const ofKind = (wanted: string) =>
      singles
        .filter(([, { kind }]) => kind === wanted)
        .map(([id, model]) => this.offer(id, table.listedName("implants", id), describe(model), model));
    const bundles = Object.entries(packages)
      .filter(([id, { for_sale = true }]) => for_sale && matches(table.listedName("packages", id), this.search))
      .map(([id, { ratings, ...bundle }]) =>
        this.offer(id, table.listedName("packages", id), dotted(...ratingsIn(ratings), describe(bundle)), bundle),
      );
    const order = html`<d6-part-order .table=${table} .character=${this.character.id}></d6-part-order>`;
    return html`<div class="stack">
      ${fitted.length ? lines(t("Fitted"), fitted) : html`<p class="muted">${t("Nothing is fitted.")}</p>`}
      <div class="row">
        ${searchBox(t("Search the clinic"), search)}${this.dialogButton(t("Build to order"), order)}
      </div>
      ${[...new Set(singles.map(([, { kind }]) => kind))].map((kind) => lines(title(kind), ofKind(kind)))}
      ${lines(t("Packages"), bundles)}
    </div>`;
  }

  private fitted() {
    const { id: character, implants = {}, parts = {} } = this.character;
    const care = (implant: string, hurt: unknown, disabled?: boolean) => [
      disabled ? tag(t("Disabled"), "bad") : nothing,
      hurt
        ? this.formButton(t("Repair"), "implant.repair", { patient: character, implant }, { character }, "small")
        : nothing,
      implant === "full-body"
        ? this.formButton(t("Restore armour"), "body.repair", { character }, {}, "small")
        : this.formButton(t("Remove"), "implant.remove", { character, implant }, {}, "small"),
    ];
    return [
      ...Object.entries(parts).map(([key, { ratings, damage, disabled }]) =>
        line(
          title(key),
          dotted(...ratingsIn(ratings), damage && t("{damage} damage", { damage })),
          care(key, damage || disabled, disabled),
        ),
      ),
      ...Object.entries(implants).map(([key, { model, rating, housing, disabled }]) =>
        line(
          this.table.listedName("implants", model),
          dotted(rating && `${rating}D`, housing && title(housing), describe(this.table.catalog.implants[model])),
          care(key, disabled, disabled),
        ),
      ),
    ];
  }

  private offer(implant: string, name: string, note: string, { cost, kind, takes }: Ware) {
    const label = t("Install {name}", { name });
    const given: Partial<Commands["implant.install"]> = {
      character: this.character.id,
      implant,
      ...(takes ? {} : { housing: undefined }),
      ...(kind ? {} : { rating: undefined }),
    };
    const open = () => this.openForm("implant.install", label, given);
    const terms = this.terms.answer?.prices[implant];
    return line(
      name,
      dotted(note, reasonsIn(terms)),
      charged(cost, terms),
      html`<button class="small" aria-label=${label} @click=${open}>${t("Install")}</button>`,
    );
  }
}
