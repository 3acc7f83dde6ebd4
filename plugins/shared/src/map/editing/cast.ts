import { html, nothing } from "lit";
import type { Table } from "../../base/table.ts";
import { dotted, t } from "../../base/words.ts";
import type { Point } from "../../client/messages.ts";
import { dot, toCentimetre } from "../shapes.ts";
import type { MapView, Pointer, Tool } from "../tool.ts";
import { choices, SIDES } from "./choices.ts";
import { onGrid } from "./snapping.ts";

const SHELVES = { templates: "People", landmates: "Landmates", cover: "Cover", waiting: "Not on the map" };
const DRAGGED = "application/x-d6table-cast";

type Shelf = keyof typeof SHELVES;

interface Card {
  id: string;
  name: string;
  figures: string;
}

function templateFigures(table: Table, id: string): string {
  const { skills = {}, attributes = {}, weapons = [], armor } = table.catalog.templates[id] ?? {};
  const dice = (skill: string) => `${table.listedName("skills", skill)} ${skills[skill]}D`;
  const fighting = Object.keys(skills).filter((skill) => table.catalog.skills[skill]?.combat);
  const best = fighting.sort((a, b) => (skills[b] ?? 0) - (skills[a] ?? 0)).slice(0, 2);
  const armed = weapons.map((each) => `${table.listedName("weapons", each)} ${table.catalog.weapons[each]?.damage}`);
  const worn = armor && `${table.listedName("armor", armor)} ${table.catalog.armor[armor]?.armor_value}`;
  return dotted(
    ...best.map(dice),
    !best.length && t("Dexterity {dice}D", { dice: attributes.dexterity ?? 0 }),
    armed[0],
    worn,
  );
}

function cardsOn(table: Table, shelf: Shelf): Card[] {
  if (shelf === "waiting") {
    const waiting = table.things.filter(({ at, landmate }) => !at && !landmate);
    return waiting.map(({ id, name, pilot }) => ({ id, name, figures: table.thing(pilot)?.name ?? "" }));
  }
  return Object.entries(table.catalog[shelf]).map(([id, entry]) => {
    const toughness = { armor: entry.armor_value, points: entry.hit_points ?? entry.body_points };
    const figures =
      shelf === "templates" ? templateFigures(table, id) : t("Armour {armor} · {points} points", toughness);
    return { id, name: table.listedName(shelf, id), figures };
  });
}

/** Puts NPCs, landmates and cover on the map: by dragging a card there, or by picking one and tapping. */
export class Cast implements Tool {
  readonly id = "cast";
  readonly label = t("Add people");
  readonly icon = "M6 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M2.5 20a7 6 0 0 1 14 0M19 7v6m-3-3h6";
  readonly shortcut = "a";
  readonly prepares = true;
  private shelf: Shelf = "templates";
  private side: keyof typeof SIDES = "foe";
  private picked?: string;
  private next?: Point;

  constructor(private readonly view: MapView) {}

  enter(): void {
    this.shelf = cardsOn(this.view.table, "waiting").length ? "waiting" : "templates";
    this.picked = undefined;
  }

  hover(over?: Pointer): void {
    this.next = over && onGrid(this.view, over);
  }

  tap(pointer: Pointer): void {
    if (this.picked && !pointer.again && !pointer.thing) this.place(this.picked, onGrid(this.view, pointer));
  }

  receive(data: DataTransfer, at: Point): boolean {
    const id = data.getData(DRAGGED);
    if (id) this.place(id, onGrid(this.view, { at: toCentimetre(at), alt: false, shift: false, again: false }));
    return Boolean(id);
  }

  labels() {
    return this.picked && this.next ? dot(this.view, this.next) : nothing;
  }

  panel() {
    const { view, shelf, picked } = this;
    const change = (fields: object) => {
      Object.assign(this, fields);
      view.requestUpdate();
    };
    const card = ({ id, name, figures }: Card) =>
      html`<li><button draggable="true" aria-pressed=${id === picked} @click=${() => change({ picked: id })}
        @dragstart=${({ dataTransfer }: DragEvent) => dataTransfer?.setData(DRAGGED, id)}>
        <b>${name}</b><small>${figures}</small>
      </button></li>`;
    const cards = cardsOn(view.table, shelf);
    return html`<div class="row">
        ${choices("What to add", SHELVES, shelf, (shelf) => change({ shelf, picked: undefined }))}
        ${shelf === "templates" ? choices("Side", SIDES, this.side, (side) => change({ side })) : nothing}
      </div>
      <ul class="cards">${cards.map(card)}</ul>
      <small>${t(cards.length ? "Drag one onto the map, or pick it and tap where it goes." : "Everyone is on the map.")}</small>`;
  }

  private async place(id: string, at: Point): Promise<void> {
    const { view, shelf, side } = this;
    if (shelf === "templates") {
      await view.command("character.create", {
        template: id,
        name: view.table.listedName(shelf, id),
        npc: true,
        side,
        at,
      });
    } else if (shelf !== "waiting") {
      await view.command(shelf === "cover" ? "cover.create" : "landmate.create", { model: id, at });
    } else if (await view.command("move", { thing: id, to: at })) {
      this.picked = cardsOn(view.table, shelf)[0]?.id;
      view.requestUpdate();
    }
  }
}
