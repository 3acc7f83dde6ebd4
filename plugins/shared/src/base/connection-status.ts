import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "./element.ts";
import { common } from "./styles.ts";
import { t } from "./words.ts";

/** Says when the server is out of reach, and lets the user take back what has not been sent yet. */
@customElement("d6-connection-status")
export class ConnectionStatus extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        flex: none;
      }
      .row {
        flex-wrap: nowrap;
        justify-content: center;
        padding: 4px 12px;
        background: var(--tone);
      }
      p {
        color: var(--d6-ground);
        font-size: 13px;
        font-weight: 600;
      }
      button {
        flex: none;
      }
    `,
  ];

  override render() {
    const { client } = this.table;
    const { status, slow, unanswered, unsent } = client;
    const offline = status !== "online";
    if (!offline && !slow) return nothing;
    const withdraw = html`<button class="small" @click=${() => client.withdrawUnsent()}>${t("Do not send")}</button>`;
    return html`<div class="row ${offline ? "bad" : "warn"}" role="alert">
      <p>
        ${t(offline ? "Offline. Reconnecting… What you see may be out of date." : "The server is slow to answer…")}
        ${unanswered ? t("Commands waiting to be sent: {unanswered}.", { unanswered }) : nothing}
      </p>
      ${unsent ? withdraw : nothing}
    </div>`;
  }
}
