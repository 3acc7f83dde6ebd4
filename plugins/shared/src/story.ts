/** What the log says about its own entries. */
import type { Entry } from "./client/messages.ts";

export const undoneIn = (log: readonly Entry[]): Set<number> => new Set(log.flatMap((entry) => entry.undone ?? []));

export const lastTarget = (log: readonly Entry[], attacker: string): string | undefined =>
  log.findLast(({ kind, actor }) => kind === "attack" && actor === attacker)?.target;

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
