import { mdiArrowLeft, mdiMonitorShare, mdiPencil, mdiPlus } from "@mdi/js";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { TableElement } from "../base/element.ts";
import { iconButton } from "../base/icon.ts";
import { common } from "../base/styles.ts";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import type { JournalPage } from "../client/messages.ts";
import { draftsOf, keepDraft, NEW } from "./drafts.ts";
import "./editor.ts";
import { journalStyles } from "./journal.styles.ts";
import "./sharing.ts";

/** With more pages than this, there is a box to find one by its title. */
const FEW_PAGES = 8;
/** The page that was open, so that it still is after a look at the map. */
const lastOpened = new WeakMap<Table, string | undefined>();

interface Line {
  id: string;
  title: string;
  note: string;
}

/** The list of pages, and the one that is open. */
@customElement("d6-journal")
export class Journal extends TableElement {
  static override styles = [common, journalStyles];

  @state() private sought = "";

  private async turnTo(id?: string): Promise<void> {
    lastOpened.set(this.table.live, id);
    this.requestUpdate();
    await this.updateComplete;
    // On a narrow screen, what was pressed has now gone.
    const focused = this.shadowRoot?.activeElement;
    if (!focused?.checkVisibility()) this.renderRoot.querySelector<HTMLElement>(id ? ".open" : ".contents")?.focus();
  }

  private begin(): void {
    const { client } = this.table.live;
    keepDraft(client, NEW, draftsOf(client)[NEW] ?? { title: "", text: "" });
    this.turnTo(NEW);
  }

  private async edit({ id, title, text, revision }: JournalPage): Promise<void> {
    const { client } = this.table.live;
    const whole = text === undefined ? await client.query("journal.read", { page: id }) : { text, revision };
    keepDraft(client, id, { title, ...whole });
    this.turnTo(id);
  }

  private nameOf(seat: string): string {
    return seat === "spectator" ? t("Spectators") : (this.table.state.seats[seat]?.name ?? t("a former player"));
  }

  /** Who wrote it, and who else has it. */
  private noteOn({ writer, readers, public: isPublic }: JournalPage): string {
    const by = writer === this.table.client.seat ? [] : [t("By {name}", { name: this.nameOf(writer) })];
    const names = readers?.map((seat) => this.nameOf(seat)).join(", ");
    if (!readers) return by.join();
    const unshown = writer === "gm" ? t("Only you") : this.table.isGm ? t("Private") : t("Only you and the GM");
    return [...by, isPublic ? t("Everyone has it") : names ? t("Shown to {names}", { names }) : unshown].join(" · ");
  }

  private sections(): Map<string, Line[]> {
    const { client, state, isGm } = this.table;
    const drafts = draftsOf(client);
    const [unsaved, here, own, others] = [
      t("Not saved"),
      t("In this scene"),
      t("Your pages"),
      isGm ? t("Players' pages") : t("Handouts"),
    ];
    const sections = new Map([unsaved, here, own, others].map((heading) => [heading, [] as Line[]]));
    for (const [id, { title }] of Object.entries(drafts)) {
      sections.get(unsaved)?.push({ id, title: title || t("Untitled"), note: t("On this device") });
    }
    const sought = this.sought.trim().toLowerCase();
    const pages = Object.values(state.journal).filter(
      ({ id, title }) => !drafts[id] && title.toLowerCase().includes(sought),
    );
    for (const page of pages.sort((a, b) => a.title.localeCompare(b.title, undefined, { numeric: true }))) {
      const heading = state.pins[page.id] ? here : page.writer === client.seat ? own : others;
      sections.get(heading)?.push({ ...page, note: this.noteOn(page) });
    }
    return sections;
  }

  override render() {
    const { live, state, client } = this.table;
    const [drafts, sections] = [draftsOf(client), this.sections()];
    const chosen = lastOpened.has(live) ? lastOpened.get(live) : Object.keys(drafts)[0];
    const isReading = chosen !== undefined && (drafts[chosen] || state.journal[chosen]);
    const opened = isReading ? chosen : [...sections.values()].flat()[0]?.id;
    const line = ({ id, title, note }: Line) =>
      html`<li><button aria-current=${id === opened} @click=${() => this.turnTo(id)}>${title} <small>${note}</small></button></li>`;
    const seek = ({ target }: { target: HTMLInputElement }) => {
      this.sought = target.value;
    };
    const isLong = this.sought || Object.keys(state.journal).length > FEW_PAGES;
    return html`<section class="journal ${isReading ? "reading" : ""}" aria-label=${t("Journal")}>
      <div class="contents stack" tabindex="-1">
        ${client.role === "spectator" ? nothing : iconButton(t("New page"), mdiPlus, () => this.begin())}
        ${isLong ? html`<input type="search" aria-label=${t("Find a page")} placeholder=${t("Find a page")} @input=${seek} />` : nothing}
        ${[...sections].map(([heading, lines]) => (lines.length ? html`<div><h2>${heading}</h2><ul>${lines.map(line)}</ul></div>` : nothing))}
        ${opened ? nothing : html`<p class="muted">${this.emptiness()}</p>`}
      </div>
      ${opened && keyed(opened, this.open(opened, opened in drafts))}
    </section>`;
  }

  private emptiness(): string {
    if (this.sought) return t("No page has that in its title.");
    if (this.table.isGm) return t("Write notes and handouts here. No player gets a page until you show it.");
    return t("Handouts are kept here. A page that you write is read only by you and the GM.");
  }

  private open(id: string, isDraft: boolean) {
    const { live, state } = this.table;
    const page = state.journal[id];
    const edited = ({ detail }: CustomEvent<string>) => this.turnTo(detail);
    return html`<div class="open stack" tabindex="-1">
      <div class="back">${iconButton(t("All pages"), mdiArrowLeft, () => this.turnTo(), "quiet")}</div>
      ${
        isDraft || !page
          ? html`<d6-journal-editor .table=${live} .page=${id} @d6-edited=${edited}></d6-journal-editor>`
          : html`<div><h2>${page.title}</h2><small>${this.noteOn(page)}</small></div>
              ${page.readers && this.actions(page)}
              <d6-journal-page .table=${live} .page=${id}></d6-journal-page>`
      }
    </div>`;
  }

  private actions(whole: JournalPage): TemplateResult {
    const { live, isGm, state, hasBackstage } = this.table;
    const { id: page, readers = [] } = whole;
    // A page belongs to the table, even while a scene is open backstage.
    const send = (op: "journal.show" | "journal.hide" | "journal.remove") => () =>
      this.attempt(live.sender.send(op, { page }));
    const pin = () => {
      this.table.pinning = page;
      this.request("d6-page", "map");
      live.client.announce();
    };
    const forGm = [
      state.map && (hasBackstage || this.table.encounter)
        ? html`<button @click=${pin}>${state.pins[page]?.at ? t("Move its pin") : t("Pin to the map")}</button>`
        : nothing,
      state.pins[page]?.at ? this.commandButton(t("Take off the map"), "journal.pin", { page }) : nothing,
      this.dialogButton(
        t("Keep with a scene"),
        html`<d6-journal-scenes .table=${live} .page=${page}></d6-journal-scenes>`,
      ),
    ];
    return html`<div class="row">
      ${iconButton(t("Edit"), mdiPencil, () => this.attempt(this.edit(whole)))}
      ${iconButton(t("Show everyone"), mdiMonitorShare, send("journal.show"))}
      <d6-menu label=${t("More")}>
        ${this.dialogButton(t("Show to some"), html`<d6-journal-readers .table=${live} .page=${page}></d6-journal-readers>`)}
        ${whole.public || readers.length ? html`<button @click=${send("journal.hide")}>${t("Take back from all")}</button>` : nothing}
        ${isGm ? forGm : nothing}
        <button @click=${send("journal.remove")}>${t("Delete")}</button>
      </d6-menu>
    </div>`;
  }
}
