import type { Bar, FigureChange, Seated, Tracker, World } from "../src/ports.ts";
import { statesAmong, statusId } from "../src/states.ts";
import { boundActors, boundTokens, thingOfActor, thingOfToken } from "./bindings.ts";
import { longerMessage, newMessage } from "./chat.ts";
import { lookOn, picturesOn, tokensOf, tokenWearing, wear } from "./looks.ts";
import { nonOwners } from "./ownership.ts";
import { actorType, barPath, isCompanion } from "./settings.ts";
import { levelOn, tokenOn } from "./sides.ts";

const { getProperty, expandObject } = foundry.utils;

/** Marks the mirror's writes, so that they are not taken for edits and sent back. Foundry adds to the options it is given. */
export const mirrored = (keepId = false) => ({ d6table: true, render: true, keepId });
export const isMirrored = (options: object): boolean => "d6table" in options;

/** `unset` stands for a part that is null, as dnd5e stores a maximum that it works out by itself. */
export function barIn(system: object | undefined, unset?: number): Bar {
  const bar = barPath() && system ? (getProperty(system, barPath()) as Record<string, unknown> | undefined) : undefined;
  const number = (value: unknown) => (typeof value === "number" ? value : value === null ? unset : undefined);
  return { value: number(bar?.value), max: number(bar?.max) };
}

export const thingOfCombatant = ({ flags, token, actor }: Combatant): string | undefined =>
  flags.d6table?.thing ?? (token ? thingOfToken(token) : actor ? thingOfActor(actor) : undefined);

export const followsTable = (combat: Combat | null): boolean => combat?.flags.d6table?.follows === true;

export const trackerOf = (combat: Combat): Tracker => ({
  id: combat.id ?? "",
  round: combat.round,
  turn: combat.turn ?? null,
  turns: combat.turns.map(({ id, flags, name, initiative, defeated, tokenId, actorId }) => ({
    id: id ?? "",
    thing: flags.d6table?.thing,
    name: name ?? "",
    initiative: initiative ?? null,
    defeated,
    tokenId: tokenId ?? null,
    actorId: actorId ?? null,
  })),
});

const actorAt = (uuid: string) => boundActors().find((actor) => actor.uuid === uuid);

function actorData({ uuid, name, bar, players }: FigureChange): Actor.UpdateData {
  const { NONE, OWNER } = CONST.DOCUMENT_OWNERSHIP_LEVELS;
  const asAnyone = actorAt(uuid)?.ownership.default ?? NONE;
  const levels = (users: string[], level: number) => Object.fromEntries(users.map((user) => [user, level]));
  return {
    ...(name && { name, prototypeToken: { name } }),
    ...(bar && { system: expandObject({ [barPath()]: bar }) }),
    ...(players && {
      ownership: { ...levels(players.before, asAnyone), ...levels(players.now, OWNER) },
      flags: { d6table: { players: players.now } },
    }),
  } as Actor.UpdateData;
}

const combatantData = ({ id, thing, tokenId, sceneId, actorId, ...shown }: Seated) => ({
  ...shown,
  _id: id,
  tokenId: tokenId ?? null,
  sceneId: sceneId ?? null,
  actorId: actorId ?? null,
  flags: { d6table: { thing } },
});

export const world: World = {
  get companion() {
    return isCompanion();
  },
  figures: () =>
    boundActors().map((actor) => ({
      uuid: actor.uuid,
      thing: thingOfActor(actor) ?? "",
      linked: !actor.token,
      name: actor.name,
      bar: barIn(actor._source.system, Number.NaN),
      states: actor.effects.contents.flatMap((effect) => statesAmong(effect.statuses)),
      players: actor.flags.d6table?.players ?? [],
      side: actor.flags.d6table?.side,
      look: lookOn(actor),
      pictures: picturesOn(actor),
    })),
  placement(thing) {
    const token = boundTokens().find((each) => thingOfToken(each) === thing);
    return token?.id && token.parent?.id
      ? { tokenId: token.id, sceneId: token.parent.id, actorId: token.actorId ?? null }
      : undefined;
  },
  linkedActorId: (thing) => game.actors.find((actor) => thingOfActor(actor) === thing)?.id ?? null,
  tracker() {
    const combat = game.combats.find(followsTable);
    return combat && trackerOf(combat);
  },
  hasActor: (id) => game.actors.has(id),
  entriesOnCard: (id) => game.messages.get(id)?.flags.d6table?.entries?.length ?? 0,
  bookmark: () => ({ seq: 0, at: 0, ...game.settings.get("d6table", "bookmark") }),

  createActors: (actors) =>
    Actor.implementation.createDocuments(
      actors.map(({ id, thing, name, type, side, look }) => ({
        _id: id,
        name,
        type: actorType(type),
        img: look.picture,
        ownership: { default: levelOn(side) },
        flags: { d6table: { thing, side, look } },
        prototypeToken: {
          actorLink: true,
          displayName: CONST.TOKEN_DISPLAY_MODES.HOVER,
          displayBars: CONST.TOKEN_DISPLAY_MODES.ALWAYS,
          ...tokenOn(side),
          ...tokenWearing(look),
        },
      })),
      mirrored(true),
    ),
  updateActors: (changes) =>
    Actor.implementation.updateDocuments(
      changes.map((change) => ({ ...actorData(change), _id: actorAt(change.uuid)?.id })),
      mirrored(),
    ),
  async setSide(uuid, side) {
    const actor = actorAt(uuid);
    if (!actor) return;
    for (const token of tokensOf(actor)) await token.update(tokenOn(side), mirrored());
    const ownership = Object.fromEntries(["default", ...nonOwners(actor)].map((user) => [user, levelOn(side)]));
    await actor.update({ ownership, prototypeToken: tokenOn(side), flags: { d6table: { side } } }, mirrored());
  },
  async setLook(uuid, look) {
    const actor = actorAt(uuid);
    if (actor) await wear(actor, look, mirrored);
  },
  updateToken: async (change) => actorAt(change.uuid)?.update(actorData(change), mirrored()),
  async addState(uuid, _id, state) {
    const effect = await ActiveEffect.implementation.fromStatusEffect(statusId(state));
    effect.updateSource({ flags: { core: { overlay: state === "dead" || state === "destroyed" } } });
    // The HUD looks a status up by its id, if the system gave it one.
    const data = { ...effect.toObject(), _id: effect.id ?? _id };
    await actorAt(uuid)?.createEmbeddedDocuments("ActiveEffect", [data], mirrored(true));
  },
  async removeStates(uuid, states) {
    const actor = actorAt(uuid);
    const stale = actor?.effects.filter((effect) => states.some((state) => effect.statuses.has(statusId(state))));
    await actor?.deleteEmbeddedDocuments("ActiveEffect", stale?.flatMap(({ id }) => id ?? []) ?? [], mirrored());
  },
  createTracker: (_id) =>
    Combat.implementation.createDocuments(
      [{ _id, scene: null, active: false, flags: { d6table: { follows: true } } }],
      mirrored(true),
    ),
  deleteTracker: async (id) => game.combats.get(id)?.delete(mirrored()),
  createCombatants: async (id, all) =>
    game.combats.get(id)?.createEmbeddedDocuments("Combatant", all.map(combatantData), mirrored(true)),
  updateCombatants: async (id, all) =>
    game.combats.get(id)?.updateEmbeddedDocuments("Combatant", all.map(combatantData), mirrored()),
  deleteCombatants: async (id, ids) => game.combats.get(id)?.deleteEmbeddedDocuments("Combatant", ids, mirrored()),
  // A tracker that shows another encounter turns to this one when it becomes active, but not if it was created so.
  setTurn: async (id, round, turn) => game.combats.get(id)?.update({ round, turn, active: true }, mirrored()),
  postCards: (cards) => ChatMessage.implementation.createDocuments(cards.map(newMessage), mirrored(true)),
  extendCards: (cards) => ChatMessage.implementation.updateDocuments(cards.map(longerMessage), mirrored()),
  setBookmark: (bookmark) => game.settings.set("d6table", "bookmark", bookmark),
};
