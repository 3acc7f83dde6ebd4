import { css, html } from "lit";
import { customElement, state } from "lit/decorators.js";
import { latestSession } from "../chronicle.ts";
import type { Entry } from "../client/messages.ts";
import { recap } from "../recap.ts";
import { t } from "../words.ts";
import { download } from "./download.ts";
import { TableElement } from "./element.ts";
import { common } from "./styles.ts";

/** The latest game session as Markdown, to paste or to save. */
@customElement("d6-recap")
export class Recap extends TableElement {
  static override styles = [
    common,
    css`
      textarea {
        height: 55dvh;
        font: 12.5px / 1.5 var(--d6-mono);
      }
    `,
  ];

  @state() private log?: Entry[];
  @state() private secrets = false;

  protected override firstUpdated(): void {
    const read = async () => {
      this.log = await latestSession(this.table.client);
    };
    this.attempt(read());
  }

  override render() {
    const { log, secrets } = this;
    if (!log) return html`<p role="status">${t("Reading the log…")}</p>`;
    const { tableName } = this.table.client;
    const text = recap(tableName, log, { secrets });
    const toggle = () => {
      this.secrets = !secrets;
    };
    return html`<div class="stack">
      <textarea readonly aria-label=${t("Markdown")} .value=${text}></textarea>
      <div class="row">
        <label class="tick"><input type="checkbox" @change=${toggle} />${t("With private entries")}</label>
        <span class="grow"></span>
        <button class="primary" @click=${() => download(`${tableName}.md`, [text])}>${t("Download")}</button>
      </div>
    </div>`;
  }
}
