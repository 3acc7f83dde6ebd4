import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { download } from "../base/download.ts";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { recap } from "./markdown.ts";
import { latestSession } from "./paging.ts";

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

  /** The spectators' log, and this seat's own once it is asked for. */
  @state() private logs: { public?: Entry[]; own?: Entry[] } = {};
  @state() private secrets = false;

  protected override firstUpdated(): void {
    this.attempt(this.read("public"));
  }

  private async read(whose: "public" | "own"): Promise<void> {
    const log = this.logs[whose] ?? (await latestSession(this.table.client, { public: whose === "public" }));
    this.logs = { ...this.logs, [whose]: log };
  }

  override render() {
    const { logs, secrets } = this;
    const log = secrets ? logs.own : logs.public;
    const { tableName, role } = this.table.client;
    const text = log ? recap(tableName, log) : t("Reading the log…");
    const toggle = () => {
      this.secrets = !secrets;
      if (this.secrets) this.attempt(this.read("own"));
    };
    const save = () => download(`${tableName}${secrets ? t(" (private)") : ""}.md`, [text]);
    const choice = html`<label class="tick">
      <input type="checkbox" @change=${toggle} />${t("With private entries")}
    </label>`;
    return html`<div class="stack">
      <p class=${secrets ? "refusal" : "muted"}>
        ${t(secrets ? "This is your own log, secrets and all." : "This is what spectators saw, so it is safe to share.")}
      </p>
      <textarea readonly aria-label=${t("Markdown")} aria-busy=${!log} .value=${text}></textarea>
      <div class="row">
        ${role === "spectator" ? nothing : choice}
        <span class="grow"></span>
        <button class="primary" ?disabled=${!log} @click=${save}>${t("Download")}</button>
      </div>
    </div>`;
  }
}
