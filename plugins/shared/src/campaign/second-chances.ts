import { css, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import type { Op } from "../forms/schema.ts";
import type { Choice } from "../generated/schema.ts";
import type { Offer } from "../log/offers.ts";

/** A button for each way to better one roll. Each names that roll as it stood, so a late press cannot reach another. */
@customElement("d6-second-chances")
export class SecondChances extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        display: contents;
      }
      button {
        flex: none;
      }
    `,
  ];

  @property({ attribute: false }) offer!: Offer;
  /** For a host with no `d6-stage` round it to show a refusal. */
  @property({ attribute: false }) sender = (op: Op, args: object): unknown => this.send(op, args);

  override render() {
    const { choices, ...roll } = this.offer;
    const button = ({ text, op, args }: Choice) =>
      html`<button class="small" @click=${() => this.sender(op as Op, { ...args, ...roll })}>${text}</button>`;
    return repeat(choices, ({ id }) => id, button);
  }
}
