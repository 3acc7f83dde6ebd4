import type { Board } from "../src/ports.ts";
import { thingOfActor, thingOfToken } from "./bindings.ts";

const things = (tokens: Iterable<Token>) => [...tokens].flatMap((token) => thingOfToken(token.document) ?? []);

export const board: Board = {
  selected: () => things(canvas.tokens?.controlled ?? [])[0],
  targeted: () => things(game.user.targets).at(-1),
  assigned: () => (game.user.character ? thingOfActor(game.user.character) : undefined),
  distance(from, to) {
    // A token that this user cannot see gives no range away.
    const seen = canvas.tokens?.placeables.filter((token) => token.isVisible) ?? [];
    const [one, other] = [from, to].map((thing) => seen.find((token) => thingOfToken(token.document) === thing));
    if (!one || !other || !canvas.grid) return undefined;
    const across = canvas.grid.measurePath([one.center, other.center], {}).distance;
    return { length: Math.hypot(across, one.document.elevation - other.document.elevation), units: canvas.grid.units };
  },
};
