/** Two dialogs about a page: who has it, and which scenes it is kept with. */
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";

@customElement("d6-journal-readers")
export class Readers extends TableElement {
  static override styles = common;
  @property() page = "";

  override render() {
    const { client, state } = this.table;
    const page = state.journal[this.page];
    if (!page) return nothing;
    const others = Object.values(state.seats).filter(({ id, role }) => role === "player" && id !== client.seat);
    const row = ({ id, name }: { id: string; name: string }) => {
      const [args, isReader] = [{ page: page.id, seats: [id] }, page.readers?.includes(id)];
      const has = isReader || page.public || id === page.writer;
      return html`<li class="row" aria-label=${name}>
        <span class="grow">${name} <small>${has ? t("has it") : nothing}</small></span>
        ${isReader && !page.public ? this.commandButton(t("Take back"), "journal.hide", args) : nothing}
        ${this.commandButton(has ? t("Show again") : t("Show"), "journal.show", args)}
      </li>`;
    };
    return html`<ul class="lines">${[...others, { id: "spectator", name: t("Spectators") }].map(row)}</ul>`;
  }
}

@customElement("d6-journal-scenes")
export class KeptWith extends TableElement {
  static override styles = common;
  @property() page = "";

  override render() {
    const { page } = this;
    const { encounters, pins } = this.table.state;
    const row = (name: string, isKept: unknown, encounter?: string) =>
      html`<li class="row" aria-label=${name}>
        <span class="grow">${name} <small>${isKept ? t("has it") : nothing}</small></span>
        ${this.commandButton(isKept ? t("Take out") : t("Keep here"), isKept ? "journal.unpin" : "journal.pin", { page, encounter })}
      </li>`;
    const backstage = Object.values(encounters).filter(({ on_stage }) => !on_stage);
    return html`<ul class="lines">
      ${row(t("The scene on stage"), pins[page])}
      ${backstage.map(({ id, name, journal }) => row(name, journal?.includes(page), id))}
    </ul>`;
  }
}
