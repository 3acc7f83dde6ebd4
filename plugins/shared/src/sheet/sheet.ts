import { css, html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { actionButton } from "../base/action-button.ts";
import { download } from "../base/download.ts";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { bar, fraction, type Points, pointsOf, stateOf, tabs, tag, toneOf } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dollars, t, title } from "../base/words.ts";
import type { SeenCharacter, Thing } from "../client/messages.ts";
import "../combat/stance.ts";
import type { Op } from "../forms/schema.ts";
import type { Commands, Sheet } from "../generated/schema.ts";

const PAGES = ["play", "inventory", "shop", "cybernetics", "advance"] as const;

/** One character, landmate or piece of cover, for a seat that acts for it. */
@customElement("d6-sheet")
export class SheetView extends TableElement {
  static override styles = [
    common,
    css`
      h2 {
        font-size: 22px;
        line-height: 1.2;
      }
      .heading {
        gap: 4px 10px;
      }
      .vitals {
        display: flex;
        flex-wrap: wrap;
        gap: 4px 22px;
      }
      .vitals dd {
        font-size: 18px;
        font-weight: 600;
      }
      .points {
        flex: 1 1 270px;
      }
      .points dd {
        display: flex;
        align-items: center;
        gap: 10px;
      }
      .points .bar {
        flex: 1;
        width: 0;
        height: 10px;
      }
      .suit {
        display: grid;
        gap: 2px;
        padding: 4px 10px;
        border-left: 3px solid var(--d6-edge);
      }
      .unspent {
        padding: 6px 10px;
        border-left: 3px solid var(--d6-accent);
        background: color-mix(in srgb, var(--d6-accent) 10%, transparent);
      }
      .gm {
        padding: 6px 8px;
        border: 1px dashed var(--d6-secret);
      }
      .gm .caption {
        color: var(--d6-secret);
      }
      /* On a phone the skills must not start below the fold. */
      @media (max-width: 600px), (max-height: 480px) {
        section.stack {
          gap: 8px;
        }
        .vitals {
          gap: 4px 12px;
        }
        .vitals dd {
          font-size: 14px;
        }
        .points {
          flex-basis: 105px;
        }
        .points dd {
          gap: 6px;
        }
        .actions,
        .gm {
          flex-wrap: nowrap;
          overflow-x: auto;
          scrollbar-width: thin;
        }
        .actions > *,
        .gm > * {
          flex: none;
        }
      }
    `,
  ];

  @property() subject!: string;
  @state() private page: (typeof PAGES)[number] = "play";
  private readonly sheet = new LiveQuery(this, "sheet", () => this.character && { character: this.subject });

  private get character(): SeenCharacter | undefined {
    return this.table.state.characters[this.subject];
  }

  /** The server's figures, unless they are still those of the last character. */
  private get figures(): Sheet | undefined {
    return this.sheet.answered?.character === this.subject ? this.sheet.answer : undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("subject")) this.page = "play";
  }

  override render() {
    const { table, character } = this;
    const thing = table.thing(this.subject);
    if (!thing) return nothing;
    return html`<section class="stack" aria-label=${t("Sheet")}>
      ${this.heading(thing)} ${this.vitals(thing)} ${this.suit(table.thing(thing.landmate))} ${this.buildPoints(thing)}
      <div class="row actions">
        ${character && this.actions(character)}
        ${this.formButton(t("Damage"), "damage", { target: thing.id }, {}, "small")}
      </div>
      ${table.isGm ? this.gmActions(thing) : nothing}
      ${character && this.pages(character)}
    </section>`;
  }

  /** Hits go to the suit, so its pilot needs its figures as much as their own. */
  private suit(suit?: Thing) {
    if (!suit) return nothing;
    return html`<div class="suit" role="group" aria-label=${t("Landmate")}>
      <p class="row"><b class="grow">${t("In {name}", { name: suit.name })}</b>${this.fuse(suit)}${this.health(suit)}</p>
      ${this.vitals(suit, true)}
    </div>`;
  }

  private fuse({ explodes_at }: Thing) {
    if (explodes_at === undefined) return nothing;
    return tag(t("Explodes in {seconds} s", { seconds: explodes_at - (this.table.state.clock?.now ?? 0) }), "bad");
  }

  private health(thing: Thing) {
    const health = stateOf(thing);
    return health && this.value(thing.id, thing.status ? "status" : "wound_state", tag(title(health), toneOf(health)));
  }

  private buildPoints({ id }: Thing) {
    const { open, points } = this.table.state.modules?.creations?.[id] ?? {};
    if (!open || !points || !this.table.isOn()) return nothing;
    return html`<p class="row unspent">
      <span class="grow">${t("Build points to spend: {points}", { points })}</span>
      <button class="small primary" @click=${() => this.request("d6-campaign", id)}>${t("Spend them")}</button>
    </p>`;
  }

  private pages(character: SeenCharacter) {
    const { table } = this;
    const { answer, answered: { character: known = character.id } = {} } = this.sheet;
    const sheet = this.figures;
    // The last character's skills hold their place for the moment an answer takes, so that the page does not jump.
    const pools = (table.client.status === "online" ? answer : sheet)?.pools ?? {};
    const pages = {
      play: () => html`<d6-skills .table=${table} .character=${known} .pools=${pools} ?inert=${!sheet}></d6-skills>
        <h3 class="ruled">${t("Weapons and gear")}</h3>
        <d6-kit .table=${table} .character=${character} .sheet=${sheet}></d6-kit>`,
      inventory: () => html`<d6-inventory .table=${table} .character=${character} .sheet=${sheet}></d6-inventory>`,
      shop: () => html`<d6-shop .table=${table} .character=${character}></d6-shop>`,
      cybernetics: () => html`<d6-cybernetics .table=${table} .character=${character}></d6-cybernetics>`,
      advance: () => html`<d6-advancement .table=${table} .character=${character} .sheet=${sheet}></d6-advancement>`,
    };
    const turnTo = (page: typeof this.page) => {
      this.page = page;
    };
    return html`${tabs(t("Pages of the sheet"), PAGES, this.page, turnTo)}${pages[this.page]()}`;
  }

  private heading(thing: Thing) {
    const { table } = this;
    const { id, type, model, mask, hidden, conditions = {} } = thing;
    const condition = ([condition, { name }]: [string, { name: string }]) =>
      table.isGm
        ? this.commandButton(`${name} ×`, "condition.remove", { character: id, condition }, "small")
        : html`<d6-term .table=${table} .subject=${{ source: name }}>${tag(name, "warn")}</d6-term>`;
    return html`<div class="heading row">
      <h2>${this.value(id, "name", thing.name)}</h2>
      <span class="muted grow">
        ${type && (this.figures?.kind ?? table.listedName("types", type))}${model && table.listedName("landmates", model)}
      </span>
      ${hidden ? tag(t("Hidden"), "secret") : nothing}${mask && tag(t("Seen as {mask}", { mask }), "secret")}
      ${Object.entries(conditions).map(condition)} ${this.fuse(thing)} ${this.health(thing)}
    </div>`;
  }

  private vitals(thing: Thing, onPilotsSheet = false) {
    const { id, fuel } = thing;
    const points = pointsOf(thing);
    const figures = {
      armor_value: [t("Armour"), thing.armor_value],
      character_points: [t("CP"), thing.character_points],
      chi: [t("Chi"), thing.chi],
      money: [t("Money"), thing.money === undefined ? undefined : dollars(thing.money)],
      thresholds: [t("Thresholds"), thing.thresholds?.join(" / ")],
      fuel: [t("Fuel"), fuel === undefined ? undefined : t("{minutes} min", { minutes: Math.floor(fuel / 60) })],
      pilot: [t("Pilot"), thing.status && !onPilotsSheet ? (this.table.thing(thing.pilot)?.name ?? "—") : undefined],
    };
    return html`<dl class="vitals">
      ${points && this.points(thing, points)}
      ${Object.entries(figures).map(([field, [label, shown]]) =>
        shown === undefined
          ? nothing
          : html`<div><dt>${label}</dt><dd class="figure">${this.value(id, field, shown)}</dd></div>`,
      )}
    </dl>`;
  }

  private points({ id, thresholds }: Thing, { field, label, left, most, tone }: Points) {
    return html`<div class="points">
      <dt>${label}</dt>
      <dd>
        ${fraction(this.value(id, field, left), this.value(id, `max_${field}`, most))}
        ${bar(label, left, most, tone, thresholds ?? this.sheet.answer?.thresholds)}
      </dd>
    </div>`;
  }

  private actions({ id: character, conditions = {}, landmate, owners = [], ...settings }: SeenCharacter) {
    const { name, notes, reactions, points_prompt, rest } = settings;
    const { refused = {}, landmate: free } = this.figures?.buttons ?? {};
    const command = <Name extends Op>(label: string, op: Name, args: Commands[Name]) =>
      actionButton(label, refused[op], () => this.send(op, args));
    const form = <Name extends Op>(label: string, op: Name, given: Partial<Commands[Name]>, start = {}) =>
      actionButton(label, refused[op], () => this.openForm(op, label, given, start));
    return [
      actionButton(t("Attack"), refused.attack, () => this.openAttack(character), "small primary"),
      command(t("Aim"), "combat.aim", { character }),
      conditions.prone
        ? command(t("Stand up"), "combat.stand", { character })
        : command(t("Drop prone"), "condition.add", { character, condition: "prone" }),
      landmate
        ? command(t("Leave landmate"), "landmate.leave", { character })
        : free && form(t("Board a landmate"), "landmate.board", { character }, { landmate: free }),
      form(t("First aid"), "heal.first_aid", { character }),
      this.formButton(
        t("Settings"),
        "character.update",
        { character },
        { name, notes, reactions, points_prompt, rest },
        "small",
      ),
      html`<button class="small" @click=${() => this.attempt(this.export(character, name))}>${t("Export")}</button>`,
      owners.length ? command(t("Release"), "character.release", { character }) : nothing,
    ];
  }

  private async export(character: string, name: string): Promise<void> {
    const { json } = await this.table.client.query("character.export", { character });
    download(`${name}.json`, [json]);
  }

  private gmActions({ id: target, hidden, squad, weapons = {} }: Thing) {
    const { combat } = this.table.state;
    const fighting = combat?.order.includes(target);
    const override = (label: string, field: string) =>
      html`<button class="small" @click=${() => this.openOverride(target, field)}>${label}</button>`;
    const hiding = { target, field: "hidden", value: !hidden };
    const forCharacter = [
      override(t("Attributes"), "attributes"),
      override(t("Skills"), "skills"),
      this.formButton(t("Condition"), "condition.add", { character: target }, {}, "small"),
      this.character?.npc ? html`<d6-stance .table=${this.table} .character=${target}></d6-stance>` : nothing,
      squad && fighting
        ? this.formButton(t("Squad attack"), "squad.attack", { squad }, { weapon: Object.keys(weapons)[0] }, "small")
        : nothing,
      combat &&
        this.commandButton(
          t(fighting ? "Leave fight" : "Join fight"),
          fighting ? "combat.remove" : "combat.add",
          { combatant: target },
          "small",
        ),
    ];
    return html`<div class="row gm">
      <span class="caption">${t("GM")}</span>
      ${this.commandButton(t(hidden ? "Reveal" : "Hide"), "override", hiding, "small")}
      ${override(t("Mask"), "mask")} ${this.character && forCharacter}
      ${this.formButton(t("Any field"), "override", { target }, {}, "small")}
      ${this.commandButton(t("Remove"), "remove", { target }, "small")}
    </div>`;
  }
}
