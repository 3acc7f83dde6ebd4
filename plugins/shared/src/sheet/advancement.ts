import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { line, lines } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { SeenCharacter, Sheet } from "../client/messages.ts";

/** What a character's Character Points would buy, at the server's prices. */
@customElement("d6-advancement")
export class Advancement extends TableElement {
  static override styles = common;

  @property({ attribute: false }) character!: SeenCharacter;
  @property({ attribute: false }) sheet?: Sheet;

  override render() {
    const { id: character, character_points: points = 0, skills = {}, parts } = this.character;
    const prices = Object.entries(this.sheet?.advance ?? {});
    const group = (id: string) =>
      id in skills ? "known" : this.sheet?.pools[id]?.attribute === id ? "attribute" : "new";
    const offers = (wanted: ReturnType<typeof group>) =>
      prices.filter(([id]) => group(id) === wanted).map(([id, cost]) => this.offer(id, cost, wanted === "new"));
    const learn = this.formButton(t("Learn a move"), "character.learn", { character }, {}, "small");
    return html`<div class="stack">
      <div class="row">
        <p class="grow">${t("Character Points to spend: {points}", { points })}</p>
        ${this.formButton(t("Specialise"), "character.advance", { character }, {}, "small")}
        ${"martial-arts" in skills ? learn : nothing}
      </div>
      ${parts?.["full-body"] ? html`<p class="muted">${t("A full body's Strength, Dexterity and Constitution are bought under Cybernetics.")}</p>` : nothing}
      ${lines(t("Skills"), offers("known"))} ${lines(t("Attributes"), offers("attribute"))}
      ${lines(t("New skills"), offers("new"))}
    </div>`;
  }

  private offer(skill: string, cost: number, unknown: boolean) {
    const { id: character, character_points: points = 0 } = this.character;
    const pool = this.sheet?.pools[skill];
    const name = pool?.name ?? this.table.listedName("skills", skill);
    const offer = t(unknown ? "Learn for {cost} CP" : "Raise for {cost} CP", { cost });
    const advance = () => this.send("character.advance", { character, skill });
    return line(
      name,
      pool?.rank,
      unknown ? nothing : html`<span class="figure">${pool?.base}D</span>`,
      html`<button class="small ${cost > points ? "muted" : "primary"}" @click=${advance}
        aria-label="${offer}: ${name}">${offer}
      </button>`,
    );
  }
}
