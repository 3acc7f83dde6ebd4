/** What a seat can still do about the rolls in its log. */
import type { Entry } from "../client/messages.ts";
import { latestRolls, openChecks } from "../story.ts";
import type { Table } from "../table.ts";

/** Asking what modules offer takes a query for each roll, and the GM may have dozens open. */
const ASKED_ABOUT = 4;

export interface Offer {
  /** The Character Points that could be spent on it. */
  points?: number;
  /** Whether modules may offer something too. */
  chances?: boolean;
}

export function offersIn(table: Table): Map<Entry, Offer> {
  const { log } = table.client;
  const mine = ({ actor }: Entry) => table.commands(table.thing(actor));
  const offers = new Map<Entry, Offer>();
  for (const entry of [...openChecks(log).values()].filter(mine))
    offers.set(entry, { points: table.thing(entry.actor)?.character_points });
  if (!table.isOn()) return offers;

  // A prompt on a roll has the same choices.
  const prompted = Object.values(table.state.prompts).map(({ character }) => character);
  const unprompted = latestRolls(log).filter((entry) => mine(entry) && !prompted.includes(entry.actor ?? ""));
  for (const entry of unprompted.slice(0, ASKED_ABOUT)) offers.set(entry, { ...offers.get(entry), chances: true });
  return offers;
}
