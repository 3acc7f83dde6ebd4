/** A roll's faces. They are no element of their own, since each shadow root that a log adds or drops restyles the page. */
import { html, nothing, svg } from "lit";
import type { Entry } from "../client/messages.ts";
import { chainsIn } from "../log/readings.ts";
import { sum } from "./sum.ts";
import { t } from "./words.ts";

/** Summed dice have no count of `regular` ones, and no Wild Die. */
type Roll = Pick<Entry, "faces" | "scores" | "regular" | "supplement" | "tn">;

const pip = (place: number) => `M${7 + (place % 3) * 5} ${7 + Math.floor(place / 3) * 5}h0`;

/** Each face's pips, from their places in a grid of nine. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]].map((places) =>
  places.map(pip).join(""),
);
const SQUARE = "M4 1h16q3 0 3 3v16q0 3-3 3H4q-3 0-3-3V4q0-3 3-3z";
const CUT_CORNERS = "M5 .5h14l4.5 4.5v14l-4.5 4.5H5L.5 19V5z";

const TICK = svg`<path class="score won" d="M8 28l3 3 5.5-5.5"></path>`;
const CROSS = svg`<path class="score lost" d="M9.25 25.5l5.5 5.5m0-5.5l-5.5 5.5"></path>`;

const die = (kind: "regular" | "wild" | "reroll", face: number, score?: number) =>
  html`<svg class="${kind} ${score === 0 ? "blank" : ""}" viewBox="0 0 24 ${score === undefined ? 24 : 32}"
    aria-hidden="true">
    <path d=${kind === "regular" ? SQUARE : CUT_CORNERS}></path>
    <path class="pips" d=${PIPS[face] ?? ""}></path>${score ? (score > 0 ? TICK : CROSS) : nothing}
  </svg>`;

/** The Wild Die and what followed it stand apart, by place and shape as well as colour. It needs `diceStyles`. */
export function diceOf({ faces: all = [], scores, regular: count, supplement = 0, tn }: Roll) {
  const faces = all.slice(0, all.length - supplement);
  const [regular, aside] = [faces.slice(0, count), all.slice(faces.length)];
  const wild = faces.slice(regular.length);
  // Against a target number, each 6 is added to the face after it.
  const chains = (some: number[]) => (tn === undefined ? some.map((face) => [face]) : chainsIn(some));
  const plain = (some: number[], from: number) => {
    let place = from;
    return chains(some).map((chain) => {
      const dice = chain.map((face) => die("regular", face, scores?.[place++]));
      return chain.length > 1 ? html`<span class="chain">${dice}<b>${sum(chain)}</b></span>` : dice;
    });
  };
  const wildDie = (face: number, index: number) => {
    const score = scores?.[regular.length + index];
    return index ? html`<span>›${die("reroll", face, score)}</span>` : die("wild", face, score);
  };
  const read = (some: number[]) => chains(some).map(sum).join(" ");
  const spoken = [
    read(regular),
    wild.length && t("Wild Die {faces}", { faces: wild.join(" ") }),
    aside.length && t("Supplement {faces}", { faces: read(aside) }),
  ];
  const scoring = (score: number) => scores?.filter((each) => each === score).length ?? 0;
  const scored = scores && t("Scored: {won}. Cost a success: {lost}.", { won: scoring(1), lost: scoring(-1) });
  return html`<div class="dice grow" role="img" aria-label=${spoken.filter(Boolean).join(", ")} title=${scored ?? nothing}>
    ${plain(regular, 0)}${wild.map(wildDie)}${aside.length ? html`<span class="aside">+${plain(aside, faces.length)}</span>` : nothing}
  </div>`;
}
