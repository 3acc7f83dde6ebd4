import { css, html, LitElement, nothing } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import "./connection-status.ts";
import { reasonFor } from "../client/client.ts";
import type { Dialog, Request, TableElement } from "./element.ts";
import { loadDialogs } from "./loading.ts";
import { currentPress } from "./press.ts";
import { common } from "./styles.ts";
import type { Table } from "./table.ts";
import { t } from "./words.ts";

/**
 * Goes round any components, and shows the dialogs they open and the refusals they meet.
 * What is in the `urgent` slot shows at the top of any dialog, which would otherwise cover it.
 */
@customElement("d6-stage")
export class Stage extends LitElement {
  static override styles = [
    common,
    css`
      dialog {
        width: min(580px, 100vw - 16px);
        max-width: none;
        max-height: 90dvh;
        margin-top: 5dvh;
        padding: 0;
        color: inherit;
        border: 1px solid var(--d6-edge);
        border-top: 3px solid var(--d6-accent);
        background: var(--d6-panel);
      }
      dialog.wide {
        width: min(860px, 100vw - 16px);
        height: 90dvh;
      }
      dialog[open] {
        display: flex;
        flex-direction: column;
      }
      dialog::backdrop {
        background: #04080bb0;
      }
      .heading {
        padding: 12px 16px 8px;
      }
      h2 {
        font-size: 18px;
      }
      .content {
        flex: 1 1 auto;
        padding: 4px 16px 0;
        overflow-y: auto;
      }
      .content > :last-child {
        margin-bottom: 16px;
      }
      dialog > .refusal {
        flex: none;
        flex-wrap: nowrap;
        margin: 0 16px 16px;
      }
      /* At the top, since the command line and the tabs are at the bottom. */
      :host > .refusal {
        position: fixed;
        z-index: 10;
        inset: 4px 8px auto;
        max-height: 30dvh;
        overflow-y: auto;
        width: fit-content;
        max-width: min(560px, 100vw - 16px);
        margin: auto;
        flex-wrap: nowrap;
        gap: 12px;
        border: 1px solid var(--d6-bad);
        border-left-width: 4px;
        background: var(--d6-raised);
        box-shadow: 0 8px 32px #0007;
      }
      @media (max-height: 600px) {
        dialog,
        dialog.wide {
          max-height: calc(100dvh - 8px);
          margin-top: 4px;
        }
        dialog.wide {
          height: 100dvh;
        }
        .heading {
          padding-block: 6px 4px;
        }
        dialog > .refusal {
          margin-bottom: 6px;
        }
      }
    `,
  ];

  @state() private dialog?: Dialog;
  /** They stay until the next command, since one sent while offline is refused when nobody is looking. */
  @state() private refusals: string[] = [];
  /** The open dialog's. */
  private table?: Table;
  @query("dialog") private frame!: HTMLDialogElement;

  constructor() {
    super();
    this.addEventListener("d6-open", (event) => this.open(event as Request<"d6-open">));
    this.addEventListener("d6-close", () => this.close());
    this.addEventListener("d6-sent", async (event) => {
      this.dismiss();
      const refusal = await (event as Request<"d6-sent">).detail;
      if (refusal) this.refusals = [...this.refusals, refusal];
    });
  }

  private async open(request: Request<"d6-open">): Promise<void> {
    const press = currentPress();
    const { table } = request.composedPath()[0] as Partial<TableElement>;
    try {
      await loadDialogs(table);
    } catch (error) {
      this.refusals = [reasonFor(error)];
      return;
    }
    this.dialog = request.detail;
    this.table = table;
    this.dismiss();
    await this.updateComplete;
    if (!this.frame.open) this.frame.showModal();
    press?.shield(this.frame);
  }

  private close(): void {
    currentPress()?.shield();
    this.frame.close();
  }

  private dismiss(): void {
    this.refusals = [];
  }

  /** The event comes late, by when another dialog may have opened. */
  private closed(): void {
    if (this.frame.open) return;
    this.dialog = undefined;
    this.dismiss();
  }

  override render() {
    const refusal = html`<div class="refusal row" role="alert">
      <div class="grow">${this.refusals.map((reason) => html`<p>${reason}</p>`)}</div>
      <button class="small" @click=${() => this.dismiss()}>${t("Dismiss")}</button>
    </div>`;
    return html`<slot></slot>
      <dialog class=${this.dialog?.wide ? "wide" : ""} aria-labelledby="heading" @close=${this.closed}>
        <div class="heading row">
          <h2 id="heading" class="grow">${this.dialog?.heading}</h2>
          <button class="small" @click=${this.close}>${t("Close")}</button>
        </div>
        ${this.dialog && this.table && html`<d6-connection-status .table=${this.table}></d6-connection-status>`}
        <div class="content">
          ${this.dialog && html`<slot name="urgent"></slot>${keyed(this.dialog, this.dialog.content)}`}
        </div>
        ${this.refusals.length && this.dialog ? refusal : nothing}
      </dialog>
      ${this.refusals.length && !this.dialog ? refusal : nothing}`;
  }
}
