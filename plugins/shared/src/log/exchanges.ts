/** An exchange is an attack with all that came of it. One that waits for answers is logged over several changes. */
import type { Entry } from "../client/messages.ts";

/** What follows an attack's dice in a later change. */
const SEQUELS = new Set(["points", "karma", "soak", "miss", "blast"]);
const ENDINGS = new Set(["undo", "combat", "round"]);

const isAttack = ({ kind }: Entry) => kind === "attack";

/** The roll that decided an exchange, or else the word that it has begun. */
export const attackOf = (entries: readonly Entry[]): Entry | undefined => entries.findLast(isAttack);

/** An attack that waits on a reaction is logged twice: without dice, and then with them. */
export const isRolled = (attack?: Entry): boolean => attack?.successes !== undefined;

export const isReaction = (entry?: Entry): boolean => entry?.reaction === true;

const involves = (exchange: readonly Entry[], id?: string) =>
  id !== undefined && exchange.some(({ actor, target }) => id === actor || id === target);

/** Whether a later change starts with more of the exchange. */
export function continues(exchange: readonly Entry[], change: readonly Entry[]): boolean {
  const [begun, attack, first] = [attackOf(exchange), change.find(isAttack), change[0]];
  if (!isRolled(begun)) {
    // A reaction belongs to the attack that follows it in its change, which may be someone else's.
    return attack ? isRolled(attack) && (!begun || attack.actor === begun.actor) : isReaction(first);
  }
  // Damage that the GM deals by hand has no source.
  const { kind = "", actor, source } = first ?? {};
  return involves(exchange, source) || (SEQUELS.has(kind) && involves(exchange, actor));
}

/** Whether an entry from outside the exchange shows that it is over. What others say or roll meanwhile does not. */
export const ends = (exchange: readonly Entry[], { kind, actor }: Entry): boolean =>
  ENDINGS.has(kind) || involves(exchange, actor);

/** Everyone whom it hit or missed, its target first. */
export function targetsOf(entries: readonly Entry[]): string[] {
  const attack = attackOf(entries);
  const struck = entries.map(({ kind, actor, target }) => (kind === "miss" ? target : kind === "damage" && actor));
  return [...new Set([attack?.target, ...struck].flatMap((id) => (id && id !== attack?.actor ? id : [])))];
}

/** How it came out, after any Character Points were spent. A spray has hit if it hit anyone. */
export function hasHit(entries: readonly Entry[]): boolean {
  const { effect = -1, actor, target } = attackOf(entries) ?? {};
  const harmed = entries.some((entry) => entry.kind === "damage" && entry.actor !== actor);
  if (entries.some((entry) => entry.kind === "miss" && entry.target === target)) return harmed;
  return effect >= 0 || (harmed && entries.some(({ kind }) => kind === "points"));
}
