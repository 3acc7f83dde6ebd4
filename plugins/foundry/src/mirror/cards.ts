/** Chat: one card for each change at the table. */
import { documentId } from "../digest.ts";
import type { Card } from "../ports.ts";
import type { Entry } from "../shared.ts";
import { userNamed } from "../users.ts";
import { batch, type Step } from "./step.ts";

const BACKLOG = 100;
/** More dice than this at once are a backlog, and would bury the screen. */
const THROWN = 3;
const ASIDES = new Set(["turn", "seat", "declare"]);

function changesIn(log: readonly Entry[]): Entry[][] {
  const changes = new Map<number, Entry[]>();
  for (const entry of log) changes.set(entry.seq, [...(changes.get(entry.seq) ?? []), entry]);
  return [...changes.values()];
}

/** The bookmark keeps a deleted card deleted. It has a time as well, since `seq` falls back when a backup is restored. */
export const cards: Step = ({ table, state, log }, world) => {
  const bookmark = world.bookmark();
  const fresh = log.filter(({ seq, at, kind }) => (seq > bookmark.seq || at > bookmark.at) && !ASIDES.has(kind));
  const last = fresh.at(-1);
  if (!last) return [];
  const unposted = changesIn(fresh)
    .slice(-BACKLOG)
    .map((entries, place, all): Card => {
      const { seq = 0, at = 0, by, actor = "" } = entries[0] ?? {};
      // Another system may draw the actor's name and portrait on the card, which would unmask an NPC.
      const named = world.companion || state.characters[actor]?.npc === false;
      return {
        id: documentId(table, seq, at),
        entries,
        thrown: place >= all.length - THROWN,
        author: userNamed(state, by),
        actorId: named ? world.linkedActorId(actor) : null,
      };
    })
    .filter(({ id }) => !world.hasCard(id));
  const at = Math.max(...fresh.map((entry) => entry.at));
  return [...batch(unposted, world.postCards), () => world.setBookmark({ seq: last.seq, at })];
};
