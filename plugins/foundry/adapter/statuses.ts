/** The table's wound states and landmate statuses, as the token HUD offers them. */
import { t, title } from "../src/shared.ts";
import { ICONS, isLandmateState, statusId } from "../src/states.ts";
import { isCompanion } from "./settings.ts";

/** The list is an array in version 13, and keyed by id in 14. */
const isKeyed = () => game.release.generation >= 14;

/** Foundry's own do nothing at the table, and several look just like ours. */
export function dropCoreStatuses(): void {
  Object.assign(CONFIG, { statusEffects: isKeyed() ? {} : [] });
}

export function addStatuses(): void {
  const effects = CONFIG.statusEffects;
  for (const [state, icon] of Object.entries(ICONS)) {
    const id = statusId(state);
    if (Object.values(effects).some((effect) => effect.id === id)) continue;
    // Another system keeps its own list, which may have a Stunned too.
    const listing = isCompanion()
      ? { name: title(state), hud: { actorTypes: [isLandmateState(state) ? "landmate" : "character"] } }
      : { name: t("{state} (d6table)", { state: title(state) }) };
    const effect = { id, img: `icons/svg/${icon}.svg`, ...listing };
    if (isKeyed()) Object.assign(effects, { [id]: effect });
    else effects.push(effect);
  }
}
