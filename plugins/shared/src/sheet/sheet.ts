import { mdiPrinter, mdiShieldCrown } from "@mdi/js";
import { badge, badgeStyles } from "../emblems/badge.ts";
import "./kit.ts";
import "./skills.ts";
import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { actionButton } from "../base/action-button.ts";
import { download } from "../base/download.ts";
import { TableElement } from "../base/element.ts";
import { iconButton } from "../base/icon.ts";
import { LiveQuery } from "../base/live-query.ts";
import { askForReload, loadDialogs } from "../base/loading.ts";
import { bar, fraction, type Points, pointsOf, stateOf, tabs, tag, toneOf } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dollars, t, title } from "../base/words.ts";
import type { SeenCharacter, Thing } from "../client/messages.ts";
import "../combat/stance.ts";
import type { Op } from "../forms/schema.ts";
import type { Commands, Sheet } from "../generated/schema.ts";
import { schematic, schematicStyles } from "./schematic.ts";
import { sheetStyles } from "./sheet.styles.ts";

const PAGES = ["play", "inventory", "shop", "cybernetics", "advance"] as const;

/** One character, landmate or piece of cover, for a seat that acts for it. */
@customElement("d6-sheet")
export class SheetView extends TableElement {
  static override styles = [common, badgeStyles, schematicStyles, sheetStyles];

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
    const stance =
      table.isGm && thing.npc ? html`<d6-stance .table=${table} .character=${thing.id}></d6-stance>` : nothing;
    return html`<section class="stack" aria-label=${t("Sheet")}>
      ${this.heading(thing)} ${this.vitals(thing)} ${this.suit(table.thing(thing.landmate))} ${this.buildPoints(thing)}
      ${character ? html`<div class="row actions">${this.actions(character)}${stance}</div>${this.pages(character)}` : nothing}
      ${thing.status && schematic(table, thing)}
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
    const suit = table.thing(character.landmate);
    const pages = {
      play: () => html`<d6-kit weapons .table=${table} .character=${character} .sheet=${sheet}></d6-kit>
        <d6-skills .table=${table} .character=${known} .pools=${pools} ?inert=${!sheet}></d6-skills>
        ${suit && schematic(table, suit)}
        <h3 class="ruled">${t("Gear and traits")}</h3>
        <d6-kit .table=${table} .character=${character} .sheet=${sheet}></d6-kit>`,
      inventory: () => html`<d6-inventory .table=${table} .character=${character} .sheet=${sheet}></d6-inventory>`,
      shop: () => html`<d6-shop .table=${table} .character=${character}></d6-shop>`,
      cybernetics: () => html`<d6-cybernetics .table=${table} .character=${character}></d6-cybernetics>`,
      advance: () => html`<d6-advancement .table=${table} .character=${character} .sheet=${sheet}></d6-advancement>`,
    };
    const turnTo = (page: typeof this.page) => {
      this.page = page;
      if (page !== "play") this.attempt(loadDialogs(table));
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
    const kind = type
      ? (this.figures?.kind ?? table.listedName("types", type))
      : model && table.listedName("landmates", model);
    return html`<div class="heading">
      ${badge(table, thing)}
      <div class="grow">
        <h2>${this.value(id, "name", thing.name)}</h2>
        <div class="row">
          <span class="muted">${kind}</span> ${this.health(thing)} ${this.fuse(thing)}
          ${hidden ? tag(t("Hidden"), "secret") : nothing}${mask && tag(t("Seen as {mask}", { mask }), "secret")}
          ${Object.entries(conditions).map(condition)}
        </div>
      </div>
      ${table.isGm ? this.gmMenu(thing) : nothing} ${this.menu(thing)}
    </div>`;
  }

  private async print(id: string): Promise<void> {
    await this.table.loadSchema();
    const { printSheet } = await import("./print.ts").catch(askForReload);
    await printSheet(this.table, id);
  }

  private menu({ id, name }: Thing) {
    const { table, character } = this;
    const { notes, reactions, points_prompt, rest, owners } = character ?? {};
    const emblems = html`<d6-emblem-picker .table=${table} .subject=${id}></d6-emblem-picker>`;
    const portrait = html`<d6-portrait .table=${table} .subject=${id}></d6-portrait>`;
    const release = () => this.send("character.release", { character: id });
    const forCharacter = [
      iconButton(t("Print"), mdiPrinter, () => this.attempt(this.print(id))),
      this.formButton(
        t("Settings"),
        "character.update",
        { character: id },
        { name, notes, reactions, points_prompt, rest },
      ),
      html`<button @click=${() => this.attempt(this.export(id, name))}>${t("Export")}</button>`,
      owners?.length
        ? actionButton(t("Release"), this.figures?.buttons.refused?.["character.release"], release)
        : nothing,
    ];
    return html`<d6-menu label=${t("More")}>
      ${this.formButton(t("Damage"), "damage", { target: id })}
      ${character || table.isGm ? this.dialogButton(t("Emblem"), emblems) : nothing}
      ${this.dialogButton(t("Portrait"), portrait)} ${character && forCharacter}
    </d6-menu>`;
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

  private actions({ id: character, conditions = {}, landmate }: SeenCharacter) {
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
    ];
  }

  private async export(character: string, name: string): Promise<void> {
    const { json } = await this.table.client.query("character.export", { character });
    download(`${name}.json`, [json]);
  }

  private gmMenu({ id: target, hidden, squad, weapons = {} }: Thing) {
    const { combat } = this.table.state;
    const fighting = combat?.order.includes(target);
    const override = (label: string, field: string) =>
      html`<button @click=${() => this.openOverride(target, field)}>${label}</button>`;
    const hiding = { target, field: "hidden", value: !hidden };
    const forCharacter = [
      override(t("Attributes"), "attributes"),
      override(t("Skills"), "skills"),
      this.formButton(t("Condition"), "condition.add", { character: target }),
      squad && fighting
        ? this.formButton(t("Squad attack"), "squad.attack", { squad }, { weapon: Object.keys(weapons)[0] })
        : nothing,
      combat &&
        this.commandButton(t(fighting ? "Leave fight" : "Join fight"), fighting ? "combat.remove" : "combat.add", {
          combatant: target,
        }),
    ];
    return html`<d6-menu label=${t("GM")} look="quiet" .icon=${mdiShieldCrown}>
      ${this.commandButton(t(hidden ? "Reveal" : "Hide"), "override", hiding)}
      ${override(t("Mask"), "mask")} ${this.character && forCharacter}
      ${this.formButton(t("Any field"), "override", { target })}
      ${this.commandButton(t("Remove"), "remove", { target })}
    </d6-menu>`;
  }
}
