/** Actors and tokens: their names, bars, players and status icons. */
import { documentId } from "../digest.ts";
import type { Figure, FigureChange, NewActor, World } from "../ports.ts";
import { pointsOf, type State, stateOf, type Thing, thingIn } from "../shared.ts";
import { ICONS } from "../states.ts";
import { batch, type Step } from "./step.ts";

/** A landmate's token is moved by whoever plays its pilot. */
function playersOf(state: State, thing: Thing): string[] {
  const seats = thingIn(state, thing.pilot ?? thing.id)?.owners ?? [];
  return seats.flatMap((id) => (state.seats[id] as { user?: string } | undefined)?.user ?? []).sort();
}

function changeFor(state: State, world: World, figure: Figure): FigureChange[] {
  const thing = thingIn(state, figure.thing);
  if (!thing) return [];
  const change: Omit<FigureChange, "uuid"> = {};
  const points = pointsOf(thing);
  for (const part of ["value", "max"] as const) {
    const wanted = part === "max" ? points?.most : points?.left;
    if (wanted === undefined || figure.bar[part] === undefined || figure.bar[part] === wanted) continue;
    change.bar = { ...change.bar, [part]: wanted };
  }
  if (figure.linked) {
    const now = playersOf(state, thing);
    if (now.join() !== figure.players.join()) change.players = { now, before: figure.players };
    if (world.companion && figure.name !== thing.name) change.name = thing.name;
  }
  return Object.keys(change).length ? [{ uuid: figure.uuid, ...change }] : [];
}

const newActors: Step = ({ table, state }, world) => {
  if (!world.companion) return [];
  const bound = new Set(world.figures().map(({ thing }) => thing));
  const unbound = (things: Record<string, Thing>, type: NewActor["type"]) =>
    Object.values(things)
      .filter(({ id }) => !bound.has(id))
      .map(({ id, name, npc = false }) => ({ id: documentId(table, id), thing: id, name, type, hostile: npc }));
  const actors = [...unbound(state.characters, "character"), ...unbound(state.landmates, "landmate")];
  // An actor that the GM has bound to something else keeps its id, and is left alone.
  return batch(
    actors.filter(({ id }) => !world.hasActor(id)),
    world.createActors,
  );
};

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
export const FIGURES = [newActors, linkedActors, unlinkedTokens, icons];
