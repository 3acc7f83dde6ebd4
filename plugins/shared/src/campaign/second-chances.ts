import { css, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../components/element.ts";
import { Question } from "../components/question.ts";
import { common } from "../components/styles.ts";
import type { Op } from "../forms/schema.ts";
import type { Choice } from "../generated/schema.ts";

/** A button for each thing that a module offers to do about a character's open roll. */
@customElement("d6-second-chances")
export class SecondChances extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        display: contents;
      }
    `,
  ];

  @property() character!: string;
  /** For a host with no `d6-stage` round it to show a refusal. */
  @property({ attribute: false }) sender = (op: Op, args: object): unknown => this.send(op, args);
  private readonly chances = new Question(this, "roll.chances", () => ({ character: this.character }), { paced: true });

  override render() {
    const button = ({ text, op, args }: Choice) => {
      const choose = () => this.sender(op as Op, { ...args, character: this.character });
      return html`<button class="small" @click=${choose}>${text}</button>`;
    };
    return this.chances.answer?.choices.filter(({ op }) => op).map(button);
  }
}
