/** Gathers the log's entries into what a reader takes in at once. */
import type { Entry } from "../client/messages.ts";
import { attackOf, continues, ends, isReaction, isRolled } from "./exchanges.ts";

export interface Passage {
  /** An `exchange` is an attack with all that came of it, and a `routine` a run of lines that seldom matter. */
  kind: "exchange" | "routine" | "single";
  entries: [Entry, ...Entry[]];
}

const ROUTINE = new Set(["turn", "seat", "declare", "scene", "move"]);
const OUTCOMES = new Set("miss damage soak armor blast death landmate condition roll points karma".split(" "));

function belongs(exchange: readonly Entry[], entry: Entry): boolean {
  if (entry.kind !== "attack") return OUTCOMES.has(entry.kind);
  const attack = attackOf(exchange);
  return !isRolled(attack) && attack?.actor === entry.actor;
}

/**
 * No passage has both entries that were undone and entries that stand.
 * An exchange comes after whatever was said while it waited, so that its result is at the end of the log.
 */
export function passagesIn(log: readonly Entry[], isUndone: (entry: Entry) => boolean): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  for (const [place, entry] of log.entries()) {
    const isAlike = (passage?: Passage) => passage && isUndone(passage.entries[0]) === isUndone(entry);
    const last = passages.at(-1);
    if (open && isAlike(open) && belongs(open.entries, entry)) {
      const startsChange = log[place - 1]?.seq !== entry.seq;
      if (startsChange ? continues(open.entries, changeFrom(log, place)) : last === open) {
        open.entries.push(entry);
        passages.push(...passages.splice(passages.lastIndexOf(open), 1));
        continue;
      }
    }
    if (open && ends(open.entries, entry)) open = undefined;
    if (entry.kind === "attack") {
      // The Dodges and Parries are rolled first.
      const start = passages.findLastIndex((each) => !(isAlike(each) && isLoneReaction(each))) + 1;
      open = { kind: "exchange", entries: [entry] };
      open.entries.unshift(...passages.splice(start).flatMap(({ entries }) => entries));
      passages.push(open);
    } else if (!ROUTINE.has(entry.kind) || entry.faces?.length) passages.push({ kind: "single", entries: [entry] });
    else if (last?.kind === "routine" && isAlike(last)) last.entries.push(entry);
    else passages.push({ kind: "routine", entries: [entry] });
  }
  return passages;
}

const isLoneReaction = ({ kind, entries }: Passage) => kind === "single" && isReaction(entries[0]);

function changeFrom(log: readonly Entry[], place: number): Entry[] {
  let end = place + 1;
  while (log[end]?.seq === log[place]?.seq) end++;
  return log.slice(place, end);
}
