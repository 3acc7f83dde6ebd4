/** What a seat can still do about the rolls in its log. The server says, and one query serves every log and card. */
import type { ReactiveControllerHost } from "lit";
import type { Table } from "../base/table.ts";
import { reasonFor } from "../client/client.ts";
import type { Entry } from "../client/messages.ts";
import type { OpenCheck } from "../generated/schema.ts";

export type Offer = OpenCheck;

/** An entry from before rolls had revisions has only `check`. */
const rollOf = ({ roll, check }: Entry) => roll ?? check;

class Offers {
  private open: readonly Offer[] = [];
  private askedAt?: number;
  private asking = false;
  private placed?: { log: readonly Entry[]; offers: Map<Entry, Offer> };
  private readonly readers = new Set<ReactiveControllerHost>();

  constructor(private readonly table: Table) {}

  for(reader: ReactiveControllerHost): ReadonlyMap<Entry, Offer> {
    const { log, seq } = this.table.client;
    if (!this.asking && seq !== this.askedAt) this.ask();
    if (this.asking) this.readers.add(reader);
    if (this.placed?.log !== log) this.placed = { log, offers: this.place(log) };
    return this.placed.offers;
  }

  /** An offer goes under the last entry about its roll, and only if that shows the result that it is for. */
  private place(log: readonly Entry[]): Map<Entry, Offer> {
    const offers = new Map<Entry, Offer>();
    for (const offer of this.open) {
      const entry = log.findLast((each) => each.actor === offer.character && rollOf(each) === offer.check);
      if (entry && (entry.revision ?? 0) === offer.revision) offers.set(entry, offer);
    }
    return offers;
  }

  private async ask(): Promise<void> {
    const { table } = this;
    const { client } = table;
    this.askedAt = client.seq;
    if (!client.log.some((entry) => rollOf(entry) && table.commands(table.thing(entry.actor)))) {
      [this.open, this.placed] = [[], undefined];
      return;
    }
    this.asking = true;
    const answer = await client.query("roll.open", {}).catch((error) => void reasonFor(error));
    // An offer that has not changed stays the same object, so that its entry is not drawn again.
    const held = new Map(this.open.map((offer) => [JSON.stringify(offer), offer]));
    this.open = (answer?.checks ?? []).map((offer) => held.get(JSON.stringify(offer)) ?? offer);
    this.placed = undefined;
    this.asking = false;
    for (const reader of this.readers) reader.requestUpdate();
    this.readers.clear();
  }
}

const byTable = new WeakMap<Table, Offers>();

/** Call it while rendering. The reader is drawn again when the server has answered. */
export function offersIn(table: Table, reader: ReactiveControllerHost): ReadonlyMap<Entry, Offer> {
  const offers = byTable.get(table) ?? new Offers(table);
  byTable.set(table, offers);
  return offers.for(reader);
}
