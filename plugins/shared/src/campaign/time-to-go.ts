import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { waitingStyles } from "./waiting.styles.ts";

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

function inWords(seconds: number): string {
  return UNITS.flatMap(([unit, length], place) => {
    const count = Math.floor((seconds % (UNITS[place - 1]?.[1] ?? Number.POSITIVE_INFINITY)) / length);
    return count ? count.toLocaleString("en", { style: "unit", unit, unitDisplay: "long" }) : [];
  }).join(", ");
}

/** What is left of an advance of the clock that waits for a player's choice. */
@customElement("d6-time-to-go")
export class TimeToGo extends TableElement {
  static override styles = [common, waitingStyles];

  override render() {
    const seconds = this.table.state.clock?.to_go;
    if (!seconds) return nothing;
    const cancel = () => this.send("clock.cancel", {});
    return html`<section class="row" aria-label=${t("Time to go")}>
      <p class="grow" role="status">${t("The clock waits for an answer, with {time} to go.", { time: inWords(seconds) })}</p>
      ${this.table.isGm ? html`<button class="small" @click=${cancel}>${t("Stop the clock here")}</button>` : nothing}
    </section>`;
  }
}
