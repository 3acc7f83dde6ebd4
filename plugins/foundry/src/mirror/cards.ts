/** Chat: one card for each change at the table, or for all the changes of one attack. */
import { documentId } from "../document-id.ts";
import { changesIn, exchangesIn, leadOf } from "../exchanges.ts";
import type { Card, Speaker, World } from "../ports.ts";
import { type Entry, type State, thingIn } from "../shared.ts";
import { userNamed } from "../users.ts";
import { batch, type Step } from "./step.ts";
import { placementOf } from "./tracker.ts";

const BACKLOG = 100;
/** More dice than this at once are a backlog, and would bury the screen. */
const THROWN = 3;

export function speakerOf(state: State, world: World, entries: Entry[]): Speaker {
  const { by = "", actor } = leadOf(entries);
  const thing = thingIn(state, actor);
  if (!thing) return { alias: by };
  // Another system may draw the actor's name and portrait on the card, which would unmask an NPC.
  if (!world.companion && thing.npc !== false) return { alias: thing.name };
  return { alias: thing.name, actorId: world.linkedActorId(thing.id), ...placementOf(state, world, thing.id) };
}

/** The bookmark keeps a deleted card deleted. It has a time as well, since `seq` falls back when a backup is restored. */
export const cards: Step = ({ table, state, log }, world) => {
  const bookmark = world.bookmark();
  const isFresh = ({ seq, at }: Entry) => seq > bookmark.seq || at > bookmark.at;
  const idOf = ([first]: Entry[]) => documentId(table, first?.seq ?? 0, first?.at ?? 0);
  const changes = changesIn(log);
  const fresh = changes.flat().filter(isFresh);
  const last = fresh.at(-1);
  if (!last) return [];
  const unposted = exchangesIn(changes)
    .filter((exchange) => exchange.some(isFresh))
    .slice(-BACKLOG)
    .flatMap((exchange, place, all): Card[] => {
      const entries = world.entriesOnCard(idOf(exchange)) ? exchange : exchange.filter(isFresh);
      const id = idOf(entries);
      const posted = world.entriesOnCard(id);
      if (posted >= entries.length) return [];
      const thrown = place >= all.length - THROWN ? entries.slice(posted) : [];
      const [author, speaker] = [userNamed(state, entries[0]?.by), speakerOf(state, world, entries)];
      return [{ id, entries, thrown, author, speaker }];
    });
  const begun = unposted.filter(({ id }) => world.entriesOnCard(id));
  const others = unposted.filter((card) => !begun.includes(card));
  const at = Math.max(...fresh.map((entry) => entry.at));
  return [
    ...batch(begun, world.extendCards),
    ...batch(others, world.postCards),
    () => world.setBookmark({ seq: last.seq, at }),
  ];
};
