import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import "../campaign/time-to-go.ts";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { percent, t } from "../base/words.ts";
import type { Args, Prompt } from "../client/messages.ts";
import { control, type Field } from "../forms/controls.ts";
import { fieldsFor } from "../forms/recipes.ts";
import type { Choice } from "../generated/schema.ts";

const EXTRAS: Record<string, string[]> = {
  reaction: ["chi", "lucky", "actions", "faces"],
  request: ["chi", "lucky", "faces"],
};
/** Milliseconds for which a prompt takes no press after it appears or moves, since that was meant for something else. */
const SETTLING = 600;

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
      fieldset {
        min-width: 0;
        margin: 0;
        padding: 0;
        border: 0;
      }
      .choices {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
        gap: 6px;
      }
      .choices button {
        display: grid;
        align-content: start;
        padding: 6px 10px;
        border-color: var(--d6-warn);
        font-weight: 650;
      }
      @media (max-height: 480px) {
        section {
          gap: 4px;
          padding: 6px;
        }
        h2 {
          font-size: 14px;
        }
        .choices {
          grid-template-columns: repeat(auto-fit, minmax(110px, 1fr));
        }
        .choices button {
          padding: 2px 6px;
          line-height: 1.2;
        }
      }
      .choices .note {
        font-weight: 400;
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

  /** By prompt: its place and its choices, and whether they have been on the screen long enough to be read. */
  private shown = new Map<string, { look: string; settled: boolean }>();

  protected override willUpdate(): void {
    const open = Object.values(this.table.state.prompts).filter(({ choices }) => choices);
    this.shown = new Map(open.map((prompt, place) => [prompt.id, this.settling(prompt, place)]));
    // Or an undo that opens a prompt again would bring back its Chi.
    for (const id of this.extras.keys()) if (!this.shown.has(id)) this.extras.delete(id);
  }

  private settling({ id, choices = [] }: Prompt, place: number) {
    const look = [place, ...choices.map((choice) => choice.id)].join();
    const known = this.shown.get(id);
    if (known?.look === look) return known;
    const fresh = { look, settled: false };
    setTimeout(() => {
      fresh.settled = true;
      this.requestUpdate();
    }, SETTLING);
    return fresh;
  }

  private setExtras(prompt: string, extras: Args): void {
    this.extras = new Map(this.extras).set(prompt, extras);
  }

  /** Only extras that are on the screen go with an answer. A refusal leaves them there to be put right. */
  private async answer(prompt: string, choice: string, fields: Field[]): Promise<void> {
    const extras = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
    if (await this.send("prompt.answer", { ...extras, prompt, choice })) this.setExtras(prompt, {});
  }

  override render() {
    const prompts = Object.values(this.table.state.prompts).filter(({ choices }) => choices || !this.mine);
    return html`<div aria-live="assertive">${repeat(
      prompts,
      ({ id }) => id,
      (prompt) => this.prompt(prompt),
    )}${this.mine ? nothing : this.otherBusiness()}</div>`;
  }

  private otherBusiness() {
    const { table } = this;
    return html`${table.petitions.length ? html`<d6-petitions .table=${table}></d6-petitions>` : nothing}
      <d6-time-to-go .table=${table}></d6-time-to-go>`;
  }

  private prompt(prompt: Prompt) {
    const { table } = this;
    const { id, kind, text, choices } = prompt;
    const name = table.thing(prompt.character)?.name ?? "";
    if (!choices) return html`<p class="waiting">${t("Waiting for {name}…", { name })}</p>`;

    const against = table.thing(prompt.against)?.name;
    const keep = ({ character: _, ...extras }: Args) => this.setExtras(id, extras);
    const fields = fieldsFor(table, "prompt.answer", { ...this.extras.get(id), character: prompt.character }, keep);
    const extras = fields.filter((field) => (EXTRAS[kind] ?? ["faces"]).includes(field.name));
    const meaning = kind === "reaction" ? "{chance} to be hit" : "{chance} to succeed";
    const option = ({ id: choice, text, chance, note }: Choice) => html`<button
      @click=${() => this.answer(id, choice, extras)}>
      ${text}
      <small class="figure">${typeof chance === "number" ? t(meaning, { chance: percent(chance) }) : nothing}</small>
      ${note ? html`<small class="note">${note}</small>` : nothing}
    </button>`;
    const early = !this.shown.get(id)?.settled;
    const skip = this.commandButton(t("Skip"), "prompt.skip", { prompt: id }, "small");
    const altered = extras.some(({ name, value }) => value && name !== "faces");
    return html`<section aria-label=${t("Prompt for {name}", { name })}>
      <div class="row">
        <h2 class="grow">${against ? t("{name}, against {against}", { name, against }) : name}</h2>
        ${table.isGm ? html`<fieldset role="none" ?disabled=${early}>${skip}</fieldset>` : nothing}
      </div>
      <p>${text}</p>
      <fieldset class="choices" role="none" ?disabled=${early}>${choices.map(option)}</fieldset>
      <details ?hidden=${!extras.length}>
        <summary>${extras.map(({ label }) => label).join(" · ")}</summary>
        <div class="fields">${extras.map(control)}</div>
      </details>
      ${altered ? html`<small>${t("The figures on the buttons do not count what you have added here.")}</small>` : nothing}
    </section>`;
  }
}
