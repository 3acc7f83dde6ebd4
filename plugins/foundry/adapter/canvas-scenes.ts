/**
 * Scenes, their walls and their tokens. The fields are those of the published types for 13 and 14.
 * `token.move` and `getCenterPoint` are used as Crucible uses them, and `constrainOptions` as dnd5e does.
 * `getTokenDocument` is as in dnd5e's summoning.
 *
 * Not confirmed: that `move` hands our option on to `preMoveToken` in 13, as the types for 14 say that it does, and that
 * a flag which is set to null keeps that value. `checkCollision` and `activate` are taken from the types alone.
 */
import { linkTo } from "../src/canvas/frame.ts";
import type { Pixel, Scene as Port, Scenes, SceneWall, WallShape } from "../src/canvas/ports.ts";
import type { Point, Table } from "../src/shared.ts";
import { thingOfToken } from "./bindings.ts";
import { mirrored } from "./world.ts";

/** `CONST`'s values. Version 14 renamed the sets that they are in, and kept them. */
export const [FREE, BLOCKS, BY_PROXIMITY] = [0, 20, 30] as const;
const DOOR = { door: 1, "secret-door": 2 } as const;
export const [SHUT, OPEN, LOCKED] = [0, 1, 2] as const;
const [GRIDLESS, SQUARE] = [0, 1] as const;

/** What version 14 adds, which the types for 13 lack. */
interface Levels {
  initialLevel?: { id: string; background: { src: string | null } } | null;
  levels?: Set<string>;
  level?: string;
}
const since14 = (document: object): Levels => (game.release.generation >= 14 ? document : {});

/** The walls and tokens that a player wrote last, as far as this tab has seen. */
export const writtenByPlayer = new Set<string>();

function kindOf({ door, ds, move, sight, flags }: WallDocument): WallShape["kind"] | undefined {
  if (door) return door === DOOR.door || ds === OPEN ? "door" : "secret-door";
  if (flags.d6table?.low && sight === FREE) return "low";
  if (move === FREE) return undefined;
  return sight === FREE || sight === BY_PROXIMITY ? "window" : "wall";
}

export function wallOf(wall: WallDocument): SceneWall {
  const [kind, [x0, y0, x1, y1], { levels }] = [kindOf(wall), wall.c, since14(wall)];
  const level = wall.parent && since14(wall.parent).initialLevel?.id;
  const counts = kind && (x0 !== x1 || y0 !== y1) && (!levels?.size || !level || levels.has(level));
  const state = wall.door ? wall.ds : SHUT;
  return {
    id: wall.id ?? "",
    from: wall.flags.d6table?.from,
    shape: counts ? { ends: [x0, y0, x1, y1], kind, open: state === OPEN, locked: state === LOCKED } : undefined,
    byPlayer: writtenByPlayer.has(wall.id ?? ""),
  };
}

/** A low wall stops nothing in Foundry: the table charges for crossing it, and gives the cover. */
export function settingsFor(kind: WallShape["kind"]) {
  const sense = kind === "low" || kind === "window" ? FREE : BLOCKS;
  const solid = kind === "low" ? FREE : BLOCKS;
  const door = kind === "door" || kind === "secret-door" ? DOOR[kind] : 0;
  return { door, move: solid, sound: solid, sight: sense, light: sense };
}

function wallData({ ends, kind, open, locked }: WallShape, before?: WallDocument) {
  const settings = settingsFor(kind);
  const keeps = before && (before.door && settings.door ? true : kindOf(before) === kind);
  const ds = open ? OPEN : locked ? LOCKED : SHUT;
  return { c: ends, ds, ...(keeps ? { door: settings.door } : settings), flags: { d6table: { low: kind === "low" } } };
}

/** The stored place, which is where a token that is still being animated will end. */
export const centreOf = (token: TokenDocument, { x, y }: Pixel = token._source): Pixel => {
  const { width, height, elevation } = token._source;
  return token.getCenterPoint({ x, y, width, height, shape: token.shape as CONST.TOKEN_SHAPES, elevation });
};

function cornerFor(token: TokenDocument, centre: Pixel): Pixel {
  const offset = centreOf(token, { x: 0, y: 0 });
  return { x: Math.round(centre.x - offset.x), y: Math.round(centre.y - offset.y) };
}

export function portOf(scene: Scene): Port {
  const level = () => since14(scene).initialLevel;
  const update = (changes: object) => scene.update(changes, mirrored());
  return {
    id: scene.id ?? "",
    name: scene.name,
    hasVision: scene.tokenVision,
    agreed: scene.flags.d6table ?? {},
    get hasPicture() {
      return Boolean(game.release.generation >= 14 ? level()?.background.src : scene.background.src);
    },
    get geometry() {
      const { sceneX: left, sceneY: top, sceneWidth: width, sceneHeight: height } = scene.dimensions;
      const { size: cell, distance, units, type } = scene.grid;
      return { left, top, width, height, cell, distance, units, square: type === SQUARE };
    },
    walls: () => scene.walls.contents.map(wallOf),
    tokens: () =>
      scene.tokens.contents.flatMap((token) => {
        const [thing, id, { moved, told, hid }] = [thingOfToken(token), token.id, token.flags.d6table ?? {}];
        if (!thing || !id) return [];
        const onLevel = !level() || since14(token._source).level === level()?.id;
        const [{ hidden }, byPlayer] = [token, writtenByPlayer.has(id)];
        return { id, thing, centre: centreOf(token), hidden, onLevel, marks: { moved, told, hid }, byPlayer };
      }),

    agree: (changes) => update({ flags: { d6table: changes } }),
    activate: () => scene.activate(),
    setDistance: (distance) => update({ grid: { distance } }),
    createWalls: (walls) =>
      scene.createEmbeddedDocuments(
        "Wall",
        walls.map(({ id, from, shape }) =>
          foundry.utils.mergeObject(wallData(shape), { _id: id, flags: { d6table: { from } } }),
        ) as never,
        mirrored(true),
      ),
    updateWalls: (walls) =>
      scene.updateEmbeddedDocuments(
        "Wall",
        walls.map(({ id, shape }) => ({ _id: id, ...wallData(shape, scene.walls.get(id)) })) as never,
        mirrored(),
      ),
    deleteWalls: (ids) => scene.deleteEmbeddedDocuments("Wall", ids, mirrored()),
    async createTokens(tokens) {
      const made = [];
      for (const { id, actorId, centre, marks } of tokens) {
        const data = { flags: { d6table: marks }, ...(level() && { level: level()?.id }) };
        const token = await game.actors.get(actorId)?.getTokenDocument(data, { parent: scene } as never);
        // A token that has since been bound to something else may have the id.
        const _id = scene.tokens.has(id) ? foundry.utils.randomID() : id;
        if (token) made.push({ ...token.toObject(), ...cornerFor(token, centre), _id });
      }
      await scene.createEmbeddedDocuments("Token", made as never, mirrored(true));
    },
    markTokens: (tokens) =>
      scene.updateEmbeddedDocuments(
        "Token",
        tokens.map(({ id, marks, ...rest }) => ({ _id: id, flags: { d6table: marks }, ...rest })),
        mirrored(),
      ),
    async moveToken(id, path) {
      const [token, [first]] = [scene.tokens.get(id), path];
      if (!token || !first) return;
      // A token that slid through a wall would show its player what is behind it.
      const animate =
        token.object?.checkCollision(first, { origin: centreOf(token), type: "move", mode: "any" }) === false;
      const options = { ...mirrored(), animate, constrainOptions: { ignoreWalls: true, ignoreCost: true } };
      await token.move(
        path.map((centre) => cornerFor(token, centre)),
        options as never,
      );
    },
  };
}

export const scenes: Scenes & { revision: number } = {
  revision: 0,
  all: () => game.scenes.contents.map(portOf),
  active: () => (game.scenes.active ? portOf(game.scenes.active) : undefined),
  viewed: () => (canvas.ready && canvas.scene ? portOf(canvas.scene) : undefined),
  settled: () => game.settings.get("d6table", "settled"),
  settle: (settled) => game.settings.set("d6table", "settled", settled),
  create: ({ id, name, width, height, cell, distance, square, hasVision, source }) =>
    Scene.implementation.createDocuments(
      [
        {
          _id: id,
          name,
          width,
          height,
          grid: { type: square ? SQUARE : GRIDLESS, size: cell, distance, units: "m" },
          tokenVision: hasVision,
          flags: { d6table: { source } },
        },
      ] as never,
      mirrored(true),
    ),
  toWindow: (point) => canvas.clientCoordinatesFromCanvas(point),
  fromWindow: (point) => canvas.canvasCoordinatesFromClient(point),
  isOnCanvas: ({ target }) => target instanceof Element && target.id === "board",
};

/** Where a pixel of a scene is on the table's map, if that scene is the map. */
export const mapPointAt = (table: Table, pixel: Pixel, scene: Scene | null = canvas.scene): Point | undefined =>
  linkTo(scene ? portOf(scene) : undefined, table.state.map)?.frame.placeOf(pixel);
