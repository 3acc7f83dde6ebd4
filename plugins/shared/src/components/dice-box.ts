import { css, html } from "lit";
import { customElement } from "lit/decorators.js";
import type { Commands } from "../generated/schema.ts";
import { t } from "../words.ts";
import { TableElement } from "./element.ts";
import { common } from "./styles.ts";

/** Rolls any pool, as in `4D` or `4D vs 3`. The server reads the dice code, and says what is wrong with a bad one. */
@customElement("d6-dice-box")
export class DiceBox extends TableElement {
  static override styles = [
    common,
    css`
      form.row {
        flex-wrap: nowrap;
      }
      input {
        width: 0;
      }
      button,
      select {
        flex: none;
      }
    `,
  ];

  private roll(event: Event): void {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const [, dice, difficulty] = /^(.*?)(?:\s*vs\.?\s*(\d+))?\s*$/i.exec(String(form.get("code"))) ?? [];
    const visibility = form.get("visibility") as Commands["roll"]["visibility"];
    this.send("roll", { dice, difficulty: difficulty ? Number(difficulty) : undefined, visibility });
  }

  override render() {
    return html`<form class="row" @submit=${this.roll}>
      <input name="code" class="grow figure" aria-label=${t("Dice code")} placeholder="4D vs 3"
        autocomplete="off" required />
      <select name="visibility" aria-label=${t("Who sees the roll")}>
        <option value="public">${t("Public")}</option>
        <option value="gm">${t("GM")}</option>
        <option value="blind">${t("Blind")}</option>
      </select>
      <button class="primary">${t("Roll")}</button>
    </form>`;
  }
}
