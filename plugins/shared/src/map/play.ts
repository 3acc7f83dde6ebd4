import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { dotted, t } from "../base/words.ts";
import type { SeenWall, Thing } from "../client/messages.ts";
import { type Arms, chooseArms } from "../combat/arms.ts";
import { Aiming } from "./aiming.ts";
import { armsBar } from "./arms-bar.ts";
import { Moving } from "./moving.ts";
import { pinAt } from "./pins.ts";
import { isDoor, type Token, tokenFor } from "./scene.ts";
import { metres, metresBetween, metresToLine } from "./shapes.ts";
import { Throwing } from "./throwing.ts";
import { notesOn } from "./tokens.ts";
import type { Drag, MapView, Pointer, Tool } from "./tool.ts";

/** The tool that the game is played with: it selects, moves, opens doors and attacks. */
export class Play implements Tool {
  readonly id = "play";
  readonly label = t("Play");
  readonly icon = "M6 3v16l4.5-4 3 6 2.5-1.2-3-5.8h6z";
  readonly shortcut = "v";
  private readonly moving;
  private readonly aiming;
  private readonly throwing;
  /** Someone who has been tapped only to be looked at. */
  private inspected?: string;
  /** What the GM is about to put on the map. */
  private placing?: string;
  /** Who the GM has chosen a weapon for, and so may attack out of turn. */
  private armed?: string;
  private tappedDoor = false;
  private followed: { character?: string; turn?: string; actor?: string } = {};

  constructor(private readonly view: MapView) {
    view.addController(this);
    this.moving = new Moving(view, () => this.actor);
    this.aiming = new Aiming(view, () => (this.throwing.weapon ? undefined : this.shooter));
    this.throwing = new Throwing(view, () => this.fighter);
  }

  /** The selection follows the open sheet and the turn, and plans do not outlast either. */
  hostUpdate(): void {
    const { view, followed } = this;
    const { table, character, tokens } = view;
    const turn = table.state.combat?.turn;
    const acting = tokenFor(tokens, turn);
    const own = tokenFor(tokens, character);
    if (own && (character !== followed.character || (!table.isGm && !this.actor))) view.selection = [own.id];
    if (acting && turn !== followed.turn) {
      if (table.commands(acting.thing)) view.selection = [acting.id];
      view.reveal(acting.at);
    }
    const actor = this.actor?.id;
    if (turn !== followed.turn || actor !== followed.actor) this.leave();
    this.followed = { character, turn, actor };
  }

  /** The selected token, if this seat acts for it. */
  private get actor(): Token | undefined {
    const { tokens, selection, table } = this.view;
    const token = tokenFor(tokens, selection[0]);
    return token && !token.lost && table.commands(token.thing) ? token : undefined;
  }

  /** Nobody fights backstage, and nor does a crate or an empty landmate. */
  private get fighter(): Token | undefined {
    const { actor, view } = this;
    return !view.table.encounter && view.table.state.characters[actor?.person.id ?? ""] ? actor : undefined;
  }

  /** The GM acts for everyone, so their tap on a token selects it unless they are clearly about to attack. */
  private get shooter(): Token | undefined {
    const { fighter, view } = this;
    const ready = [view.table.state.combat?.turn, this.armed].includes(fighter?.person.id);
    return ready || !view.table.isGm ? fighter : undefined;
  }

  leave(): void {
    this.moving.cancel();
    if (this.throwing.weapon) this.throwing.take();
    this.aiming.target = this.inspected = this.placing = undefined;
  }

  grab(from: Pointer): Drag | undefined {
    if (this.throwing.weapon) return this.throwing.grab(from);
    const token = tokenFor(this.view.tokens, from.thing);
    if (!token || token.lost || !this.view.table.commands(token.thing)) return undefined;
    return this.moving.grab(token, from);
  }

  tap(pointer: Pointer): void {
    const { view, actor, throwing, placing } = this;
    // The second half of a double tap would shut the door again, or land on whoever it has revealed.
    if (pointer.again && this.tappedDoor) return;
    const token = tokenFor(view.tokens, pointer.thing);
    const door = this.doorUnder(pointer, token);
    const page = pinAt(view, pointer.at);
    this.tappedDoor = Boolean(door);
    if (throwing.weapon) {
      throwing.at = pointer.at;
    } else if (placing) {
      this.place(placing, pointer);
    } else if (door) {
      this.tapDoor(door, pointer);
    } else if (token) {
      this.tapToken(token);
    } else if (page) {
      view.openPage(page);
    } else if (actor && !this.aiming.aimedAt && !this.inspected) {
      this.moving.tap(actor, pointer.at);
    } else {
      this.leave();
    }
  }

  key({ key }: KeyboardEvent): boolean {
    if (key !== "Escape") return false;
    const busy = this.moving.isPlanned || this.throwing.weapon || this.aiming.aimedAt || this.inspected || this.placing;
    if (!busy) this.deselect();
    this.leave();
    return true;
  }

  private deselect(): void {
    this.view.selection = [];
    this.armed = undefined;
  }

  private tapToken(token: Token): void {
    const { view, shooter } = this;
    const mine = view.table.commands(token.thing) && !token.lost;
    const opposed = shooter && token.side !== shooter.side && !token.lost;
    this.leave();
    if (opposed && (view.table.isGm || !mine)) this.aiming.target = token.id;
    else if (mine) view.selection = [token.id];
    else this.inspected = token.id;
    view.reveal(token.at);
  }

  /** Whoever opens a door stands close to it, so on a small screen a finger covers both. The nearer is meant. */
  private doorUnder({ wall: key = "", at }: Pointer, token?: Token): SeenWall | undefined {
    const { table, map } = this.view;
    const wall = map.walls[key];
    if (!wall || !isDoor(wall) || table.client.role === "spectator") return undefined;
    if (!token) return wall;
    return metresToLine(at, wall.points) < metresBetween(at, token.at) / 2 ? wall : undefined;
  }

  private tapDoor({ of, open }: SeenWall, { wall = "" }: Pointer): void {
    const character = this.view.table.isGm ? undefined : this.actor?.person.id;
    this.leave();
    this.view.command("door.set", { door: of ?? wall, open: !open, character });
  }

  private async place(thing: string, { at: to }: Pointer): Promise<void> {
    this.leave();
    await this.view.command("move", { thing, to });
  }

  overlay() {
    return [this.throwing.overlay(), this.aiming.overlay(), this.moving.overlay()];
  }

  labels() {
    return [this.aiming.labels(), this.throwing.labels(), this.moving.labels()];
  }

  panel() {
    const { view, actor, moving, throwing, aiming } = this;
    const inspected = tokenFor(view.tokens, this.inspected);
    if (moving.isPlanned) return moving.panel();
    if (throwing.weapon) return throwing.panel();
    if (aiming.aimedAt)
      return html`${aiming.panel()}<div class="row line arms">${this.arms()}${this.aimButtons(aiming.aimedAt)}</div>`;
    if (inspected) return summary(inspected);
    return actor ? this.actorPanel(actor) : this.placingPanel();
  }

  private actorPanel(actor: Token) {
    const { left } = this.moving;
    const toGo = left !== undefined && t("{metres} left", { metres: metres(Math.max(left, 0)) });
    const deselect = html`<button aria-label=${t("Deselect")} @click=${() => this.deselect()}>✕</button>`;
    return html`<div class="row actor">
      ${summary(actor, dotted(toGo, ...notesOn(actor).slice(actor.side ? 1 : 0), toGo && this.aiming.trouble))}
      <div class="row line arms">${this.arms()} ${this.view.table.isGm ? deselect : nothing}</div>
    </div>`;
  }

  private arms() {
    const { view, fighter } = this;
    if (!fighter) return nothing;
    const { person } = fighter;
    const choose = (arms: Arms) => {
      chooseArms(view.table, person, arms);
      this.armed = person.id;
      view.requestUpdate();
    };
    const take = (grenade: string) => {
      const at = this.aiming.aimedAt?.at;
      this.leave();
      this.throwing.take(grenade, at);
    };
    return keyed(person.id, armsBar(view.table, person, choose, take));
  }

  private aimButtons({ id }: Token) {
    const { view } = this;
    const select = () => {
      view.selection = [id];
    };
    return html`${view.table.isGm ? html`<button @click=${select}>${t("Select")}</button>` : nothing}
      <button aria-label=${t("More options")} title=${t("More options")}
        @click=${() => view.attackForm(this.fighter?.person.id ?? "", id)}>…</button>`;
  }

  private placingPanel() {
    const { view, placing } = this;
    const waiting = view.table.things.filter((thing) => !thing.at && !thing.landmate && view.table.commands(thing));
    if (!waiting.length) return nothing;
    const pick = ({ target }: Event) => {
      this.placing = (target as HTMLSelectElement).value || undefined;
      view.requestUpdate();
    };
    const option = ({ id, name }: Thing) => html`<option value=${id} .selected=${id === placing}>${name}</option>`;
    return html`<div class="row line">
      <select aria-label=${t("Put on the map")} @change=${pick}>
        <option value="" .selected=${!placing}>${t("Not on the map: {count}", { count: waiting.length })}</option>
        ${waiting.map(option)}
      </select>
      ${placing && html`<p role="status">${t("Tap where they stand.")}</p>`}
    </div>`;
  }
}

const summary = (token: Token, note = dotted(...notesOn(token))) =>
  html`<div class="grow summary" role="status"><p><b>${token.thing.name}</b><small>${note}</small></p></div>`;
