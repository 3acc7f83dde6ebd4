/** What a seat can still do about the rolls in its log. */
import type { Entry } from "../client/messages.ts";
import { type OpenCheck, openChecks } from "../story.ts";
import type { Table } from "../table.ts";

/** Asking what modules offer takes a query for each roll, and the GM may have dozens open. */
const ASKED_ABOUT = 4;

export interface Offer {
  check: string;
  /** The Character Points that could be spent on it. */
  points: number;
  /** Whether modules may offer something too. */
  chances: boolean;
}

/** Foundry's chat holds many cards, and each update would have every one of them read the whole log. */
const read = new WeakMap<readonly Entry[], OpenCheck[]>();

export function offersIn(table: Table): Map<Entry, Offer> {
  const { log } = table.client;
  const open = read.get(log) ?? [...openChecks(log).values()].sort((one, other) => other.entry.seq - one.entry.seq);
  read.set(log, open);
  const offers = open
    .filter(({ entry }) => table.commands(table.thing(entry.actor)))
    .map(({ entry, check, takesPoints }, age): [Entry, Offer] => {
      const points = (takesPoints && table.thing(entry.actor)?.character_points) || 0;
      return [entry, { check, points, chances: table.isOn() && age < ASKED_ABOUT }];
    });
  return new Map(offers);
}
