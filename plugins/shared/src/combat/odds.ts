import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { chart, chartStyles } from "../base/chart.ts";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { bar, boostMark, modifierList, STATES, tag, toneOf } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { percent, t, title } from "../base/words.ts";
import type { Pool } from "../client/messages.ts";
import type { AttackOdds, Commands, Risk } from "../generated/schema.ts";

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
  .row > .grow {
    flex-basis: auto;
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
  private readonly odds = new LiveQuery(this, "odds.check", () =>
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
      ${modifierList(this.table, answer.modifiers)}
      ${chart(answer)}
    </output>`;
  }
}

/** The chances of a test against a target number, before it is rolled. */
@customElement("d6-test-odds")
export class TestChances extends TableElement {
  static override styles = [common, readout, chartStyles];

  @property({ attribute: false }) args: Commands["roll.tn"] = {};
  private readonly odds = new LiveQuery(this, "odds.tn", () => {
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
      ${modifierList(this.table, modifiers)}
      ${chart({ at_least, difficulty: 1 }, t("Chance by successes"))}
    </output>`;
  }
}

/** The arguments that take a guess: each one's label, and the figures of an answer that it stands for. */
const GUESSES = {
  armor_value: { label: "Guess their Armor Value", figures: ["armor_value"] },
  max_points: { label: "Guess their full points", figures: ["max_hit_points", "max_body_points"] },
  strength: { label: "Guess their Strength", figures: ["strength"] },
  cover_armor_value: { label: "Guess the cover's Armor Value", figures: ["cover_armor_value"] },
};

/** Below this, a row about a suit or its pilot would only crowd out what matters. */
const REMOTE = 0.005;

function assumptions({ reaction, blast, distance, rough }: AttackOdds): string {
  const defences: Record<string, string> = {
    none: t("If they do not react."),
    standing: t("Against their standing Dodge."),
  };
  return [
    defences[reaction] ?? t("If they react with {reaction}.", { reaction: title(reaction) }),
    blast && distance === null && t("With no distance given, it is short range and the thrower is out of reach."),
    rough && t("What reaches the pilot is a rough figure."),
  ]
    .filter(Boolean)
    .join(" ");
}

function aimOf({ blast, cover_destroyed }: AttackOdds): string {
  if (blast) return t("to catch them in the blast");
  return t(typeof cover_destroyed === "number" ? "to hit their cover" : "to hit");
}

/** What gets through, and the state that it leaves them in. */
function harm({ through, lost, wound_states, statuses, cover_destroyed, guessed }: AttackOdds, armorTyped: boolean) {
  if ("armor_value" in guessed && !armorTyped) {
    return html`<small>${t("You do not know their armour. Guess it below to see the harm.")}</small>`;
  }
  if (typeof through !== "number") return html`<small>${t("The harm it may do cannot be worked out ahead.")}</small>`;
  const wounds = STATES.filter((state) => (wound_states?.[state] ?? 0) > (statuses ? REMOTE : 1e-9));
  const [armor, disabled] = [guessed.armor_value, statuses?.disabled ?? 0];
  const wound = (state: string) => {
    const name = statuses ? t("Pilot {state}", { state: title(state).toLowerCase() }) : title(state);
    return outcome(name, wound_states?.[state] ?? 0, toneOf(state));
  };
  const taken = {
    count: through > REMOTE ? Math.round((lost ?? 0) / through) : 0,
    points: t(statuses ? "Hit Points" : "Body Points"),
  };
  return html`<p>
      <b class="figure">${percent(through)}</b>
      ${taken.count ? t("to get through, and then {points} fall by about {count}.", taken) : t("to get through.")}
      ${armor === undefined ? nothing : t("That is for a guessed Armor Value of {armor}.", { armor })}
    </p>
    <div class="outcomes">
      ${cover_destroyed ? outcome(t("Cover destroyed"), cover_destroyed, "plain") : nothing}
      ${disabled > REMOTE ? outcome(t("Disabled"), disabled, toneOf("disabled")) : nothing}
      ${statuses && wounds.length < 2 ? nothing : wounds.map(wound)}
    </div>`;
}

/** The chance that an attack hits, what it may do, and who else it may hit. */
@customElement("d6-attack-odds")
export class AttackChances extends TableElement {
  static override styles = [
    common,
    readout,
    css`
      table {
        width: 100%;
        border-collapse: collapse;
        font-size: 12.5px;
        text-align: right;
      }
      th {
        font-weight: 400;
      }
      thead {
        color: var(--d6-muted);
      }
      tr > :first-child {
        text-align: left;
        overflow-wrap: anywhere;
      }
      tr > :not(:first-child) {
        padding-left: 8px;
        white-space: nowrap;
      }
    `,
  ];

  @property({ attribute: false }) args: Partial<Commands["attack"]> = {};
  /** In place of figures that this seat may not see. */
  @state() private guesses: Record<string, number | undefined> = {};
  private readonly odds = new LiveQuery(this, "odds.attack", () => {
    const { attacker, target, at } = this.args;
    if (!attacker || !(target || at)) return undefined;
    return { ...this.args, ...this.guesses, attacker, target, faces: undefined, label: undefined };
  });

  protected override updated(): void {
    const { answer } = this.odds;
    const detail = answer && `${percent(answer.hit)} ${aimOf(answer)}`;
    this.dispatchEvent(new CustomEvent("d6-chance", { detail, bubbles: true }));
  }

  private guess(field: string, label: string, assumed?: number) {
    const onInput = ({ target }: Event) => {
      const { value } = target as HTMLInputElement;
      this.guesses = { ...this.guesses, [field]: value ? Number(value) : undefined };
    };
    return html`<div class="field"><label>
      <span>${t(label)}</span>
      <input type="number" min="0" placeholder=${assumed ?? ""} @input=${onInput} />
    </label></div>`;
  }

  /** A guess that has been typed keeps its field: it is still being sent, and may be why there is no answer. */
  override render() {
    const guessed = this.odds.answer?.guessed ?? {};
    const fields = Object.entries(GUESSES)
      .map(([field, { label, figures }]) => ({ field, label, figure: figures.find((each) => each in guessed) }))
      .filter(({ field, figure }) => figure || field in this.guesses);
    const inputs = repeat(
      fields,
      ({ field }) => field,
      ({ field, label, figure }) => this.guess(field, label, guessed[figure ?? ""]),
    );
    return html`${this.chances()}<div class="fields">${inputs}</div>`;
  }

  private chances() {
    const { answer, refusal } = this.odds;
    if (!answer) return html`<output class="muted">${refusal ?? t("Choose a target to see the odds.")}</output>`;
    const { hit, distance } = answer;
    return html`<output>
      <p class="row">
        <strong class="figure">${percent(hit)}</strong>
        <span class="grow">${aimOf(answer)}</span>
        <span>
          ${pool(answer, answer.difficulty)}
          ${distance === null ? nothing : html`<span class="muted">${t("at a range of {distance} m", { distance })}</span>`}
        </span>
      </p>
      ${modifierList(this.table, answer.modifiers)} ${this.risks(answer)} ${harm(answer, this.odds.answered?.armor_value !== undefined)}
      <small>${assumptions(answer)}</small>
    </output>`;
  }

  private risks({ at_risk, blast }: AttackOdds) {
    if (!at_risk.length) return nothing;
    const row = ({ target, metres, hit, damage }: Risk) => {
      const thing = this.table.thing(target);
      const thrower = [target, thing?.pilot].includes(this.args.attacker);
      const friend = thing?.npc === false && !thrower;
      return html`<tr>
        <th scope="row">
          ${thing?.name} ${thrower ? tag(t("Thrower"), "bad") : nothing}
          ${friend ? tag(t("Player"), "warn") : nothing}
          ${thing?.side === "neutral" ? tag(t("Neutral"), "warn") : nothing}
        </th>
        <td class="figure">${metres === null ? nothing : t("{metres} m", { metres })}</td>
        <td class="figure">${percent(hit)}</td>
        <td class="figure">${Math.round(damage) || nothing}</td>
      </tr>`;
    };
    const headings = blast ? ["In reach", "From target", "Caught", "Damage"] : ["In the arc", "Range", "Hit", "Damage"];
    return html`<table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${t(heading)}</th>`)}</tr></thead>
      <tbody>${at_risk.map(row)}</tbody>
    </table>
    <small>${t("Damage is the average before armour. What follows is for the target alone.")}</small>`;
  }
}
