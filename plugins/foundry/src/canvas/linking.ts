/** Which scene is the table's map. Changing it shelves the map that was there, so neither side loses anything. */
import { documentId } from "../document-id.ts";
import { type Point, randomId, type SeenMap, type Table, t } from "../shared.ts";
import { type Frame, frameOf, linkIn, sourceOf } from "./frame.ts";
import type { Scene, Scenes } from "./ports.ts";
import { placeOf } from "./tokens.ts";

/** Foundry's usual cell, and the longest side in pixels of a scene that is made from a map. */
const [CELL, LONGEST_SIDE] = [100, 16_000];

/** What to do about the active scene and the table's map. */
export type Course = { to: "wait" | "ask" | "settle" } | { to: "use" | "activate"; scene: Scene };

const shelvedFor = ({ state }: Table, scene: Scene) =>
  Object.values(state.encounters).find(
    (each) => !each.on_stage && each.map_source && each.map_source === sourceOf(scene),
  );

/** A title page or a handout is no map. */
function isGround(table: Table, scene: Scene): boolean {
  const frame = frameOf(scene);
  const isPeopled = scene.tokens().some((token) => !frame || placeOf({ frame }, token));
  return isPeopled || shelvedFor(table, scene) !== undefined || scene.walls().some(({ shape }) => shape);
}

/** Whichever side has changed leads the other. The GM is asked if that would end a fight, or set aside a map that no scene has. */
export function courseFor(table: Table, scenes: Scenes): Course {
  const [{ map, combat }, active, settled] = [table.state, scenes.active(), scenes.settled()];
  const linked = linkIn(scenes, map)?.scene;
  const sceneChanged = (active?.id ?? null) !== (settled.scene ?? null);
  const mapChanged = sourceOfMap(map) !== (settled.source ?? null);
  if (!sceneChanged && !mapChanged) return { to: "wait" };
  if (linked && linked.id === active?.id) return { to: "settle" };
  if (linked && !sceneChanged) return { to: "activate", scene: linked };
  if (map && !linked) return { to: "ask" };
  if (!active || !isGround(table, active)) return { to: "wait" };
  const isSafe = sceneChanged && frameOf(active) && !(map && combat);
  return isSafe ? { to: "use", scene: active } : { to: "ask" };
}

/** A map that is no scene's is told from the next such by its size. */
const sourceOfMap = (map?: SeenMap) => (map ? (map.source ?? `${map.width} by ${map.height}`) : null);

/** Leaves things as they are until one side changes. */
export const settle = ({ state }: Table, scenes: Scenes) =>
  scenes.settle({ scene: scenes.active()?.id ?? null, source: sourceOfMap(state.map) });

const newSource = (sceneId: string) => `${sceneId.toLowerCase()}-${documentId(randomId())}`;

/** What the scene had agreed with an earlier map is forgotten, or all that the new one lacks would seem to have been erased. */
async function startAfresh(scene: Scene, frame: Frame) {
  const nulled = (entries: object = {}) => Object.fromEntries(Object.keys(entries).map((key) => [key, null]));
  const [source, { walls, things }] = [newSource(scene.id), scene.agreed];
  await scene.agree({ source, frame: frame.key, walls: nulled(walls), things: nulled(things) });
  return { ...frame.size, source, fog: scene.hasVision };
}

/**
 * Besides the party, whoever has a token on the scene comes along, and so does whoever was not on the old map.
 * On a new map they wait off it until its walls are there, or the party would see all of it.
 */
function placesOn(table: Table, scene: Scene, frame?: Frame): Record<string, Point | null> {
  const elsewhere = table.things.filter(({ at }) => !at).map(({ id }) => [id, null]);
  const here = scene.tokens().filter(({ thing }) => table.thing(thing));
  return Object.fromEntries([
    ...elsewhere,
    ...here.map((token) => [token.thing, (frame && placeOf({ frame }, token)) ?? null]),
  ]);
}

/** Makes a scene the table's map, as it was left if it has been before. Its walls and tokens follow. */
export async function useScene(table: Table, scenes: Scenes, scene: Scene, frame: Frame): Promise<void> {
  const { client, state } = table;
  const shelved = shelvedFor(table, scene)?.id;
  if (!shelved && !state.map) {
    await client.command("map.set", await startAfresh(scene, frame));
    return;
  }
  const isNamed = Object.values(state.encounters).some(({ on_stage }) => on_stage);
  const shelve_as = isNamed ? undefined : linkIn(scenes, state.map)?.scene.name;
  let encounter = shelved;
  if (!encounter) {
    const map = await startAfresh(scene, frame);
    encounter = String((await client.command("encounter.save", { name: scene.name })).id);
    await client.command("map.set", { encounter, ...map }).catch(async (refusal) => {
      await client.command("encounter.remove", { encounter: String(encounter) });
      throw refusal;
    });
  }
  const isAsLeft = shelved && scene.agreed.frame === frame.key;
  await client.command("encounter.stage", {
    encounter,
    shelve_as,
    places: placesOn(table, scene, isAsLeft ? frame : undefined),
  });
}

/** Makes a new scene for the table's map. It is activated, and filled, as soon as the map names it. */
export async function makeScene(table: Table, scenes: Scenes, { width, height, grid, fog }: SeenMap): Promise<void> {
  const id = documentId(randomId());
  const [source, step] = [newSource(id), grid ?? 1];
  const distance = step * Math.ceil((Math.max(width, height) * CELL) / step / LONGEST_SIDE);
  const pixels = (metres: number) => Math.max(Math.round((metres * CELL) / distance), 1);
  const name = Object.values(table.state.encounters).find(({ on_stage }) => on_stage)?.name ?? t("The table's map");
  const size = { width: pixels(width), height: pixels(height), cell: CELL, distance, square: grid !== undefined };
  await scenes.create({ id, name, source, hasVision: fog, ...size });
  await settle(table, scenes);
  await table.client.command("map.set", { source });
}
