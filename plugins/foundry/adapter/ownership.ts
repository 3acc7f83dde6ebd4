import type { Handover } from "../src/ports.ts";

const isOwner = (actor: Actor, user: string) => actor.ownership[user] === CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER;

/** The users with a level of their own on it, short of Owner. */
export const nonOwners = (actor: Actor): string[] =>
  Object.keys(actor.ownership).filter((user) => user !== "default" && !isOwner(actor, user));

/** How an actor's owners differ from the players that the mirror last wrote. A GM owns whatever they create. */
export function handoverOf(actor: Actor): Handover {
  const written = actor.flags.d6table?.players ?? [];
  const players = game.users.filter(({ isGM }) => !isGM).map(({ id }) => id);
  return {
    granted: players.filter((user) => isOwner(actor, user) && !written.includes(user)),
    withdrawn: players.filter((user) => !isOwner(actor, user) && written.includes(user)),
  };
}
