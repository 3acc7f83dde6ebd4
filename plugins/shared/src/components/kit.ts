import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { SeenCharacter } from "../client/messages.ts";
import type { CarriedWeapon } from "../generated/schema.ts";
import { t } from "../words.ts";
import { TableElement } from "./element.ts";
import { fraction } from "./readouts.ts";
import { common } from "./styles.ts";

/** What a character carries and has: weapons first, with what can be done with each. */
@customElement("d6-kit")
export class Kit extends TableElement {
  static override styles = [
    common,
    css`
      li {
        padding: 4px 0;
        gap: 2px 12px;
        border-bottom: 1px solid var(--d6-line);
      }
      li > b {
        flex: 1 1 130px;
        font-weight: 600;
      }
      li .figure {
        font-size: 12.5px;
      }
      li .row {
        flex: 0 0 190px;
        margin-left: auto;
        justify-content: end;
      }
      dl {
        display: grid;
        grid-template-columns: auto 1fr;
        align-items: baseline;
        gap: 2px 12px;
        font-size: 13px;
      }
      dd.row {
        gap: 0 14px;
      }
    `,
  ];

  @property({ attribute: false }) character!: SeenCharacter;

  override render() {
    const { table } = this;
    const {
      id,
      weapons = {},
      gear = {},
      traits = {},
      moves = [],
      implants = {},
      armor,
      notes,
      gm_notes,
    } = this.character;
    const lines: [string, unknown[]][] = [
      [t("Armour"), armor ? [this.value(id, "armor", table.listedName("armor", armor))] : []],
      [
        t("Gear"),
        Object.entries(gear).map(([item, count]) =>
          this.value(id, `gear.${item}`, `${table.gearName(item)} ×${count}`),
        ),
      ],
      [t("Traits"), Object.keys(traits).map((trait) => this.value(id, "traits", table.listedName("traits", trait)))],
      [t("Moves"), moves.map((move) => this.value(id, "moves", table.listedName("moves", move)))],
      [
        t("Implants"),
        Object.values(implants).map(({ model }) => html`<span>${table.listedName("implants", model)}</span>`),
      ],
      [t("Notes"), notes ? [this.value(id, "notes", notes)] : []],
      [t("GM's notes"), gm_notes ? [this.value(id, "gm_notes", gm_notes)] : []],
    ];
    const filled = lines.filter(([, items]) => items.length);
    return html`<div class="stack">
      <ul>${Object.entries(weapons).map(([key, carried]) => this.weapon(key, carried))}</ul>
      <dl>${filled.map(([name, items]) => html`<dt>${name}</dt><dd class="row">${items}</dd>`)}</dl>
    </div>`;
  }

  private weapon(weapon: string, { model, drawn, ammo }: CarriedWeapon) {
    const character = this.character.id;
    const name = this.table.listedName("weapons", model);
    const { damage, ranges, ammo: clip } = this.table.catalog.weapons[model] ?? {};
    const args = { character, weapon };
    const attack = () => this.openAttack(character, { weapon });
    return html`<li class="row" aria-label=${name}>
      <b class=${drawn ? "" : "muted"}>${name}</b>
      <span class="figure muted">${damage}${ranges && ` · ${ranges.slice(1).join("/")} m`}</span>
      ${clip ? fraction(this.value(character, `weapons.${weapon}.ammo`, ammo), clip) : nothing}
      <span class="row">
        ${clip ? this.commandButton(t("Reload"), "weapon.reload", args, "small") : nothing}
        ${this.commandButton(t(drawn ? "Drop" : "Draw"), drawn ? "weapon.drop" : "weapon.draw", args, "small")}
        ${drawn ? html`<button class="small" @click=${attack}>${t("Attack")}</button>` : nothing}
      </span>
    </li>`;
  }
}
