import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { TableElement } from "../base/element.ts";
import { askForReload } from "../base/loading.ts";
import type { Sending } from "../base/sender.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { Args, Point, SeenMap, State } from "../client/messages.ts";
import type { Op } from "../forms/schema.ts";
import type { Commands } from "../generated/schema.ts";
import { pagesDialog } from "../journal/loading.ts";
import { Camera } from "./camera.ts";
import { controlStyles } from "./controls.styles.ts";
import { Cursor } from "./cursor.ts";
import { drawingStyles } from "./drawing.styles.ts";
import { Effects } from "./effects.ts";
import { Framing } from "./framing.ts";
import { Gestures } from "./gestures.ts";
import { Measure } from "./measure.ts";
import { Pinning, pinLayer } from "./pins.ts";
import { Play } from "./play.ts";
import { Pointing } from "./point.ts";
import { preparingStyles } from "./preparing.styles.ts";
import { type Token, tokenFor, tokensOf } from "./scene.ts";
import { terrain } from "./terrain.ts";
import { tokenLayer } from "./tokens.ts";
import type { MapView, Tool } from "./tool.ts";
import { ICONS, iconButton } from "./toolbar.ts";

const NO_MAP: SeenMap = { width: 1, height: 1, fog: false, walls: {}, zones: {} };
const ZOOM_STEP = 1.5;
const ZOOM_KEYS: Record<string, number> = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

/** The map, its toolbar, and the panel of the tool in use. */
@customElement("d6-map")
export class MapElement extends TableElement implements MapView {
  static override styles = [common, controlStyles, drawingStyles, preparingStyles];

  @property() character?: string;
  @state() selection: readonly string[] = [];
  @state() private preparing = false;
  /** The GM is looking through the party's eyes. */
  @state() private asParty = false;
  @query(".frame") private frame!: HTMLElement | null;

  map = NO_MAP;
  tokens: readonly Token[] = [];
  /** What `map` and `tokens` were read from. */
  private read?: { state: State; asParty: boolean };

  private readonly play = new Play(this);
  @state() private tools: Tool[] = [this.play, new Measure(this), new Pointing(this), new Pinning(this)];
  @state() private waysToStart?: (view: MapView) => unknown;
  private fetching?: Promise<boolean>;
  @state() private tool: Tool = this.play;
  private readonly effects = new Effects(this);
  private readonly cursor = new Cursor(this, () => this.tool);
  private readonly gestures = new Gestures(
    this,
    () => this.tool,
    (x, y): Point => this.camera.pointAt(x, y),
  );
  private readonly camera: Camera = new Camera(this, () => this.covered(), this.gestures.mayPan);
  private readonly framing = new Framing(this, this.camera, () => this.fogged);

  get pixel(): number {
    return this.camera.pixel;
  }

  get centre(): Point {
    return this.camera.centre;
  }

  pointAt(clientX: number, clientY: number): Point | undefined {
    const { left, top, right, bottom } = this.getBoundingClientRect();
    const inside = left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
    return inside ? this.camera.pointAt(clientX, clientY) : undefined;
  }

  /** It waits for the panel, which may be about to grow over the point. */
  async reveal(at: Point): Promise<void> {
    this.requestUpdate();
    await this.updateComplete;
    this.camera.reveal(at);
  }

  use(id: string): void {
    const tool = this.tools.find((each) => each.id === id);
    if (!tool || tool === this.tool) return;
    this.gestures.cancel();
    this.cursor.cancel();
    this.tool.leave?.();
    this.tool = tool;
    if (tool.prepares) [this.preparing, this.asParty] = [true, false];
    tool.enter?.();
  }

  command<Name extends Op>(op: Name, args: Commands[Name], how?: Sending): Promise<Args | undefined> {
    return this.resultOf(op, args, how);
  }

  openPage(page: string): void {
    this.request("d6-open", pagesDialog(this.table, [page]));
  }

  attackForm(attacker: string, target: string): void {
    this.openAttack(attacker, { target });
  }

  /** The GM's own tools are fetched when the GM reaches for the map, or there is no map yet. */
  private fetchTools(): Promise<boolean> {
    const add = ({ preparingTools, waysToStart }: typeof import("./preparing.ts")) => {
      this.tools = [...this.tools, ...preparingTools(this)];
      this.waysToStart = waysToStart;
    };
    this.fetching ??= this.attempt(import("./preparing.ts").then(add, askForReload));
    return this.fetching;
  }

  private readonly reachedFor = () => this.table.isGm && this.table.client.status === "online" && this.fetchTools();

  private get fogged(): boolean {
    return this.map.fog && (this.asParty || !this.table.isGm);
  }

  private get offered(): Tool[] {
    return this.tools.filter((tool) => (!tool.prepares || this.preparing) && (tool.offered?.() ?? true));
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { state } = this.table;
    this.asParty &&= Boolean(state.map?.fog);
    const { asParty, read } = this;
    if (this.table.pinning) this.use("pin");
    else if (changed.has("table") || !state.map) this.use(this.play.id);
    if (!state.map) this.reachedFor();
    if (read?.state === state && read.asParty === asParty) return;
    this.read = { state, asParty };
    this.map = { ...NO_MAP, ...state.map, ...(asParty && { walls: {}, zones: {}, ...state.map?.party }) };
    this.tokens = state.map ? tokensOf(this.table, asParty) : [];
    const remaining = this.selection.filter((id) => this.table.thing(id));
    if (remaining.length < this.selection.length) this.selection = remaining;
  }

  /** A button that goes when it has been pressed, such as Fire, hands the focus back to the map. */
  protected override update(changed: PropertyValues): void {
    const focused = this.shadowRoot?.activeElement;
    super.update(changed);
    if (focused && !focused.isConnected) this.frame?.focus({ preventScroll: true });
  }

  protected override updated(changed: PropertyValues): void {
    const { camera, frame } = this;
    camera.attach(frame ?? undefined);
    camera.slide();
    if (frame && camera.isReady) this.framing.follow();
    const chosen = tokenFor(this.tokens, this.selection[0])?.person.id;
    if (chosen && changed.has("selection") && this.tool === this.play) this.request("d6-chosen", chosen);
  }

  private covered() {
    const height = (selector: string) => this.renderRoot.querySelector<HTMLElement>(selector)?.offsetHeight ?? 0;
    return { top: height(".top"), bottom: height(".foot") };
  }

  /** Escape works from the panel and the toolbar too. */
  private escape(event: KeyboardEvent): void {
    if (event.key !== "Escape") return;
    if (!(this.gestures.cancel() || this.cursor.cancel() || this.tool.key?.(event))) this.use(this.play.id);
    this.frame?.focus();
    this.requestUpdate();
  }

  private key(event: KeyboardEvent): void {
    if (event.key === "Escape") return;
    const plain = !event.ctrlKey && !event.metaKey;
    if (!(this.tool.key?.(event) || (plain && (this.cursor.key(event) || this.shortcut(event.key))))) return;
    event.preventDefault();
    this.requestUpdate();
  }

  private shortcut(key: string): boolean {
    const [factor, tool] = [ZOOM_KEYS[key], this.offered.find(({ shortcut }) => shortcut === key.toLowerCase())];
    if (factor) this.camera.zoomBy(factor);
    else if (tool) this.use(tool.id);
    else if (key === "0") this.framing.fit();
    else return false;
    return true;
  }

  private drop(event: DragEvent): void {
    const { dataTransfer, clientX, clientY } = event;
    event.preventDefault();
    const at = this.camera.pointAt(clientX, clientY);
    if (dataTransfer && this.table.isGm) this.tools.some((tool) => tool.receive?.(dataTransfer, at));
    this.requestUpdate();
  }

  override render() {
    const { table, tool, gestures, cursor } = this;
    if (!table.state.map) return table.isGm ? this.start() : nothing;
    const panel = tool.panel?.();
    const asked = Object.values(table.state.prompts).some(({ choices }) => choices);
    const down = (event: PointerEvent) => {
      cursor.hide();
      gestures.down(event);
    };
    return html`<section aria-label=${t("Map")} @keydown=${this.escape} @pointerenter=${this.reachedFor}
      @dragenter=${this.reachedFor} class=${asked ? "asked" : ""}>
      <div class="top">${this.toolbar()}</div>
      <div class="frame" data-tool=${tool.id} role="application" tabindex="0" aria-label=${t("Map surface")}
        aria-describedby="keys" @keydown=${this.key} @pointerdown=${down} @pointermove=${gestures.move}
        @pointerup=${gestures.up} @pointercancel=${gestures.cancel} @pointerleave=${gestures.leave}
        @touchend=${gestures.withoutClick} @contextmenu=${ignore} @dragover=${ignore} @drop=${this.drop}>
        <div class="sheet">${this.camera.isReady ? this.drawing() : nothing}</div>
      </div>
      <p class="unseen" aria-live="polite">${cursor.reading}</p>
      <p class="unseen" aria-live="polite">${this.effects.reading}</p>
      <div class="foot">
        <p id="keys" class=${cursor.isShown ? "keys" : "unseen"}>
          ${t("Arrows move the cursor. N: next thing or door. Enter: tap. Space: drag. + and −: zoom. Esc: cancel.")}
        </p>
        ${panel && panel !== nothing ? html`<div class="panel">${panel}</div>` : nothing}
      </div>
    </section>`;
  }

  /** The terrain has a drawing of its own, so that a drag over it does not paint its walls again. */
  private drawing() {
    const { table, map, tokens, selection, tool, pixel, fogged } = this;
    const { area } = this.camera;
    const box = [area.left, area.top, area.right - area.left, area.bottom - area.top].join(" ");
    const turn = table.state.combat?.turn;
    return html`<svg class="terrain ${map.picture ? "pictured" : ""}" viewBox=${box}>
        ${guard([map, box, fogged], () => terrain(table, map, pixel, area, fogged))}
      </svg>
      <svg class="things" viewBox=${box}>
        <g>${pinLayer(this, this.asParty)}</g>
        <g>${tool.overlay?.()}</g>
        ${guard([tokens, pixel, selection, turn], () => tokenLayer(tokens, pixel, selection, turn))}
        <g>${tool.labels?.()}</g>
        ${this.effects.render()} ${this.cursor.render()}
      </svg>`;
  }

  private toolbar() {
    const { table, camera, offered, preparing, asParty } = this;
    const button = (tool: Tool) => iconButton(tool, () => this.use(tool.id), tool === this.tool);
    const prepare = async () => {
      await this.fetchTools();
      this.preparing = !preparing;
      this.use((this.offered.find(({ prepares }) => prepares) ?? this.play).id);
    };
    const look = () => {
      this.asParty = !asParty;
      if (this.tool.prepares) this.use(this.play.id);
    };
    return html`<div class="tools" role="group" aria-label=${t("Map tools")}>
        ${offered.filter(({ prepares }) => !prepares).map(button)}
        ${table.isGm ? iconButton({ label: t("Prepare"), icon: ICONS.pencil }, prepare, preparing, "named") : nothing}
      </div>
      <div class="tools view" role="group" aria-label=${t("View")}>
        ${table.isGm && this.map.fog ? iconButton({ label: t("Party's eyes"), icon: ICONS.eye }, look, asParty, "named") : nothing}
        ${iconButton({ label: t("Zoom out"), icon: ICONS.zoomOut }, () => camera.zoomBy(1 / ZOOM_STEP), undefined, "zoom")}
        ${iconButton({ label: t("Zoom in"), icon: ICONS.zoomIn }, () => camera.zoomBy(ZOOM_STEP), undefined, "zoom")}
        ${iconButton({ label: t("Fit the map"), icon: ICONS.fit, shortcut: "0" }, () => this.framing.fit())}
      </div>
      ${
        preparing
          ? html`<div class="tools preparing" role="group" aria-label=${t("Preparing")}>
              ${offered.filter(({ prepares }) => prepares).map(button)}
            </div>`
          : nothing
      }`;
  }

  private start() {
    return html`<section class="start stack" aria-label=${t("Map")}>
      <h2>${t("This scene has no map")}</h2>
      <p class="muted">${t("With one, the table knows every range, all cover and who is in a blast.")}</p>
      ${this.waysToStart?.(this)}
    </section>`;
  }
}

const ignore = (event: Event) => event.preventDefault();
