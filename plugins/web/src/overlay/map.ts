import { css, html, nothing, svg } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { TableElement } from "../../../shared/src/base/element.ts";
import { common } from "../../../shared/src/base/styles.ts";
import { t } from "../../../shared/src/base/words.ts";
import type { Point, SeenMap } from "../../../shared/src/client/messages.ts";
import { attackOf } from "../../../shared/src/log/exchanges.ts";
import type { Passage } from "../../../shared/src/log/passages.ts";
import { drawingStyles } from "../../../shared/src/map/drawing.styles.ts";
import { Effects } from "../../../shared/src/map/effects.ts";
import { within } from "../../../shared/src/map/framing.ts";
import { type Token, tokenFor, tokensOf } from "../../../shared/src/map/scene.ts";
import { type Box, boxAround, clamp, line } from "../../../shared/src/map/shapes.ts";
import { terrain } from "../../../shared/src/map/terrain.ts";
import { tokenLayer } from "../../../shared/src/map/tokens.ts";

/** Tokens and names are this much larger than on a table's own map, to survive a stream's compression. */
const MAGNIFIED = 1.3;
/** In pixels a metre: the closest view, and the farthest at which everyone is still kept in the picture. */
const SCALE = { closest: 26, farthest: 13 };
/** In metres. */
const MARGIN = 3;
/** The camera stays put until it could be this much closer. */
const WORTH_CLOSING_IN = 1.35;

/** The map as the party sees it, with a camera that follows the action. */
@customElement("d6-overlay-map")
export class OverlayMap extends TableElement {
  static override styles = [
    common,
    drawingStyles,
    css`
      :host {
        display: block;
        min-height: 0;
        overflow: hidden;
        border: 1px solid var(--d6-edge);
        border-top: 3px solid var(--d6-accent);
        background: var(--d6-fog);
        box-shadow: 0 3px 12px #0008;
        pointer-events: none;
      }
      svg {
        display: block;
        width: 100%;
        height: 100%;
      }
      @media (prefers-reduced-motion: no-preference) {
        .camera {
          transition: transform 0.9s ease-in-out;
        }
      }
    `,
  ];

  /** The one that the stream is showing. */
  @property({ attribute: false }) exchange?: Passage;
  @state() private size?: Point;
  tokens: readonly Token[] = [];
  pixel = 1;
  private view?: Box;
  private readonly effects = new Effects(this);
  private readonly resizes = new ResizeObserver(() => {
    this.size = [this.clientWidth / MAGNIFIED, this.clientHeight / MAGNIFIED];
    this.view = undefined;
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizes.disconnect();
  }

  private placesOf(...ids: (string | undefined)[]): Point[] {
    const seen = this.tokens.filter(({ lost }) => !lost);
    return ids.flatMap((id) => (id && tokenFor(seen, id)) || []).map(({ at }) => at);
  }

  private get lineOfFire(): Point[] {
    const attack = this.table.state.combat && this.exchange && attackOf(this.exchange.entries);
    return attack ? this.placesOf(attack.actor, attack.target) : [];
  }

  /** Everyone if they fit, or else whoever acts and the exchange, or else the party. */
  private subject({ width, height }: SeenMap, scaleFor: (box: Box) => number): Box {
    const people = this.tokens.filter(({ kind, lost }) => kind !== "cover" && !lost);
    if (!people.length) return { left: 0, top: 0, right: width, bottom: height };
    const everyone = people.map(({ at }) => at);
    const friends = people.filter(({ side }) => side === "friend").map(({ at }) => at);
    const action = [...this.placesOf(this.table.state.combat?.turn), ...this.lineOfFire];
    const wide = boxAround(everyone, MARGIN);
    const close = action.length ? action : friends;
    return scaleFor(wide) >= SCALE.farthest || !close.length ? wide : boxAround(close, 2 * MARGIN);
  }

  private aim(map: SeenMap, [width, height]: Point): Box {
    const scaleFor = (box: Box) => Math.min(width / (box.right - box.left), height / (box.bottom - box.top));
    const [wanted, view] = [within(map, this.subject(map, scaleFor)), this.view];
    const scale = Math.min(scaleFor(wanted), SCALE.closest);
    if (view && holds(view, wanted) && scale < scaleFor(view) * WORTH_CLOSING_IN) return view;
    const span = (from: number, to: number, length: number, whole: number): Point => {
      const start = length < whole ? clamp((from + to - length) / 2, 0, whole - length) : (whole - length) / 2;
      return [start, start + length];
    };
    const [left, right] = span(wanted.left, wanted.right, width / scale, map.width);
    const [top, bottom] = span(wanted.top, wanted.bottom, height / scale, map.height);
    this.pixel = 1 / scale;
    return { left, top, right, bottom };
  }

  override render() {
    const { table, size } = this;
    const { map, combat } = table.state;
    if (!map || !size?.[0] || !size[1]) return nothing;
    this.tokens = tokensOf(table, false);
    const view = this.aim(map, size);
    this.view = view;
    const { pixel, lineOfFire } = this;
    // More is drawn than shows, for the camera to glide over.
    const area = boxAround(
      [
        [view.left, view.top],
        [view.right, view.bottom],
      ],
      size[0] * pixel,
    );
    return html`<svg class="sheet ${map.picture ? "pictured" : ""}" viewBox="0 0 ${size.join(" ")}" role="group"
      aria-label=${t("Map")}>
      <g class="camera" transform="scale(${1 / pixel}) translate(${-view.left} ${-view.top})">
        ${guard([map, view], () => terrain(table, map, pixel, area, map.fog))}
        ${lineOfFire.length > 1 ? svg`<path class="guide" d=${line(lineOfFire)}></path>` : nothing}
        ${tokenLayer(this.tokens, pixel, [], combat?.turn)} ${this.effects.render()}
      </g>
    </svg>`;
  }
}

/** A metre of the margin may be lost before the camera moves. */
const holds = (view: Box, box: Box) =>
  view.left <= box.left + 1 && view.top <= box.top + 1 && view.right >= box.right - 1 && view.bottom >= box.bottom - 1;
