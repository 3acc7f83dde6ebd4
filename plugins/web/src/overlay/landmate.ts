import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { TableElement } from "../../../shared/src/base/element.ts";
import { bar, fraction, pointsOf, tag, toneOf } from "../../../shared/src/base/readouts.ts";
import { common } from "../../../shared/src/base/styles.ts";
import { t, title } from "../../../shared/src/base/words.ts";
import type { Entry, Thing } from "../../../shared/src/client/messages.ts";
import { undoneIn } from "../../../shared/src/log/readings.ts";
import { schematic, schematicStyles } from "../../../shared/src/sheet/schematic.ts";
import { cardStyles } from "./layout.styles.ts";
import { partyOf } from "./people.ts";

/** In milliseconds. */
const LASTS = { hit: 6000, explosion: 10_000 };
const FIREBALL =
  "M0-100 17-46 62-84 46-29 104-30 56 4 96 52 38 38 36 98 2 52-36 94-34 38-98 48-54 4-102-36-42-30-56-86-15-48z";

/** A landmate's schematic while it is being hit, while its fuse burns, and as it goes up. */
@customElement("d6-overlay-landmate")
export class OverlayLandmate extends TableElement {
  static override styles = [
    common,
    cardStyles,
    schematicStyles,
    css`
      section {
        position: relative;
        display: grid;
        gap: 6px;
        max-width: 396px;
        padding: 8px 12px 10px;
        overflow: hidden;
        font-size: 17px;
      }
      section.card {
        border-top: 3px solid var(--tone);
      }
      h2 {
        font-size: 18px;
      }
      .row {
        flex-wrap: nowrap;
      }
      .schematic {
        max-height: none;
      }
      .callout {
        font-size: 20px;
      }
      .callout .caption {
        font-size: 12px;
        letter-spacing: 0.03em;
      }
      .banner {
        padding: 6px 4px 2px;
        background: var(--d6-bad);
        color: var(--d6-ground);
        font-size: 22px;
        font-weight: 800;
        letter-spacing: 0.06em;
        text-align: center;
        text-transform: uppercase;
      }
      .fireball {
        position: absolute;
        inset: 14% 0 18%;
        width: 100%;
        height: 68%;
        overflow: visible;
        fill: var(--d6-bad);
        opacity: 0.85;
      }
      .fireball .core {
        fill: var(--d6-wild);
      }
      .fireball circle {
        fill: none;
        stroke: var(--d6-wild);
        stroke-width: 5;
        opacity: 0;
      }
      @media (prefers-reduced-motion: no-preference) {
        section:has(.fireball) {
          animation: shake 0.09s 7;
        }
        .fireball g {
          animation: burst 2.6s ease-out forwards;
        }
        .fireball circle {
          animation: shock 1s ease-out;
        }
      }
      @keyframes shake {
        30% {
          translate: -6px 3px;
        }
        70% {
          translate: 5px -3px;
        }
      }
      @keyframes burst {
        from {
          scale: 0.1;
        }
        12% {
          scale: 1.5;
        }
        to {
          scale: 0.8;
        }
      }
      @keyframes shock {
        from {
          opacity: 1;
          scale: 0.2;
        }
        to {
          scale: 3;
        }
      }
    `,
  ];

  /** With nothing happening, it shows the last to be hit, or else the party's own. */
  @property({ type: Boolean }) always = false;
  @state() private news?: Entry;
  /** The last change that has been looked at. */
  private seq?: number;
  private lastHit?: string;
  private timer?: ReturnType<typeof setTimeout>;

  protected override willUpdate(): void {
    const { log, seq } = this.table.client;
    const since = this.seq ?? seq;
    this.seq = seq;
    if (this.news && undoneIn(log).has(this.news.seq)) this.news = undefined;
    const fresh = log.filter((entry) => entry.seq > since && entry.status);
    // Nothing but another explosion cuts an explosion short.
    const news = fresh.findLast(isExplosion) ?? (isExplosion(this.news) ? undefined : fresh.at(-1));
    if (!news) return;
    [this.news, this.lastHit] = [news, news.actor];
    clearTimeout(this.timer);
    const forget = () => {
      this.news = undefined;
    };
    this.timer = setTimeout(forget, isExplosion(news) ? LASTS.explosion : LASTS.hit);
  }

  private get suit(): Thing | undefined {
    const { table, news } = this;
    const suits = Object.values(table.state.landmates);
    const [struck, burning] = [table.thing(news?.actor), suits.find(({ status }) => status === "exploding")];
    const own = this.always
      ? (table.thing(this.lastHit) ?? partyOf(table).find(({ pilot }) => pilot) ?? suits[0])
      : undefined;
    return isExplosion(news) ? struck : (burning ?? struck ?? own);
  }

  override render() {
    const { table, suit, news } = this;
    if (!suit) return nothing;
    const { name, status = "", explodes_at, thresholds } = suit;
    const [points, goesUp] = [pointsOf(suit), isExplosion(news)];
    const seconds = explodes_at === undefined ? undefined : explodes_at - (table.state.clock?.now ?? 0);
    const banner = goesUp ? t("Blown up") : seconds !== undefined && t("Explodes in {seconds} s", { seconds });
    return html`<section class="card ${goesUp ? "bad" : toneOf(status)}" aria-label=${t("Landmate")}>
      <div class="row"><h2 class="cut grow">${name}</h2>${tag(title(status), toneOf(status))}</div>
      ${schematic(table, suit)}
      ${
        goesUp
          ? html`<svg class="fireball" viewBox="-110 -110 220 220" aria-hidden="true">
              <circle r="80"></circle>
              <g><path d=${FIREBALL}></path><path class="core" transform="rotate(18) scale(0.6)" d=${FIREBALL}></path></g>
            </svg>`
          : nothing
      }
      ${
        banner
          ? html`<p class="banner">${banner}</p>`
          : points &&
            html`<div class="row">
              ${bar(points.label, points.left, points.most, points.tone, thresholds)}${fraction(points.left, points.most)}
            </div>`
      }
    </section>`;
  }
}

const isExplosion = (entry?: Entry) => entry?.kind === "landmate" && entry.status === "destroyed";
