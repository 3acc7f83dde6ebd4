import { html, nothing, svg } from "lit";
import { actionButton } from "../base/action-button.ts";
import { LiveQuery } from "../base/live-query.ts";
import { dotted, percent, t } from "../base/words.ts";
import type { Point } from "../client/messages.ts";
import { toneOfChance } from "./aiming.ts";
import { riskLabels, riskList } from "./risks.ts";
import type { Token } from "./scene.ts";
import { stoppedByWalls } from "./shadows.ts";
import { line, metres, metresBetween, pinned, toCentimetre } from "./shapes.ts";
import { DRAG_PACE, type Drag, type Pointer, type Surface } from "./tool.ts";

/** In pixels: how near its middle the ring is picked up. Further out, a drag pans the map. */
const HANDLE = 44;

/** A grenade's ring, and who would be caught in it. */
export class Throwing {
  /** The grenade in hand. */
  weapon?: string;
  at?: Point;
  /** The radius of each band, kept while the ring is somewhere that it cannot be thrown. */
  private reach: readonly number[] = [];
  private readonly odds;
  /** The server warns of friends in reach. The ring has shown them, so the thrower is not asked again. */
  private readonly preview;

  constructor(
    private readonly view: Surface,
    private readonly thrower: () => Token | undefined,
  ) {
    this.odds = new LiveQuery(view, "odds.attack", () => this.attack, { throttled: true, pace: DRAG_PACE });
    this.preview = new LiveQuery(view, "preview", () => this.attack && { op: "attack", args: this.attack }, {
      throttled: true,
      pace: 2 * DRAG_PACE,
    });
  }

  private get attack() {
    const [{ weapon, at }, attacker] = [this, this.thrower()?.person.id];
    return attacker && weapon && at ? { attacker, weapon, at } : undefined;
  }

  /** With nothing, the grenade is put away. */
  take(weapon?: string, at?: Point): void {
    [this.weapon, this.at, this.reach] = [weapon, at, []];
    this.view.requestUpdate();
  }

  grab(from: Pointer): Drag | undefined {
    const { at: before, view } = this;
    const held = before && metresBetween(before, from.at) <= Math.max(HANDLE * view.pixel, this.reach[0] ?? 0);
    if (before && !held) return undefined;
    const [x, y] = before ?? from.at;
    const follow = ({ at }: Pointer) => {
      this.at = toCentimetre([x + at[0] - from.at[0], y + at[1] - from.at[1]]);
    };
    const cancel = () => {
      this.at = before;
    };
    return { move: follow, drop: follow, cancel };
  }

  overlay() {
    const [{ at, odds }, from] = [this, this.thrower()];
    if (!at || !from) return nothing;
    this.reach = odds.answer?.reach ?? this.reach;
    const tone = odds.refusal ? "plain" : "bad";
    const ring = (radius: number) =>
      svg`<circle class="area ring ${tone}" cx=${at[0]} cy=${at[1]} r=${radius}></circle>`;
    return svg`${stoppedByWalls(this.view.table.state.map, at, Math.max(0, ...this.reach), this.reach.map(ring))}
      <path class="guide ${tone}" d=${line([from.at, at])}></path>`;
  }

  labels() {
    const { at, view, odds } = this;
    if (!at) return nothing;
    return svg`<path class="reticle" transform=${pinned(view, at)} d="M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0M-13 0h26M0-13v26"></path>
      ${riskLabels(view, odds.answer?.at_risk ?? [], this.thrower())}`;
  }

  panel() {
    const { view, odds, weapon = "" } = this;
    const { answer } = odds;
    const notes = answer
      ? dotted(
          t("to land there"),
          typeof answer.distance === "number" && metres(answer.distance),
          !answer.at_risk.length && t("Nobody in sight is in reach"),
        )
      : t("Tap where it should land, or drag the ring.");
    const refusal = this.at ? (odds.isCurrent ? odds.refusal : undefined) : notes;
    return html`<div class="row line">
        <div class="grow summary" role="status">
          ${answer && html`<strong class="figure ${toneOfChance(answer.hit)}">${percent(answer.hit)}</strong>`}
          <p><b>${view.table.gearName(weapon)}</b><small>${odds.refusal ?? notes}</small></p>
        </div>
        <button @click=${() => this.take()}>${t("Cancel")}</button>
        ${actionButton(t("Throw"), refusal, () => this.throw(), "primary fire")}
      </div>
      ${riskList(view, answer?.at_risk ?? [], this.thrower())}`;
  }

  private async throw(): Promise<void> {
    const { attack, view } = this;
    const agreed = this.preview.answer?.warnings;
    if (attack && (await view.command("attack", attack, { agreed }))) this.take();
  }
}
