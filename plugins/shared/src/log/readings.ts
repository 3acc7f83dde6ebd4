/** What the log says about its own entries. */
import type { Entry } from "../client/messages.ts";

/** Foundry's chat holds many cards, and each update would have every one of them read the whole log. */
function oncePerLog<Reading>(read: (log: readonly Entry[]) => Reading): typeof read {
  const readings = new WeakMap<readonly Entry[], Reading>();
  return (log) => {
    const reading = readings.get(log) ?? read(log);
    readings.set(log, reading);
    return reading;
  };
}

export const undoneIn = oncePerLog((log): ReadonlySet<number> => new Set(log.flatMap((entry) => entry.undone ?? [])));

export const lastTarget = (log: readonly Entry[], attacker: string): string | undefined =>
  log.findLast(({ kind, actor }) => kind === "attack" && actor === attacker)?.target;

/** The faces of a target-number roll, die by die. */
export function chainsIn(faces: readonly number[]): number[][] {
  const chains: number[][] = [];
  for (const [place, face] of faces.entries()) {
    if (faces[place - 1] === 6) chains.at(-1)?.push(face);
    else chains.push([face]);
  }
  return chains;
}

/** By character, the entry of their latest check, for a form to offer. The server says whether it is still open. */
export const openChecks = oncePerLog((log): ReadonlyMap<string, Entry> => {
  const undone = undoneIn(log);
  const open = new Map<string, Entry>();
  for (const entry of log) {
    if (!entry.actor || entry.successes === undefined) continue;
    if ((entry.roll ?? entry.check) && !undone.has(entry.seq)) open.set(entry.actor, entry);
    else open.delete(entry.actor);
  }
  return open;
});
