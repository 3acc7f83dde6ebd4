/** The hashes and rolls that this browser saw at a table. They are kept here, where the server cannot change them. */

import type { Entry, Seal, State } from "./messages.ts";
import { thingIn } from "./things.ts";

const KEPT_HASHES = 100;
const KEPT_ROLLS = 1000;

export interface Sighting {
  session: number;
  hash: string;
  /** The table's latest change when the hash was first seen. */
  seq: number;
  entropy?: string;
}

/** The change, its faces, and the start of the hash that was in force. */
export type SeenRoll = [seq: number, faces: string, seal: string];

export const sealOf = (hash: string): string => hash.slice(0, 8);

/** A list in the browser's storage. It is read afresh each time, since other tabs write too. */
class Kept<Item> {
  /** All there is where storage is blocked or full. */
  private unstored?: Item[];

  constructor(
    private readonly name: string,
    private readonly most: number,
  ) {}

  get items(): Item[] {
    try {
      return this.unstored ?? JSON.parse(localStorage.getItem(this.name) ?? "[]");
    } catch {
      return [];
    }
  }

  set items(items: Item[]) {
    const latest = items.slice(-this.most);
    try {
      localStorage.setItem(this.name, JSON.stringify(latest));
      this.unstored = undefined;
    } catch {
      this.unstored = latest;
    }
  }
}

export class Witness {
  private readonly hashes: Kept<Sighting>;
  private readonly faces: Kept<SeenRoll>;

  constructor(table: string) {
    this.hashes = new Kept(`d6table.hashes.${table}`, KEPT_HASHES);
    this.faces = new Kept(`d6table.rolls.${table}`, KEPT_ROLLS);
  }

  get sightings(): Sighting[] {
    return this.hashes.items;
  }

  get rolls(): SeenRoll[] {
    return this.faces.items;
  }

  saw({ session, hash }: Seal, seq: number): void {
    const { sightings } = this;
    if (!sightings.some((each) => each.hash === hash)) this.hashes.items = [...sightings, { session, hash, seq }];
  }

  gave(hash: string, entropy: string): void {
    this.hashes.items = this.sightings.map((each) => (each.hash === hash ? { ...each, entropy } : each));
  }

  /** Notes the rolls of one change that spectators see too, which the record must go on showing. */
  watched(seq: number, log: Entry[], before: State, after: State): void {
    const isOpen = ({ actor, target, source }: Entry) =>
      ![actor, target, source].some((id) => thingIn(before, id)?.hidden || thingIn(after, id)?.hidden);
    const shown = log.filter((entry) => entry.faces?.length && (!entry.private || entry.seen_as) && isOpen(entry));
    if (!before.dice || !shown.length) return;
    const [{ rolls }, seal] = [this, sealOf(before.dice.hash)];
    if (rolls.some((each) => each[0] === seq && each[2] === seal)) return;
    this.faces.items = [...rolls, ...shown.map(({ faces = [] }): SeenRoll => [seq, faces.join(" "), seal])];
  }
}
