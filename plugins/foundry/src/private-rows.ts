/** What this seat alone may see, in the places where Foundry shows what everyone may. */
import { privateRollsIn } from "./exchanges.ts";
import type { Seating } from "./seating.ts";
import { ChatCard } from "./ui/card.ts";
import { HiddenCombatant } from "./ui/hidden-combatant.ts";
import { mount } from "./ui/seated.ts";

const KEPT_CARDS = 30;

/** They come in order of rank. */
export interface Row {
  key: string;
  rank: number;
  make(): HTMLElement;
}

/** Ranked by when they were rolled. */
export function privateCards(seating: Seating): Row[] {
  const { table } = seating;
  if (!table) return [];
  return privateRollsIn(table.client.log, table.isGm)
    .slice(-KEPT_CARDS)
    .map((entries) => {
      const { seq = 0, at = 0 } = entries[0] ?? {};
      return { key: `${seq} ${at}`, rank: at, make: () => mount(ChatCard, { seating, entries, headed: true }) };
    });
}

/** Ranked by their place in the order. */
export function hiddenCombatants(seating: Seating): Row[] {
  const { combat, characters = {} } = seating.table?.state ?? {};
  return (combat?.order ?? []).flatMap((subject, rank) => {
    const { hidden, unmet } = characters[subject] ?? {};
    return hidden || unmet ? { key: subject, rank, make: () => mount(HiddenCombatant, { seating, subject }) } : [];
  });
}
