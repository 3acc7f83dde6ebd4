// common/grid/square and CONST.GRID_DIAGONALS: a path is measured in moves between squares, height included.
import { expect } from "./strict.js";

/** For EQUIDISTANT and EXACT, the length of a move along one, two and three axes at once. */
const MOVES = [
  [1, 1, 1],
  [1, Math.SQRT2, Math.sqrt(3)],
];

export function measurePath([from, to], { size, distance }) {
  const moves = MOVES[game.system.grid.diagonals ?? 0];
  expect(moves, "The fake Foundry has no such rule for diagonals");
  const height = "elevation" in from ? (to.elevation - from.elevation) / distance : 0;
  const [most, middle, least] = [(to.x - from.x) / size, (to.y - from.y) / size, height].map(Math.abs).sort((one, other) => other - one);
  const length = ((most - middle) * moves[0] + (middle - least) * moves[1] + least * moves[2]) * distance;
  return { distance: length, cost: length, euclidean: Math.hypot(most, middle, least) * distance };
}

// client/canvas/placeables/token: a scene has no walls or lamps here, so a token sees as far as its own range or the daylight.
export function isVisible(token) {
  const { user } = game;
  if (token.hidden && !user.isGM) return false;
  const { tokenVision, environment, grid } = token.parent;
  const controlled = canvas.tokens.controlled.map(({ document }) => document);
  if (!tokenVision || controlled.includes(token)) return true;
  const seeing = (tokens) => tokens.filter(({ sight, hidden }) => sight.enabled && (user.isGM || !hidden));
  const observed = user.isGM ? [] : token.parent.tokens.filter(({ actor }) => actor?.testUserPermission(user, "OBSERVER"));
  const eyes = seeing(controlled).length ? seeing(controlled) : seeing(observed);
  if (!eyes.length) return user.isGM;
  const away = ({ x, y }) => (Math.hypot(token.x - x, token.y - y) / grid.size) * grid.distance;
  return environment.globalLight.enabled || eyes.some((each) => away(each) <= (each.sight.range ?? Infinity));
}
