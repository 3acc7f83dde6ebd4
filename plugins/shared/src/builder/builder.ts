import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { TableElement } from "../components/element.ts";
import { Question } from "../components/question.ts";
import { bar, fraction, tabs } from "../components/readouts.ts";
import { common } from "../components/styles.ts";
import { valueAt } from "../forms/overrides.ts";
import type { Table } from "../table.ts";
import { t, title } from "../words.ts";
import { type Budget, budgetsOf, type Draft, draftFrom } from "./draft.ts";
import { STEPS, type Step } from "./steps.ts";

const ORDER = Object.keys(STEPS) as Step[];

/** By mentor, if any, so that closing the dialog by mistake loses nothing. */
const unfinished = new WeakMap<Table, Record<string, Draft | undefined>>();

const budget = ({ name, left, of }: Budget) => html`<div aria-label=${t(name)} role="group">
  <p class="caption">${t(name)}</p>
  <p>${fraction(left, of)} <small>${t(left < 0 ? "over" : "left")}</small></p>
  ${bar(t(name), left < 0 ? 1 : left, left < 0 ? 1 : of || 1, left < 0 ? "warn" : "accent")}
</div>`;

/** Makes a player's character step by step, with the budgets and the server's verdict always in view. */
@customElement("d6-builder")
export class Builder extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        display: grid;
        grid-template: auto auto minmax(0, 1fr) auto / minmax(0, 1fr);
        gap: 8px;
        height: calc(100% - 16px);
      }
      .budgets {
        display: grid;
        grid-template-columns: repeat(3, auto);
        gap: 12px;
      }
      .budgets .caption {
        letter-spacing: 0;
      }
      .budgets .figure {
        font-size: 18px;
        font-weight: 700;
      }
      .page {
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
      .stepper {
        display: grid;
        grid-template-columns: 36px 38px 36px;
        align-items: center;
        text-align: center;
      }
      footer.row {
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
      }
    `,
  ];

  /** The character whose sidekick this is to be, if it is one. */
  @property() mentor = "";
  @state() private step: Step = "concept";
  @state() private sending = false;
  private readonly ownReview = new Question(this, "character.review", () => (this.mentor ? undefined : this.unnamed));
  private readonly sidekickReview = new Question(this, "sidekick.review", () =>
    this.mentor ? { ...this.unnamed, character: this.mentor } : undefined,
  );

  private get review() {
    return this.mentor ? this.sidekickReview : this.ownReview;
  }

  private get unnamed(): Draft {
    return { ...this.draft, name: "?", notes: "" };
  }

  private keep(draft?: Draft): void {
    unfinished.set(this.table, { ...unfinished.get(this.table), [this.mentor]: draft });
  }

  private get draft(): Draft {
    const { table } = this;
    return unfinished.get(table)?.[this.mentor] ?? draftFrom(table.catalog, table.attributes, "");
  }

  private turnTo(step: Step): void {
    this.step = step;
    this.renderRoot.querySelector(".page")?.scrollTo(0, 0);
  }

  private async create(): Promise<void> {
    if (!this.draft.name) {
      this.turnTo("concept");
      await this.updateComplete;
      this.renderRoot.querySelector("input")?.reportValidity();
      return;
    }
    this.sending = true;
    const { draft, mentor: character } = this;
    const { client } = this.table;
    const made = character
      ? client.command("sidekick.build", { ...draft, character })
      : client.command("character.create", draft);
    if (await this.attempt(made)) {
      this.keep();
      this.request("d6-select", String((await made).id));
      this.request("d6-close", null);
    }
    this.sending = false;
  }

  override render() {
    const { table, draft, step } = this;
    const change = (next: Draft) => {
      this.keep(next);
      this.requestUpdate();
    };
    const next = ORDER[ORDER.indexOf(step) + 1];
    const fewer = this.mentor ? Number(valueAt(table, "settings", "sidekick_gap")) : 0;
    const legal = this.review.answer?.problems.length === 0;
    const create = html`<button class="primary" ?disabled=${this.sending} @click=${this.create}>${t("Create")}</button>`;
    return html`${tabs(t("Steps"), ORDER, step, (each) => this.turnTo(each))}
      <div class="budgets">${budgetsOf(table.catalog, draft, fewer).map(budget)}</div>
      <div class="page stack">${STEPS[step]({ table, draft, change })}</div>
      <footer class="row">
        <output class="grow ${legal ? "good" : "warn"}" tabindex="0">${this.verdict()}</output>
        ${next ? html`<button @click=${() => this.turnTo(next)}>${t("Next")}</button>` : nothing}
        ${legal || !next ? create : nothing}
      </footer>`;
  }

  private verdict() {
    const { answer, refusal } = this.review;
    if (!answer) return refusal;
    if (!answer.problems.length) return `✓ ${t("A legal character.")}`;
    return answer.problems.map((problem) => html`<p>✗ ${problem.replace(/^./, title)}.</p>`);
  }
}
