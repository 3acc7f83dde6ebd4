import type { Board } from "../src/ports.ts";
import { thingOfActor, thingOfToken } from "./bindings.ts";
import { handoverOf } from "./ownership.ts";

const things = (tokens: Iterable<Token>) => [...tokens].flatMap((token) => thingOfToken(token.document) ?? []);

export const board: Board = {
  selected: () => things(canvas.tokens?.controlled ?? [])[0],
  targets: () => things(game.user.targets),
  assigned: () => (game.user.character ? thingOfActor(game.user.character) : undefined),
  granted: () =>
    game.actors
      .filter((actor) => handoverOf(actor).granted.includes(game.user.id))
      .flatMap((actor) => thingOfActor(actor) ?? []),
  distance(from, to) {
    // A token that a player cannot see gives no range away. The GM may be looking through the selected token's eyes.
    const seen = canvas.tokens?.placeables.filter((token) => game.user.isGM || token.isVisible) ?? [];
    const [one, other] = [from, to].map((thing) => seen.find((token) => thingOfToken(token.document) === thing));
    if (!one || !other || !canvas.grid) return undefined;
    const path = [one, other].map(({ center: { x, y }, document: { elevation } }) => ({ x, y, elevation }));
    return { length: canvas.grid.measurePath(path, {}).distance, units: canvas.grid.units };
  },
};
