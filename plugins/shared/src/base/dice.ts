import { css, html, LitElement, nothing, svg } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Entry } from "../client/messages.ts";
import { chainsIn } from "../log/readings.ts";
import { sum } from "./sum.ts";
import { t } from "./words.ts";

/** Each face's pips, as places in a grid of nine. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const SQUARE = "M4 1h16q3 0 3 3v16q0 3-3 3H4q-3 0-3-3V4q0-3 3-3z";
const CUT_CORNERS = "M5 .5h14l4.5 4.5v14l-4.5 4.5H5L.5 19V5z";

const pip = (place: number) =>
  svg`<circle cx=${7 + (place % 3) * 5} cy=${7 + Math.floor(place / 3) * 5} r="1.9"></circle>`;

const TICK = svg`<path class="score won" d="M8 28l3 3 5.5-5.5"></path>`;
const CROSS = svg`<path class="score lost" d="M9.25 25.5l5.5 5.5m0-5.5l-5.5 5.5"></path>`;

const die = (kind: "regular" | "wild" | "reroll", face: number, score?: number) =>
  html`<svg class="${kind} ${score === 0 ? "blank" : ""}" viewBox="0 0 24 ${score === undefined ? 24 : 32}"
    aria-hidden="true">
    <path d=${kind === "regular" ? SQUARE : CUT_CORNERS}></path>
    ${PIPS[face]?.map(pip)}${score ? (score > 0 ? TICK : CROSS) : nothing}
  </svg>`;

export const diceOf = ({ faces = [], scores, regular, supplement, tn }: Entry) =>
  html`<d6-dice class="grow" .faces=${faces} .scores=${scores} .regular=${regular} .supplement=${supplement ?? 0}
    .chained=${tn !== undefined}></d6-dice>`;

/** A roll's faces. The Wild Die and what followed it stand apart, by place and shape as well as colour. */
@customElement("d6-dice")
export class Dice extends LitElement {
  static override styles = css`
    div {
      display: flex;
      flex-wrap: var(--d6-dice-wrap, wrap);
      align-items: center;
      gap: 3px;
      color: var(--d6-muted);
    }
    span {
      display: flex;
      gap: 3px;
      line-height: var(--d6-die-size, 26px);
    }
    .chain {
      flex-wrap: wrap;
      padding: 2px 5px 0 2px;
      margin-top: -2px;
      border-radius: 4px;
      background: color-mix(in srgb, var(--d6-accent) 14%, transparent);
    }
    .chain b {
      color: var(--d6-ink);
      font: 700 13px / var(--d6-die-size, 26px) var(--d6-mono);
    }
    .aside {
      flex-wrap: wrap;
      margin-left: 6px;
    }
    .aside .regular > path:first-child {
      stroke-dasharray: 3 2;
    }
    svg {
      width: var(--d6-die-size, 26px);
      min-width: 0;
    }
    path {
      fill: var(--d6-raised);
      stroke: var(--d6-edge);
    }
    circle {
      fill: var(--d6-ink);
    }
    .regular + .wild {
      margin-left: 8px;
    }
    .wild path {
      fill: var(--d6-wild);
      stroke: var(--d6-warn);
    }
    .wild circle {
      fill: var(--d6-on-wild);
    }
    .reroll path {
      stroke: var(--d6-warn);
    }
    .reroll circle {
      fill: var(--d6-warn);
    }
    .regular.blank circle {
      fill: var(--d6-muted);
    }
    svg path.score {
      fill: none;
      stroke: var(--d6-good);
      stroke-width: 1.8;
      stroke-linecap: round;
    }
    svg path.lost {
      stroke: var(--d6-bad);
    }
    @media (prefers-reduced-motion: no-preference) {
      svg {
        animation: land 0.3s ease-out;
      }
    }
    @keyframes land {
      from {
        transform: rotate(-120deg) scale(0.4);
        opacity: 0;
      }
    }
  `;

  @property({ attribute: false }) faces: readonly number[] = [];
  /** How many are regular dice. Summed dice have no such count, and no Wild Die. */
  @property({ attribute: false }) regular?: number;
  /** A face that scored has a tick under it, and one that cost a success a cross. */
  @property({ attribute: false }) scores?: readonly number[];
  /** How many of the last faces were rolled on the side. */
  @property({ attribute: false }) supplement = 0;
  /** Against a target number, each 6 is added to the face after it. */
  @property({ attribute: false }) chained = false;

  /** The plain dice between two places among the faces. */
  private plain(from: number, to?: number) {
    const faces = this.faces.slice(from, to);
    let place = from;
    return (this.chained ? chainsIn(faces) : faces.map((face) => [face])).map((chain) => {
      const dice = chain.map((face) => die("regular", face, this.scores?.[place++]));
      return chain.length > 1 ? html`<span class="chain">${dice}<b>${sum(chain)}</b></span>` : dice;
    });
  }

  override render() {
    const { scores } = this;
    const faces = this.faces.slice(0, this.faces.length - this.supplement);
    const aside = this.faces.slice(faces.length);
    const read = (some: number[]) => (this.chained ? chainsIn(some).map(sum) : some).join(" ");
    const regular = faces.slice(0, this.regular);
    const wild = faces.slice(regular.length);
    const spoken = [
      read(regular),
      wild.length && t("Wild Die {faces}", { faces: wild.join(" ") }),
      aside.length && t("Supplement {faces}", { faces: read(aside) }),
    ];
    const count = (score: number) => scores?.filter((each) => each === score).length ?? 0;
    const scored = scores && t("Scored: {won}. Cost a success: {lost}.", { won: count(1), lost: count(-1) });
    const draw = (face: number, index: number) => {
      const score = scores?.[regular.length + index];
      return index ? html`<span>›${die("reroll", face, score)}</span>` : die("wild", face, score);
    };
    return html`<div role="img" aria-label=${spoken.filter(Boolean).join(", ")} title=${scored ?? nothing}>
      ${this.plain(0, regular.length)}${wild.map(draw)}
      ${aside.length ? html`<span class="aside">+${this.plain(faces.length)}</span>` : nothing}
    </div>`;
  }
}
