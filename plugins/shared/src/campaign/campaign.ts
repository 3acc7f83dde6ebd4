import { css, html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { SHARED } from "../client/messages.ts";

/** The panels of the modules that are on, one at a time, for the table or for one of this seat's characters. */
@customElement("d6-campaign")
export class Campaign extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        container-type: inline-size;
      }
      .modules {
        gap: 4px;
      }
      .modules button[aria-pressed="true"] {
        border-color: transparent;
        background: var(--d6-accent);
        color: var(--d6-on-accent);
      }
      header.row {
        flex-wrap: nowrap;
        align-items: start;
        gap: 12px;
      }
      h2 {
        font-size: 22px;
        line-height: 1.2;
      }
      header select {
        flex: none;
        max-width: 45%;
      }
      @container (max-width: 480px) {
        .modules.row {
          flex-wrap: nowrap;
          overflow-x: auto;
          scrollbar-width: thin;
        }
        .modules button {
          flex: none;
          outline-offset: -2px;
        }
        h2 {
          font-size: 18px;
        }
        header.row {
          align-items: center;
        }
        header small {
          display: none;
        }
      }
    `,
  ];

  /** Whose panels it starts with. */
  @property() character?: string;
  @state() private chosen?: string;
  @state() private module = SHARED;
  private readonly listing = new LiveQuery(this, "modules", () => ({}), { once: true });

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("character")) this.chosen = this.character;
  }

  override render() {
    const { table } = this;
    const modules = (this.listing.answer?.modules ?? [])
      .filter(({ id }) => table.isOn(id))
      .map((each) => (each.id === SHARED ? { ...each, name: t("General") } : each));
    const shown = modules.find(({ id }) => id === this.module) ?? modules[0];
    if (!shown) return nothing;
    const mine = table.characters.filter((each) => table.commands(each));
    const character = mine.find(({ id }) => id === this.chosen)?.id;
    const tab = ({ id, name }: typeof shown) => {
      const turn = () => {
        this.module = id;
      };
      return html`<button class="small" aria-pressed=${id === shown.id} @click=${turn}>${name}</button>`;
    };
    const choose = ({ target }: Event) => {
      this.chosen = (target as HTMLSelectElement).value;
    };
    const whose = html`<select aria-label=${t("Whose panel")} @change=${choose}>
      ${[{ id: "", name: t("The table") }, ...mine].map(
        ({ id, name }) => html`<option value=${id} .selected=${live(id === (character ?? ""))}>${name}</option>`,
      )}
    </select>`;
    return html`<section class="stack" aria-label=${t("Campaign")}>
      <div class="row modules" role="group" aria-label=${t("Panels")}>${repeat(modules, ({ id }) => id, tab)}</div>
      <header class="row">
        <div class="grow"><h2>${shown.name}</h2><small>${shown.text}</small></div>
        ${mine.length ? whose : nothing}
      </header>
      <d6-module-panel .table=${table} .module=${shown.id} .character=${character}></d6-module-panel>
    </section>`;
  }
}
