/** What the log says about its own entries. */
import type { Entry } from "./client/messages.ts";

export const undoneIn = (log: readonly Entry[]): Set<number> => new Set(log.flatMap((entry) => entry.undone ?? []));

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

/** The last roll of each character who has one that stands, the newest first. */
export function latestRolls(log: readonly Entry[]): Entry[] {
  const undone = undoneIn(log);
  const latest = new Map<string, Entry>();
  for (const entry of log) {
    if (entry.actor && entry.successes !== undefined && !undone.has(entry.seq)) latest.set(entry.actor, entry);
  }
  return [...latest.values()].sort((one, other) => other.seq - one.seq);
}

/** By character, the entry of the check that they can still spend Character Points on. */
export function openChecks(log: readonly Entry[]): Map<string, Entry> {
  const undone = undoneIn(log);
  const open = new Map<string, Entry>();
  for (const entry of log) {
    if (!entry.actor || entry.successes === undefined) continue;
    if (entry.check && !undone.has(entry.seq)) open.set(entry.actor, entry);
    else open.delete(entry.actor);
  }
  return open;
}
