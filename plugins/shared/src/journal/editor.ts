import { mdiEye, mdiImagePlus, mdiPencil } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { TableElement } from "../base/element.ts";
import { iconButton } from "../base/icon.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { upload } from "../pictures/upload.ts";
import { choosePicture, onFile, pictureInput, Uploading } from "../pictures/uploading.ts";
import { type Draft, draftsOf, keepDraft, NEW } from "./drafts.ts";
import { prose } from "./page.ts";

/** Edits a page's draft. When it is saved or given up, `d6-edited` has the id of the page to open. */
@customElement("d6-journal-editor")
export class Editor extends TableElement {
  static override styles = [
    common,
    css`
      label {
        display: grid;
        gap: 4px;
      }
      textarea {
        min-height: 34dvh;
        font: 16px / 1.5 var(--d6-prose);
        resize: vertical;
      }
      d6-markdown {
        max-width: 72ch;
        min-height: 34dvh;
        font-size: 16px;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property() page = NEW;
  @state() private previewing = false;
  @state() private saving = false;
  @query("textarea") private box!: HTMLTextAreaElement | null;
  private readonly uploading = new Uploading(this);

  private get draft(): Draft {
    return draftsOf(this.table.client)[this.page] ?? { title: "", text: "" };
  }

  private change(fields: Partial<Draft>): void {
    keepDraft(this.table.client, this.page, { ...this.draft, ...fields });
    this.requestUpdate();
  }

  private finish(page: string): void {
    keepDraft(this.table.client, this.page);
    this.dispatchEvent(new CustomEvent("d6-edited", { detail: page }));
    // The journal may have been closed and opened again while the answer was on its way.
    this.table.client.announce();
  }

  /** Without the `revision` to replace, it makes a new page. */
  private async save(revision?: number): Promise<void> {
    if (this.saving) return;
    const { title, text } = this.draft;
    const args = { id: revision ? this.page : undefined, title: title.trim() || t("Untitled"), text, revision };
    this.saving = true;
    const written = await this.resultOf("journal.write", args);
    this.saving = false;
    if (!written) return;
    const [id, now] = [String(written.id), this.draft];
    this.finish(id);
    if (now.title === title && now.text === text) return;
    keepDraft(this.table.client, id, { ...now, revision: Number(written.revision) });
  }

  private async cancel(): Promise<void> {
    const { title, text } = this.draft;
    const { title: oldTitle = "", text: oldText = "" } = this.table.state.journal[this.page] ?? {};
    const untouched = title === oldTitle && text === oldText;
    if (untouched || (await this.table.sender.ask([t("What you have not saved will be lost.")])))
      this.finish(this.page);
  }

  private readonly addPicture = async (file: File) => {
    const stored = await this.uploading.run((how) => upload(this.table.client, file, { kind: "picture", ...how }));
    if (!stored || !draftsOf(this.table.client)[this.page]) return;
    const { text } = this.draft;
    const at = this.box?.selectionEnd ?? text.length;
    // The file's name is left out, since it may give a secret away.
    const parts = [
      text.slice(0, at).trimEnd(),
      `![${t("Picture")}](picture:${stored.picture})`,
      text.slice(at).trimStart(),
    ];
    this.change({ text: parts.join("\n\n").trimStart() });
  };

  protected override firstUpdated(): void {
    this.renderRoot.querySelector<HTMLElement>(this.draft.title ? "textarea" : "input")?.focus();
  }

  override render() {
    const { table, draft, previewing, saving } = this;
    const page = table.state.journal[this.page];
    const overtaken = !saving && this.page !== NEW && page?.revision !== draft.revision;
    const save = () => this.save(overtaken ? undefined : draft.revision);
    const typed = (field: "title" | "text") => (event: { target: HTMLInputElement }) =>
      this.change({ [field]: event.target.value });
    const key = (event: KeyboardEvent) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && save();
    const preview = () => {
      this.previewing = !previewing;
    };
    const box = html`<label>${t("Text")}
      <textarea .value=${live(draft.text)} @input=${typed("text")} @paste=${onFile(this.addPicture)}
        @drop=${onFile(this.addPicture)} aria-describedby="hint"></textarea></label>`;
    return html`<div class="stack" @keydown=${key}>
      <label>${t("Title")}<input maxlength="200" .value=${live(draft.title)} @input=${typed("title")} /></label>
      ${previewing ? prose(table, draft.text) : box}
      <small id="hint">${t("Markdown: # Heading, **bold**, *italic*, - list, > quote. Paste or drop a picture.")}</small>
      ${this.uploading.render()} ${overtaken ? this.overtaken() : nothing}
      <div class="row">
        <button class="primary" ?disabled=${this.uploading.isBusy} @click=${save}>${overtaken ? t("Save as a new page") : t("Save")}</button>
        <button ?disabled=${saving} @click=${this.cancel}>${t("Cancel")}</button>
        <span class="grow"></span>
        ${iconButton(t("Add a picture"), mdiImagePlus, choosePicture, "quiet")}${pictureInput(this.addPicture)}
        ${iconButton(previewing ? t("Write") : t("Preview"), previewing ? mdiPencil : mdiEye, preview, "quiet iconic")}
      </div>
    </div>`;
  }

  private overtaken() {
    const page = this.table.state.journal[this.page];
    if (!page)
      return html`<p class="notice" role="alert">${t("This page has been deleted. Your words are still here.")}</p>`;
    return html`<div class="notice stack">
      <p role="alert">${t("This page was changed while you were writing. Your words are still here.")}</p>
      <details>
        <summary>${t("Read the other version")}</summary>
        <d6-journal-page .table=${this.table} .page=${page.id} titled></d6-journal-page>
      </details>
      <div><button @click=${() => this.save(page.revision)}>${t("Replace it with mine")}</button></div>
    </div>`;
  }
}
