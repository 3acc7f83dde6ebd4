/** Which of the log's entries share a card. */
import { attackOf, continues, type Entry, ends, isReaction } from "./shared.ts";

const ASIDES = new Set(["turn", "seat", "declare"]);

/** The entries that belong in chat, change by change. */
export function changesIn(log: readonly Entry[]): Entry[][] {
  const changes = new Map<number, Entry[]>();
  for (const entry of log) {
    if (!ASIDES.has(entry.kind)) changes.set(entry.seq, [...(changes.get(entry.seq) ?? []), entry]);
  }
  return [...changes.values()];
}

/** The entry whose actor a card speaks for. A target's dodge may come before the attack on them. */
export const leadOf = (entries: Entry[]): Partial<Entry> => attackOf(entries) ?? entries[0] ?? {};

/** Joins an attack to the answers that it waited on, whatever others say or roll meanwhile. */
export function exchangesIn(changes: Entry[][]): Entry[][] {
  const cards: Entry[][] = [];
  let open: Entry[] | undefined;
  for (const change of changes) {
    if (open && continues(open, change)) {
      open.push(...change);
      continue;
    }
    const card = [...change];
    cards.push(card);
    if (attackOf(card) || isReaction(card[0])) open = card;
    else if (card.some((entry) => ends(open ?? [], entry))) open = undefined;
  }
  return cards;
}

/** The latest rolls that no spectator hears of, and which therefore have no message. */
export function privateRollsIn(log: readonly Entry[], isGm: boolean): Entry[][] {
  // The GM sees a blind roll itself, and needs no word of it. What is rolled backstage is not play.
  const isRoll = ({ kind, faces }: Entry) => (kind === "blind" ? !isGm : kind !== "scene" && Boolean(faces?.length));
  return changesIn(log).filter((change) => change.some(isRoll) && change.every(isSecret));
}

/** What is done under a mask is not: it has a message, in the mask's name. */
export const isSecret = (entry: Entry): boolean => entry.private === true && !entry.seen_as;
