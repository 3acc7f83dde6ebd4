import { css, html, LitElement, nothing } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { t } from "../words.ts";
import type { Dialog, Request } from "./element.ts";
import { common } from "./styles.ts";

const REFUSAL_SHOWN = 12_000;

/** Goes round any components, and shows the dialogs they open and the refusals they meet. */
@customElement("d6-stage")
export class Stage extends LitElement {
  static override styles = [
    common,
    css`
      dialog {
        width: min(580px, 100vw - 16px); max-width: none; max-height: 90dvh; margin-top: 5dvh; padding: 0; color: inherit;
        border: 1px solid var(--d6-edge); border-top: 3px solid var(--d6-accent); background: var(--d6-panel);
      }
      dialog::backdrop { background: #04080bb0; }
      header { padding: 12px 16px; }
      h2 { font-size: 18px; }
      .content { padding: 0 16px 16px; }
      .refusal {
        position: fixed; z-index: 10; inset: auto 8px 72px; width: fit-content; max-width: min(560px, 100vw - 16px); margin: auto;
        flex-wrap: nowrap; gap: 12px; border: 1px solid var(--d6-bad); border-left-width: 4px; background: var(--d6-raised);
        box-shadow: 0 8px 32px #0007;
      }
    `,
  ];

  @state() private dialog?: Dialog;
  @state() private refusal?: string;
  @query("dialog") private frame!: HTMLDialogElement;
  private fading?: ReturnType<typeof setTimeout>;

  constructor() {
    super();
    this.addEventListener("d6-open", (event) => this.open((event as Request<"d6-open">).detail));
    this.addEventListener("d6-close", () => this.frame.close());
    this.addEventListener("d6-refused", (event) => this.tell((event as Request<"d6-refused">).detail));
  }

  private async open(dialog: Dialog): Promise<void> {
    this.dialog = dialog;
    await this.updateComplete;
    if (!this.frame.open) this.frame.showModal();
  }

  private tell(refusal?: string): void {
    this.refusal = refusal;
    clearTimeout(this.fading);
    if (refusal) this.fading = setTimeout(() => this.tell(), REFUSAL_SHOWN);
  }

  /** The event comes late, by when another dialog may have opened. */
  private closed(): void {
    if (!this.frame.open) this.dialog = undefined;
  }

  override render() {
    return html`<slot></slot>
      <dialog aria-labelledby="heading" @close=${this.closed}>
        <header class="row">
          <h2 id="heading" class="grow">${this.dialog?.heading}</h2>
          <button class="small" @click=${() => this.frame.close()}>${t("Close")}</button>
        </header>
        <div class="content">${keyed(this.dialog, this.dialog?.content)}</div>
      </dialog>
      ${
        this.refusal
          ? html`<div class="refusal row" role="alert">
              <p class="grow">${this.refusal}</p>
              <button class="small" @click=${() => this.tell()}>${t("Dismiss")}</button>
            </div>`
          : nothing
      }`;
  }
}
