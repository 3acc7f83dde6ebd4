import { css, html } from "lit";
import type { CheckOdds } from "../client/messages.ts";
import { percent, t } from "./words.ts";

export const chartStyles = css`
  .chart {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 2px;
    color: var(--d6-muted);
    font: 10px / 1.6 var(--d6-mono);
    text-align: center;
    white-space: nowrap;
  }
  .chart svg {
    display: block;
    width: 100%;
    height: 56px;
    border-bottom: 1px solid var(--d6-edge);
    fill: var(--d6-edge);
  }
  .chart [aria-current="true"] {
    color: var(--d6-ink);
    font-weight: 700;
  }
  .chart [aria-current="true"] svg {
    fill: var(--d6-accent);
  }
  .chart [aria-current="true"] span {
    display: block;
    background: var(--d6-accent);
    color: var(--d6-on-accent);
  }
`;

/** A column for each difficulty, as tall as the chance of meeting it. */
export function chart(
  { at_least, difficulty }: Pick<CheckOdds, "at_least" | "difficulty">,
  label = t("Chance by difficulty"),
) {
  const column = ([against, chance]: [string, number]) => html`<li aria-current=${Number(against) === difficulty}
    aria-label=${t("{chance} against {difficulty}", { chance: percent(chance), difficulty: against })}>
    ${percent(chance)}
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <rect width="1" y=${1 - chance} height=${chance}></rect>
    </svg>
    <span>${against}</span>
  </li>`;
  return html`<ol class="chart" aria-label=${label}>${Object.entries(at_least).map(column)}</ol>`;
}
