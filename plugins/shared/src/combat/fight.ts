import { mdiCrosshairs, mdiSkipNext } from "@mdi/js";
import { iconButton } from "../base/icon.ts";
import { badge, badgeStyles } from "../emblems/badge.ts";
import { BEFORE_A_FIGHT } from "../places.ts";
import "./next-step.ts";
import "./tactician.ts";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { actionButton } from "../base/action-button.ts";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { Combat, SeenCharacter } from "../client/messages.ts";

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
    badgeStyles,
    css`
      section {
        display: grid;
        grid-template: "heading menu" "order order" "turn turn" / minmax(0, 1fr) auto;
        align-items: center;
        margin-bottom: 10px;
      }
      .heading {
        grid-area: heading;
        gap: 0 10px;
        min-height: 34px;
        white-space: nowrap;
      }
      h2 {
        font-size: 19px;
        letter-spacing: 0.06em;
        text-transform: uppercase;
      }
      .heading button.value {
        text-decoration: none;
      }
      section > d6-menu {
        grid-area: menu;
      }
      d6-order {
        grid-area: order;
      }
      .now {
        grid-area: turn;
      }
      .turn {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 6px;
        margin-top: 6px;
        padding: 8px;
        border-left: 3px solid var(--d6-accent);
        background: linear-gradient(90deg, color-mix(in srgb, var(--d6-accent) 14%, var(--d6-panel)), var(--d6-panel));
      }
      .turn .face {
        font-size: 34px;
      }
      .turn strong {
        overflow: hidden;
        font-size: 16px;
        line-height: 1.2;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      .turn .row {
        gap: 4px;
      }
      .turn > .row:first-child {
        flex-wrap: nowrap;
        column-gap: 8px;
      }
      .whose {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
      }
      .turn > .steps {
        align-items: stretch;
      }
      .steps > button {
        flex: 1 1 auto;
        padding-inline: 6px;
        white-space: nowrap;
      }
      .steps > button.large {
        flex-grow: 3;
      }
      .declare > button {
        padding-inline: 0;
        width: 26px;
      }
      d6-menu .declare {
        padding: 6px 10px;
      }
      .turn .muted {
        font-size: 12.5px;
      }
      .held {
        margin-top: 6px;
      }
      :host([compact]) {
        section {
          grid-template: "heading order menu" "turn turn turn" / auto minmax(0, 1fr) auto;
          margin-bottom: 4px;
        }
        .heading.row {
          display: grid;
          align-content: center;
          margin-right: 8px;
        }
        .heading button.bare {
          min-height: 0;
        }
        h2 {
          font-size: 14px;
          letter-spacing: 0;
          line-height: 24px;
        }
        .heading .caption {
          font-size: 10px;
          letter-spacing: 0;
          line-height: 24px;
          margin-top: -4px;
        }
        .turn {
          gap: 4px;
          margin-top: 4px;
          padding: 4px 6px;
        }
        .turn .face {
          display: none;
        }
        .whose {
          display: flex;
          flex-wrap: wrap;
          align-items: center;
          gap: 0 8px;
        }
        .turn strong {
          flex: 1 1 auto;
          font-size: 14px;
        }
        .steps > button.large {
          min-height: 42px;
        }
        /* The tactician has the room, and playing by hand moves up beside the name. */
        .advised {
          grid-template-columns: minmax(0, 1fr) auto;
        }
        .advised > .steps {
          grid-area: 1 / 2;
        }
        .advised > .steps > button {
          font-size: 13px;
        }
        .advised > .steps .icon {
          display: none;
        }
        d6-tactician {
          grid-column: 1 / -1;
        }
      }
    `,
  ];

  /** For a phone, or a window that has more to show. */
  @property({ type: Boolean }) compact = false;

  /** Whose menu has been reached for. Until then, the server is not asked which of its choices are open. */
  @state() private choosing?: string;

  private readonly sheet = new LiveQuery(this, "sheet", () => this.acting && { character: this.acting.id });

  private readonly choices = CHOICES.map(([label, op]) => ({
    label,
    op,
    preview: new LiveQuery(this, "preview", () => {
      const character = this.acting?.id;
      return character && character === this.choosing ? { op, args: { character } } : undefined;
    }),
  }));

  /** Whose turn it is, if this seat acts for them. */
  private get acting(): SeenCharacter | undefined {
    const { characters, combat } = this.table.state;
    const character = characters[combat?.turn ?? ""];
    return this.table.commands(character) ? character : undefined;
  }

  override render() {
    const { table } = this;
    const { state, isGm, characters } = table;
    const { combat } = state;
    if (!combat) return html`<d6-next-step .table=${table}></d6-next-step>`;
    const { round, segment } = combat;
    const stepIn = ({ id, name }: SeenCharacter) =>
      this.commandButton(t("Step in: {name}", { name }), "combat.step_in", { character: id }, "small primary");
    const holding = characters.filter(({ tally }) => tally?.holding);
    const menu = html`<d6-menu label=${t("Manage the fight")}>
      ${this.formButton(t("Add combatant"), "combat.add")} ${this.drawPlace(BEFORE_A_FIGHT)}
      ${this.commandButton(t("End fight"), "combat.end", {})}
    </d6-menu>`;
    return html`<section aria-label=${t("Fight")}>
      <div class="row heading">
        <h2>${this.value("combat", "round", t("Round {round}", { round }))}</h2>
        <span class="caption">${this.value("combat", "segment", t("Segment {segment}", { segment }))}</span>
      </div>
      ${isGm ? menu : nothing}
      <d6-order ?compact=${this.compact} .table=${table}></d6-order>
      <div class="now" aria-live="polite">
        ${this.acting && this.turn(this.acting, combat)}
        ${holding.length ? html`<div class="row held">${holding.map(stepIn)}</div>` : nothing}
      </div>
    </section>`;
  }

  /** The large button is the attack until the actions are spent. For an NPC it is the tactician's. */
  private turn(acting: SeenCharacter, { turn, round, segment }: Combat) {
    const { table } = this;
    const { isGm } = table;
    const { id: character, name, tally, npc } = acting;
    const { most_actions = 0, actions_left = null, finished } = this.sheet.answer ?? {};
    const declare = (actions: number) =>
      this.commandButton(String(actions), "combat.declare", { character, actions }, "small");
    const declaring = html`<div class="row declare" role="group" aria-label=${t("Declare actions")}>
      <span class="caption">${t("Actions")}</span>
      ${Array.from({ length: most_actions }, (_, index) => declare(index + 1))}
    </div>`;
    const declared = t("Actions left: {left} of {all}", { left: actions_left ?? 0, all: tally?.declared ?? 0 });
    const next = () => this.send("combat.next", { turn, round, segment });
    const reach = () => {
      this.choosing = character;
    };
    const spent = actions_left === 0;
    const isAdvised = isGm && npc;
    const likely = isAdvised ? "" : "primary large";
    // The tactician's sentence already says why an NPC can do no more.
    const status =
      isAdvised && finished
        ? nothing
        : html`<span class=${finished ? "muted" : "caption"}>${finished ?? declared}</span>`;
    return html`<div class="turn ${isAdvised ? "advised" : ""}">
      <div class="row">
        ${badge(table, acting)}
        <div class="grow whose">
          <strong>${t(isGm ? "{name}'s turn" : "Your turn, {name}", { name })}</strong>
          ${actions_left !== null ? status : isAdvised ? nothing : declaring}
        </div>
      </div>
      ${isAdvised ? html`<d6-tactician ?compact=${this.compact} .table=${table}></d6-tactician>` : nothing}
      <div class="row steps">
        ${iconButton(t("Attack"), mdiCrosshairs, () => this.openAttack(character), spent ? "" : likely)}
        ${iconButton(t(isGm ? "Next turn" : "End turn"), mdiSkipNext, next, spent ? likely : "")}
        <d6-menu label=${t("Other ways to spend the turn")} look="iconic" @pointerenter=${reach} @focusin=${reach}>
          ${this.choices.map(({ label, op, preview }) => actionButton(t(label), preview.refusal, () => this.send(op, { character }), ""))}
          ${actions_left === null && isAdvised ? declaring : nothing}
        </d6-menu>
      </div>
    </div>`;
  }
}
