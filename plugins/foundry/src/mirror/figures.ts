/** Actors and tokens: their names, art, bars, players and status icons. */
import { documentId } from "../document-id.ts";
import { lookOf } from "../looks.ts";
import type { Figure, FigureChange, NewActor, Side, World } from "../ports.ts";
import { kindOf, pointsOf, type State, stateOf, type Thing, thingIn } from "../shared.ts";
import { ICONS } from "../states.ts";
import { usersIn } from "../users.ts";
import { batch, type Step } from "./step.ts";

/** A landmate's token is moved by whoever plays its pilot. */
function playersOf(state: State, thing: Thing): string[] {
  return usersIn(state, thingIn(state, thing.pilot ?? thing.id)?.owners ?? []).sort();
}

function sideOf(state: State, { id, pilot }: Thing): Side {
  const character = state.characters[pilot ?? id];
  if (!character) return "none";
  if (character.npc) return "foe";
  return pilot ? "ally" : "player";
}

function changeFor(state: State, world: World, figure: Figure): FigureChange[] {
  const thing = thingIn(state, figure.thing);
  if (!thing) return [];
  const change: Omit<FigureChange, "uuid"> = {};
  const points = pointsOf(thing);
  for (const part of ["value", "max"] as const) {
    const known = part === "max" ? points?.most : points?.left;
    if (known === undefined || figure.bar[part] === undefined) continue;
    // Other systems, such as dnd5e, store nothing below 0.
    const wanted = world.companion ? known : Math.max(0, known);
    if (figure.bar[part] !== wanted) change.bar = { ...change.bar, [part]: wanted };
  }
  if (figure.linked) {
    const now = playersOf(state, thing);
    if (now.join() !== figure.players.join()) change.players = { now, before: figure.players };
    if (world.companion && figure.name !== thing.name) change.name = thing.name;
  }
  return Object.keys(change).length ? [{ uuid: figure.uuid, ...change }] : [];
}

export const actorFor = (table: string, state: State, thing: Thing): NewActor => ({
  id: documentId(table, thing.id),
  thing: thing.id,
  name: thing.name,
  type: kindOf(state, thing.id),
  side: sideOf(state, thing),
  look: lookOf(state, thing),
});

const newActors: Step = ({ table, state }, world) => {
  if (!world.companion) return [];
  const bound = new Set(world.figures().map(({ thing }) => thing));
  const actors = [state.characters, state.landmates, state.cover]
    .flatMap((things) => Object.values<Thing>(things))
    .filter(({ id }) => !bound.has(id))
    .map((thing) => actorFor(table, state, thing));
  // An actor that the GM has bound to something else keeps its id, and is left alone.
  return batch(
    actors.filter(({ id }) => !world.hasActor(id)),
    world.createActors,
  );
};

/** Only when the side changes, so that the GM's own choice of sight stands until then. */
const sides: Step = ({ state }, world) =>
  world.figures().flatMap(({ uuid, thing: id, linked, side }) => {
    const thing = thingIn(state, id);
    const wanted = world.companion && linked && thing && sideOf(state, thing);
    return wanted && wanted !== side ? [() => world.setSide(uuid, wanted)] : [];
  });

/** Another system's actors keep their own looks, unless they were made here. */
const looks: Step = ({ state }, world) =>
  world.figures().flatMap(({ uuid, thing: id, look, pictures }) => {
    const thing = thingIn(state, id);
    if (!thing || !(world.companion || look)) return [];
    const wanted = lookOf(state, thing);
    const right = [look?.picture, ...pictures].every((picture) => picture === wanted.picture);
    return right ? [] : [() => world.setLook(uuid, wanted)];
  });

const linkedActors: Step = ({ state }, world) =>
  batch(
    world.figures().flatMap((figure) => (figure.linked ? changeFor(state, world, figure) : [])),
    world.updateActors,
  );

const unlinkedTokens: Step = ({ state }, world) =>
  world
    .figures()
    .flatMap((figure) => (figure.linked ? [] : changeFor(state, world, figure)))
    .map((change) => () => world.updateToken(change));

const icons: Step = ({ state }, world) =>
  world.figures().flatMap(({ uuid, thing: id, states }) => {
    const thing = thingIn(state, id);
    const wanted = (thing && stateOf(thing)) ?? "";
    const missing = wanted in ICONS && !states.includes(wanted);
    const stale = states.filter((each) => each !== wanted);
    return [
      ...batch(stale, () => world.removeStates(uuid, stale)),
      ...(missing ? [() => world.addState(uuid, documentId(wanted), wanted)] : []),
    ];
  });

/** An unlinked token inherits from its actor, so it is compared only once the actor is right. */
export const FIGURES = [newActors, sides, looks, linkedActors, unlinkedTokens, icons];
