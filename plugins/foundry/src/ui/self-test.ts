import { css, html } from "lit";
import { customElement } from "lit/decorators.js";
import type { SelfTest } from "../self-test/self-test.ts";
import { common, t } from "../shared.ts";
import { SeatedElement } from "./seated.ts";

@customElement("d6-foundry-self-test")
export class SelfTestReport extends SeatedElement {
  static override styles = [
    common,
    css`
      :host {
        display: flex;
        flex: 1;
        flex-direction: column;
        gap: 10px;
        padding: 16px;
        background: var(--d6-panel);
      }
      textarea {
        flex: 1;
        font: 12px / 1.5 var(--d6-mono);
        resize: none;
      }
    `,
  ];

  test!: SelfTest;

  /** Plain http has no clipboard API. */
  private copy(): void {
    this.renderRoot.querySelector("textarea")?.select();
    this.ownerDocument.execCommand("copy");
  }

  override render() {
    const { test } = this;
    return html`<p>${t("This tries the module in a scene of its own, which players do not see, and clears it away. The report holds no key.")}</p>
      <textarea readonly aria-label=${t("Report")} .value=${test.report}></textarea>
      <div class="row">
        <button class="primary" ?disabled=${test.busy} @click=${this.copy}>${t(test.busy ? "Running…" : "Copy the report")}</button>
        <button ?disabled=${test.busy} @click=${() => test.run()}>${t("Run again")}</button>
      </div>`;
  }
}
