import { css, html, nothing } from "lit";
import { t } from "../base/words.ts";
import type { Luck } from "../client/messages.ts";

export const luckStyles = css`
  .luck li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 2px 12px;
    padding: 6px 0;
  }
  .luck svg {
    grid-column: 1 / -1;
    width: 100%;
    height: 14px;
    overflow: visible;
  }
  .luck rect {
    fill: var(--tone);
  }
  .luck line {
    stroke: var(--d6-ink);
    stroke-width: 2;
  }
  .luck .figure {
    color: var(--tone);
  }
`;

function byPlayer(rolls: Luck[]) {
  const totals = new Map<string, { player: string; rolls: number; successes: number; expected: number }>();
  for (const { player, successes, expected } of rolls) {
    const total = totals.get(player) ?? { player, rolls: 0, successes: 0, expected: 0 };
    total.rolls += 1;
    total.successes += successes;
    total.expected += expected;
    totals.set(player, total);
  }
  return [...totals.values()].sort((a, b) => b.successes - b.expected - (a.successes - a.expected));
}

/** A bar for each player, as long as their successes, with a mark at what their dice could be expected to give. */
export function luckChart(rolls: Luck[]) {
  const players = byPlayer(rolls);
  const most = Math.max(...players.flatMap(({ successes, expected }) => [successes, expected]));
  const along = (successes: number) => `${(100 * successes) / most}%`;
  const row = ({ player, rolls, successes, expected }: (typeof players)[number]) => {
    const lead = successes - expected;
    const values = { rolls, successes, expected: expected.toFixed(1) };
    return html`<li class=${lead < 0 ? "warn" : "good"} aria-label=${player}>
      <span><b>${player}</b> <small>${t("Rolls: {rolls}. Successes: {successes}, against {expected} expected.", values)}</small></span>
      <b class="figure">${lead < 0 ? "−" : "+"}${Math.abs(lead).toFixed(1)}</b>
      <svg aria-hidden="true">
        <rect y="3" height="8" width=${along(successes)}></rect>
        <line x1=${along(expected)} x2=${along(expected)} y2="100%"></line>
      </svg>
    </li>`;
  };
  if (!players.length) return nothing;
  return html`<section>
    <h3 class="ruled">${t("Luck")}</h3>
    <ul class="luck" aria-label=${t("Luck")}>${players.map(row)}</ul>
  </section>`;
}
