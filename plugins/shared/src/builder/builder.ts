import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { bar, fraction, tabs } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dollars, t } from "../base/words.ts";
import type { Budget, Choices, Review } from "../generated/schema.ts";
import { argsOf, type Draft, draftAt, keepDraft } from "./draft.ts";
import { origin, STEPS, type Step } from "./steps.ts";

const ORDER = Object.keys(STEPS) as Step[];

const standing = (left: number, of: number) =>
  html`${fraction(left, of)} <small>${t(left < 0 ? "over" : "left")}</small>`;

const budget = ({ name, left, of }: Budget, shown: unknown = standing(left, of)) =>
  html`<div aria-label=${t(name)} role="group" class=${left < 0 ? "over" : ""}>
    <p class="caption">${t(name)}</p>
    <p>${shown}</p>
    ${bar(t(name), left < 0 ? 1 : left, left < 0 ? 1 : of || 1, left < 0 ? "warn" : "accent")}
  </div>`;

const sentence = (problem: string) => `${problem.charAt(0).toUpperCase()}${problem.slice(1)}.`;

/** Makes a player's character step by step, with the budgets and the server's verdict always in view. */
@customElement("d6-builder")
export class Builder extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        display: grid;
        grid-template: "tabs" auto "budgets" auto "page" minmax(0, 1fr) "footer" auto / minmax(0, 1fr);
        gap: 8px;
        height: calc(100% - 16px);
      }
      .tabs {
        grid-area: tabs;
      }
      :host > .budgets {
        grid-area: budgets;
      }
      .budgets {
        display: flex;
        gap: 4px 8px;
        min-height: 42px;
        overflow-x: auto;
        scrollbar-width: thin;
      }
      .budgets > div {
        flex: 1 0 auto;
        white-space: nowrap;
      }
      .budgets .caption {
        font: 500 11px / 1.5 var(--d6-font);
        letter-spacing: 0;
        text-transform: none;
      }
      .budgets .figure {
        font-size: 14px;
        font-weight: 700;
      }
      .budgets .over .figure {
        color: var(--d6-warn);
      }
      /* Or its own width would set the column's. */
      .budgets .bar {
        width: 0;
        min-width: 100%;
        height: 4px;
      }
      .page {
        grid-area: page;
        padding: 4px;
        overflow-y: auto;
        scrollbar-width: thin;
      }
      .cards {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(145px, 1fr));
        gap: 4px;
      }
      .cards.types {
        grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
      }
      .lines li:has(.figure:empty) b {
        color: var(--d6-muted);
        font-weight: 400;
      }
      .cards .tick {
        padding-block: 4px;
      }
      .cards small {
        display: block;
      }
      .columns {
        columns: 300px;
        column-gap: 28px;
      }
      .columns section {
        margin-bottom: 12px;
      }
      .columns li,
      .columns h3 {
        break-inside: avoid;
      }
      .columns h3 {
        break-after: avoid;
      }
      .columns select {
        width: 100%;
        margin-top: 4px;
      }
      .stepper {
        display: grid;
        grid-template-columns: 36px 38px 36px;
        align-items: center;
        text-align: center;
      }
      footer.row {
        grid-area: footer;
        flex-wrap: nowrap;
        padding-top: 8px;
        border-top: 1px solid var(--d6-line);
      }
      output {
        height: 54px;
        align-content: center;
        overflow-y: auto;
        color: var(--tone);
        font-size: 12.5px;
      }
      footer button {
        flex: none;
        min-width: 76px;
      }
      /* A phone on its side has no height to spare, so the budgets and the buttons go beside the page. */
      @media (max-height: 460px) and (min-width: 560px) {
        :host {
          grid-template: "tabs budgets" auto "page budgets" minmax(0, 1fr) "page footer" auto / minmax(0, 1fr) 230px;
          gap: 4px 12px;
        }
        :host > .budgets {
          flex-wrap: wrap;
          align-content: start;
          overflow-y: auto;
        }
        :host > .budgets > div {
          flex-basis: 40%;
        }
        footer.row {
          flex-wrap: wrap;
          justify-content: space-between;
          padding-top: 4px;
        }
        output.grow {
          flex-basis: 100%;
        }
      }
    `,
  ];

  /** The character whose sidekick this is to be, if it is one. */
  @property() mentor = "";
  private readonly ownReview = new LiveQuery(this, "character.review", () => (this.mentor ? undefined : this.unnamed));
  private readonly sidekickReview = new LiveQuery(this, "sidekick.review", () =>
    this.mentor ? { ...this.unnamed, character: this.mentor } : undefined,
  );

  private get question() {
    return this.mentor ? this.sidekickReview : this.ownReview;
  }

  private get unnamed() {
    return { ...argsOf(this.table, this.draft), name: "?" };
  }

  /** Whether the review is of the draft as it now stands. */
  private get reviewed(): boolean {
    const asked = { ...this.unnamed, character: this.mentor || undefined };
    return JSON.stringify(asked) === JSON.stringify(this.question.answered);
  }

  private get draft(): Draft {
    return draftAt(this.table, this.mentor);
  }

  private readonly write = (changed: Partial<Draft>): void => {
    keepDraft(this.table, this.mentor, { ...this.draft, ...changed });
    this.requestUpdate();
  };

  private turnTo(step: Step): void {
    this.write({ step });
    this.renderRoot.querySelector(".page")?.scrollTo(0, 0);
  }

  private async create(): Promise<void> {
    const { table, draft, mentor: character } = this;
    const { name = "", notes } = draft;
    if (!name.trim()) {
      this.write({ name: "" });
      this.turnTo("concept");
      await this.updateComplete;
      this.renderRoot.querySelector("input")?.reportValidity();
      return;
    }
    const args = { ...argsOf(table, draft), name, notes };
    const made = await (character
      ? this.resultOf("sidekick.build", { ...args, character })
      : this.resultOf("character.create", args));
    if (!made) return;
    keepDraft(table, character);
    this.request("d6-select", String(made.id));
    this.request("d6-close", null);
  }

  /** Next and Create each keep one place on every page, so that a repeated tap never lands on the other. */
  override render() {
    const { table, draft, write } = this;
    const step = ORDER.find((each) => each === draft.step) ?? "concept";
    const next = ORDER[ORDER.indexOf(step) + 1];
    const review = this.question.answer;
    const ready = review && !review.problems.length && !review.warnings.length;
    return html`${tabs(t("Steps"), ORDER, step, (each) => this.turnTo(each))}
      <div class="budgets" role="group" aria-label=${t("Left to spend")} tabindex="0">
        ${review?.budgets.map((each) => budget(each))}${review && budget(review.money, html`<span class="figure">${dollars(review.money.left)}</span>`)}
      </div>
      <div class="page stack">
        ${step === "concept" ? origin({ table, draft, write }) : nothing}${review && this.page(step, review)}
      </div>
      <footer class="row">
        <output class="grow ${ready ? "good" : "warn"}" tabindex="0">${this.verdict()}</output>
        <button class=${ready || !next ? "primary" : ""} @click=${this.create}>${t("Create")}</button>
        <button ?disabled=${!next} @click=${() => next && this.turnTo(next)}>${t("Next")}</button>
      </footer>`;
  }

  /** Until a new template's choices have come, the last one's hold their place and cannot be changed. */
  private page(step: Step, review: Review) {
    const { table, draft, write } = this;
    const choices = draft.choices ?? review.choices;
    const choose = (changed: Partial<Choices>) => write({ choices: { ...choices, ...changed } });
    return html`<div class="stack" ?inert=${!draft.choices && !this.reviewed}>
      ${step === "kit" && review.kit_budgets.length ? html`<div class="budgets">${review.kit_budgets.map((each) => budget(each))}</div>` : nothing}
      ${STEPS[step]({ table, draft, choices, review, choose, write })}
    </div>`;
  }

  private verdict() {
    const { answer, refusal } = this.question;
    if (!answer) return refusal;
    if (answer.problems.length) return answer.problems.map((problem) => html`<p>✗ ${sentence(problem)}</p>`);
    return html`<p>✓ ${t("A legal character.")}</p>${answer.warnings.map((warning) => html`<p>${warning}</p>`)}`;
  }
}
