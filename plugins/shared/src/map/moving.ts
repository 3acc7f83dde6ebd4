import { html, nothing, svg } from "lit";
import { actionButton } from "../base/action-button.ts";
import { LiveQuery } from "../base/live-query.ts";
import { dotted, t } from "../base/words.ts";
import { reasonFor } from "../client/client.ts";
import type { Point } from "../client/messages.ts";
import { radiusOf, type Token, tokenFor } from "./scene.ts";
import { label, line, metres, metresBetween, toCentimetre } from "./shapes.ts";
import { DRAG_PACE, type Drag, type MapView, type Pointer } from "./tool.ts";

/** In pixels: a second tap this near the first is on the same spot. */
const SAME_SPOT = 20;

/** So that what is said to be left can always be walked. */
const roundedDown = (length: number) => Math.floor(length * 10 + 1e-6) / 10;

interface Plan {
  thing: string;
  to: Point;
  /** A tapped plan waits to be confirmed. A dragged one is sent when it is dropped. */
  stage: "tapped" | "dragged" | "sent";
}

/** A move that is being planned. The server finds the way, and says how long it is. */
export class Moving {
  private plan?: Plan;
  private readonly way;
  private readonly standing;

  constructor(
    private readonly view: MapView,
    mover: () => Token | undefined,
  ) {
    const planned = () => (this.plan && this.plan.stage !== "sent" ? this.argsFor(this.plan) : undefined);
    const standing = () => {
      const token = mover();
      return token && this.hasTurn(token.id) ? this.argsFor({ thing: token.id, to: token.at }) : undefined;
    };
    this.way = new LiveQuery(view, "move.path", planned, { throttled: true, pace: DRAG_PACE });
    this.standing = new LiveQuery(view, "move.path", standing, { paced: true });
  }

  private hasTurn(thing: string): boolean {
    const { tokens, table } = this.view;
    return tokenFor(tokens, table.state.combat?.turn)?.id === thing;
  }

  /** The GM is shown the way that whoever has the turn would walk. */
  private argsFor({ thing, to }: Pick<Plan, "thing" | "to">) {
    return { thing, to, by_the_rules: this.view.table.isGm && this.hasTurn(thing) };
  }

  get isPlanned(): boolean {
    return this.plan !== undefined;
  }

  /** The metres left to whoever is selected, on their turn. */
  get left(): number | undefined {
    const left = this.standing.answer?.left ?? undefined;
    return left && roundedDown(left);
  }

  cancel(): void {
    this.plan = undefined;
  }

  grab({ id: thing, at }: Token, from: Pointer): Drag {
    const follow = ({ at: [x, y] }: Pointer) => {
      const to = toCentimetre([at[0] + x - from.at[0], at[1] + y - from.at[1]]);
      this.plan = { thing, to, stage: "dragged" };
    };
    const drop = (pointer: Pointer) => {
      follow(pointer);
      // Putting it back where it was is how to think better of it.
      if (metresBetween(from.at, pointer.at) < (SAME_SPOT / 2) * this.view.pixel) this.cancel();
      else if (this.plan && this.obstacle) this.plan.stage = "tapped";
      else this.go();
    };
    return { move: follow, drop, cancel: () => this.plan?.stage === "dragged" && this.cancel() };
  }

  /** The first tap shows the way, and a second on the same spot takes it. */
  tap({ id: thing }: Token, to: Point): void {
    const { plan, view } = this;
    if (plan?.thing === thing && metresBetween(plan.to, to) < Math.min(SAME_SPOT * view.pixel, 0.9)) this.go();
    else this.plan = { thing, to, stage: "tapped" };
  }

  private async go(): Promise<void> {
    const { plan, view } = this;
    if (!plan || plan.stage === "sent") return;
    plan.stage = "sent";
    const args = this.argsFor(plan);
    // Where the rules would stop them, the GM's hand does not.
    if (args.by_the_rules) {
      const way = await view.table.client.query("move.path", args).catch(reasonFor);
      args.by_the_rules = typeof way !== "string" && !way.refusal;
    }
    await view.command("move", args);
    if (this.plan === plan) this.cancel();
    view.requestUpdate();
  }

  /** Why a player cannot go there. */
  private get obstacle(): string | undefined {
    return this.view.table.isGm ? undefined : this.reading.refusal;
  }

  private get reading() {
    const { answer, refusal = answer?.refusal ?? undefined } = this.way;
    const left = answer?.left ?? undefined;
    const rest =
      left !== undefined &&
      t(left < 0 ? "{metres} too far" : "{metres} left", { metres: metres(Math.abs(roundedDown(left))) });
    const found = answer && answer.path.length > 1;
    return {
      refusal,
      tone: refusal ? "bad" : "accent",
      text: found ? dotted(metres(answer.metres), rest) : refusal && t("No way"),
    };
  }

  overlay() {
    const { plan, view } = this;
    const token = tokenFor(view.tokens, plan?.thing);
    if (!plan || !token) return nothing;
    const { tone } = this.reading;
    return svg`<path class="route ${tone}" d=${line(this.way.answer?.path ?? [])}></path>
      <circle class="area ${tone}" cx=${plan.to[0]} cy=${plan.to[1]} r=${radiusOf(token, view.pixel)}></circle>`;
  }

  labels() {
    const { text, tone } = this.reading;
    const { plan, view } = this;
    if (!plan || !text) return nothing;
    // It keeps clear of the finger that drags, or else of the path.
    const [, from = 0] = tokenFor(view.tokens, plan.thing)?.at ?? [];
    const rise = plan.stage === "dragged" ? 46 : Math.sign(from - plan.to[1] || 1) * 28;
    return label(view, plan.to, text, `solid ${tone}`, rise);
  }

  panel() {
    const { text, refusal } = this.reading;
    const cancel = () => {
      this.cancel();
      this.view.requestUpdate();
    };
    const character = tokenFor(this.view.tokens, this.plan?.thing)?.person.id;
    const run = () => this.view.command("roll", { character, skill: "running", action: true });
    const isTooFar = (this.way.answer?.left ?? 0) < 0 && this.hasTurn(this.plan?.thing ?? "");
    const buttons = html`<button @click=${cancel}>${t("Cancel")}</button>
      ${isTooFar ? html`<button @click=${run}>${t("Roll Running")}</button>` : nothing}
      ${actionButton(t("Move here"), this.way.isCurrent ? this.obstacle : undefined, () => this.go(), "primary")}`;
    return html`<div class="row plan">
      <p role="status">${refusal ?? html`<b class="figure">${text}</b>`}</p>
      ${this.plan?.stage === "dragged" ? nothing : buttons}
    </div>`;
  }
}
