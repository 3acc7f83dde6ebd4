/** What is dragged from the catalogue or a sheet, and what becomes of it where it is dropped. */
import { documentId } from "./document-id.ts";
import { lookFor } from "./looks.ts";
import type { Bindable, Dropping, Spot, World } from "./ports.ts";
import type { Seating } from "./seating.ts";
import { type Frame, type Kind, type Point, randomId, type Shortcut, type Table, t, tableOf } from "./shared.ts";

export const SHELVES = ["templates", "landmates", "cover", "weapons", "armor", "ammunition", "gear"] as const;
export type Shelf = (typeof SHELVES)[number];

/** The shelves whose entries are things in the scene. Those of the others are carried. */
export const KINDS: Partial<Record<Shelf, Kind>> = { templates: "character", landmates: "landmate", cover: "cover" };

export interface Listing {
  shelf: Shelf;
  id: string;
  side: Frame;
}

/** Foundry reads a drag as JSON, and hands any `type` that it does not know to the drop hooks. */
export interface Dragged {
  type: "d6table";
  listing?: Listing;
  shortcut?: Shortcut;
}

export function startDrag({ dataTransfer }: DragEvent, what: Omit<Dragged, "type">): void {
  dataTransfer?.setData("text/plain", JSON.stringify({ type: "d6table", ...what }));
}

export const ours = (data: unknown): Dragged | undefined =>
  (data as Dragged | null)?.type === "d6table" ? (data as Dragged) : undefined;

export function draggedIn({ dataTransfer }: DragEvent): Dragged | undefined {
  try {
    return ours(JSON.parse(dataTransfer?.getData("text/plain") ?? ""));
  } catch {
    // Plain text, on its way into a field.
    return undefined;
  }
}

/** "Cop", then "Cop 2", so that the log can tell them apart. */
function freeName(table: Table, { shelf, id }: Listing): string {
  const [name, taken] = [table.listedName(shelf, id), new Set(table.things.map((thing) => thing.name))];
  for (let number = 1; ; number++) {
    const numbered = number === 1 ? name : `${name} ${number}`;
    if (!taken.has(numbered)) return numbered;
  }
}

export class Drops {
  /** One at a time, so that each newcomer's name is chosen once the last has theirs. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly seating: Seating,
    private readonly world: World,
    private readonly foundry: Dropping,
  ) {}

  /** With no spot, it goes to the middle of the view, or to the selected token. */
  onCanvas(listing: Listing, spot = this.foundry.middle()): Promise<unknown> {
    return this.inTurn(async (table) => {
      const kind = KINDS[listing.shelf];
      if (!kind || !table.isGm) return this.acquire(table, listing, spot?.thing);
      if (!spot) return this.warn(t("Open a scene first."));
      return this.place(table, listing, kind, spot);
    });
  }

  /** A character gets it. An actor or token that stands for nobody yet becomes it. */
  onSheet(listing: Listing, figure: Partial<Bindable>): Promise<unknown> {
    return this.inTurn(async (table) => {
      const { thing, name, hidden = false, bind } = figure;
      if (table.thing(thing) || !KINDS[listing.shelf] || !name || !bind) return this.acquire(table, listing, thing);
      // Bound before it exists, or the mirror would make it an actor of its own in between.
      const id = randomId();
      await bind(id);
      if (!(await this.create(listing, { id, name, hidden, at: figure.placeAt?.(table) }))) await bind(thing ?? null);
    });
  }

  /** Every user can read a macro, so one from an NPC's sheet names nobody, and acts for the selected token. */
  onHotbar({ character, skill, weapon, name }: Shortcut, slot: number): Promise<unknown> {
    return this.inTurn(async (table) => {
      const owner = table.thing(character);
      const named = owner?.npc === false && !owner.hidden && !owner.mask ? owner : undefined;
      const call = skill
        ? `roll(${JSON.stringify(skill)}, ${JSON.stringify({ character: named?.id, skill })})`
        : `attack(${JSON.stringify({ attacker: named?.id, weapon })})`;
      const macro = {
        name: named ? `${named.name}: ${name}` : name,
        command: `await game.modules.get("d6table").api.${call};`,
        img: skill ? "icons/svg/dice-target.svg" : "icons/svg/target.svg",
      };
      if (!this.foundry.mayScript()) return this.warn(t("The GM has not allowed you to use script macros."));
      return this.foundry.assignMacro(macro, slot);
    });
  }

  private inTurn(drop: (table: Table) => Promise<unknown>): Promise<unknown> {
    const run = () => this.seating.attempt(drop);
    this.queue = this.queue.then(run, run);
    return this.queue;
  }

  /** The GM gives it away. A player buys it. */
  private async acquire(table: Table, { shelf, id: item }: Listing, id?: string): Promise<unknown> {
    const thing = table.thing(id);
    const character = table.state.characters[thing?.pilot ?? thing?.id ?? ""]?.id;
    const name = table.listedName(shelf, item);
    if (shelf === "templates" || shelf === "cover") {
      return this.warn(
        t("Drop {name} on the map, or on the sheet of an actor that is not at the table yet.", { name }),
      );
    }
    if (!character) return this.warn(t("Drop {name} on a character's token or sheet.", { name }));
    return this.seating.send("shop.buy", { character, item, ...(table.isGm && { price: 0 }) });
  }

  /** The actor comes first for the same reason as a binding does, and goes again if the table refuses. */
  private async place(table: Table, listing: Listing, type: Kind, spot: Spot): Promise<void> {
    const [id, name] = [randomId(), freeName(table, listing)];
    const actor = documentId(tableOf(table.client.key), id);
    const look = lookFor(type, listing.id, type === "character" ? listing.side : "neutral");
    const side = type === "character" ? "foe" : "none";
    const { corner, at } = this.foundry.fit(table, spot, look.squares);
    const hidden = spot.hidden && type !== "cover";
    await this.world.createActors([{ id: actor, thing: id, name, type, side, look }]);
    if (await this.create(listing, { id, name, hidden, at })) await this.foundry.placeToken(actor, id, corner, hidden);
    else await this.foundry.deleteActor(actor);
  }

  private create(
    { shelf, id: model, side }: Listing,
    { hidden, ...rest }: { id: string; name: string; hidden: boolean; at?: Point },
  ) {
    const { seating } = this;
    if (shelf === "cover") return seating.send("cover.create", { ...rest, model });
    if (shelf === "landmates") return seating.send("landmate.create", { ...rest, hidden, model });
    return seating.send("character.create", { ...rest, hidden, template: model, npc: true, side });
  }

  private warn(text: string): void {
    this.seating.host.notify("warn", text);
  }
}
