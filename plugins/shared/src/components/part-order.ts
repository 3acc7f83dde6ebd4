import { html } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { control } from "../forms/controls.ts";
import type { Part } from "../generated/schema.ts";
import { dollars, t, title } from "../words.ts";
import { TableElement } from "./element.ts";
import { common } from "./styles.ts";

const ARM = {
  strength: "limb-strength",
  dexterity: "limb-dexterity",
  armor: "limb-armor",
  durability: "limb-durability",
};
const LEG = { ...ARM, jump: "limb-jump" };
/** Where the catalogue lists the prices of each rating. */
const LADDERS: Record<Part["model"], Record<string, string>> = {
  "cyber-arm": ARM,
  "cyber-leg": LEG,
  "cyber-legs": LEG,
  "full-body": {
    strength: "body-strength",
    dexterity: "body-dexterity",
    constitution: "body-constitution",
    armor: "body-armor",
    body_points: "body-base-hp",
    jump: "limb-jump",
  },
};

/** The order form for a cyber-limb or a full body: one step from each of its price ladders. */
@customElement("d6-part-order")
export class PartOrder extends TableElement {
  static override styles = common;

  @property() character!: string;
  @state() private model: Part["model"] = "cyber-arm";
  @state() private ratings: Record<string, number> = {};

  private async submit(event: Event): Promise<void> {
    event.preventDefault();
    const { character, model: part, ratings } = this;
    if (await this.send("part.install", { character, part, ratings })) this.request("d6-close", null);
  }

  override render() {
    const { schema, catalog } = this.table;
    const menu = (name: string, value: unknown, options: { id: string; name: string }[], set: (id: unknown) => void) =>
      control({ schema, name, label: title(name), shape: {}, value, set, picker: { options }, required: true });
    const parts = Object.keys(LADDERS).map((id) => ({ id, name: title(id) }));
    const choosePart = (part: unknown) => {
      this.model = (part ?? this.model) as Part["model"];
      this.ratings = {};
    };
    const rating = ([name, ladder]: [string, string]) => {
      const steps = catalog.ladders[ladder]?.steps ?? [];
      const options = steps.map(({ value, cost }) => ({ id: String(value), name: `${value} · ${dollars(cost)}` }));
      return menu(name, this.ratings[name], options, (value) => {
        this.ratings = { ...this.ratings, [name]: Number(value) };
      });
    };
    return html`<form class="stack" @submit=${this.submit}>
      <p class="muted">${t("Each rating has its list price. Legs are listed by the pair.")}</p>
      <div class="fields">
        ${menu("part", this.model, parts, choosePart)}${Object.entries(LADDERS[this.model]).map(rating)}
      </div>
      <footer class="row"><span class="grow"></span><button class="primary">${t("Buy and install")}</button></footer>
    </form>`;
  }
}
