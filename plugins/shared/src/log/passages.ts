/** Gathers the log's entries into what a reader takes in at once. */
import type { Entry } from "../client/messages.ts";

export interface Passage {
  /** An `exchange` is an attack with all that came of it, and a `routine` a run of lines that seldom matter. */
  kind: "exchange" | "routine" | "single";
  entries: [Entry, ...Entry[]];
}

const ROUTINE = new Set(["turn", "seat", "declare", "scene", "move"]);
const OUTCOMES = new Set(["miss", "damage", "soak", "armor", "blast", "death", "landmate", "condition", "roll"]);
/** These carry on an exchange that waited for someone's answer. */
const ANSWERS = new Set(["points", "soak", "damage", "miss"]);

/** The roll that decided an exchange, or else the word that it has begun. */
export const attackOf = (entries: readonly Entry[]): Entry | undefined =>
  entries.findLast(({ kind }) => kind === "attack");

/** How it came out for its target, after any Character Points were spent. */
export function hasHit(entries: readonly Entry[]): boolean {
  const { effect = -1, target } = attackOf(entries) ?? {};
  if (entries.some((entry) => entry.kind === "miss" && entry.target === target)) return false;
  const turned = entries.some(({ kind }) => kind === "points") && entries.some(({ kind }) => kind === "damage");
  return effect >= 0 || turned;
}

/** Whether these entries, which are all of one change, start with more of the exchange. */
function resumes(exchange: readonly Entry[], change: readonly Entry[]): boolean {
  const [attack, first] = [attackOf(exchange), change[0]];
  if (!attack || !first) return false;
  if (attack.successes === undefined)
    return change.some((each) => each.kind === "attack" && each.actor === attack.actor);
  if (![attack.actor, attack.target].includes(first.actor) || !ANSWERS.has(first.kind)) return false;
  // Damage that the GM deals by hand has no source.
  return first.kind === "damage" ? first.source === attack.actor : !exchange.some(({ kind }) => kind === "damage");
}

function belongs(exchange: readonly Entry[], entry: Entry): boolean {
  if (entry.kind !== "attack") return OUTCOMES.has(entry.kind) || ANSWERS.has(entry.kind);
  const attack = attackOf(exchange);
  return attack?.successes === undefined && attack?.actor === entry.actor;
}

/** No passage has both entries that were undone and entries that stand. */
export function passagesIn(log: readonly Entry[], isUndone: (entry: Entry) => boolean): Passage[] {
  const passages: Passage[] = [];
  for (const [place, entry] of log.entries()) {
    const previous = passages.at(-1);
    const last = previous && isUndone(previous.entries[0]) === isUndone(entry) ? previous : undefined;
    const sameChange = log[place - 1]?.seq === entry.seq;
    if (last?.kind === "exchange" && belongs(last.entries, entry)) {
      if (sameChange || resumes(last.entries, changeFrom(log, place))) {
        last.entries.push(entry);
        continue;
      }
    }
    if (entry.kind === "attack") {
      // The target's Dodge or Parry is rolled first.
      const [before] = last?.kind === "single" && sameChange ? last.entries : [];
      const isReaction = before?.kind === "roll" && before.actor === entry.target;
      if (isReaction) passages.pop();
      passages.push({ kind: "exchange", entries: isReaction ? [before, entry] : [entry] });
    } else if (!ROUTINE.has(entry.kind) || entry.faces?.length) passages.push({ kind: "single", entries: [entry] });
    else if (last?.kind === "routine") last.entries.push(entry);
    else passages.push({ kind: "routine", entries: [entry] });
  }
  return passages;
}

function changeFrom(log: readonly Entry[], place: number): Entry[] {
  let end = place + 1;
  while (log[end]?.seq === log[place]?.seq) end++;
  return log.slice(place, end);
}
