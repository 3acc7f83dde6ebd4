import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import "../campaign/time-to-go.ts";
import { TableElement } from "../base/element.ts";
import { type Dialogs, loadDialogs } from "../base/loading.ts";
import { common } from "../base/styles.ts";
import { percent, t } from "../base/words.ts";
import { reasonFor } from "../client/client.ts";
import type { Args, Prompt } from "../client/messages.ts";
import type { Field } from "../forms/controls.ts";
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
        border: 1px solid var(--d6-warn);
        border-left-width: 3px;
        background: color-mix(in srgb, var(--d6-warn) 7%, var(--d6-panel));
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
        grid-template-columns: repeat(auto-fit, minmax(min(230px, 100%), 1fr));
        gap: 4px;
      }
      .choices button {
        display: flex;
        flex-wrap: wrap;
        align-content: center;
        align-items: baseline;
        justify-content: space-between;
        gap: 0 8px;
        padding: 5px 10px;
        border-color: var(--d6-warn);
        font-size: 15px;
        font-weight: 700;
        line-height: 1.25;
        text-align: left;
      }
      .choices .figure {
        color: var(--d6-warn);
        font-size: 13px;
      }
      .choices .note {
        flex-basis: 100%;
        font-weight: 400;
      }
      @media (max-height: 640px) {
        section {
          gap: 3px;
          margin-bottom: 4px;
          padding: 4px 6px 0;
          font-size: 13px;
          line-height: 1.25;
        }
        h2 {
          font-size: 14px;
        }
        .choices button {
          min-height: 36px;
          padding: 1px 8px;
          font-size: 14px;
          line-height: 1.15;
        }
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
  /** What draws those. It is fetched for the first prompt, which can be answered without it. */
  @state() private forms?: Dialogs;

  /** By prompt: its place and its choices, and whether they have been on the screen long enough to be read. */
  private shown = new Map<string, { look: string; settled: boolean }>();

  protected override willUpdate(): void {
    const open = Object.values(this.table.state.prompts).filter(({ choices }) => choices);
    this.shown = new Map(open.map((prompt, place) => [prompt.id, this.settling(prompt, place)]));
    if (open.length && !this.forms) this.fetchForms().catch(reasonFor);
    // Or an undo that opens a prompt again would bring back its Chi.
    for (const id of this.extras.keys()) if (!this.shown.has(id)) this.extras.delete(id);
  }

  private async fetchForms(): Promise<void> {
    this.forms = await loadDialogs(this.table);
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
    const args = { ...this.extras.get(id), character: prompt.character };
    const fields = this.forms?.fieldsFor(table, "prompt.answer", args, keep) ?? [];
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
        <div class="fields">${this.forms && extras.map(this.forms.control)}</div>
      </details>
      ${altered ? html`<small>${t("The figures on the buttons do not count what you have added here.")}</small>` : nothing}
    </section>`;
  }
}
