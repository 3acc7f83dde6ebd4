import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { knockCode } from "../client/links.ts";

/** For the GM: players who ask for their seats from a new device. */
@customElement("d6-knocks")
export class Knocks extends TableElement {
  static override styles = common;

  override render() {
    const rows = Object.values(this.table.state.seats).flatMap(({ id, name, knocks = [] }) =>
      knocks.map((knock) => this.row(id, name, knock)),
    );
    return rows.length
      ? html`<section class="notice" role="status" aria-label=${t("At the door")}>${rows}</section>`
      : nothing;
  }

  private row(seat: string, name: string, knock: string) {
    const asking = t("Someone asks to come back as {name}. Their screen shows {code}.", {
      name,
      code: knockCode(knock),
    });
    return html`<div class="row">
      <p>${asking}</p>
      ${this.commandButton(t("Let {name} in", { name }), "seat.admit", { seat, knock }, "small primary")}
      ${this.commandButton(t("Turn away"), "seat.admit", { seat, knock, allow: false }, "small")}
    </div>`;
  }
}
