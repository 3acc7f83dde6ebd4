import { html, LitElement, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import type { Section, Table } from "../base/table.ts";
import { dollars, dotted, t, title } from "../base/words.ts";
import type { SeenCharacter, Sheet, SheetPool } from "../client/messages.ts";
import { badge, badgeStyles } from "../emblems/badge.ts";
import type { CarriedWeapon } from "../generated/schema.ts";
import { paperStyles } from "./paper.styles.ts";

/** The wound states that begin at each of a sheet's thresholds. */
const WOUNDS = ["wounded", "seriously-wounded", "mortally-wounded"];
/** With more traits, moves and implants than this, their descriptions would not fit on two pages. */
const MOST_DESCRIBED = 36;
/** With no more skills than this, there is room for the untrained ones too. */
const FEW_SKILLS = 14;

type Line = [name: string, text?: string];

/** A character as they stand, in black on white. It shows only in print, and never has the GM's notes. */
@customElement("d6-paper-sheet")
export class PaperSheet extends LitElement {
  static override styles = [badgeStyles, paperStyles];

  table!: Table;
  character!: SeenCharacter;
  sheet!: Sheet;

  override render() {
    const { table, character, sheet } = this;
    const { name, job, owners = [], notes } = character;
    const players = owners.flatMap((seat) => table.state.seats[seat]?.name ?? []).join(", ");
    return html`<header>
        ${badge(table, character)}
        <div>
          <h1>${name}</h1>
          <p>${dotted(sheet.kind, job && table.listedName("jobs", job), players && t("Played by {players}", { players }))}</p>
        </div>
        <small>${table.client.tableName}<br />Appleseed D6 Legend<br />${t("▲ marks Boosts")}</small>
      </header>
      ${this.vitals()}
      <div class="columns skills">${table.attributes.map((attribute) => this.attribute(attribute))}</div>
      ${this.weapons()}
      <div class="columns">${this.lists()}</div>
      <section class="notes"><h2>${t("Notes")}</h2>${notes ? html`<p>${notes}</p>` : html`<hr /><hr /><hr />`}</section>`;
  }

  private vitals() {
    const { body_points, max_body_points, armor_value = 0, character_points = 0, chi = 0, money = 0 } = this.character;
    const wounds = this.sheet.thresholds.map((points, place) => `${title(WOUNDS[place] ?? "")} ${points}`);
    const figures = { Armour: armor_value, "Character Points": character_points, Chi: chi, Money: dollars(money) };
    return html`<dl>
      <div class="points">
        <dt>${t("Body Points")}</dt><dd>${body_points} / ${max_body_points}<small>${dotted(...wounds)}</small></dd>
      </div>
      ${Object.entries(figures).map(([name, figure]) => html`<div><dt>${t(name)}</dt><dd>${figure}</dd></div>`)}
    </dl>`;
  }

  private attribute(id: string) {
    const { pools } = this.sheet;
    const skills = Object.entries(pools).filter(([key, { attribute }]) => key !== attribute);
    const hasRoom = skills.filter(([, { trained }]) => trained).length <= FEW_SKILLS;
    const shown = skills.filter(([, { attribute, trained }]) => attribute === id && (trained || hasRoom));
    const skill = ([, pool]: [string, SheetPool]) =>
      html`<p class=${pool.trained ? "" : "untrained"}><span>${pool.name}</span>${diceIn(pool)}</p>`;
    return html`<section><h2><span>${title(id)}</span>${pools[id] && diceIn(pools[id])}</h2>${shown.map(skill)}</section>`;
  }

  private weapons() {
    const { table } = this;
    const weapons = Object.values(this.character.weapons ?? {});
    const row = ({ model, ammo, loaded, modified }: CarriedWeapon) => {
      const {
        skill = "",
        damage = "",
        difficulty,
        ranges,
        ammo: clip,
        burst,
        auto,
      } = table.catalog.weapons[model] ?? {};
      const special = clip && loaded && loaded !== "standard-rounds" && table.gearName(loaded);
      return html`<tr>
        <th>${table.listedName("weapons", model)} <small>${dotted(special, modified && t("Modified"))}</small></th>
        <td>${table.listedName("skills", skill)}</td>
        <td>${dotted(
          difficulty ? t("Strength + {damage}", { damage: damage.replace(/^0D\+/, "") }) : damage,
          burst && t("burst {burst}", { burst }),
          auto && t("auto {auto}", { auto }),
        )}</td>
        <td>${ranges && `${ranges.slice(1).join(" / ")} m`}</td>
        <td>${clip ? `${ammo} / ${clip}` : nothing}</td>
      </tr>`;
    };
    const headings = ["Weapons", "Skill", "Damage", "Ranges", "Rounds"].map((name) => html`<th>${t(name)}</th>`);
    return weapons.length
      ? html`<table><thead><tr>${headings}</tr></thead><tbody>${weapons.map(row)}</tbody></table>`
      : nothing;
  }

  private lists() {
    const { table, character } = this;
    const { traits = {}, moves = [], implants = {}, parts = {} } = character;
    const isDescribed = [traits, moves, implants].flatMap(Object.keys).length <= MOST_DESCRIBED;
    const entry = (section: Section, id: string, more = ""): Line => [
      `${table.listedName(section, id)} ${more}`,
      isDescribed ? table.catalog[section][id]?.text : undefined,
    ];
    const trait = ([id, level]: [string, number]): Line => {
      const [name, text] = entry("traits", id, level > 1 ? String(level) : "");
      return [name, text && level > 1 ? (table.catalog.traits[id]?.level_2?.text ?? text) : text];
    };
    const ratings = (all: object) => dotted(...Object.entries(all).map(([name, rating]) => `${title(name)} ${rating}`));
    const lists: Record<string, Line[]> = {
      Traits: Object.entries(traits).map(trait),
      Moves: moves.map((id) => entry("moves", id)),
      Cybernetics: [
        ...Object.values(parts).map((part): Line => [title(part.model), ratings(part.ratings)]),
        ...Object.values(implants).map(({ model, rating }) => entry("implants", model, rating ? `${rating}D` : "")),
      ],
      Gear: this.gear(),
      Other: this.other(),
    };
    const line = ([name, text]: Line) =>
      text ? html`<p><b>${name}</b> ${text}</p>` : html`<span class="item">${name.trim()}</span>`;
    return Object.entries(lists).map(([heading, lines]) =>
      lines.length ? html`<section><h2>${t(heading)}</h2>${lines.map(line)}</section>` : nothing,
    );
  }

  private gear(): Line[] {
    const { table } = this;
    const { armor, stowed_armor = {}, gear = {} } = this.character;
    const worn = armor ? [t("{name} (worn)", { name: table.listedName("armor", armor) })] : [];
    const stowed = Object.keys(stowed_armor).map((id) => table.listedName("armor", id));
    const items = Object.entries(gear).map(([id, count]) => table.gearName(id) + (count > 1 ? `\u00a0×${count}` : ""));
    return [...worn, ...stowed, ...items].map((name) => [name]);
  }

  private other(): Line[] {
    const { conditions = {}, debt, landmate } = this.character;
    const { name, hit_points: left = 0, max_hit_points: most, armor_value = 0 } = this.table.thing(landmate) ?? {};
    const lines: Line[] = [
      [
        t("Landmate"),
        most
          ? t("{name}: {left} / {most} Hit Points, armour {armor_value}", { name: name ?? "", left, most, armor_value })
          : name,
      ],
      [t("Conditions"), dotted(...Object.values(conditions).map((each) => each.name))],
      [t("Debt"), debt ? dollars(debt) : ""],
      ...this.sheet.details.map(({ heading, text }): Line => [t(heading), text]),
    ];
    return lines.filter(([, text]) => text);
  }
}

/** The character's own dice, and what they come to now if that differs. */
function diceIn({ base, dice, boosts }: SheetPool) {
  const now = [dice !== base && t("now {dice}D", { dice }), boosts && `▲${boosts}`].filter(Boolean).join(" ");
  return html`<small>${now}</small><b>${base}D</b>`;
}
