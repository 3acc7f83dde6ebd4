/** What an actor's side sets on it and on its tokens. */
import type { Side } from "../src/ports.ts";

/** In the scene's units. A new scene has no light, and a token's sight then ends at its range, which starts at 0. */
const SIGHT = 1000;

export const tokenOn = (side: Side) =>
  side === "player" || side === "ally" ? { sight: { enabled: true, range: SIGHT } } : {};

/** What a user who does not play it may do. User Configuration lists only the actors that a user can observe. */
export const levelOn = (side: Side) => CONST.DOCUMENT_OWNERSHIP_LEVELS[side === "player" ? "OBSERVER" : "NONE"];
