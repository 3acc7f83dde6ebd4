/** Edits made with Foundry's own controls are stopped in the browser that makes them, and become commands. */
import type { Edits } from "../src/edits.ts";
import { statesAmong } from "../src/states.ts";
import { thingOfActor, thingOfToken } from "./bindings.ts";
import { handoverOf } from "./ownership.ts";
import { barPath } from "./settings.ts";
import { barIn, followsTable, isMirrored, thingOfCombatant, trackerOf } from "./world.ts";

const { getProperty } = foundry.utils;

/** Foundry takes `false` from a hook as a veto. */
function instead(command: () => unknown): false {
  command();
  return false;
}

export function vetoFigureEdits(editsOf: (thing: string) => Edits): void {
  // Only the bar is taken out, since a system's sheet may send it along with everything else.
  Hooks.on("preUpdateActor", (actor, changed, options) => {
    const thing = thingOfActor(actor);
    const bar = barPath() && (getProperty(changed, `system.${barPath()}`) as Record<string, unknown> | undefined);
    if (!thing || !bar || isMirrored(options)) return;
    editsOf(thing).bar(thing, barIn(actor.system), barIn(getProperty(changed, "system") as object));
    delete bar.value;
    delete bar.max;
  });

  // The ownership dialog skips the `pre` hooks, so this edit is followed and not stopped.
  Hooks.on("updateActor", (actor, _, options, user) => {
    const thing = thingOfActor(actor);
    const byThisGm = game.user.isGM && user === game.user.id && !isMirrored(options);
    if (thing && !actor.token && byThisGm) editsOf(thing).handOver(thing, handoverOf(actor));
  });

  Hooks.on("preUpdateToken", (token, { hidden }, options) => {
    const thing = isMirrored(options) ? undefined : thingOfToken(token);
    if (thing && typeof hidden === "boolean" && hidden !== token.hidden) editsOf(thing).hide(thing, hidden);
  });

  const toggled = (effect: ActiveEffect, options: object, on: boolean) => {
    const thing = effect.parent instanceof Actor ? thingOfActor(effect.parent) : undefined;
    const [state] = statesAmong(effect.statuses);
    return (
      !thing || !state || isMirrored(options) || instead(() => editsOf(thing).state(thing, on ? state : undefined))
    );
  };
  Hooks.on("preCreateActiveEffect", (effect, _, options) => toggled(effect, options, true));
  Hooks.on("preDeleteActiveEffect", (effect, options) => toggled(effect, options, false));
}

export function vetoTrackerEdits(edits: Edits): void {
  const edited = (combat: Combat | null, options: object) => followsTable(combat) && !isMirrored(options);

  Hooks.on("preUpdateCombat", (combat, changed, options) => {
    if (isMirrored(options)) return true;
    if (!followsTable(combat)) {
      const lineUp = combat.turns.map((each) => ({ name: each.name ?? "", thing: thingOfCombatant(each) }));
      const begins = !combat.round && changed.round && lineUp.some(({ thing }) => thing);
      // The line-up gives way to the table's own encounter.
      return !begins || instead(async () => (await edits.begin(lineUp)) && combat.delete());
    }
    // The tracker's buttons give a direction. The mirror puts right any other change of turn.
    const direction = getProperty(options, "direction");
    if (direction === 1) return instead(() => edits.next(trackerOf(combat), changed.round ?? undefined));
    if (direction !== -1) return true;
    return instead(() => edits.back(trackerOf(combat), changed.round ?? combat.round, changed.turn ?? null));
  });

  Hooks.on("preDeleteCombat", (combat, options) => !edited(combat, options) || instead(() => edits.end()));

  Hooks.on("preCreateCombatant", (combatant, _, options) => {
    if (!edited(combatant.parent, options)) return true;
    return instead(() => edits.join(combatant.name ?? "", thingOfCombatant(combatant)));
  });

  Hooks.on("preDeleteCombatant", (combatant, options) => {
    const thing = thingOfCombatant(combatant);
    return !thing || !edited(combatant.parent, options) || instead(() => edits.leave(thing));
  });

  Hooks.on("preUpdateCombatant", (combatant, { initiative, defeated }, options) => {
    const [combat, thing] = [combatant.parent, thingOfCombatant(combatant)];
    if (!combat || !thing || !edited(combat, options)) return true;
    if (typeof initiative === "number" && initiative !== combatant.initiative) {
      return instead(() => edits.initiative(trackerOf(combat), thing, initiative));
    }
    if (defeated === undefined) return true;
    // The tracker's skull goes on to toggle `dead` on the actor, if there is one, and then that becomes the override.
    return instead(() => combatant.actor || edits.state(thing, defeated ? "dead" : undefined));
  });
}
