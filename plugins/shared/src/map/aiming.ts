import { html, nothing, svg } from "lit";
import { actionButton } from "../base/action-button.ts";
import { LiveQuery } from "../base/live-query.ts";
import { tag } from "../base/readouts.ts";
import { dotted, percent, t } from "../base/words.ts";
import { armsOf } from "../combat/arms.ts";
import type { Commands } from "../generated/schema.ts";
import { riskLabels, riskList } from "./risks.ts";
import { radiusOf, type Token, tokenFor } from "./scene.ts";
import { label, line, metres, pinned } from "./shapes.ts";
import { notesOn } from "./tokens.ts";
import type { Surface } from "./tool.ts";

const RETICLE = "M-21 0a21 21 0 1 0 42 0a21 21 0 1 0-42 0M-27 0h11m32 0h11M0 16v11";

export const toneOfChance = (chance: number): string => (chance >= 0.6 ? "good" : chance >= 0.3 ? "warn" : "bad");

/** The chance to hit each foe in sight, and an attack on the one that is chosen. */
export class Aiming {
  target?: string;
  private readonly chances;
  private readonly odds;

  constructor(
    private readonly view: Surface,
    private readonly shooter: () => Token | undefined,
  ) {
    this.chances = new LiveQuery(view, "odds.targets", () => this.arms, { paced: true });
    this.odds = new LiveQuery(view, "odds.attack", () => this.attack, { paced: true });
  }

  private get arms() {
    const person = this.shooter()?.person;
    return person && { attacker: person.id, ...armsOf(this.view.table, person) };
  }

  protected get attack(): Commands["attack"] | undefined {
    const { arms, aimedAt } = this;
    return arms && aimedAt && { ...arms, target: aimedAt.id };
  }

  /** A target that goes out of sight is let go of. */
  get aimedAt(): Token | undefined {
    const token = tokenFor(this.view.tokens, this.target);
    return token?.lost || !this.shooter() ? undefined : token;
  }

  /** Why the weapon cannot be used on anyone, unless it is a prompt, which speaks for itself. */
  get trouble(): string | undefined {
    return Object.keys(this.view.table.state.prompts).length ? undefined : this.chances.refusal;
  }

  overlay() {
    const [from, to] = [this.shooter(), this.aimedAt];
    return from && to
      ? svg`<path class="guide ${this.odds.refusal ? "plain" : "bad"}" d=${line([from.at, to.at])}></path>`
      : nothing;
  }

  labels() {
    const { view, aimedAt, chances } = this;
    const risks = this.odds.answer?.at_risk.filter(({ target }) => target !== aimedAt?.id) ?? [];
    const targets = chances.answered?.attacker === this.arms?.attacker ? chances.answer?.targets : undefined;
    const chance = (token: Token) => {
      const aimed = this.odds.answered?.target === token.id ? this.odds.answer : undefined;
      const hit = aimed?.hit ?? targets?.[token.id]?.hit ?? undefined;
      const worthShowing = token === aimedAt || (token.side && token.side !== "neutral");
      if (hit === undefined || !worthShowing || risks.some(({ target }) => target === token.id)) return nothing;
      const tone = `chance ${toneOfChance(hit)} ${token === aimedAt ? "solid" : ""}`;
      return label(view, token.at, percent(hit), tone, (1.25 * radiusOf(token, view.pixel)) / view.pixel + 10);
    };
    const reticle =
      aimedAt &&
      svg`<path class="reticle" d=${RETICLE}
      transform=${pinned({ pixel: radiusOf(aimedAt, view.pixel) / 13 }, aimedAt.at)}></path>`;
    return svg`${reticle}${view.tokens.map(chance)}${riskLabels(view, risks, this.shooter())}`;
  }

  panel() {
    const { view, attack, aimedAt, odds } = this;
    if (!attack || !aimedAt) return nothing;
    const { table } = view;
    const answer = odds.answered?.target === attack.target ? odds.answer : undefined;
    const refusal = odds.isCurrent ? odds.refusal : undefined;
    const notes = dotted(
      typeof answer?.distance === "number" && metres(answer.distance),
      answer?.cover && table.listedName("situations", answer.cover),
      ...notesOn(aimedAt).slice(aimedAt.side ? 1 : 0),
    );
    const model = this.shooter()?.person.weapons?.[attack.weapon ?? ""]?.model ?? "";
    const verb = t(table.catalog.weapons[model]?.ranges ? "Fire" : "Strike");
    const others = answer?.at_risk.filter(({ target }) => target !== attack.target) ?? [];
    return html`<div class="row line">
        <div class="grow summary" role="status">
          ${answer && html`<strong class="figure ${toneOfChance(answer.hit)}">${percent(answer.hit)}</strong>`}
          <p><b>${aimedAt.side === "neutral" ? tag(t("Neutral"), "warn") : nothing} ${aimedAt.thing.name}</b><small>${refusal ?? notes}</small></p>
        </div>
        ${actionButton(verb, refusal, () => this.fire(), "primary fire")}
      </div>
      ${riskList(view, others, this.shooter())}`;
  }

  private async fire(): Promise<void> {
    const { attack, view } = this;
    if (attack && (await view.command("attack", attack))) this.target = undefined;
    view.requestUpdate();
  }
}
