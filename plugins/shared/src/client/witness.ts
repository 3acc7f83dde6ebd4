/** The hashes that this browser saw at a table. They are kept here, where the server cannot change them. */
import type { Seal } from "./messages.ts";

const KEPT = 100;

export interface Sighting {
  session: number;
  hash: string;
  /** The table's latest change when the hash was first seen. */
  seq: number;
  entropy?: string;
}

export class Witness {
  private readonly name: string;
  /** All there is where storage is blocked. */
  private held: Sighting[] = [];

  constructor(table: string) {
    this.name = `d6table.hashes.${table}`;
  }

  /** Read afresh each time, since other tabs write too. */
  get sightings(): Sighting[] {
    try {
      const stored: Sighting[] = JSON.parse(localStorage.getItem(this.name) ?? "[]");
      return [...stored, ...this.held.filter(({ hash }) => !stored.some((each) => each.hash === hash))];
    } catch {
      return this.held;
    }
  }

  saw({ session, hash }: Seal, seq: number): void {
    const { sightings } = this;
    if (!sightings.some((each) => each.hash === hash)) this.keep([...sightings, { session, hash, seq }]);
  }

  gave(hash: string, entropy: string): void {
    this.keep(this.sightings.map((each) => (each.hash === hash ? { ...each, entropy } : each)));
  }

  private keep(sightings: Sighting[]): void {
    this.held = sightings.slice(-KEPT);
    try {
      localStorage.setItem(this.name, JSON.stringify(this.held));
    } catch {}
  }
}
