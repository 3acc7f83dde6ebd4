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

export interface OpenCheck {
  /** The last entry that changed it. */
  entry: Entry;
  check: string;
  takesPoints: boolean;
}

/** By character, the check that they can still do something about. */
export function openChecks(log: readonly Entry[]): Map<string, OpenCheck> {
  const undone = undoneIn(log);
  const open = new Map<string, OpenCheck>();
  // Only the first entry of a test against a target number says that it is one.
  const tests = new Set<string>();
  for (const entry of log) {
    if (!entry.actor || entry.successes === undefined) continue;
    const { check, tn } = entry;
    if (check && tn !== undefined) tests.add(check);
    if (check && !undone.has(entry.seq)) open.set(entry.actor, { entry, check, takesPoints: !tests.has(check) });
    else open.delete(entry.actor);
  }
  return open;
}
