/** The hashes and updates that this browser saw at a table. They are kept here, where the server cannot change them. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { DrawnUpdate } from "./draws.ts";
import type { Seal } from "./messages.ts";

const KEPT_HASHES = 100;
const KEPT_STRETCHES = 500;
const UPDATES_A_STRETCH = 20;

export interface Sighting {
  session: number;
  hash: string;
  /** The table's latest change when the hash was first seen. */
  seq: number;
  entropy?: string;
  /** The closing hash, if the session ended under this seal while the browser was there. */
  closing?: string;
}

/** Changes that were watched with no break, after `from` and up to `to`. */
export interface Stretch {
  seal: string;
  from: number;
  to: number;
  digest: string;
}

export const sealOf = (hash: string): string => hash.slice(0, 8);

/** Adds to a digest the part of an update that is the same for every seat: the public log, and the dice it shows. */
export function digested(digest: string, { seq, log, draws = [] }: DrawnUpdate): string {
  const read = log.flatMap(({ text, seen_as, private: isPrivate, successes, amount, faces, scores }, index) => {
    if (isPrivate && seen_as === undefined) return [];
    const shown = draws.filter(({ entry }) => entry === index).map(({ position, result }) => [position, result]);
    return [[seen_as ?? text, successes, amount, shown.length ? [shown, faces, scores] : []]];
  });
  return read.length ? bytesToHex(sha256(utf8ToBytes(JSON.stringify([digest, seq, read])))).slice(0, 32) : digest;
}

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
  private readonly watches: Kept<Stretch>;
  private latest?: Stretch;
  private updates = 0;

  constructor(table: string) {
    this.hashes = new Kept(`d6table.hashes.${table}`, KEPT_HASHES);
    this.watches = new Kept(`d6table.watched.${table}`, KEPT_STRETCHES);
  }

  get sightings(): Sighting[] {
    return this.hashes.items;
  }

  get stretches(): Stretch[] {
    return this.watches.items;
  }

  saw({ session, hash }: Seal, seq: number): void {
    const { sightings } = this;
    if (!sightings.some((each) => each.hash === hash)) this.hashes.items = [...sightings, { session, hash, seq }];
  }

  gave(hash: string, entropy: string): void {
    this.note(hash, { entropy });
  }

  /** Notes an update, which the record must go on showing. `since` and `dice` are as they stood before it. */
  watched(update: DrawnUpdate, since: number, dice?: Seal): void {
    if (!dice) return;
    if (update.seal?.closing) this.note(dice.hash, { closing: update.seal.closing });
    const seal = sealOf(dice.hash);
    if (this.latest?.seal !== seal || this.latest.to !== since || this.updates === UPDATES_A_STRETCH) {
      this.latest = { seal, from: since, to: since, digest: "" };
      this.updates = 0;
    }
    const { from, digest } = this.latest;
    this.latest = { seal, from, to: update.seq, digest: digested(digest, update) };
    if (this.latest.digest === digest) return;
    this.updates += 1;
    this.watches.items = [...this.stretches.filter((each) => each.seal !== seal || each.from !== from), this.latest];
  }

  private note(hash: string, more: Partial<Sighting>): void {
    this.hashes.items = this.sightings.map((each) => (each.hash === hash ? { ...each, ...more } : each));
  }
}
