import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import type { SeenCharacter } from "../client/messages.ts";
import type { ClinicOffers, Commands, Fitted, Offer } from "../generated/schema.ts";
import "../gm/purchases.ts";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { line, lines, searchBox, tag } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dollars, dotted, matches, t, title } from "../base/words.ts";
import { awaited, monthly, offerLine, wrappingLines } from "./prices.ts";
import { describe, type Ware } from "./wares.ts";

/** A character's implants and limbs, and the clinic's price list for them. */
@customElement("d6-cybernetics")
export class Cybernetics extends TableElement {
  static override styles = [common, wrappingLines];

  @property({ attribute: false }) character!: SeenCharacter;
  @state() private search = "";
  private readonly clinic = new LiveQuery(this, "clinic.offers", () => ({ character: this.character.id }), {
    paced: true,
  });

  override render() {
    const { table } = this;
    const { answer: clinic, answered, refusal } = this.clinic;
    const { id: character, money = 0 } = this.character;
    if (!clinic || answered?.character !== character) return awaited(refusal);
    const search = (text: string) => {
      this.search = text;
    };
    const shelf = (heading: string, section: "implants" | "packages", kind?: string) =>
      lines(
        heading,
        Object.entries<Ware>(table.catalog[section]).flatMap(([id, ware]) => {
          const [name, offer] = [table.listedName(section, id), clinic.offers[id]];
          return offer && ware.kind === kind && matches(name, this.search) ? [this.offer(id, name, ware, offer)] : [];
        }),
      );
    const kinds = new Set(Object.values(table.catalog.implants).map(({ kind }) => kind));
    const order = html`<d6-part-order .table=${table} .character=${character} .parts=${clinic.parts}></d6-part-order>`;
    const upgrades = Object.entries(clinic.upgrades).map(([attribute, offer]) => {
      const given = { character, attribute } as Commands["body.upgrade"];
      const buy = (label: string) => this.openForm("body.upgrade", label, given);
      return offerLine(offer.what, "", offer, { verb: t("Buy"), money, isGm: table.isGm, buy });
    });
    return html`<div class="stack">
      ${table.isGm ? nothing : html`<d6-purchases .table=${table} .character=${character}></d6-purchases>`}
      ${this.fitted(clinic)} ${lines(t("Body upgrades"), upgrades)}
      <div class="row">
        ${searchBox(t("Search the clinic"), search)}${this.dialogButton(t("Build to order"), order)}
      </div>
      ${[...kinds].map((kind) => shelf(title(kind), "implants", kind))} ${shelf(t("Packages"), "packages")}
    </div>`;
  }

  private fitted({ fitted, slots }: ClinicOffers) {
    const all = Object.entries(fitted);
    if (!all.length) return html`<p class="muted">${t("Nothing is fitted.")}</p>`;
    const rows = repeat(
      all,
      ([key]) => key,
      ([key, each]) => this.fitting(key, each),
    );
    const filled = slots.map((each) => t("{name} {filled} of {total}", { ...each }));
    const contract = (label: string, covered: boolean) =>
      this.formButton(label, "upkeep.contract", { character: this.character.id, covered }, {}, "small");
    return html`${lines(t("Fitted"), [rows])}
      <div class="row">
        <p class="grow muted">${filled.length ? t("Slots filled: {slots}", { slots: dotted(...filled) }) : nothing}</p>
        ${this.table.isGm && all.some(([, { upkeep }]) => upkeep) ? contract(t("Put under contract"), true) : nothing}
        ${this.table.isGm && all.some(([, { covered }]) => covered) ? contract(t("End the contract"), false) : nothing}
      </div>`;
  }

  private fitting(implant: string, { name, figures, upkeep, covered }: Fitted) {
    const { id: character, implants = {}, parts = {}, body_armor = 0 } = this.character;
    const [part, model] = [parts[implant], this.table.catalog.implants[implants[implant]?.model ?? ""]];
    const disabled = (part ?? implants[implant])?.disabled;
    const note = dotted(
      ...figures,
      // The slots that are there to fill depend on the body, and are listed below.
      describe({ ...model, slots: undefined }),
      monthly(upkeep),
      covered && t("A contract pays {amount} a month", { amount: dollars(covered) }),
    );
    const repairs = [
      this.formButton(t("Repair"), "implant.repair", { patient: character, implant }, { character }, "small"),
      this.formButton(t("Repair at a clinic"), "clinic.repair", { character, implant }, {}, "small"),
    ];
    const restore = this.formButton(t("Restore armour"), "body.repair", { character }, {}, "small");
    const remove = this.formButton(t("Remove"), "implant.remove", { character, implant }, {}, "small");
    return line(
      name,
      note,
      disabled ? tag(t("Disabled"), "bad") : nothing,
      html`<span class="row">
        ${disabled || part?.damage ? repairs : nothing}
        ${implant !== "full-body" ? remove : body_armor < (part?.ratings.armor ?? 0) ? restore : nothing}
      </span>`,
    );
  }

  private offer(implant: string, name: string, ware: Ware, offer: Offer) {
    const { id: character, money = 0 } = this.character;
    const given: Partial<Commands["implant.install"]> = {
      character,
      implant,
      ...(ware.takes ? {} : { housing: undefined }),
      ...(offer.rated ? {} : { rating: undefined }),
    };
    const buy = (label: string) => this.openForm("implant.install", label, given, { housing: offer.housing });
    const about = dotted(...(offer.figures ?? []), describe(ware));
    return offerLine(name, about, offer, { verb: t("Install"), money, isGm: this.table.isGm, buy });
  }
}
