import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { diceStyles } from "../../shared/src/base/dice.styles.ts";
import { TableElement } from "../../shared/src/base/element.ts";
import { common } from "../../shared/src/base/styles.ts";
import { t } from "../../shared/src/base/words.ts";
import { isPart, PARTS, type Part, WHOLE } from "../../shared/src/client/overlay-parts.ts";
import { badgeStyles } from "../../shared/src/emblems/badge.ts";
import { exchangeStyles, exchanges } from "./overlay/exchange.ts";
import "./overlay/landmate.ts";
import { layoutStyles } from "./overlay/layout.styles.ts";
import "./overlay/map.ts";
import { order, party, peopleStyles } from "./overlay/people.ts";
import { Replay } from "./overlay/replay.ts";

/** The names after `overlay=`, before or after the key. With none, it is every part. */
function partsAsked(): string[] {
  const queries = [location.search, location.hash.split("?")[1]];
  const names = queries.flatMap((query) => new URLSearchParams(query).get("overlay")?.split(",") ?? []);
  // `overlay=1` is how many people write a switch.
  const asked = names.filter((name) => !["", "1", "true"].includes(name));
  return asked.length ? asked : Object.keys(PARTS);
}

/** The game on a clear ground, to lay over a stream. Several parts keep their places, and one alone fills the page. */
@customElement("d6-overlay")
export class Overlay extends TableElement {
  static override styles = [common, badgeStyles, layoutStyles, peopleStyles, diceStyles, exchangeStyles];

  private readonly asked = partsAsked();
  private readonly parts = this.asked.filter(isPart);
  private readonly replay = new Replay(this);
  private readonly resizes = new ResizeObserver(() => this.fit());

  private get alone(): Part | undefined {
    return this.parts.length === 1 ? this.parts[0] : undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizes.disconnect();
  }

  /** It is laid out for 720 lines and then magnified, so that every size of stream gets the same picture. */
  private fit(): void {
    const [width, height] = this.alone ? PARTS[this.alone] : WHOLE;
    this.style.setProperty("--scale", String(Math.min(this.clientWidth / width, this.clientHeight / height) || 1));
  }

  override render() {
    const { table, alone, replay } = this;
    const hasMap = Boolean(table.state.map) && this.parts.includes("map");
    const hasSuits = Object.keys(table.state.landmates).length > 0;
    const drawings: Record<Part, () => unknown> = {
      order: () => order(table),
      party: () => party(table),
      map: () =>
        hasMap ? html`<d6-overlay-map .table=${table} .exchange=${replay.current}></d6-overlay-map>` : nothing,
      exchange: () => exchanges(table, replay.shown),
      landmate: () =>
        hasSuits
          ? html`<d6-overlay-landmate .table=${table} ?always=${Boolean(alone) || hasMap}></d6-overlay-landmate>`
          : nothing,
    };
    const trouble = this.trouble();
    return html`<main class=${alone ? "alone" : "together"}>
      <h1 class="unseen">${table.client.tableName}</h1>
      ${this.parts.map((part) => drawings[part]())}
      ${trouble ? html`<p class="trouble card" role="alert">${trouble}</p>` : nothing}
    </main>`;
  }

  private trouble(): string | undefined {
    const name = this.asked.find((each) => !isPart(each));
    const parts = Object.keys(PARTS).join(", ");
    if (name) return t("The overlay has no part called {name}. It has: {parts}.", { name, parts });
    return this.table.client.status === "online" ? undefined : t("Offline");
  }
}
