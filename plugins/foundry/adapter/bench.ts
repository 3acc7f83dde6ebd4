/**
 * The self-test's scratch documents. Nothing here activates or views a scene or an encounter, or makes a sound.
 * The button in the settings is a menu whose window only starts the test, registered as dnd5e registers its own.
 */
import { documentId } from "../src/document-id.ts";
import type { Bench } from "../src/ports.ts";
import { isScratch, SCRATCH_ENCOUNTER, SCRATCH_NAME } from "../src/self-test/scratch.ts";
import { statusId } from "../src/states.ts";
import { wordKey } from "../src/text.ts";
import { boundTokens, thingOfActor, thingOfToken } from "./bindings.ts";
import { centreOf, portOf, wallOf } from "./canvas-scenes.ts";
import { newMessage } from "./chat.ts";
import { LISTS } from "./private-rows.ts";
import { barPath } from "./settings.ts";
import { mirrored, trackerOf } from "./world.ts";

/** The scene, the encounter and the message all have it, so that a later run can find what an earlier one left. */
const ID = documentId(SCRATCH_ENCOUNTER);
/** Pixels to a square, which is a metre. */
const SIZE = 100;

function found<Found>(what: string, value: Found | null | undefined): Found {
  if (!value) throw new Error(`Foundry has no ${what}. Another module may have stopped it from being made.`);
  return value;
}

const scene = () => found("scratch scene", game.scenes.get(ID));
const tokenOf = (thing: string) =>
  found(
    "such token",
    boundTokens().find((token) => thingOfToken(token) === thing),
  );
const actorOf = (thing: string) => found("such actor", tokenOf(thing).actor);

function leftovers(): { delete(options: object): Promise<unknown> }[] {
  const actors = game.actors.filter((actor) => isScratch(thingOfActor(actor)));
  return [game.messages.get(ID), game.combats.get(ID), game.scenes.get(ID), ...actors].flatMap((each) => each ?? []);
}

export const bench: Bench = {
  surroundings: () => [
    `Foundry ${game.version}, system ${game.system.id} ${game.system.version}`,
    `Modules: ${[...game.modules.values()].flatMap(({ active, id, version }) => (active ? `${id} ${version}` : [])).join(", ")}`,
    `${navigator.userAgent}, over ${location.protocol.slice(0, -1)}`,
  ],
  everythingStored() {
    const collections = [game.users, game.actors, game.scenes, game.combats, game.messages, game.macros];
    const settings = game.settings.storage.get("world");
    return JSON.stringify([settings, ...collections.map(({ contents }) => contents.map((each) => each._source))]);
  },
  offersState: (state) => Object.values(CONFIG.statusEffects).some(({ id }) => id === statusId(state)),
  missingLists: () => Object.values(LISTS).filter((list) => !document.querySelector(list)),

  async createScene() {
    const grid = { type: CONST.GRID_TYPES.SQUARE, size: SIZE, distance: 1, units: "m" };
    const size = { width: 20 * SIZE, height: 20 * SIZE, padding: 0 };
    const data = { _id: ID, name: SCRATCH_NAME, active: false, navigation: false, grid, ...size };
    await Scene.implementation.createDocuments([data], mirrored(true));
  },
  async placeToken(actorId, [x, y], thing) {
    const actor = found("scratch actor", game.actors.get(actorId));
    const half = (actor.prototypeToken.width ?? 1) / 2;
    const own = thing ? { actorLink: false, flags: { d6table: { thing, look: actor.flags.d6table?.look } } } : {};
    const token = await actor.getTokenDocument(
      { x: (x - half) * SIZE, y: (y - half) * SIZE, ...own },
      { parent: scene() },
    );
    await scene().createEmbeddedDocuments("Token", [token.toObject()], mirrored());
  },
  token(thing) {
    const token = tokenOf(thing);
    const { x, y } = centreOf(token);
    const side = (["foe", "neutral", "friend"] as const)[(token.disposition ?? 0) + 1];
    return { picture: token.texture.src, squares: token.width, side, at: [x / SIZE, y / SIZE] };
  },
  loadPicture: (src) =>
    Object.assign(new Image(), { src })
      .decode()
      .catch(() => Promise.reject(new Error(`${src} did not load.`))),
  toggleState: (thing, state) => actorOf(thing).toggleStatusEffect(statusId(state), { active: true }),
  typeInBar: (thing, change) => actorOf(thing).modifyTokenAttribute(barPath(), change, true, true),
  async tryWall([x0, y0], [x1, y1]) {
    await scene().createEmbeddedDocuments("Wall", [{ c: [x0 * SIZE, y0 * SIZE, x1 * SIZE, y1 * SIZE] }], mirrored());
    const wall = found("scratch wall", scene().walls.contents.at(-1));
    const before = wallOf(wall).shape?.kind;
    await wall.update({ flags: { d6table: { low: true } } });
    return [before, wallOf(wall).shape?.kind];
  },
  moveToken: (thing, [x, y]) => portOf(scene()).moveToken(tokenOf(thing).id ?? "", [{ x: x * SIZE, y: y * SIZE }]),
  // The rulers show this straight line, which the published types for 13 leave out.
  measure(...things) {
    const path = things.map((thing) => centreOf(tokenOf(thing)));
    return Number(foundry.utils.getProperty(scene().grid.measurePath(path, {}), "euclidean"));
  },

  tracking: {
    tracker() {
      const combat = game.combats.get(ID);
      return combat && trackerOf(combat);
    },
    // It belongs to the scratch scene, so no tracker shows it.
    createTracker: () => Combat.implementation.createDocuments([{ _id: ID, scene: ID, active: false }], mirrored(true)),
    setTurn: async (id, round, turn) => game.combats.get(id)?.update({ round, turn }, mirrored()),
  },

  /** Foundry tells everyone of a whisper that has a roll in it, so the roll is read without being posted. */
  async tryCard(card) {
    const { rolls, ...data } = newMessage(card);
    const whisper = { ...data, _id: ID, sound: null, whisper: [game.user.id] };
    await ChatMessage.implementation.createDocuments([whisper], mirrored(true));
    const message = found("scratch message", game.messages.get(ID));
    const dice = rolls.flatMap((roll) => Roll.fromJSON(roll).dice);
    return {
      alias: message.speaker.alias,
      drawn: (await message.renderHTML()).querySelector("d6-foundry-card") !== null,
      faces: dice.flatMap(({ results }) => results.map(({ result }) => result)),
    };
  },

  /** One that will not go does not keep the others. */
  async sweep() {
    const errors: unknown[] = [];
    for (const each of leftovers()) await each.delete(mirrored()).catch((error) => errors.push(error));
    if (leftovers().length)
      throw new Error(`${leftovers().length} scratch documents could not be deleted. ${errors.join(" ")}`);
  },
};

export function registerSelfTest(start: () => void): void {
  class Starter extends foundry.applications.api.ApplicationV2 {
    override async render() {
      start();
      return this;
    }
  }
  game.settings.registerMenu("d6table", "selfTest", {
    name: wordKey("Self-test"),
    label: wordKey("Run the self-test"),
    hint: wordKey("Tries the module in a scene of its own, and gives a report to paste."),
    icon: "fa-solid fa-list-check",
    type: Starter,
    restricted: true,
  });
}
