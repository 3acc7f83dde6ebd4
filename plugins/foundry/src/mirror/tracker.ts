/** Foundry's combat tracker: who is in it, in what order, and whose turn it is. */
import { documentId } from "../document-id.ts";
import type { Combatant, Placement, Seated, World } from "../ports.ts";
import type { State } from "../shared.ts";
import { batch, type Step, type View } from "./step.ts";

/** Initiative here is only a place in the order. The gaps let the GM type a number between two others. */
const GAP = 10;

/** A pilot's token is their landmate's. */
export function placementOf({ landmates }: State, world: World, thing: string): Placement | undefined {
  const suit = Object.values(landmates).find(({ pilot }) => pilot === thing);
  return (suit && world.placement(suit.id)) ?? world.placement(thing);
}

function wanted({ table, state }: View, world: World): Seated[] {
  return (state.combat?.order ?? []).map((thing, place, order) => {
    const { name = "", wound_state } = state.characters[thing] ?? {};
    return {
      id: documentId(table, thing),
      thing,
      name,
      initiative: GAP * (order.length - place),
      defeated: wound_state === "dead",
      // Foundry offers End Turn to the players of a combatant's actor, so one with no token still needs that.
      actorId: world.linkedActorId(thing),
      ...placementOf(state, world, thing),
    };
  });
}

const differs = (have: Combatant, want: Seated) =>
  have.name !== want.name ||
  have.initiative !== want.initiative ||
  have.defeated !== want.defeated ||
  have.actorId !== want.actorId ||
  have.tokenId !== (want.tokenId ?? null);

const existence: Step = ({ table, state }, world) => {
  const tracker = world.tracker();
  if (state.combat) return tracker ? [] : [() => world.createTracker(documentId(table))];
  return tracker ? [() => world.deleteTracker(tracker.id)] : [];
};

const combatants: Step = (view, world) => {
  const tracker = world.tracker();
  if (!tracker || !view.state.combat) return [];
  const want = wanted(view, world);
  const have = new Map(tracker.turns.map((each) => [each.id, each]));
  const gone = [...have.keys()].filter((id) => !want.some((each) => each.id === id));
  const arrived = want.filter(({ id }) => !have.has(id));
  const changed = want.filter((each) => {
    const present = have.get(each.id);
    return present && differs(present, each);
  });
  return [
    ...batch(arrived, () => world.createCombatants(tracker.id, arrived)),
    ...batch(gone, () => world.deleteCombatants(tracker.id, gone)),
    ...batch(changed, () => world.updateCombatants(tracker.id, changed)),
  ];
};

/** `turn` is an index into Foundry's order, so it is looked up there, after the combatants are written. */
const turn: Step = ({ state: { combat } }, world) => {
  const tracker = world.tracker();
  if (!tracker || !combat) return [];
  const found = combat.turn ? tracker.turns.findIndex(({ thing }) => thing === combat.turn) : -1;
  const index = found < 0 ? null : found;
  const right = tracker.round === combat.round && tracker.turn === index;
  return right ? [] : [() => world.setTurn(tracker.id, combat.round, index)];
};

export const TRACKER = [existence, combatants, turn];
