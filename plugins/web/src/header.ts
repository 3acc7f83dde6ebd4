import { mdiAccountCog, mdiAccountMultiple, mdiLicense, mdiThemeLightDark } from "@mdi/js";
import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../../shared/src/base/element.ts";
import { icon, iconButton } from "../../shared/src/base/icon.ts";
import { tag } from "../../shared/src/base/readouts.ts";
import { common } from "../../shared/src/base/styles.ts";
import { gameTime, t } from "../../shared/src/base/words.ts";
import { HEADER, PERSONAL_MENU } from "../../shared/src/places.ts";
import { switchTheme } from "./theme.ts";

/** The table's name and time, the GM's tools, who is here, and this browser's own settings. */
@customElement("d6-header")
export class Header extends TableElement {
  static override styles = [
    common,
    css`
      /* The chequered band of a police car. It turns red for a fight. */
      header.row {
        --band: color-mix(in srgb, var(--tone) 50%, transparent);
        flex-wrap: nowrap;
        gap: 0 2px;
        padding: 4px 8px 10px 12px;
        background:
          repeating-conic-gradient(var(--band) 0 25%, transparent 0 50%) 0 100% / 6px 6px repeat-x,
          var(--d6-panel);
      }
      img {
        width: 24px;
      }
      h1,
      .present {
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      h1 {
        min-width: 40px;
        max-width: 22%;
        margin: 2px 10px 0 8px;
        font-size: 16px;
        letter-spacing: 0.1em;
        text-transform: uppercase;
      }
      .clock,
      .present {
        color: var(--d6-muted);
        font-size: 12.5px;
      }
      d6-gm-tools {
        flex: 1 1 510px;
        min-width: 500px;
        width: 0;
        margin-left: 12px;
        padding-left: 6px;
        border-left: 1px solid var(--d6-line);
      }
      .present {
        flex: 1 1 0;
        text-align: right;
      }
      d6-gm-tools + .present {
        flex: 0 1 auto;
        max-width: 12%;
      }
      .tag {
        overflow: hidden;
        max-width: 10em;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      .online {
        flex: none;
        padding-inline: 6px;
      }
      @media (max-width: 1199px) {
        d6-gm-tools ~ :is(.present, .tag) {
          display: none;
        }
      }
      @media (max-width: 1039px) {
        header.row {
          flex-wrap: wrap;
          padding-block: 0 6px;
        }
        h1 {
          flex: 1;
          max-width: none;
          font-size: 14px;
        }
        d6-gm-tools {
          order: 1;
          flex-basis: 100%;
          min-width: 0;
          margin-left: -10px;
          padding: 0;
          border: 0;
        }
        .clock,
        .present,
        .tag,
        :host(:not([tools])) d6-gm-tools {
          display: none;
        }
      }
    `,
  ];

  /** Whose sheet is open. */
  @property() subject?: string;
  /** Whether a small screen has room for the GM's tools. */
  @property({ type: Boolean }) tools = false;

  override render() {
    const { table, subject } = this;
    const { tableName, presence, seat, status, role } = table.client;
    const { seats, clock, combat } = table.state;
    const others = presence.seats.flatMap((id) => (id === seat ? [] : (seats[id]?.name ?? [])));
    if (presence.spectators) others.push(t("{count} watching", { count: presence.spectators }));
    const here = status === "online" && others.length ? t("Here: {names}", { names: others.join(", ") }) : nothing;
    const online = presence.seats.length + presence.spectators;
    const opener = (heading: string, content: TemplateResult) => () => this.request("d6-open", { heading, content });
    return html`<header class="row ${table.encounter ? "secret" : combat ? "bad" : "accent"}">
      <img src="icon.svg" alt="d6table" />
      <h1>${tableName}</h1>
      <span class="clock figure">${this.value("clock", "now", gameTime(clock?.now ?? 0))}</span>
      ${table.isGm ? html`<d6-gm-tools role="region" aria-label=${t("GM's tools")} .table=${table}></d6-gm-tools>` : nothing}
      <p class="present">${here}</p>
      <button class="quiet online" aria-label=${t("Who is online: {online}", { online })}
        @click=${opener(t("Who is online"), html`<d6-presence .table=${table}></d6-presence>`)}>
        ${icon(mdiAccountMultiple)}${status === "online" ? online : "–"}
      </button>
      ${tag(role === "spectator" ? t("Spectator") : seats[seat]?.name, "accent")}
      ${this.drawPlace(HEADER, subject)}
      <d6-menu label=${t("My settings")} .icon=${mdiAccountCog}>
        ${iconButton(t("Switch between light and dark"), mdiThemeLightDark, switchTheme)}
        ${this.drawPlace(PERSONAL_MENU, subject)}
        <a class="item" href="credits.txt" target="_blank">${icon(mdiLicense)}${t("Credits and licences")}</a>
      </d6-menu>
    </header>`;
  }
}
