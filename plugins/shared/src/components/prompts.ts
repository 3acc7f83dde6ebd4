import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import type { Args, Prompt } from "../client/messages.ts";
import { control } from "../forms/controls.ts";
import { fieldsFor } from "../forms/recipes.ts";
import type { Choice } from "../generated/schema.ts";
import { percent, t } from "../words.ts";
import { TableElement } from "./element.ts";
import { common } from "./styles.ts";

const EXTRAS: Record<string, string[]> = { reaction: ["chi", "actions", "faces"], request: ["chi", "faces"] };

/** The questions the table is waiting on: with their choices for whoever may answer, and as a note for the rest. */
@customElement("d6-prompts")
export class Prompts extends TableElement {
  static override styles = [
    common,
    css`
      section {
        display: grid;
        gap: 8px;
        margin-bottom: 10px;
        padding: 10px 12px;
        border: 2px solid var(--d6-warn);
        background: color-mix(in srgb, var(--d6-warn) 10%, var(--d6-panel));
      }
      @media (prefers-reduced-motion: no-preference) {
        section {
          animation: arrive 0.7s 3;
        }
      }
      @keyframes arrive {
        from {
          box-shadow: 0 0 0 0 var(--d6-warn);
        }
        to {
          box-shadow: 0 0 0 12px transparent;
        }
      }
      h2 {
        color: var(--d6-warn);
        font-size: 16px;
      }
      .choices {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
        gap: 6px;
      }
      .choices button {
        display: grid;
        padding: 6px 10px;
        border-color: var(--d6-warn);
        font-weight: 650;
      }
      .waiting {
        margin-bottom: 10px;
        padding: 6px 12px;
        border: 1px dashed var(--d6-warn);
      }
      .field small {
        display: none;
      }
    `,
  ];

  /** Leaves out the notes of who else is being waited for. */
  @property({ type: Boolean }) mine = false;
  /** By prompt: Chi, actions and typed faces to go with the answer. */
  @state() private extras = new Map<string, Args>();

  private async answer(prompt: string, choice: string): Promise<void> {
    if (await this.send("prompt.answer", { ...this.extras.get(prompt), prompt, choice })) this.extras.delete(prompt);
  }

  override render() {
    const prompts = Object.values(this.table.state.prompts).filter(({ choices }) => choices || !this.mine);
    return html`<div aria-live="assertive">${repeat(
      prompts,
      ({ id }) => id,
      (prompt) => this.prompt(prompt),
    )}${this.table.petitions.length && !this.mine ? html`<d6-petitions .table=${this.table}></d6-petitions>` : nothing}</div>`;
  }

  private prompt(prompt: Prompt) {
    const { table } = this;
    const { id, kind, text, choices } = prompt;
    const name = table.thing(prompt.character)?.name ?? "";
    if (!choices) return html`<p class="waiting">${t("Waiting for {name}…", { name })}</p>`;

    const against = table.thing(prompt.against)?.name;
    const keep = ({ character: _, ...extras }: Args) => {
      this.extras = new Map(this.extras).set(id, extras);
    };
    const fields = fieldsFor(table, "prompt.answer", { ...this.extras.get(id), character: prompt.character }, keep);
    const extras = fields.filter((field) => (EXTRAS[kind] ?? ["faces"]).includes(field.name));
    const meaning = kind === "reaction" ? "{chance} to be hit" : "{chance} to succeed";
    const option = ({ id: choice, text, chance }: Choice) => html`<button @click=${() => this.answer(id, choice)}>
      ${text}
      <small class="figure">${typeof chance === "number" ? t(meaning, { chance: percent(chance) }) : nothing}</small>
    </button>`;
    return html`<section aria-label=${t("Prompt for {name}", { name })}>
      <div class="row">
        <h2 class="grow">${against ? t("{name}, against {against}", { name, against }) : name}</h2>
        ${table.isGm ? this.commandButton(t("Skip"), "prompt.skip", { prompt: id }, "small") : nothing}
      </div>
      <p>${text}</p>
      <div class="choices">${choices.map(option)}</div>
      <details ?hidden=${!extras.length}>
        <summary>${extras.map(({ label }) => label).join(" · ")}</summary>
        <div class="fields">${extras.map(control)}</div>
      </details>
    </section>`;
  }
}
