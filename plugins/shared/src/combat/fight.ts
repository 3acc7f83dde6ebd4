import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { actionButton } from "../base/action-button.ts";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { Combat, SeenCharacter } from "../client/messages.ts";
import "./tactician.ts";

/** What a turn can be spent on at one press. */
const CHOICES = [
  ["Full Dodge", "combat.full_dodge"],
  ["Hold", "combat.hold"],
] as const;

/** The initiative order, and what whoever has the turn can do with it. */
@customElement("d6-fight")
export class Fight extends TableElement {
  static override styles = [
    common,
    css`
      :host > * {
        margin-bottom: 10px;
      }
      section {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 8px;
      }
      h2 {
        margin-right: 6px;
        font: 700 15px var(--d6-mono);
        letter-spacing: 0.04em;
        text-transform: uppercase;
      }
      .heading.row {
        flex-wrap: nowrap;
        overflow-x: auto;
        white-space: nowrap;
        scrollbar-width: thin;
      }
      .heading > * {
        flex-shrink: 0;
        outline-offset: -2px;
      }
      .heading > .grow {
        flex: 1 0 auto;
      }
      .turn {
        gap: 6px 14px;
        padding: 8px 12px;
        border: 1px solid var(--d6-accent);
        background: color-mix(in srgb, var(--d6-accent) 10%, var(--d6-panel));
      }
      .turn > p {
        flex: 1 1 auto;
      }
      .turn strong {
        font-size: 16px;
      }
      /* Beside a map it has a narrow column, or a strip across a phone. */
      :host([compact]) section {
        gap: 5px;
      }
      :host([compact]) .heading.row {
        flex-wrap: wrap;
      }
      :host([compact]) .turn {
        gap: 4px 6px;
        padding: 5px 6px;
      }
      :host([compact]) .turn > p {
        flex: 1 1 100px;
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      :host([compact]) .turn strong {
        font-size: 14px;
      }
      :host([compact]) .turn .row {
        gap: 3px;
      }
      :host([compact]) .turn > :last-child {
        flex-basis: 100%;
      }
      :host([compact]) .turn > :last-child > button {
        flex: 1 1 auto;
        min-height: 34px;
        padding-inline: 4px;
        font-size: 13px;
      }
      @media (min-width: 1040px) {
        :host([compact]) .heading > .grow {
          flex-basis: 55%;
        }
      }
      @media (max-width: 559px) {
        :host([compact]) section:not(:has(.heading button)) {
          grid-template-columns: auto minmax(0, 1fr);
        }
        :host([compact]) .heading.row:not(:has(button)) {
          display: grid;
          align-content: center;
          gap: 0;
        }
        :host([compact]) section > :last-child {
          grid-column: 1 / -1;
        }
      }
      @media (max-height: 640px) {
        :host > * {
          margin-bottom: 6px;
        }
        section {
          gap: 4px;
        }
        h2 {
          margin: 0;
          font-size: 13px;
          letter-spacing: 0;
        }
        .heading .caption {
          letter-spacing: 0;
        }
        .heading button.small {
          padding-inline: 4px;
        }
        .turn {
          gap: 4px 8px;
          padding: 4px 8px;
        }
        .turn strong {
          font-size: 14px;
        }
        .turn button {
          min-height: 34px;
          padding-inline: 8px;
        }
      }
    `,
  ];

  private readonly sheet = new LiveQuery(this, "sheet", () => this.acting && { character: this.acting.id });

  private readonly choices = CHOICES.map(([label, op]) => ({
    label,
    op,
    preview: new LiveQuery(this, "preview", () => this.acting && { op, args: { character: this.acting.id } }),
  }));

  /** Whose turn it is, if this seat acts for them. */
  private get acting(): SeenCharacter | undefined {
    const { characters, combat } = this.table.state;
    const character = characters[combat?.turn ?? ""];
    return this.table.commands(character) ? character : undefined;
  }

  override render() {
    const { state, isGm, characters } = this.table;
    const { combat } = state;
    if (!combat) {
      if (!isGm) return nothing;
      const fighting = characters.filter(({ wound_state, side }) => wound_state !== "dead" && side !== "neutral");
      const combatants = fighting.map(({ id }) => id);
      return html`<div class="row">
        <p class="caption grow">${t("No fight under way")}</p>
        ${this.formButton(t("Start a fight"), "combat.start", {}, { combatants }, "primary")}
      </div>`;
    }
    const { round, segment } = combat;
    const stepIn = ({ id, name }: SeenCharacter) =>
      this.commandButton(t("Step in: {name}", { name }), "combat.step_in", { character: id }, "small primary");
    return html`<section aria-label=${t("Fight")}>
      <div class="row heading">
        <h2>${this.value("combat", "round", t("Round {round}", { round }))}</h2>
        <span class="caption grow">${this.value("combat", "segment", t("Segment {segment}", { segment }))}</span>
        ${characters.filter(({ tally }) => tally?.holding).map(stepIn)}
        ${isGm ? this.formButton(t("Add combatant"), "combat.add", {}, {}, "small") : nothing}
        ${isGm ? this.commandButton(t("End fight"), "combat.end", {}, "small") : nothing}
      </div>
      <d6-order .table=${this.table}></d6-order>
      <div aria-live="polite">
        ${this.acting && this.turn(this.acting, combat)}
        ${isGm ? html`<d6-tactician .table=${this.table}></d6-tactician>` : nothing}
      </div>
    </section>`;
  }

  private turn({ id: character, name, tally }: SeenCharacter, { turn, round, segment }: Combat) {
    const { isGm } = this.table;
    const { most_actions = 0, actions_left = null, finished } = this.sheet.answer ?? {};
    const declare = (actions: number) =>
      this.commandButton(String(actions), "combat.declare", { character, actions }, "small");
    const declaring = html`<div class="row" role="group" aria-label=${t("Declare actions")}>
      <span class="caption">${t("Actions")}</span>
      ${Array.from({ length: most_actions }, (_, index) => declare(index + 1))}
    </div>`;
    const declared = t("Actions left: {left} of {all}", { left: actions_left ?? 0, all: tally?.declared ?? 0 });
    const next = t(isGm ? "Next turn" : "End turn");
    const spent = actions_left === 0;
    return html`<div class="turn row">
      <p><strong>${t(isGm ? "{name}'s turn" : "Your turn, {name}", { name })}</strong></p>
      ${actions_left === null ? declaring : html`<span class=${finished ? "" : "caption"}>${finished ?? declared}</span>`}
      <div class="row">
        <button class=${spent ? "" : "primary"} @click=${() => this.openAttack(character)}>${t("Attack")}</button>
        ${this.choices.map(({ label, op, preview }) => actionButton(t(label), preview.refusal, () => this.send(op, { character }), ""))}
        ${this.commandButton(next, "combat.next", { turn, round, segment }, spent ? "primary" : "")}
      </div>
    </div>`;
  }
}
