import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { actionButton } from "../base/action-button.ts";
import { TableElement } from "../base/element.ts";
import { fraction, tag } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import type { Section } from "../base/table.ts";
import { dollars, dotted, t, title } from "../base/words.ts";
import type { SeenCharacter } from "../client/messages.ts";
import type { CarriedWeapon, Implant, Sheet } from "../generated/schema.ts";
import { explained } from "../help/term.ts";

/** What a character carries and has. */
@customElement("d6-kit")
export class Kit extends TableElement {
  static override styles = [
    common,
    css`
      ul {
        display: grid;
        gap: 2px;
      }
      li.row {
        gap: 0 12px;
        padding: 3px 4px 3px 10px;
        border-left: 2px solid var(--d6-line);
        background: var(--d6-raised);
      }
      li:has(> b:not(.muted)) {
        border-color: var(--d6-accent);
      }
      li > b {
        flex: 1 1 110px;
        font-weight: 650;
      }
      li .figure {
        font-size: 12.5px;
      }
      li .row {
        flex: 0 0 182px;
        gap: 3px;
        margin-left: auto;
        justify-content: end;
      }
      @media (max-width: 600px) {
        li.row {
          position: relative;
          min-height: 44px;
          padding-right: 184px;
          align-content: center;
          column-gap: 8px;
          line-height: 1.25;
        }
        li > b {
          flex-basis: 100%;
        }
        li .figure {
          font-size: 11.5px;
        }
        li .row {
          position: absolute;
          right: 4px;
        }
      }
      dl {
        display: grid;
        grid-template-columns: auto 1fr;
        align-items: baseline;
        gap: 2px 12px;
        font-size: 13px;
      }
      .gm-notes {
        display: grid;
        justify-items: start;
        margin-top: 12px;
        padding: 6px 10px;
        border: 1px dashed var(--d6-secret);
      }
      .gm-notes button {
        text-align: start;
        white-space: pre-line;
      }
      dd.row {
        gap: 0 14px;
      }
    `,
  ];

  @property({ attribute: false }) character!: SeenCharacter;
  @property({ attribute: false }) sheet?: Sheet;
  /** Shows the weapons, which go at the top of a sheet, in place of the rest. */
  @property({ type: Boolean }) weapons = false;

  override render() {
    const { weapons = {} } = this.character;
    if (this.weapons)
      return html`<ul>${Object.entries(weapons).map(([key, carried]) => this.weapon(key, carried))}</ul>`;
    const lines = this.lines();
    for (const { heading, text } of this.sheet?.details ?? []) {
      lines.set(t(heading), [...(lines.get(t(heading)) ?? []), html`<span>${text}</span>`]);
    }
    const filled = [...lines].filter(([, items]) => items.length);
    return html`<dl>${filled.map(([name, items]) => html`<dt>${name}</dt><dd class="row">${items}</dd>`)}</dl>
      ${this.table.isGm ? this.gmNotes() : nothing}`;
  }

  private gmNotes() {
    const { id, gm_notes } = this.character;
    return html`<div class="gm-notes" role="group" aria-label=${t("GM's notes")}>
      <small class="secret">${t("GM's notes · no player reads these")}</small>
      ${this.value(id, "gm_notes", gm_notes || t("Add a note"))}
    </div>`;
  }

  private lines(): Map<string, unknown[]> {
    const { table } = this;
    const { id, gear = {}, traits = {}, moves = [], implants = {}, parts = {} } = this.character;
    const { armor, job, debt, notes } = this.character;
    const listed = (section: Section, entry: string, field: string, label = table.listedName(section, entry)) =>
      explained(table, section, entry, label, table.isGm && this.value(id, field, t("Override")));
    const trait = ([trait, level]: [string, number]) => {
      const name = table.listedName("traits", trait);
      return listed(
        "traits",
        trait,
        "traits",
        level > 1 || table.catalog.traits[trait]?.level_2 ? `${name} ${level}` : name,
      );
    };
    const item = ([item, count]: [string, number]) =>
      listed(
        item in table.catalog.ammunition ? "ammunition" : "gear",
        item,
        `gear.${item}`,
        `${table.gearName(item)} ×${count}`,
      );
    const fitted = (name: string, { rating, disabled }: Partial<Implant>) =>
      `${name}${rating ? ` ${rating}D` : ""}${disabled ? ` (${t("disabled")})` : ""}`;
    const cybernetics = [
      ...Object.values(parts).map(({ model, disabled }) => html`<span>${fitted(title(model), { disabled })}</span>`),
      ...Object.values(implants).map((implant) =>
        explained(table, "implants", implant.model, fitted(table.listedName("implants", implant.model), implant)),
      ),
    ];
    return new Map([
      [t("Armour"), armor ? [listed("armor", armor, "armor")] : []],
      [t("Gear"), Object.entries(gear).map(item)],
      [t("Traits"), Object.entries(traits).map(trait)],
      [t("Moves"), moves.map((move) => listed("moves", move, "moves"))],
      [t("Implants"), cybernetics],
      [t("Job"), job ? [this.value(id, "job", table.listedName("jobs", job))] : []],
      [t("Debt"), debt ? [this.value(id, "debt", dollars(debt))] : []],
      [
        table.isGm && !this.character.npc ? t("Player's notes") : t("Notes"),
        notes ? [this.value(id, "notes", notes)] : [],
      ],
    ]);
  }

  private weapon(weapon: string, { model, drawn, ammo, loaded, modified }: CarriedWeapon) {
    const { table } = this;
    const character = this.character.id;
    const name = table.listedName("weapons", model);
    const { damage = "", difficulty, ranges, ammo: clip } = table.catalog.weapons[model] ?? {};
    const { refused, refused_for_weapons } = this.sheet?.buttons ?? {};
    const command = (label: string, op: "weapon.reload" | "weapon.drop" | "weapon.draw") =>
      actionButton(label, refused_for_weapons?.[weapon]?.[op], () => this.send(op, { character, weapon }));
    const special = clip && loaded && loaded !== "standard-rounds";
    const drag = (event: DragEvent) => table.dragShortcut?.(event, { character, name, weapon });
    return html`<li class="row" aria-label=${name} draggable=${Boolean(table.dragShortcut)} @dragstart=${drag}>
      <b class=${drawn ? "" : "muted"}>${name}</b>
      <span class="figure muted">${dotted(difficulty ? t("Strength + {damage}", { damage: String(damage).replace(/^0D\+/, "") }) : damage, ranges && `${ranges.slice(1).join("/")} m`)}</span>
      ${clip ? fraction(this.value(character, `weapons.${weapon}.ammo`, ammo), clip) : nothing}
      ${special ? tag(table.gearName(loaded), "accent") : nothing}${modified ? tag(t("Modified")) : nothing}
      <span class="row">
        ${clip ? command(t("Reload"), "weapon.reload") : nothing}
        ${drawn ? command(t("Drop"), "weapon.drop") : command(t("Draw"), "weapon.draw")}
        ${drawn ? actionButton(t("Attack"), refused?.attack, () => this.openAttack(character, { weapon })) : nothing}
      </span>
    </li>`;
  }
}
