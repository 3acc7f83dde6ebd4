import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { common, HEADER, NOTICES, PAGES, type Place, type Table, t, title } from "../shared.ts";
import { SeatedElement } from "./seated.ts";

/** "roster", "sheet", "campaign", "log", or the id of another page. */
type Tab = string;

/** The whole table in one window. It needs no document, so it works with no GM online. */
@customElement("d6-foundry-panel")
export class Panel extends SeatedElement {
  static override styles = [
    common,
    css`
      :host {
        display: flex;
        flex-direction: column;
        gap: 6px;
        height: 100%;
      }
      nav.row {
        gap: 0;
        border-bottom: 1px solid var(--d6-line);
      }
      nav button[aria-pressed] {
        border: 0;
        border-bottom: 2px solid transparent;
        border-radius: 0;
        background: none;
      }
      nav button[aria-pressed="true"] {
        border-color: var(--d6-accent);
        color: var(--d6-accent);
        font-weight: 700;
      }
      .page {
        flex: 1;
        min-height: 160px;
        overflow-y: auto;
        scrollbar-width: thin;
      }
    `,
  ];

  table!: Table;
  selected?: string;
  @state() private tab: Tab = "roster";

  private select({ type, detail }: CustomEvent<string>): void {
    this.selected = detail;
    this.tab = type === "d6-campaign" ? "campaign" : "sheet";
  }

  private get subject(): string | undefined {
    const { table, selected } = this;
    if (table.commands(table.thing(selected))) return selected;
    return table.characters.find((each) => table.commands(each))?.id;
  }

  private open(detail: object): void {
    this.dispatchEvent(new CustomEvent("d6-open", { detail, bubbles: true, composed: true }));
  }

  override render() {
    const { table, subject } = this;
    const playing = table.client.role !== "spectator";
    const character = table.state.characters[subject ?? ""]?.id;
    const gone = (this.tab === "sheet" && !subject) || (this.tab === "campaign" && !table.isOn());
    const shown = gone ? "roster" : this.tab;
    const tab = (name: Tab, label: string) => {
      const show = () => {
        this.tab = name;
      };
      return html`<button aria-pressed=${name === shown} @click=${show}>${label}</button>`;
    };
    const place: Place = { table, subject, open: (dialog) => this.open(dialog) };
    const others = PAGES.filter(({ offered }) => offered(table));
    const turn = ({ detail }: CustomEvent<string>) => {
      this.tab = detail;
    };
    const pages: Record<Tab, () => unknown> = {
      ...Object.fromEntries(others.map(({ id, draw }) => [id, () => html`<div class="page">${draw(place)}</div>`])),
      roster: () =>
        html`<d6-roster class="page" .table=${table} .selected=${subject} @d6-select=${this.select}></d6-roster>`,
      sheet: () =>
        keyed(
          subject,
          html`<d6-sheet class="page" .table=${table} .subject=${subject} @d6-campaign=${this.select}></d6-sheet>`,
        ),
      campaign: () => html`<d6-campaign class="page" .table=${table} .character=${character}></d6-campaign>`,
      log: () => html`<d6-log class="page" filtered .table=${table}></d6-log>`,
    };
    return html`${table.isGm ? html`<d6-gm-tools .table=${table}></d6-gm-tools>` : nothing}
      <div @d6-page=${turn}>
        ${NOTICES.map((draw) => draw(place))}
        <d6-prompts .table=${table}></d6-prompts><d6-purchases .table=${table}></d6-purchases>
        <d6-fight compact .table=${table}></d6-fight>
      </div>
      <nav class="row">
        ${tab("roster", t("Roster"))} ${subject && tab("sheet", t("Sheet"))}
        ${table.isOn() ? tab("campaign", t("Campaign")) : nothing}
        ${others.map(({ id }) => tab(id, title(id)))} ${tab("log", t("Log"))}
        <span class="grow"></span>
        ${HEADER.map((draw) => draw(place))}
        <d6-menu label=${t("My settings")}><button @click=${() => this.seating.leave()}>${t("Change link")}</button></d6-menu>
      </nav>
      ${pages[shown]?.()} ${playing ? html`<d6-command-line .table=${table} .character=${character}></d6-command-line>` : nothing}`;
  }
}
