import { css, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { Commands } from "../generated/schema.ts";

type Name = Commands["tactics.stance"]["stance"];

const STANCES: [Name, string][] = [
  ["advance", "Advance"],
  ["hold", "Hold"],
  ["cautious", "Cautious"],
  ["flee", "Flee"],
];
const SQUAD = "squad:";

/** How the tactician plays an NPC, or all of their squad. It is for the GM. */
@customElement("d6-stance")
export class Stance extends TableElement {
  static override styles = [
    common,
    css`
      label {
        display: flex;
        align-items: center;
        gap: 5px;
      }
      :host([compact]) label {
        display: grid;
        gap: 0;
      }
      select {
        width: 6.4em;
        padding: 0 2px;
      }
      @media (pointer: fine) {
        select {
          min-height: 26px;
          font-size: 12.5px;
        }
      }
    `,
  ];

  @property() character = "";

  private async choose(value: string, squad = ""): Promise<void> {
    const combatant = value.startsWith(SQUAD) ? squad : this.character;
    await this.send("tactics.stance", { combatants: [combatant], stance: value.replace(SQUAD, "") as Name });
    this.requestUpdate();
  }

  override render() {
    const { name = "", stance, squad } = this.table.state.characters[this.character] ?? {};
    const option = (value: string, label: string) =>
      html`<option value=${value} .selected=${live(value === stance)}>${label}</option>`;
    return html`<label title=${t("How the tactician plays {name}", { name })}>
      <span class="caption">${t("Stance")}</span>
      <select @change=${({ target }: Event) => this.choose((target as HTMLSelectElement).value, squad ?? undefined)}>
        ${STANCES.map(([id, label]) => option(id, t(label)))}
        ${squad && STANCES.map(([id, label]) => option(SQUAD + id, t("Squad: {stance}", { stance: t(label) })))}
      </select>
    </label>`;
  }
}
