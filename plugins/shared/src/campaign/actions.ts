import { html, nothing, type TemplateResult } from "lit";
import { TableElement } from "../base/element.ts";
import type { Op } from "../forms/schema.ts";
import type { Action, Row } from "../generated/schema.ts";

export const refusals = (actions: Action[] = []) => [...new Set(actions.flatMap(({ refused }) => refused ?? []))];

/** A component that draws the buttons that the server puts on a panel. */
export class PanelElement extends TableElement {
  /** The row that it stands in tells it from the same button in the next, and explains its form. */
  protected actionButton(action: Action, row?: Row): TemplateResult {
    const name = row ? `${action.text}: ${row.cells[0]}` : action.text;
    return html`<button class="small" aria-label=${name} ?disabled=${Boolean(action.refused)} title=${action.refused ?? nothing}
      @click=${() => this.perform(action, name, row?.note)}>
      ${action.text}
    </button>`;
  }

  /** Why some of these buttons cannot be pressed, in words that a touch screen shows too. */
  protected reasons(actions: Action[] = [], told: string[] = []): TemplateResult[] {
    return refusals(actions)
      .filter((reason) => !told.includes(reason))
      .map((reason) => html`<small class="refused">${reason}</small>`);
  }

  private perform({ text, op, args = {}, form, places }: Action, heading: string, note?: string): void {
    const { table } = this;
    if (op === "sidekick.build") {
      const content = html`<d6-builder .table=${table} .mentor=${args.character}></d6-builder>`;
      this.request("d6-open", { heading, content, wide: true });
    } else if (form) {
      const start = Object.fromEntries(Object.entries(form).filter(([, value]) => value !== null));
      const content = html`<d6-form .table=${table} .op=${op} .given=${args} .start=${start}
        .asked=${Object.keys(form)} .places=${places} .note=${note} .opener=${text}></d6-form>`;
      this.request("d6-open", { heading, content });
    } else {
      this.send(op as Op, args);
    }
  }
}
