import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { TableElement } from "../base/element.ts";
import { line, lines } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dollars, t } from "../base/words.ts";
import type { Purchase } from "../generated/schema.ts";
import { price, wrappingLines } from "../sheet/prices.ts";

/** Purchases that wait for the GM's approval: one character's, or with none named all of them, for the GM. */
@customElement("d6-purchases")
export class Purchases extends TableElement {
  static override styles = [
    common,
    wrappingLines,
    css`
      :host([hidden]) {
        display: none;
      }
      section {
        max-height: 35vh;
        overflow-y: auto;
        padding: 6px 12px;
        border-left: 3px solid var(--d6-warn);
        background: color-mix(in srgb, var(--d6-warn) 10%, var(--d6-panel));
      }
    `,
  ];

  @property() character?: string;

  protected override watched(): unknown[] {
    return [this.table.state.characters];
  }

  override render() {
    const { state, isGm } = this.table;
    const waiting = Object.values(state.characters ?? {})
      .filter(({ id }) => (this.character ? id === this.character : isGm))
      .flatMap((buyer) => Object.entries(buyer.purchases ?? {}).map(([id, purchase]) => ({ id, buyer, purchase })));
    this.hidden = !waiting.length;
    const rows = repeat(
      waiting,
      ({ id }) => id,
      ({ id, buyer, purchase }) => this.row(buyer.id, id, purchase),
    );
    return waiting.length ? lines(t(isGm ? "Waiting for your approval" : "Waiting for the GM"), [rows]) : nothing;
  }

  private row(character: string, purchase: string, { what, price: asked }: Purchase) {
    const args = { character, purchase };
    if (!this.table.isGm) {
      return line(what, "", price(asked), this.commandButton(t("Withdraw"), "shop.decline", args, "small"));
    }
    const { name = "", money = 0 } = this.table.thing(character) ?? {};
    return line(
      what,
      t("For {name}, who has {money}", { name, money: dollars(money) }),
      price(asked),
      html`<span class="row">
        ${this.formButton(t("Approve"), "shop.approve", args, {}, "small primary")}
        ${this.commandButton(t("Decline"), "shop.decline", args, "small")}
      </span>`,
    );
  }
}
