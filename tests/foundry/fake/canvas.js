// client/canvas/board and its layers: the scene on this user's screen, with its camera, rulers and wall sheet.
import { isVisible } from "./grid.js";
import { Hooks } from "./hooks.js";
import { getProperty, strict } from "./strict.js";

const placed = new Map();
const camera = { x: 0, y: 0, scale: 1 };

/** A bar is drawn again when its actor is updated, but after `Actor#reset` only when that is asked for. */
function placeable(document) {
  const token = {
    document,
    stale: false,
    get actor() {
      return document.actor;
    },
    get isVisible() {
      return isVisible(document);
    },
    get w() {
      return document.width * canvas.grid.size;
    },
    get h() {
      return document.height * canvas.grid.size;
    },
    get center() {
      return document.getCenterPoint();
    },
    get bar() {
      const { value, max } = getProperty(document.actor.system, game.system.primaryTokenAttribute);
      return token.stale ? "stale" : max ? `${value}/${max}` : null;
    },
    checkCollision: (destination, { origin }) => document.parent.collides(origin, destination),
    renderFlags: {
      set({ refreshBars }) {
        token.stale &&= !refreshBars;
      },
    },
  };
  return strict("Token", token);
}

Hooks.on("updateActor", (actor) => {
  for (const token of actor.getActiveTokens()) token.stale = false;
});

export const canvas = strict("canvas", {
  ready: false,
  scene: null,
  stage: { pivot: camera },
  tokens: strict("canvas.tokens", {
    controlled: [],
    get placeables() {
      return [...placed.values()];
    },
  }),
  get grid() {
    return canvas.scene?.grid ?? null;
  },
  pan(view) {
    Hooks.callAll("canvasPan", canvas, Object.assign(camera, view));
  },
  clientCoordinatesFromCanvas: ({ x, y }) => ({ x: (x - camera.x) * camera.scale + innerWidth / 2, y: (y - camera.y) * camera.scale + innerHeight / 2 }),
  canvasCoordinatesFromClient: ({ x, y }) => ({ x: (x - innerWidth / 2) / camera.scale + camera.x, y: (y - innerHeight / 2) / camera.scale + camera.y }),
});

function view(scene) {
  if (canvas.scene) Hooks.callAll("canvasTearDown", canvas);
  placed.clear();
  canvas.tokens.controlled = [];
  game.user.targets.clear();
  Object.assign(canvas, { scene, ready: Boolean(scene) });
  if (!scene) return;
  for (const token of scene.tokens.contents) placed.set(token.id, placeable(token));
  const { sceneX, sceneY, sceneWidth, sceneHeight } = scene.dimensions;
  canvas.pan({ x: sceneX + sceneWidth / 2, y: sceneY + sceneHeight / 2, scale: Math.min(innerWidth / sceneWidth, innerHeight / sceneHeight) * 0.9 });
  Hooks.call("canvasReady", canvas);
}

export function drawCanvas() {
  view(game.scenes.active);
  Hooks.on("updateScene", (scene, { active }) => active && view(scene));
  Hooks.on("createToken", (token) => token.parent.id === canvas.scene?.id && placed.set(token.id, placeable(token)));
  Hooks.on("deleteToken", (token) => token.parent.id === canvas.scene?.id && placed.delete(token.id));
}

export function control(tokens) {
  canvas.tokens.controlled = tokens;
  Hooks.callAll("controlToken", tokens[0], true);
}

export function target(tokens) {
  game.user.targets = new Set(tokens);
  Hooks.callAll("targetToken", game.user, tokens[0], true);
}

// client/canvas/interaction/ruler and client/canvas/placeables/tokens/ruler
export class Ruler {
  _getWaypointLabelContext({ measurement }) {
    return { distance: { total: measurement.distance.toFixed(2) }, cost: { total: measurement.cost.toFixed(2) } };
  }
}

/** What the ruler's label and a dragged token's say. */
export function measure(from, to) {
  const segment = canvas.grid.measurePath([from, to]);
  const waypoint = { measurement: { ...segment, backward: segment } };
  const [plain, token] = [CONFIG.Canvas, CONFIG.Token].map(({ rulerClass }) => new rulerClass()._getWaypointLabelContext(waypoint, {}));
  return [plain.distance.total, token.cost.total];
}

// client/applications/sheets/wall-config: it submits every field, changed or not.
export function configureWall(wall) {
  const form = Object.assign(document.createElement("form"), { className: "application", ariaLabel: "Wall Configuration" });
  const field = (name) => `<div class="form-group"><label>${name} <input type="number" name="${name}" value="${wall[name]}"></label></div>`;
  form.innerHTML = `${["move", "sight", "light", "sound", "door"].map(field).join("")}<button>Update Wall</button>`;
  form.onsubmit = (event) => {
    event.preventDefault();
    wall.update(Object.fromEntries([...form.querySelectorAll("input")].map((each) => [each.name, each.type === "checkbox" ? each.checked : each.valueAsNumber])));
    form.remove();
  };
  document.body.append(form);
  Hooks.callAll("renderWallConfig", strict("WallConfig", { id: `WallConfig-${wall.id}`, document: wall }), form, {}, {});
}
