import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { chartStyles } from "../base/chart.ts";
import { TableElement } from "../base/element.ts";
import { bar } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dotted, t } from "../base/words.ts";
import type { Client } from "../client/client.ts";
import type { CastMember, RehearsalReport } from "../generated/schema.ts";
import { drawingStyles } from "../map/drawing.styles.ts";
import { rehearsalStyles } from "./rehearsal.styles.ts";
import { castTable, weaponList } from "./rehearsal-cast.ts";
import { fallMap } from "./rehearsal-map.ts";
import { inBrief, outcome, roundsChart } from "./rehearsal-outcome.ts";
import { Run, type Scene } from "./rehearsal-run.ts";
import { sampleFight } from "./rehearsal-sample.ts";

const SIZES = [100, 500, 2000];

/** A scene's rehearsals with its own cast: the latest, and the last from before the scene was changed. */
interface Kept {
  latest?: Run;
  earlier?: Run;
}

/** By encounter. They outlive the dialog, which the GM closes to change the scene. */
const kept = new WeakMap<Client, Map<string, Kept>>();

/** Plays a scene's fight many times on the server, and shows how it tends to go. */
@customElement("d6-rehearsal")
export class Rehearsal extends TableElement {
  static override styles = [common, chartStyles, drawingStyles, rehearsalStyles];

  /** Empty for the live scene. */
  @property() encounter = "";
  @state() private fights = 500;
  /** The changes to the cast that are being tried. */
  @state() private counts: Record<string, number> = {};
  @state() private run?: Run;
  /** It stays up while the next run starts, so that nothing moves under the GM's finger. */
  private scene?: Scene;
  /** How many of each there are with no changes. */
  private usual: Record<string, number> = {};

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.run?.stop();
  }

  private get kept(): Kept {
    const scenes = kept.get(this.table.client) ?? new Map<string, Kept>();
    const runs = scenes.get(this.encounter) ?? {};
    kept.set(this.table.client, scenes.set(this.encounter, runs));
    return runs;
  }

  /** A patch leaves alone the objects that it does not change, so these show whether the scene has changed. */
  private get basis(): unknown[] {
    const { characters, landmates, cover, map, combat, options, house, modules, encounters } = this.table.state;
    const place = this.encounter ? [encounters[this.encounter]?.revision] : [cover, map?.walls, map?.zones, combat];
    return [characters, landmates, options, house, modules, ...place];
  }

  private get isRecast(): boolean {
    return Object.keys(this.counts).length > 0;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("encounter")) {
      this.scene = undefined;
      this.tryCast({});
    }
    this.scene = this.run?.scene ?? this.scene;
  }

  private start(): void {
    const { encounter, fights, counts, basis, kept } = this;
    this.run?.stop();
    if (!this.isRecast && kept.latest?.report && !kept.latest.startedFrom(basis)) kept.earlier = kept.latest;
    const asked = { encounter: encounter || undefined, fights, cast: counts };
    this.run = new Run(this.table.client, asked, basis, () => this.requestUpdate());
    if (!this.isRecast) kept.latest = this.run;
  }

  private tryCast(counts: Record<string, number>): void {
    this.counts = counts;
    const { latest } = this.kept;
    if (this.isRecast || latest?.stage !== "finished" || !latest.startedFrom(this.basis)) {
      this.start();
      return;
    }
    this.run?.stop();
    this.run = latest;
    this.fights = latest.asked.fights;
  }

  private readonly recast = ({ id, count: shown }: CastMember, count: number): void => {
    const { [id]: tried, ...others } = this.counts;
    if (tried === undefined && !(id in this.usual)) this.usual[id] = shown;
    this.tryCast(count === this.usual[id] ? others : { ...others, [id]: count });
  };

  private controls(run: Run) {
    const { encounters, combat } = this.table.state;
    const chosen = ({ target }: Event) => (target as HTMLSelectElement).value;
    const chooseScene = (event: Event) => {
      this.usual = {};
      this.encounter = chosen(event);
    };
    const chooseSize = (event: Event) => {
      this.fights = Number(chosen(event));
      this.start();
    };
    const scenes = [
      { id: "", name: combat ? t("The fight as it stands") : t("The live scene") },
      ...Object.values(encounters).filter(({ on_stage }) => !on_stage),
    ];
    return html`<div class="row controls">
      <select class="grow" aria-label=${t("Scene")} @change=${chooseScene}>
        ${scenes.map(({ id, name }) => html`<option value=${id} .selected=${id === this.encounter}>${name}</option>`)}
      </select>
      <select aria-label=${t("Fights")} @change=${chooseSize}>
        ${SIZES.map((size) => html`<option value=${size} .selected=${size === this.fights}>${t("{count} fights", { count: size })}</option>`)}
      </select>
      <button @click=${() => (run.isOver ? this.start() : run.stop())}>${run.isOver ? t("Run again") : t("Stop")}</button>
    </div>`;
  }

  private progress(run: Run) {
    const { stage, asked, report, scene } = run;
    const figures = { done: report?.fights ?? 0, all: asked.fights };
    const status = {
      starting: t("Setting the scene…"),
      waiting: t("Waiting for other tables' rehearsals…"),
      running: t("Playing: {done} of {all} fights", figures),
      stopped: t("Stopped after {done} of {all} fights", figures),
      finished:
        figures.done < figures.all ? t("Out of time after {done} fights", figures) : t("Played {done} fights", figures),
    }[stage];
    const stale = !run.startedFrom(this.basis) && t("The scene has changed since");
    return html`<div class="progress">
      ${bar(t("Fights played"), figures.done, figures.all, run.isOver ? "plain" : "accent")}
      <small role="status" aria-live=${run.isOver ? "polite" : "off"}>
        ${dotted(status, scene && t("Seed {seed}", { seed: scene.seed }), stale)}
      </small>
    </div>`;
  }

  private comparison(report?: RehearsalReport, before?: RehearsalReport) {
    const trying = html`<span class="grow">${inBrief(report, before)}
        <small class="muted">${t("The scene itself is unchanged.")}</small></span>
      <button class="small" @click=${() => this.tryCast({})}>${t("Reset the cast")}</button>`;
    const hint = before
      ? t("“Was” is from before the scene changed. Press − or + to try another cast.")
      : t("Press − or + to try another cast, and see before and after.");
    return html`<p class="row comparison">${this.isRecast ? trying : html`<span class="grow muted">${hint}</span>`}</p>`;
  }

  private results({ report, sample }: Run, { cast, map }: Scene) {
    const { table, counts, recast, kept } = this;
    const before = (this.isRecast ? kept.latest : kept.earlier)?.report;
    return html`<div class="summary ${map ? "mapped" : ""}">
        <div class="outcome">${outcome(report, before)}${roundsChart(report)}</div>
        ${map ? fallMap(table, map, cast, report) : nothing}
      </div>
      <p class="caveat">
        <b>${t("Real players fight differently.")}</b>
        ${t("They plan, talk and spend points. Here the tactician plays both sides.")}
      </p>
      <div>${this.comparison(report, before)}${castTable({ members: cast, counts, report, before, recast })}</div>
      <small>
        ${t("± is the margin of error, at 95% confidence. Harm is the points taken from enemies in a fight.")}
        ${t("The dead are counted ten minutes after it, once the winners have given first aid.")}
      </small>
      ${weaponList(report)} ${guard([sample], () => sampleFight(sample))}`;
  }

  override render() {
    const { run, scene } = this;
    if (!run) return nothing;
    return html`<div class="stack">
      <div class="top">
        ${this.controls(run)} ${this.progress(run)}
        ${run.failure ? html`<p class="refusal" role="alert">${run.failure}</p>` : nothing}
      </div>
      ${scene ? this.results(run, scene) : nothing}
    </div>`;
  }
}
