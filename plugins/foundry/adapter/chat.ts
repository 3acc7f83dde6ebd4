/**
 * Cards as messages. Dice So Nice throws the rolls that an update adds to a message, and only those (its
 * `preUpdateChatMessage` hook counts them).
 */
import { rollData } from "../src/dice.ts";
import type { Card } from "../src/ports.ts";
import { plainCard } from "../src/text.ts";

const rollsOf = ({ thrown }: Card) =>
  thrown.filter(({ faces }) => faces?.length).map((entry) => JSON.stringify(rollData(entry)));

const wordsOf = ({ id, entries }: Card) => ({ _id: id, content: plainCard(entries), flags: { d6table: { entries } } });

export function newMessage(card: Card) {
  const { author = "", speaker } = card;
  const { alias, actorId = null, tokenId = null, sceneId = null } = speaker;
  const rolls = rollsOf(card);
  return {
    ...wordsOf(card),
    author: game.users.has(author) ? author : game.user.id,
    speaker: { alias, actor: actorId, token: tokenId, scene: sceneId },
    rolls,
    sound: rolls.length ? CONFIG.sounds.dice : null,
    whisper: [],
    blind: false,
  };
}

export const longerMessage = (card: Card) => ({
  ...wordsOf(card),
  rolls: [...(game.messages.get(card.id)?.toObject().rolls ?? []), ...rollsOf(card)],
});
