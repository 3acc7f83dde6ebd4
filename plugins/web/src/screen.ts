import { mdiAccountCog, mdiThemeLightDark } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { cache } from "lit/directives/cache.js";
import { keyed } from "lit/directives/keyed.js";
import { type Request, TableElement } from "../../shared/src/base/element.ts";
import { iconButton } from "../../shared/src/base/icon.ts";
import { tabs, tag } from "../../shared/src/base/readouts.ts";
import { common } from "../../shared/src/base/styles.ts";
import { dotted, gameTime, t, title } from "../../shared/src/base/words.ts";
import { HEADER, NOTICES, PAGES, PERSONAL_MENU } from "../../shared/src/places.ts";
import "./map-loader.ts";
import { openOutbox } from "./outbox.ts";
import { layout } from "./screen.styles.ts";
import { switchTheme } from "./theme.ts";

/** "roster", "map", "sheet", "campaign", "log", or the id of another page. */
type Pane = string;

/** The whole table on one screen. */
@customElement("d6-screen")
export class Screen extends TableElement {
  static override styles = [common, layout];

  @state() private pane: Pane = "roster";
  @state() private chosen?: string;
  /** What a wide screen has in the middle. */
  @state() private middle: Pane = "sheet";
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

  protected override firstUpdated(): void {
    for (const left of openOutbox(this.table)) this.attempt(left);
  }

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
    const tab = (pane: Pane) =>
      html`<button aria-pressed=${pane === this.pane} @click=${() => this.show(pane)}>${title(pane)}</button>`;
    const commandLine = html`<d6-command-line .table=${table} .character=${this.character}></d6-command-line>`;
    const panels = html`<main class=${middle ? (table.state.map ? "mapped" : "") : "watching"} @d6-select=${this.select} @d6-taken=${this.toMap} @d6-campaign=${this.toCampaign}
        @d6-page=${({ detail }: Request<"d6-page">) => this.show(detail)}>
        <div class="action">
          ${this.drawPlace(NOTICES, selected)}
          ${table.encounter ? nothing : html`<d6-fight ?compact=${Boolean(table.state.map)} .table=${table}></d6-fight>`}<d6-prompts .table=${table}></d6-prompts>
          <d6-purchases .table=${table}></d6-purchases>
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
        ${this.pane === "log" ? nothing : html`<d6-log class="latest" latest .table=${table}></d6-log>`}
      </main>`;
    return html`${this.header(watching)} <d6-connection-status .table=${table}></d6-connection-status>
      ${table.encounter ? html`<d6-backstage-bar .table=${table}></d6-backstage-bar>` : nothing}
      ${table.isGm ? html`<d6-gm-tools role="region" aria-label=${t("GM's tools")} class=${shown("roster")} .table=${table}></d6-gm-tools>` : nothing}
      ${keyed(table.encounter, panels)}
      <nav aria-label=${t("Panes")}>${panes.map(tab)}</nav>`;
  }

  private centre(panes: Pane[], pane: Pane) {
    const choice = panes.length > 1 ? tabs(t("Middle of the screen"), panes, pane, (each) => this.show(each)) : nothing;
    // The map is kept while another tab is open, so that it comes back as it was left.
    return html`${choice}${cache(pane === "map" ? this.map() : nothing)}${pane === "map" ? nothing : this.page(pane)}`;
  }

  private map() {
    return html`<d6-map-loader .table=${this.table} .character=${this.character} @d6-chosen=${this.choose}></d6-map-loader>`;
  }

  private page(pane: Pane) {
    const other = PAGES.find(({ id }) => id === pane);
    if (other) return html`<div class="sheet">${this.drawPlace([other.draw], this.selected)}</div>`;
    return pane === "sheet"
      ? html`<div class="sheet">${this.sheet(this.selected)}</div>`
      : html`<d6-campaign class="sheet" tabindex="0" .table=${this.table} .character=${this.character}></d6-campaign>`;
  }

  private header(watching: boolean) {
    const { table } = this;
    const { tableName, presence, state, seat, status } = table.client;
    const others = presence.seats.flatMap((id) => (id === seat ? [] : (state.seats[id]?.name ?? [])));
    if (presence.spectators) others.push(t("{count} watching", { count: presence.spectators }));
    const here = status === "online" && others.length ? t("Here: {names}", { names: others.join(", ") }) : nothing;
    const online = presence.seats.length + presence.spectators;
    const whoIsOnline = () =>
      this.request("d6-open", {
        heading: t("Who is online"),
        content: html`<d6-presence .table=${table}></d6-presence>`,
      });
    const commands = html`<d6-commands .table=${table} .character=${this.character}></d6-commands>`;
    return html`<header class="row">
      <img src="icon.svg" alt="d6table" />
      <h1>${tableName}</h1>
      ${this.clock()}
      <p class="present">${here}</p>
      <button class="small" aria-label=${t("Who is online: {online}", { online })} @click=${whoIsOnline}>
        ${status === "online" ? `● ${online}` : "○"}
      </button>
      ${tag(watching ? t("Spectator") : state.seats[seat]?.name, "accent")}
      ${watching ? nothing : this.dialogButton(t("All commands"), commands, "small")}
      ${this.drawPlace(HEADER, this.selected)}
      <d6-menu label=${t("My settings")} .icon=${mdiAccountCog}>
        ${iconButton(t("Switch between light and dark"), mdiThemeLightDark, switchTheme)}
        ${this.drawPlace(PERSONAL_MENU, this.selected)}
      </d6-menu>
    </header>`;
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
    if (subject) return html`<d6-sheet .table=${table} .subject=${subject}></d6-sheet>`;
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
