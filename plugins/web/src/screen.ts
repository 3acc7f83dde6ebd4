import { mdiAccountGroup, mdiCardAccountDetails, mdiCity, mdiMap, mdiTextLong } from "@mdi/js";
import { askForReload, loadDialogs } from "../../shared/src/base/loading.ts";
import { reasonFor } from "../../shared/src/client/client.ts";
import "./header.ts";
import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { cache } from "lit/directives/cache.js";
import { keyed } from "lit/directives/keyed.js";
import { type Request, TableElement } from "../../shared/src/base/element.ts";
import { icon } from "../../shared/src/base/icon.ts";
import { common } from "../../shared/src/base/styles.ts";
import { dotted, gameTime, t, title } from "../../shared/src/base/words.ts";
import { NOTICES, PAGES } from "../../shared/src/places.ts";
import "./map-loader.ts";
import { openOutbox } from "./outbox.ts";
import { layout } from "./screen.styles.ts";

/** "roster", "map", "sheet", "campaign", "log", or the id of another page. */
type Pane = string;

const ICONS: Record<Pane, string> = {
  roster: mdiAccountGroup,
  map: mdiMap,
  sheet: mdiCardAccountDetails,
  campaign: mdiCity,
  log: mdiTextLong,
  ...Object.fromEntries(PAGES.map(({ id, icon }) => [id, icon])),
};
/** As in the styles. */
const NARROW = matchMedia("(max-width: 1039px)");
/** Signs that someone is about to use the table, and not only watch it. */
const STIRRINGS = ["pointermove", "pointerdown", "focusin"];

/** The whole table on one screen. */
@customElement("d6-screen")
export class Screen extends TableElement {
  static override styles = [common, layout];

  @state() private pane: Pane = "roster";
  @state() private chosen?: string;
  /** What a wide screen has in the middle. */
  @state() private middle: Pane = "sheet";
  private campaignScript?: Promise<unknown>;
  private sheetScript?: Promise<unknown>;
  private lastTurn?: string;
  private lastEncounter?: string;
  private had = { map: false, fight: false };

  /** Whose sheet is open: the last chosen, or else a player's first character. */
  private get selected(): string | undefined {
    const { table } = this;
    if (table.commands(table.thing(this.chosen))) return this.chosen;
    return table.isGm ? undefined : table.characters.find((each) => table.commands(each))?.id;
  }

  private get character(): string | undefined {
    return this.table.state.characters[this.selected ?? ""]?.id;
  }

  private readonly redraw = () => this.requestUpdate();

  override connectedCallback(): void {
    super.connectedCallback();
    NARROW.addEventListener("change", this.redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    NARROW.removeEventListener("change", this.redraw);
  }

  protected override firstUpdated(): void {
    for (const left of openOutbox(this.table)) this.attempt(left);
    for (const type of STIRRINGS) this.addEventListener(type, this.fetchTheRest);
  }

  /** So that the first dialog opens at once, and opens at all if the network has gone by then. */
  private readonly fetchTheRest = () => {
    if (this.table.client.status !== "online") return;
    for (const type of STIRRINGS) this.removeEventListener(type, this.fetchTheRest);
    loadDialogs(this.table).catch(reasonFor);
  };

  /** The sheet follows the turn, for whoever acts on it. */
  protected override willUpdate(): void {
    this.followBackstage();
    const turn = this.table.state.combat?.turn;
    if (turn !== this.lastTurn && this.table.commands(this.table.thing(turn))) this.chosen = turn;
    this.lastTurn = turn;
    this.followMap();
    if (!this.middles.includes(this.middle)) {
      if (this.pane === this.middle) this.pane = "roster";
      this.middle = "sheet";
    }
  }

  /** Every component is handed the encounter that the GM has open, as if it were the table. */
  private followBackstage(): void {
    const { live } = this.table;
    live.hasBackstage = true;
    this.table = live.shown;
    if (this.table.encounter && this.table.encounter !== this.lastEncounter) this.show("map");
    this.lastEncounter = this.table.encounter;
  }

  /** The map comes forward when it arrives and when a fight starts on it, but for a player who has yet to take anyone. */
  private followMap(): void {
    const { state, client } = this.table;
    const has = { map: Boolean(state.map), fight: Boolean(state.combat) };
    if (has.map && (!this.had.map || (has.fight && !this.had.fight))) {
      this.middle = "map";
      if (this.selected || client.role !== "player") this.pane = "map";
    }
    this.had = has;
  }

  private get middles(): Pane[] {
    const { table } = this;
    const offered = {
      map: table.isGm || table.state.map,
      sheet: table.client.role !== "spectator",
      campaign: table.isOn(),
    };
    const others = PAGES.filter((page) => page.offered(table)).map(({ id }) => id);
    return [...(["map", "sheet", "campaign"] as const).filter((pane) => offered[pane]), ...others];
  }

  /** The tab's title calls a player back from another window. */
  protected override updated(): void {
    const { table } = this;
    const prompted = Object.values(table.state.prompts).some(({ choices }) => choices);
    const asked = prompted || (table.isGm && table.petitions.length);
    const acting = !table.isGm && table.commands(table.thing(table.state.combat?.turn));
    const call = asked ? t("● Answer needed") : acting && t("▶ Your turn");
    document.title = dotted(call, table.client.tableName, "d6table");
  }

  private readonly select = ({ detail }: Request<"d6-select">) => {
    this.chosen = detail;
    this.show("sheet");
  };

  private readonly choose = ({ detail }: Request<"d6-chosen">) => {
    this.chosen = detail;
  };

  private readonly toMap = () => this.table.state.map && this.show("map");

  private readonly toCampaign = ({ detail }: Request<"d6-campaign">) => {
    this.chosen = detail;
    this.show("campaign");
  };

  private show(pane: Pane): void {
    this.pane = pane;
    if (this.middles.includes(pane)) this.middle = pane;
  }

  override render() {
    const { table, selected, middles } = this;
    const watching = table.client.role === "spectator";
    const panes: Pane[] = ["roster", ...middles, "log"];
    const middle = middles.find((pane) => pane === this.middle) ?? middles[0];
    const shown = (pane: Pane) => (pane === this.pane ? "shown" : "");
    const { state, isGm, encounter } = table;
    const quick = !isGm && this.character && middle === "map";
    const prompted = Object.values(state.prompts).some(({ choices }) => choices);
    const looks = [middle ? "" : "watching", state.combat && "fighting", prompted && "prompted", `on-${this.pane}`];
    const commandLine = html`<d6-command-line .table=${table} .character=${this.character}></d6-command-line>`;
    const panels = html`<main class=${looks.filter(Boolean).join(" ")} @d6-select=${this.select} @d6-taken=${this.toMap}
        @d6-campaign=${this.toCampaign} @d6-page=${({ detail }: Request<"d6-page">) => this.show(detail)}>
        <div class="action">
          ${this.drawPlace(NOTICES, selected)}
          ${encounter ? nothing : html`<d6-fight ?compact=${NARROW.matches} .table=${table}></d6-fight>`}<d6-prompts .table=${table}></d6-prompts>
          <d6-purchases .table=${table}></d6-purchases>
          ${quick ? html`<d6-quick-rolls .table=${table} .character=${this.character}></d6-quick-rolls>` : nothing}
        </div>
        <section class="roster stack ${shown("roster")} ${selected ? "" : "unseated"}" aria-label=${t("Roster")} tabindex="0">
          <d6-roster .table=${table} .selected=${selected}></d6-roster>
          ${table.client.role === "player" ? this.builder(t("New character")) : nothing}
          ${this.clock()}
        </section>
        ${middle && html`<div class="middle ${shown(middle)}">${this.centre(middles, middle)}</div>`}
        <div class="log ${shown("log")}">
          <d6-log filtered .table=${table}></d6-log>${watching ? nothing : commandLine}
        </div>
        ${this.pane === "log" || !NARROW.matches ? nothing : html`<d6-log class="latest" latest .table=${table}></d6-log>`}
      </main>`;
    return html`<d6-header .table=${table} .subject=${selected} ?tools=${this.pane === "roster"}></d6-header>
      <d6-connection-status .table=${table}></d6-connection-status>
      ${encounter ? html`<d6-backstage-bar .table=${table}></d6-backstage-bar>` : nothing}
      ${keyed(encounter, panels)}
      <nav aria-label=${t("Panes")}>${this.tabs(panes, this.pane)}</nav>`;
  }

  private tabs(panes: Pane[], shown: Pane) {
    const tab = (pane: Pane) =>
      html`<button aria-pressed=${pane === shown} @click=${() => this.show(pane)}>${icon(ICONS[pane] ?? "")}${title(pane)}</button>`;
    return panes.map(tab);
  }

  private centre(panes: Pane[], pane: Pane) {
    const tabs = html`<div class="tabs" role="group" aria-label=${t("Middle of the screen")}>${this.tabs(panes, pane)}</div>`;
    // The map is kept while another tab is open, so that it comes back as it was left.
    return html`${panes.length > 1 ? tabs : nothing}${cache(pane === "map" ? this.map() : nothing)}${pane === "map" ? nothing : this.page(pane)}`;
  }

  private map() {
    return html`<d6-map-loader .table=${this.table} .character=${this.character} @d6-chosen=${this.choose}></d6-map-loader>`;
  }

  private page(pane: Pane) {
    const other = PAGES.find(({ id }) => id === pane);
    if (other) return html`<div class="sheet">${this.drawPlace([other.draw], this.selected)}</div>`;
    if (pane === "campaign") this.campaignScript ??= this.attempt(loadDialogs(this.table));
    return pane === "sheet"
      ? html`<div class="sheet">${this.sheet(this.selected)}</div>`
      : html`<d6-campaign class="sheet" tabindex="0" .table=${this.table} .character=${this.character}></d6-campaign>`;
  }

  private clock() {
    const time = gameTime(this.table.state.clock?.now ?? 0);
    return html`<span class="clock figure">${this.value("clock", "now", time)}</span>`;
  }

  private builder(label: string, look = "") {
    const content = html`<d6-builder .table=${this.table} @d6-select=${this.select}></d6-builder>`;
    return this.dialogButton(label, content, look, true);
  }

  private sheet(subject?: string) {
    const { table } = this;
    if (subject) {
      this.sheetScript ??= this.attempt(import("../../shared/src/sheet/sheet.ts").catch(askForReload));
      return html`<d6-sheet .table=${table} .subject=${subject}></d6-sheet>`;
    }
    if (table.isGm) {
      return html`<div class="empty">
        <h2>${t("Choose anyone in the roster")}</h2>
        <p class="muted">${t("Their sheet opens here. Click any underlined value to override it.")}</p>
      </div>`;
    }
    return html`<div class="empty">
      <h2>${t("Take a character from the roster")}</h2>
      <p class="muted">${t("Their sheet opens here, and one tap rolls a skill.")}</p>
      ${this.builder(t("Make your own"), "primary")}
    </div>`;
  }
}
