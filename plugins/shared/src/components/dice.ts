import { css, html, LitElement, svg } from "lit";
import { customElement, property } from "lit/decorators.js";
import { t } from "../words.ts";

/** Each face's pips, as places in a grid of nine. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const SQUARE = "M4 1h16q3 0 3 3v16q0 3-3 3H4q-3 0-3-3V4q0-3 3-3z";
const CUT_CORNERS = "M5 .5h14l4.5 4.5v14l-4.5 4.5H5L.5 19V5z";

const pip = (place: number) =>
  svg`<circle cx=${7 + (place % 3) * 5} cy=${7 + Math.floor(place / 3) * 5} r="1.9"></circle>`;

const die = (kind: "regular" | "wild" | "reroll") => (face: number) =>
  html`<svg class=${kind} viewBox="0 0 24 24" aria-hidden="true">
    <path d=${kind === "regular" ? SQUARE : CUT_CORNERS}></path>
    ${PIPS[face]?.map(pip)}
  </svg>`;

/** A roll's faces. The Wild Die and what followed it stand apart, by place and shape as well as colour. */
@customElement("d6-dice")
export class Dice extends LitElement {
  static override styles = css`
    div {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      gap: 3px;
      color: var(--d6-muted);
    }
    svg {
      width: var(--d6-die-size, 26px);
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

  override render() {
    const regular = this.faces.slice(0, this.regular);
    const wild = this.faces.slice(regular.length);
    const spoken = [regular.join(" "), wild.length && t("Wild Die {faces}", { faces: wild.join(" ") })];
    return html`<div role="img" aria-label=${spoken.filter(Boolean).join(", ")}>
      ${regular.map(die("regular"))}${wild.slice(0, 1).map(die("wild"))}
      ${wild.slice(1).map((face) => html`›${die("reroll")(face)}`)}
    </div>`;
  }
}
