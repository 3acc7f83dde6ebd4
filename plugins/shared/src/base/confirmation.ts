import { css, html, LitElement } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { currentPress, type Press } from "./press.ts";
import { common } from "./styles.ts";
import { t } from "./words.ts";

/** Puts what is about to happen over everything else, until the user goes ahead or cancels. */
@customElement("d6-confirmation")
class Confirmation extends LitElement {
  static override styles = [
    common,
    css`
      dialog {
        width: min(440px, 100vw - 24px);
        max-width: none;
        padding: 16px 16px 0;
        color: inherit;
        border: 1px solid var(--d6-edge);
        border-top: 3px solid var(--d6-warn);
        background: var(--d6-panel);
      }
      dialog::backdrop {
        background: #04080bb0;
      }
      h2 {
        font-size: 18px;
      }
      #warnings {
        gap: 6px;
        margin-top: 8px;
      }
      footer {
        position: sticky;
        bottom: 0;
        justify-content: end;
        padding: 14px 0 16px;
        background: var(--d6-panel);
      }
      button {
        min-width: 110px;
      }
    `,
  ];

  @property({ attribute: false }) sentences: string[] = [];
  @query("dialog") frame!: HTMLDialogElement;

  private answer(value: string): void {
    currentPress()?.shield();
    this.frame.close(value);
  }

  override render() {
    return html`<dialog role="alertdialog" aria-labelledby="heading" aria-describedby="warnings">
      <h2 id="heading">${t("Are you sure?")}</h2>
      <div id="warnings" class="stack">${this.sentences.map((sentence) => html`<p>${sentence}</p>`)}</div>
      <footer class="row">
        <button autofocus @click=${() => this.answer("")}>${t("Cancel")}</button>
        <button class="primary" @click=${() => this.answer("yes")}>${t("Go ahead")}</button>
      </footer>
    </dialog>`;
  }
}

/** Whether the user goes ahead. `press` is what led to the question, and `over` cancels it. */
export async function confirm(sentences: string[], press?: Press, over?: AbortSignal): Promise<boolean> {
  const question = Object.assign(new Confirmation(), { sentences });
  // Where the theme is not the whole page's, as in Foundry, nothing above it has the colours.
  question.classList.toggle("d6-theme", !document.body.closest(".d6-theme"));
  await document.body.appendChild(question).updateComplete;
  const { frame } = question;
  frame.showModal();
  press?.shield(frame);
  over?.addEventListener("abort", () => frame.close());
  await new Promise((closed) => frame.addEventListener("close", closed));
  question.remove();
  return frame.returnValue === "yes";
}
