import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { AttackOdds, Pool } from "../client/messages.ts";
import type { Commands } from "../generated/schema.ts";
import { percent, t, title } from "../words.ts";
import { TableElement } from "./element.ts";
import { Question } from "./question.ts";
import { bar, boostMark, modifierList, STATES, toneOf } from "./readouts.ts";
import { common } from "./styles.ts";

const readout = css`
  output {
    display: grid;
    gap: 6px;
    padding: 10px 12px;
    border: 1px solid var(--d6-line);
    background: var(--d6-ground);
  }
  .row {
    align-items: baseline;
  }
  strong {
    color: var(--d6-accent);
    font-size: 24px;
    line-height: 1.1;
  }
  .outcomes {
    display: grid;
    grid-template-columns: auto 1fr 4ch;
    align-items: center;
    gap: 2px 10px;
    font-size: 12.5px;
  }
  .outcomes .figure {
    text-align: right;
  }
`;

const pool = ({ dice, boosts }: Pool, difficulty: number | null) =>
  html`<span class="figure">${difficulty ? t("{dice}D against {difficulty}", { dice, difficulty }) : `${dice}D`}</span>
    ${boostMark(boosts)}`;

const outcome = (name: string, chance: number, tone: string) =>
  html`<span>${name}</span>${bar(name, chance, 1, tone)}<span class="figure">${percent(chance)}</span>`;

/** The chances of a check, before it is rolled. */
@customElement("d6-check-odds")
export class CheckChances extends TableElement {
  static override styles = [common, readout];

  @property({ attribute: false }) args: Commands["roll"] = {};
  private readonly odds = new Question(this, "odds.check", () =>
    this.args.skill || this.args.dice ? { ...this.args, faces: undefined, label: undefined } : undefined,
  );

  override render() {
    const { answer, refusal } = this.odds;
    if (!answer) return html`<output class="muted">${refusal ?? t("Choose a skill or dice to see the odds.")}</output>`;
    const ladder = Object.entries(answer.at_least).slice(0, 6);
    return html`<output>
      <p class="row">
        ${answer.chance === null ? nothing : html`<strong class="figure">${percent(answer.chance)}</strong>`}
        ${pool(answer, answer.difficulty)}
      </p>
      ${modifierList(answer.modifiers)}
      <div class="outcomes">${ladder.map(([n, chance]) => outcome(t("{n} or more", { n }), chance, "accent"))}</div>
    </output>`;
  }
}

function assumptions({ reaction, guessed }: AttackOdds): string {
  const defences: Record<string, string> = {
    none: t("If they do not react."),
    standing: t("Against their standing Dodge."),
  };
  const figures = Object.entries(guessed).map(([field, value]) => `${title(field).toLowerCase()} ${value}`);
  const defence = defences[reaction] ?? t("If they react with {reaction}.", { reaction: title(reaction) });
  return figures.length ? `${defence} ${t("Guessing {figures}.", { figures: figures.join(", ") })}` : defence;
}

/** The chance that an attack hits, and of each state it could leave the target in. */
@customElement("d6-attack-odds")
export class AttackChances extends TableElement {
  static override styles = [common, readout];

  @property({ attribute: false }) args: Partial<Commands["attack"]> = {};
  private readonly odds = new Question(this, "odds.attack", () => {
    const { attacker, target } = this.args;
    return attacker && target ? { ...this.args, attacker, target, faces: undefined, label: undefined } : undefined;
  });

  override render() {
    const { answer, refusal } = this.odds;
    if (!answer) return html`<output class="muted">${refusal ?? t("Choose a target to see the odds.")}</output>`;
    const chances = { ...answer.wound_states, ...answer.statuses };
    return html`<output>
      <p class="row">
        <strong class="figure">${percent(answer.hit)}</strong> <span class="grow">${t("to hit")}</span>
        ${pool(answer, answer.difficulty)}
        ${answer.distance === null ? nothing : html`<span class="figure muted">${answer.distance} m</span>`}
      </p>
      ${modifierList(answer.modifiers)}
      <div class="outcomes">
        ${STATES.map((state) => (chances[state] ? outcome(title(state), chances[state], toneOf(state)) : nothing))}
      </div>
      <small>${assumptions(answer)}</small>
    </output>`;
  }
}
