import { css, html, LitElement, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Section, Table } from "../base/table.ts";
import { withRulebook } from "./loading.ts";

/** A modifier's source, or the id of a topic. */
export type Subject = { source: string } | { topic: string };

/** Words that explain themselves at a tap. The note opens in place, so it covers no prompt and closes no form. */
@customElement("d6-term")
export class Term extends LitElement {
  static override styles = css`
    :host {
      display: block;
      min-width: 0;
    }
    :host([open]) {
      flex-basis: 100%;
    }
    button {
      min-width: 24px;
      min-height: 24px;
      padding: 0;
      border: 0;
      background: none;
      color: inherit;
      font: inherit;
      text-align: inherit;
      text-decoration: underline dotted var(--d6-edge);
      text-underline-offset: 3px;
      cursor: help;
    }
    button:hover,
    button[aria-expanded="true"] {
      color: var(--d6-accent);
    }
    button:focus-visible {
      outline: 2px solid var(--d6-accent);
    }
    [role="note"] {
      display: grid;
      justify-items: start;
      gap: 6px;
      margin-bottom: 6px;
      padding: 6px 10px;
      border-left: 2px solid var(--d6-accent);
      background: var(--d6-raised);
    }
    p {
      margin: 0;
    }
  `;

  @property({ attribute: false }) table!: Table;
  @property({ attribute: false }) subject!: Subject;
  @property({ type: Boolean, reflect: true }) open = false;

  /** Escape closes the note before it closes a dialog around it. */
  private press(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.open) return;
    event.preventDefault();
    event.stopPropagation();
    this.open = false;
  }

  private toggle(): void {
    this.open = !this.open;
  }

  override render() {
    const { table, subject, open } = this;
    const explanation = () =>
      withRulebook(table, html`<d6-explanation .table=${table} .subject=${subject}></d6-explanation>`);
    return html`<button type="button" aria-expanded=${open} @click=${this.toggle} @keydown=${this.press}><slot></slot></button>
      ${open ? html`<div role="note">${guard([JSON.stringify(subject)], explanation)}<slot name="more"></slot></div>` : nothing}`;
  }
}

/** An entry of the catalogue. `more` goes under its explanation. */
export const explained = (table: Table, section: Section, id: string, label: unknown, more?: unknown) =>
  html`<d6-term .table=${table} .subject=${{ topic: `${section}/${id}` }}>${label}${more ? html`<div slot="more">${more}</div>` : nothing}</d6-term>`;
