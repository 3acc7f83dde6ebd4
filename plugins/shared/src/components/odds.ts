import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import type { AttackOdds, Pool } from "../client/messages.ts";
import type { Commands } from "../generated/schema.ts";
import { percent, t, title } from "../words.ts";
import { chart, chartStyles } from "./chart.ts";
import { TableElement } from "./element.ts";
import { Question } from "./question.ts";
import { bar, boostMark, modifierList, STATES, toneOf } from "./readouts.ts";
import { common } from "./styles.ts";

const GUESSES: Record<string, string> = {
  armor_value: "Guess their armour",
  max_points: "Guess their points",
  strength: "Guess their Strength",
};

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
  .fields:has(*) {
    margin-top: 8px;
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
  static override styles = [common, readout, chartStyles];

  @property({ attribute: false }) args: Commands["roll"] = {};
  private readonly odds = new Question(this, "odds.check", () =>
    this.args.skill || this.args.dice ? { ...this.args, faces: undefined, label: undefined } : undefined,
  );

  override render() {
    const { answer, refusal } = this.odds;
    if (!answer) return html`<output class="muted">${refusal ?? t("Choose a skill or dice to see the odds.")}</output>`;
    return html`<output>
      <p class="row">
        ${answer.chance === null ? nothing : html`<strong class="figure">${percent(answer.chance)}</strong>`}
        ${pool(answer, answer.difficulty)}
      </p>
      ${modifierList(answer.modifiers)}
      ${chart(answer)}
    </output>`;
  }
}

/** The chances of a test against a target number, before it is rolled. */
@customElement("d6-test-odds")
export class TestChances extends TableElement {
  static override styles = [common, readout, chartStyles];

  @property({ attribute: false }) args: Commands["roll.tn"] = {};
  private readonly odds = new Question(this, "odds.tn", () => {
    const { skill, dice, tn, rival } = this.args;
    return (skill || dice) && tn && !rival ? { ...this.args, faces: undefined, label: undefined } : undefined;
  });

  override render() {
    const { answer, refusal } = this.odds;
    const advice = this.args.rival
      ? t("Each side's target number is the other's dice.")
      : t("With no target number it is an open test.");
    if (!answer) return html`<output class="muted">${refusal ?? advice}</output>`;
    const { dice, tn, chance, modifiers, at_least } = answer;
    return html`<output>
      <p class="row">
        <strong class="figure">${percent(chance)}</strong>
        <span class="figure">${t("{dice}D at TN {tn}", { dice, tn })}</span>
      </p>
      ${modifierList(modifiers)}
      ${chart({ at_least, difficulty: 1 }, t("Chance by successes"))}
    </output>`;
  }
}

function assumptions({ reaction }: AttackOdds): string {
  const defences: Record<string, string> = {
    none: t("If they do not react."),
    standing: t("Against their standing Dodge."),
  };
  return defences[reaction] ?? t("If they react with {reaction}.", { reaction: title(reaction) });
}

/** The chance that an attack hits, and of each state it could leave the target in. */
@customElement("d6-attack-odds")
export class AttackChances extends TableElement {
  static override styles = [common, readout];

  @property({ attribute: false }) args: Partial<Commands["attack"]> = {};
  /** In place of figures that this seat may not see. */
  @state() private guesses: Record<string, number | undefined> = {};
  private readonly odds = new Question(this, "odds.attack", () => {
    const { attacker, target } = this.args;
    if (!attacker || !target) return undefined;
    return { ...this.args, ...this.guesses, attacker, target, faces: undefined, label: undefined };
  });

  private guess(field: string, assumed?: number) {
    const onInput = ({ target }: Event) => {
      const { value } = target as HTMLInputElement;
      this.guesses = { ...this.guesses, [field]: value ? Number(value) : undefined };
    };
    return html`<div class="field"><label>
      <span>${t(GUESSES[field] ?? field)}</span>
      <input type="number" min="0" placeholder=${assumed ?? ""} @input=${onInput} />
    </label></div>`;
  }

  /** A guess that was refused keeps its field, or it could not be put right. */
  override render() {
    const { answer } = this.odds;
    const guessed = answer?.guessed ?? this.guesses;
    const fields = Object.keys(GUESSES).filter((field) => field in guessed);
    const inputs = repeat(fields, String, (field) => this.guess(field, guessed[field]));
    return html`${this.chances()}<div class="fields">${inputs}</div>`;
  }

  private chances() {
    const { answer, refusal } = this.odds;
    if (!answer) return html`<output class="muted">${refusal ?? t("Choose a target to see the odds.")}</output>`;
    const chances = { ...answer.wound_states, ...answer.statuses };
    return html`<output>
      <p class="row">
        <strong class="figure">${percent(answer.hit)}</strong>
        <span class="grow">${t(answer.blast ? "to catch them in the blast" : "to hit")}</span>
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
