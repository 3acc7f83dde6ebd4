import { css, html, nothing, svg } from "lit";
import { customElement } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { actingFor } from "../aim.ts";
import type { Board } from "../ports.ts";
import type { Seating } from "../seating.ts";
import {
  Aiming,
  type Arms,
  armsBar,
  type Commands,
  chooseArms,
  common,
  controlStyles,
  doorLayer,
  drawingStyles,
  Effects,
  type Point,
  type Sending,
  type Surface,
  TableElement,
  Throwing,
  type Token,
  t,
  tag,
  toCentimetre,
  tokenFor,
  tokenLayer,
  tokensOf,
  wallLayer,
  weaponsOf,
  zoneLayer,
} from "../shared.ts";
import type { Windows } from "../ui/windows.ts";
import { type Link, linkTo } from "./frame.ts";
import type { Scenes } from "./ports.ts";
import { Scatter } from "./scatter.ts";

/** Several targets make a spray, and off the map the distance is the ruler's. */
class AimingAtTargets extends Aiming {
  constructor(
    private readonly ground: Ground,
    shooter: () => Token | undefined,
  ) {
    super(ground, shooter);
  }

  protected override get attack() {
    const [attack, { map }] = [super.attack, this.ground.table];
    if (!attack?.target) return attack;
    return { ...attack, ...map?.spray(attack.target), distance: map?.metresBetween(attack.attacker, attack.target) };
  }
}

/**
 * The browser table's aiming, drawn over Foundry's canvas. It is no document, so it tells other browsers nothing, and
 * needs neither version 13's measured templates nor 14's regions.
 */
@customElement("d6-foundry-ground")
export class Ground extends TableElement implements Surface {
  static override styles = [
    common,
    controlStyles,
    drawingStyles,
    css`
      .sheet > svg {
        inset: 0;
        width: 100%;
        height: 100%;
      }
      .arms > .tag {
        align-self: center;
      }
      /* Clear of the hotbar. */
      .foot {
        bottom: 88px;
      }
    `,
  ];

  seating!: Seating;
  board!: Board;
  scenes!: Scenes;
  windows!: Windows;

  tokens: readonly Token[] = [];
  /** The metres that a pixel of the screen covers. */
  pixel = 1;
  private link?: Link;
  private shooter?: Token;
  /** Until the first click, a grenade's ring follows the pointer. */
  private placing = false;
  private listening?: AbortController;
  private readonly aiming: Aiming = new AimingAtTargets(this, () => (this.isAiming ? this.shooter : undefined));
  private readonly throwing: Throwing = new Throwing(this, () => this.shooter);
  private readonly effects: Effects = new Effects(this);
  private readonly scatter: Scatter = new Scatter(this);

  command<Op extends keyof Commands>(op: Op, args: Commands[Op], how?: Sending) {
    return this.seating.send(op, args, how);
  }

  /** With no grenade named, the first that they carry. */
  takeGrenade(grenade?: string): void {
    const { shooter, table, link } = this;
    const isGrenade = (id: string) => table.catalog.gear[id]?.blast?.length;
    const weapon = grenade ?? (shooter && weaponsOf(table, shooter.person).find(({ id }) => isGrenade(id))?.id);
    const warn = (text: string) => this.seating.host.notify("warn", text);
    if (!shooter) warn(t("Select a token that is bound to a character first."));
    else if (!weapon) warn(t("{name} has no grenade.", { name: shooter.person.name }));
    else if (!link || !shooter.thing.at) this.windows.attack(shooter.person.id, { weapon });
    else {
      this.placing = !this.throwing.at && !this.aiming.aimedAt?.thing.at;
      this.throwing.take(weapon, this.throwing.at ?? this.aiming.aimedAt?.thing.at);
    }
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    for (const type of ["pointermove", "pointerdown"] as const)
      addEventListener(type, (event) => this.place(event), options);
    addEventListener("keydown", (event) => this.cancel(event), options);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.listening?.abort();
  }

  /** The left button is taken from Foundry while a grenade is in hand. The others still pan and zoom. */
  private place(event: PointerEvent): void {
    const { link, throwing, scenes } = this;
    if (!link || !throwing.weapon || !scenes.isOnCanvas(event)) return;
    const pressed = event.buttons === 1;
    if (!pressed && !(this.placing && !event.buttons)) return;
    if (pressed) event.stopPropagation();
    this.placing &&= !pressed;
    throwing.at = toCentimetre(link.frame.toMetres(scenes.fromWindow({ x: event.clientX, y: event.clientY })));
    this.requestUpdate();
  }

  private cancel(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.throwing.weapon || document.querySelector("d6-confirmation")) return;
    event.stopPropagation();
    this.throwing.take();
  }

  private get isAiming(): boolean {
    const turn = this.table.state.combat?.turn;
    return !this.throwing.weapon && (this.aiming.target !== undefined || turn === this.shooter?.person.id);
  }

  /** One who is off the map has no place to be drawn at, but can still shoot and be shot at. */
  private tokenOf(id: string | undefined, placed: readonly Token[]): Token | undefined {
    const thing = this.table.thing(id);
    const person = this.table.thing(thing?.pilot) ?? thing;
    if (!thing || !person) return undefined;
    const unplaced: Token = {
      id: thing.id,
      thing,
      person,
      kind: "character",
      side: person.side,
      at: [0, 0],
      lost: false,
    };
    return tokenFor(placed, id) ?? unplaced;
  }

  protected override willUpdate(): void {
    const { table, board, scenes, throwing } = this;
    const [placed, before] = [tokensOf(table, false), this.shooter?.id];
    const acting = actingFor(table, board);
    this.link = linkTo(scenes.viewed(), table.state.map);
    this.shooter =
      table.commands(acting) && !table.state.cover[acting?.id ?? ""] ? this.tokenOf(acting?.id, placed) : undefined;
    const target = this.tokenOf(table.map?.targeted(), placed);
    this.aiming.target = target?.id === this.shooter?.id ? undefined : target?.id;
    this.tokens = target && !placed.includes(target) ? [...placed, target] : placed;
    if (throwing.weapon && (!this.link || before !== this.shooter?.id)) throwing.take();
  }

  override render() {
    const panel = this.panel();
    return html`<div class="sheet">${this.link && this.drawing(this.link)}</div>
      <div class="foot">${panel && html`<section class="panel" aria-label=${t("Aim")}>${panel}</section>`}</div>`;
  }

  private drawing({ scene, frame, map }: Link) {
    const { table, scenes, aiming, throwing } = this;
    const corner = (point: Point) => scenes.toWindow(frame.toPixel(point));
    const [origin, far] = [corner([0, 0]), corner([map.width, map.height])];
    const pixel = map.width / (far.x - origin.x);
    this.pixel = pixel;
    const onCanvas = new Set(scene.tokens().map(({ thing }) => thing));
    const tokenless = this.tokens.filter(
      ({ id, person, thing }) => thing.at && !onCanvas.has(id) && !onCanvas.has(person.id),
    );
    // Foundry draws no walls for players. Low ones cast no shadow either, and with no picture nothing would show the rest.
    const { walls, zones } = map;
    const low = () => Object.fromEntries(Object.entries(walls).filter(([, { kind }]) => kind === "low"));
    const isPlaced = this.shooter?.thing.at && (!aiming.aimedAt || aiming.aimedAt.thing.at);
    const tool = throwing.weapon ? throwing : isPlaced ? aiming : undefined;
    return html`<svg>${svg`<g transform="translate(${origin.x} ${origin.y}) scale(${1 / pixel})">
      ${guard([zones, pixel], () => zoneLayer(table, zones, pixel))}
      ${guard([walls, scene.hasPicture], () => wallLayer(scene.hasPicture ? low() : walls))}
      ${scene.hasPicture ? nothing : guard([walls, pixel], () => doorLayer(walls, pixel))}
      ${tool?.overlay()} ${tokenLayer(tokenless, pixel, [], table.state.combat?.turn)} ${tool?.labels()}
      ${this.scatter.render()} ${this.effects.render()}
    </g>`}</svg>`;
  }

  private panel() {
    const { table, shooter, aiming, throwing } = this;
    if (!shooter || !(throwing.weapon || aiming.aimedAt)) return undefined;
    const { person } = shooter;
    const choose = (arms: Arms) => {
      chooseArms(table, person, arms);
      this.requestUpdate();
    };
    const [weapons, modes, grenades] = armsBar(table, person, choose, (grenade) => this.takeGrenade(grenade));
    if (throwing.weapon) return html`${throwing.panel()}<div class="row line arms">${grenades}</div>`;
    const also = table.map?.spray(aiming.target ?? "")?.also;
    const mode = also ? tag(t("Spray at {count}", { count: also.length + 1 }), "warn") : modes;
    return html`${aiming.panel()}
      <div class="row line arms">
        ${keyed(person.id, [weapons, mode, grenades])}
        <button aria-label=${t("More options")} title=${t("More options")} @click=${() => this.windows.attack(person.id)}>…</button>
      </div>`;
  }
}
