/** Which of the log's entries share a card. */
import type { Entry } from "./shared.ts";

const ASIDES = new Set(["turn", "seat", "declare"]);
/** What an attack waits on, and what comes of it. */
const SEQUELS = new Set(["points", "karma", "soak", "miss", "blast"]);
const ENDINGS = new Set(["undo", "combat"]);

/** The entries that belong in chat, change by change. */
export function changesIn(log: readonly Entry[]): Entry[][] {
  const changes = new Map<number, Entry[]>();
  for (const entry of log) {
    if (!ASIDES.has(entry.kind)) changes.set(entry.seq, [...(changes.get(entry.seq) ?? []), entry]);
  }
  return [...changes.values()];
}

const attackIn = (entries: Entry[]) => entries.findLast(({ kind }) => kind === "attack");

/** The entry whose actor a card speaks for. A target's dodge may come before the attack on them. */
export const leadOf = (entries: Entry[]): Partial<Entry> => attackIn(entries) ?? entries[0] ?? {};

const involves = (exchange: Entry[], id?: string) =>
  id !== undefined && exchange.some(({ actor, target }) => id === actor || id === target);

/** Only its words tell it from another roll. It comes before the attack's dice. */
const isReaction = ([first]: Entry[]) => first?.kind === "roll" && / as a (full )?reaction/.test(first.text);

function continues(exchange: Entry[], change: Entry[]): boolean {
  const [begun, attack] = [attackIn(exchange), attackIn(change)];
  // An attack that waits on a reaction is logged twice: without dice, and then with them.
  if (attack) return Boolean(attack.faces && !begun?.faces && (!begun || attack.actor === begun.actor));
  if (isReaction(change)) return !begun?.faces;
  const { kind = "", actor, source } = change[0] ?? {};
  return involves(exchange, source) || (SEQUELS.has(kind) && involves(exchange, actor));
}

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
    if (attackIn(card) || isReaction(card)) open = card;
    else if (card.some(({ kind, actor }) => ENDINGS.has(kind) || involves(open ?? [], actor))) open = undefined;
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
