import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { Args } from "../client/messages.ts";
import { control } from "../forms/controls.ts";
import { Preview } from "../forms/preview.ts";
import { fieldsFor } from "../forms/recipes.ts";
import type { Commands, PartChoices, RatingChoices } from "../generated/schema.ts";

const EXTRAS = ["surgeon", "price", "faces"];

/** The order form for a cyber-limb or a full body: one choice for each of its ratings, and the total so far. */
@customElement("d6-part-order")
export class PartOrder extends TableElement {
  static override styles = common;

  @property() character!: string;
  @property({ attribute: false }) parts: PartChoices[] = [];
  @state() private model?: string;
  @state() private ratings: Record<string, number> = {};
  @state() private extras: Args = {};
  private readonly preview = new Preview(this, () => ({ op: "part.install", args: this.args }));

  private get chosen(): PartChoices {
    return (this.parts.find(({ part }) => part === this.model) ?? this.parts[0]) as PartChoices;
  }

  private get args() {
    const ratings = this.chosen.ratings.map(({ rating, choices }) => [
      rating,
      this.ratings[rating] ?? choices[0]?.value,
    ]);
    const order = { character: this.character, part: this.chosen.part, ratings: Object.fromEntries(ratings) };
    return { ...this.extras, ...order } satisfies Commands["part.install"];
  }

  private async submit(event: Event): Promise<void> {
    event.preventDefault();
    if (await this.send("part.install", this.args, { agreed: this.preview.warnings })) this.request("d6-close", null);
  }

  override render() {
    const { table, args } = this;
    const menu = (label: string, value: unknown, options: { id: string; name: string }[], set: (id: unknown) => void) =>
      control({ schema: table.schema, name: "", label, shape: {}, value, set, picker: { options }, required: true });
    const parts = this.parts.map(({ part, name }) => ({ id: part, name }));
    const choosePart = (part: unknown) => {
      this.model = part as string | undefined;
      this.ratings = {};
    };
    const rating = ({ rating, name, choices }: RatingChoices) => {
      const options = choices.map(({ value, text }) => ({ id: String(value), name: text }));
      return menu(name, args.ratings[rating], options, (value) => {
        if (value !== undefined) this.ratings = { ...this.ratings, [rating]: Number(value) };
      });
    };
    const extras = fieldsFor(table, "part.install", args, (next) => {
      this.extras = next;
    }).filter(({ name }) => EXTRAS.includes(name));
    const more = html`<details><summary>${t("More")}</summary><div class="fields">${extras.map(control)}</div></details>`;
    return html`<form class="stack" @submit=${this.submit}>
      <div class="fields">${menu(t("Part"), args.part, parts, choosePart)}${this.chosen.ratings.map(rating)}</div>
      ${extras.length ? more : nothing} ${this.preview.render()}
      <footer class="row"><span class="grow"></span><button class="primary">${t("Buy and install")}</button></footer>
    </form>`;
  }
}
