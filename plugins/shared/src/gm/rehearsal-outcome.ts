/** Who wins a rehearsal's fights, and how long they take. */
import { html, nothing, svg } from "lit";
import { percent, t } from "../base/words.ts";
import type { RehearsalReport, WinShares } from "../generated/schema.ts";
import type { Winner } from "./rehearsal-run.ts";

/** From left to right, and from the bottom up. */
const WINNERS: Winner[] = ["friend", "draw", "foe"];
const FEWEST_COLUMNS = 8;
const MOST_LABELS = 15;

export const winnerName = (winner: Winner): string =>
  ({ friend: t("Friends win"), foe: t("Foes win"), draw: t("Draw") })[winner];

export const along = (share: number): string => `${100 * Math.min(Math.max(share, 0), 1)}%`;

/** Rounded up, so that it never claims more than is known. */
export const plusOrMinus = (margin: number): string => `±${Math.ceil(margin * 100)}`;

export const was = (figure?: string) =>
  figure ? html`<small class="was">${t("was {figure}", { figure })}</small>` : nothing;

type Figure = (report: RehearsalReport) => [figure: string, margin: string];

const share =
  (winner: Winner): Figure =>
  ({ wins, margins }) => [percent(wins[winner]), plusOrMinus(margins.wins[winner])];
const rounds: Figure = ({ rounds, margins }) => [
  rounds.toFixed(1),
  `±${(Math.ceil(margins.rounds * 10) / 10).toFixed(1)}`,
];

function stacked(shares: WinShares, draw: (winner: Winner, from: number, size: number) => unknown) {
  let end = 0;
  return WINNERS.map((winner) => {
    end += shares[winner];
    return draw(winner, end - shares[winner], shares[winner]);
  });
}

function winBar(report?: RehearsalReport, look = "") {
  if (!report) return html`<svg class="wins empty ${look}" aria-hidden="true"></svg>`;
  const { wins, margins } = report;
  const [from, to] = [along(wins.friend - margins.wins.friend), along(wins.friend + margins.wins.friend)];
  return html`<svg class="wins ${look}" aria-hidden="true">
    ${stacked(wins, (winner, x, width) => svg`<rect class=${winner} x=${along(x)} width=${along(width)} height="100%"></rect>`)}
    <line class="margin" x1=${from} x2=${to} y1="50%" y2="50%"></line>
  </svg>`;
}

/** The headline in a few words, to keep in sight while the cast is being changed. */
export const inBrief = (report?: RehearsalReport, before?: RehearsalReport) =>
  html`${winnerName("friend")} <b class="figure">${report ? share("friend")(report).join(" ") : "…"}</b>
    ${was(before && percent(before.wins.friend))}`;

export function outcome(report?: RehearsalReport, before?: RehearsalReport) {
  const tile = (label: string, figure: Figure, tone = "") => {
    const [value, margin] = report ? figure(report) : ["–", ""];
    return html`<div class=${tone} role="group" aria-label=${label}>
      <p class="caption">${label}</p>
      <p class="figure"><b>${value}</b> <small>${margin}</small></p>
      <p class="before">${was(before && figure(before).join(" "))}</p>
    </div>`;
  };
  const draws = report?.wins.draw
    ? t("{share} are draws: nobody is left, or nobody wins in 30 rounds.", { share: share("draw")(report).join(" ") })
    : "";
  return html`<div class="headline">
      ${tile(winnerName("friend"), share("friend"), "friend")} ${tile(winnerName("foe"), share("foe"), "foe")}
      ${tile(t("Rounds"), rounds)}
    </div>
    <div>
      ${winBar(report)}
      ${winBar(before, "before")}
      <small>${draws}</small>
    </div>`;
}

export function roundsChart(report?: RehearsalReport) {
  const ended = report?.by_round ?? [];
  const total = ({ friend, foe, draw }: WinShares) => friend + foe + draw;
  const [tallest, count] = [Math.max(...ended.map(total), 0.01), Math.max(ended.length, FEWEST_COLUMNS)];
  const column = (_: unknown, place: number) => {
    const shares = ended[place];
    // The last round stands for all later ones, so the columns after it only keep its width.
    if (!shares) return html`<li aria-hidden="true"><svg></svg></li>`;
    const round = `${place + 1}${place + 1 === ended.length ? "+" : ""}`;
    const label = t("{share} end in round {round}", { share: percent(total(shares)), round });
    return html`<li aria-label=${label} title=${label}>
      <svg viewBox="0 0 1 ${tallest}" preserveAspectRatio="none" aria-hidden="true">
        ${stacked(shares, (winner, y, height) => svg`<rect class=${winner} width="1" y=${tallest - y - height} height=${height}></rect>`)}
      </svg>
      ${count <= MOST_LABELS || (place + 1) % 5 === 0 ? round : nothing}
    </li>`;
  };
  return html`<section class="rounds">
    <h3 class="ruled">${t("The round in which it ends")}</h3>
    <ol class="chart">${Array.from({ length: count }, column)}</ol>
  </section>`;
}
