// client/documents/{scene,wall,token,level} and their schemas in common/documents, for both versions.
import { classes, update } from "./database.js";
import { collection, Document, TOKEN } from "./documents.js";
import { measurePath } from "./grid.js";
import { Hooks } from "./hooks.js";
import { expect, merged, strict } from "./strict.js";

const is14 = () => game.release.generation >= 14;
const DEFAULT_LEVEL = "defaultLevel0000";

class Scene extends Document {
  static get fields() {
    const { distance, units } = game.system.grid;
    const picture = is14() ? {} : { background: { src: null } };
    const shared = { name: "", active: false, width: 4000, height: 3000, padding: 0.25, tokenVision: true, navigation: true, ownership: { default: 0 } };
    return { ...shared, ...picture, environment: { globalLight: { enabled: false } }, grid: { type: 1, size: 100, distance, units } };
  }
  static filled(data) {
    const scene = super.filled(data);
    expect(scene.name, "A scene needs a name");
    expect([scene.width, scene.height, scene.grid.size].every((each) => Number.isInteger(each) && each > 0), "A scene's sizes are whole pixels");
    return scene;
  }
  // Only version 14 has levels.
  static make(source, parent) {
    return Object.assign(super.make(source, parent), is14() && { initialLevel: { id: DEFAULT_LEVEL, background: { src: null } } });
  }
  reset() {
    super.reset();
    this.grid = strict("Scene.grid", { ...this.grid, isSquare: this.grid.type === 1, measurePath: (waypoints) => measurePath(waypoints, this.grid) });
  }
  // common/grid/square: the padding is rounded up to whole cells.
  get dimensions() {
    const { width, height, padding, grid } = this;
    const pad = (side) => (grid.type ? Math.ceil((side * padding) / grid.size) * grid.size : Math.ceil(side * padding));
    return strict("Scene.dimensions", { sceneX: pad(width), sceneY: pad(height), sceneWidth: width, sceneHeight: height });
  }
  get tokens() {
    return collection("Token", this);
  }
  get walls() {
    return collection("Wall", this);
  }
  // Foundry's server makes the others inactive.
  activate() {
    return update(game.scenes.contents.map((each) => [each, { active: each.id === this.id }]));
  }
  collides(from, to) {
    const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    return this.walls.some(({ c: [x, y, ...end], move, door, ds }) => {
      const [a, b] = [{ x, y }, { x: end[0], y: end[1] }];
      return move && !(door && ds === 1) && side(a, b, from) !== side(a, b, to) && side(from, to, a) !== side(from, to, b);
    });
  }
}

const SENSES = [0, 10, 20, 30, 40];
const WALL_CHOICES = { move: [0, 20], sight: SENSES, light: SENSES, sound: SENSES, dir: [0, 1, 2], door: [0, 1, 2], ds: [0, 1, 2] };

class Wall extends Document {
  static get fields() {
    return { c: [], move: 20, sight: 20, light: 20, sound: 20, dir: 0, door: 0, ds: 0, ...(is14() && { levels: [] }) };
  }
  static filled(data) {
    const wall = super.filled(data);
    expect(wall.c.length === 4 && wall.c.every(Number.isInteger), "A wall's ends are four whole pixels");
    for (const [field, choices] of Object.entries(WALL_CHOICES)) expect(choices.includes(wall[field]), `A wall's ${field} cannot be ${wall[field]}`);
    return wall;
  }
  reset() {
    super.reset();
    if (is14()) this.levels = new Set(this.levels);
  }
}

class Token extends Document {
  static get fields() {
    const place = { x: 0, y: 0, elevation: 0, shape: 4, ...(is14() && { level: DEFAULT_LEVEL }) };
    return { ...TOKEN, ...place, name: "", actorId: null, hidden: false };
  }
  static filled(data) {
    const token = super.filled(data);
    expect([token.x, token.y].every(Number.isInteger), "A token's place is in whole pixels");
    return token;
  }
  synthetic = null;
  get actor() {
    if (this.actorLink) return game.actors.get(this.actorId) ?? null;
    this.synthetic ??= classes.Actor.make({}, this);
    return this.synthetic;
  }
  // Only the scene on this user's screen has objects.
  get object() {
    return canvas.tokens.placeables.find(({ document }) => document.uuid === this.uuid) ?? null;
  }
  getCenterPoint({ x, y, width, height } = this) {
    const { size } = this.parent.grid;
    return { x: x + (width * size) / 2, y: y + (height * size) / 2 };
  }
  async move(waypoints, options = {}) {
    const { x, y } = waypoints.at(-1);
    await this.update({ x, y }, { ...options, waypoints });
    return this.x === x && this.y === y;
  }
  // Any change of place is a movement. On the viewed scene it ends before the first wall, and then a hook may veto it.
  beforeUpdate(changes, options) {
    const origin = { x: this.x, y: this.y };
    const end = { x: changes.x ?? this.x, y: changes.y ?? this.y };
    if (!options.waypoints && end.x === origin.x && end.y === origin.y) return true;
    const waypoints = [];
    for (const next of options.waypoints ?? [end]) {
      const leg = [waypoints.at(-1) ?? origin, next].map((each) => this.getCenterPoint(merged(this._source, each)));
      if (this.object && !options.constrainOptions?.ignoreWalls && this.parent.collides(...leg)) break;
      waypoints.push({ x: next.x, y: next.y, intermediate: false });
    }
    if (!waypoints.length) return false;
    Object.assign(changes, { x: waypoints.at(-1).x, y: waypoints.at(-1).y });
    const movement = strict("movement", { origin, chain: [], passed: { waypoints }, pending: { waypoints: [] } });
    return options.noHook || Hooks.call("preMoveToken", this, movement, options);
  }
}

Object.assign(classes, { Scene, Wall, Token });
