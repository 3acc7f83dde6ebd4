import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { download } from "../base/download.ts";
import { TableElement } from "../base/element.ts";
import { tabs } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dotted, t } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { fullLog, storyAsMarkdown } from "./markdown.ts";
import { latestSession } from "./paging.ts";
import { type Chapter, storyOf } from "./story.ts";

const FORMS = ["story", "full-log"] as const;
type Form = (typeof FORMS)[number];

/** The latest game session as a story or line by line, to read, to paste or to save. */
@customElement("d6-recap")
export class Recap extends TableElement {
  static override styles = [
    common,
    css`
      article {
        display: grid;
        gap: 8px;
        max-height: 50dvh;
        overflow-y: auto;
        font: 15px / 1.5 var(--d6-prose);
      }
      h3 {
        color: var(--d6-accent);
      }
      h3:not(:first-child) {
        margin-top: 8px;
      }
      textarea {
        width: 100%;
        height: 50dvh;
        font: 12.5px / 1.5 var(--d6-mono);
      }
      .short {
        height: 20dvh;
      }
    `,
  ];

  /** The spectators' log, and this seat's own once it is asked for. */
  @state() private logs: { public?: Entry[]; own?: Entry[] } = {};
  @state() private secrets = false;
  @state() private form: Form = "story";

  protected override firstUpdated(): void {
    this.attempt(this.read("public"));
  }

  private async read(whose: "public" | "own"): Promise<void> {
    const log = this.logs[whose] ?? (await latestSession(this.table.client, { public: whose === "public" }));
    this.logs = { ...this.logs, [whose]: log };
  }

  override render() {
    const { logs, secrets, form } = this;
    const log = secrets ? logs.own : logs.public;
    const { tableName, role } = this.table.client;
    const chapters = storyOf(log ?? []);
    const { session } = this.table.state.clock ?? {};
    const heading = dotted(tableName, session && t("Game session {session}", { session }));
    const text = form === "story" ? storyAsMarkdown(heading, chapters) : fullLog(tableName, log ?? []);
    const toggle = () => {
      this.secrets = !secrets;
      if (this.secrets) this.attempt(this.read("own"));
    };
    const turnTo = (form: Form) => {
      this.form = form;
    };
    const save = () => download(`${tableName}${secrets ? t(" (private)") : ""}.md`, [text]);
    const choice = html`<label class="tick">
      <input type="checkbox" @change=${toggle} />${t("With private entries")}
    </label>`;
    const markdown = (look = "") =>
      html`<textarea class=${look} readonly aria-label=${t("Markdown")} .value=${text}></textarea>`;
    const body =
      form === "story"
        ? html`${story(chapters)}<details><summary>${t("As Markdown, to paste")}</summary>${markdown("short")}</details>`
        : markdown();
    return html`<div class="stack">
      <p class=${secrets ? "refusal" : "muted"}>
        ${t(secrets ? "This is from your own log, secrets and all." : "This is what spectators saw, so it is safe to share.")}
      </p>
      ${tabs(t("Form of the recap"), FORMS, form, turnTo)}
      ${log ? body : html`<p role="status">${t("Reading the log…")}</p>`}
      <div class="row">
        ${role === "spectator" ? nothing : choice}
        <span class="grow"></span>
        <button class="primary" ?disabled=${!log} @click=${save}>${t("Download")}</button>
      </div>
    </div>`;
  }
}

function story(chapters: readonly Chapter[]) {
  const chapter = ({ heading, paragraphs }: Chapter) =>
    html`<h3 class="ruled">${heading}</h3>${paragraphs.map((paragraph) => html`<p>${paragraph}</p>`)}`;
  return html`<article tabindex="0" aria-label=${t("Story")}>
    ${chapters.length ? chapters.map(chapter) : t("There is no story to tell yet. The full log has every line.")}
  </article>`;
}
