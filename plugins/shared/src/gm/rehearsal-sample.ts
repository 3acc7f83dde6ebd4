/** One of a rehearsal's fights, to read. */
import { html, nothing } from "lit";
import { dotted, t } from "../base/words.ts";
import { winnerName } from "./rehearsal-outcome.ts";
import type { Sample } from "./rehearsal-run.ts";

export function sampleFight(sample?: Sample) {
  if (!sample) return nothing;
  const { winner, lines } = sample;
  const round = (
    number: number,
  ) => html`<h3 class="ruled">${number ? t("Round {number}", { number }) : t("Afterwards")}</h3>
    <ol>
      ${lines.map(({ round, text, side = "", fell }) => (round === number ? html`<li class="${side} ${fell ? "fell" : ""}">${text}</li>` : nothing))}
    </ol>`;
  return html`<details class="sample">
    <summary>${dotted(t("Read one fight"), winnerName(winner))}</summary>
    ${[...new Set(lines.map((line) => line.round))].map(round)}
  </details>`;
}
