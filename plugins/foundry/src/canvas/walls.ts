/**
 * Walls and doors, merged both ways. Where the two sides differ, a wall that has changed on the canvas since they last
 * agreed goes to the table, and any other comes from it.
 */
import { documentId } from "../document-id.ts";
import {
  type Client,
  type Commands,
  frame as encoded,
  isDoor,
  type SeenMap,
  type SeenWall,
  upload,
} from "../shared.ts";
import type { Frame, Link } from "./frame.ts";
import type { SceneWall, WallShape } from "./ports.ts";

/** A larger edit does not fit in one message, and is uploaded. */
const MESSAGE_BYTES = 60 * 1024;

/** One straight piece of a wall at the table, whose walls may have many. Foundry's have one. */
interface Segment {
  of: string;
  wall: SeenWall;
}

interface Pair {
  key: string;
  here?: SceneWall;
  there?: Segment;
}

export interface WallPlan {
  toTable: Pair[];
  toCanvas: Pair[];
  /** The table no longer has these. */
  dropped: Pair[];
  /** Alike on both sides, but not yet noted as such. */
  alike: Pair[];
  segments: Map<string, Segment>;
}

/** A wall's first segment goes by its id, and the others by that with `_1`, `_2` and so on. */
function segmentsOf(walls: SeenMap["walls"]): Map<string, Segment> {
  const segments = new Map<string, Segment>();
  for (const [id, wall] of Object.entries(walls)) {
    for (let place = 0; place + 1 < wall.points.length; place++) {
      let key = place ? `${id.slice(0, 52)}_${place}` : id;
      while (place && (key in walls || segments.has(key))) key += "_";
      segments.set(key, { of: id, wall: { ...wall, points: wall.points.slice(place, place + 2) } });
    }
  }
  return segments;
}

const documentIds = new Map<string, string>();

function documentFor(key: string): string {
  const id = documentIds.get(key) ?? documentId("wall", key);
  documentIds.set(key, id);
  return id;
}

/** The table's ids have no capitals. */
const keyOf = ({ id, from }: SceneWall): string => (from && documentFor(from) === id ? from : id.toLowerCase());

/** The id of the table's door that this wall is, or is part of. */
export function doorOf(wall: SceneWall, { walls }: SeenMap): string {
  const key = keyOf(wall);
  return key in walls ? key : key.replace(/_\d+_*$/, "");
}

function inMetres(frame: Frame, { ends: [x0, y0, x1, y1], kind, open, locked }: WallShape): SeenWall {
  const points = [frame.toMetres({ x: x0, y: y0 }), frame.toMetres({ x: x1, y: y1 })];
  return { points, kind, ...(open && { open }), ...(locked && { locked }) };
}

/** Nothing, if it is shorter than a pixel. In Foundry an open door cannot also be locked. */
function inPixels(frame: Frame, { points, kind, open = false, locked = false }: SeenWall): WallShape | undefined {
  const [from, to] = points.map((point) => frame.toPixel(point));
  if (!from || !to || (from.x === to.x && from.y === to.y)) return undefined;
  return { ends: [from.x, from.y, to.x, to.y], kind, open, locked: locked && !open };
}

const spelled = (shape?: WallShape) => shape && `${shape.ends} ${shape.kind} ${shape.open} ${shape.locked}`;

/** FNV-1a. It is of the place in metres, so a wall counts as changed when the scene's scale or padding does. */
function hashOf(frame: Frame, shape?: WallShape): string | null {
  if (!shape) return null;
  const text = JSON.stringify(inMetres(frame, shape));
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++) hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return (hash >>> 0).toString(36);
}

export function planWalls({ scene, frame, map }: Link): WallPlan {
  const [segments, agreed] = [segmentsOf(map.walls), new Map(Object.entries(scene.agreed.walls ?? {}))];
  const canvas = new Map(scene.walls().map((wall) => [keyOf(wall), wall]));
  const plan: WallPlan = { toTable: [], toCanvas: [], dropped: [], alike: [], segments };
  for (const key of new Set([...canvas.keys(), ...segments.keys(), ...agreed.keys()])) {
    const pair = { key, here: canvas.get(key), there: segments.get(key) };
    const [ours, theirs] = [pair.here?.shape, pair.there && inPixels(frame, pair.there.wall)];
    const changed = hashOf(frame, ours) !== (agreed.get(key) ?? null);
    if (spelled(ours) === spelled(theirs)) {
      if (changed) plan.alike.push(pair);
    } else if (changed && !(pair.here?.byPlayer && theirs)) plan.toTable.push(pair);
    else (theirs ? plan.toCanvas : plan.dropped).push(pair);
  }
  return plan;
}

function note({ scene, frame }: Link, pairs: Pair[], shapeOf: (pair: Pair) => WallShape | undefined) {
  return scene.agree({ walls: Object.fromEntries(pairs.map((pair) => [pair.key, hashOf(frame, shapeOf(pair))])) });
}

export const noteAlike = (link: Link, pairs: Pair[]) => note(link, pairs, ({ here }) => here?.shape);

/** They then count as newly drawn on the canvas. */
export const forgetWalls = (link: Link, pairs: Pair[]) => note(link, pairs, () => undefined);

/** If all that changed is that one door was opened, shut or locked. The table logs that. */
function doorChange(frame: Frame, [pair, ...others]: Pair[]): Commands["door.set"] | undefined {
  const [ours, there] = [pair?.here?.shape, pair?.there];
  if (others.length || !ours || !there || !isDoor(there.wall)) return undefined;
  const { open, locked } = ours;
  const after = inPixels(frame, { ...there.wall, open, locked, kind: open ? "door" : there.wall.kind });
  return spelled(after) === spelled(ours) ? { door: there.of, open, locked } : undefined;
}

/** A wall of several segments is split into them when one changes. They keep the ids that they went by. */
function editFor({ frame, map }: Link, { toTable, segments }: WallPlan): Commands["walls.edit"] {
  const touched = new Set(toTable.flatMap(({ there }) => there?.of ?? []));
  const put = new Map([...segments].flatMap(([key, { of, wall }]) => (touched.has(of) ? [[key, wall] as const] : [])));
  const remove = [];
  for (const { key, here } of toTable) {
    if (here?.shape) put.set(key, inMetres(frame, here.shape));
    else if (put.delete(key) && key in map.walls) remove.push(key);
  }
  return { put: Object.fromEntries(put), remove };
}

/** One command, however many walls. */
export async function sendWalls(client: Client, link: Link, plan: WallPlan): Promise<void> {
  const door = doorChange(link.frame, plan.toTable);
  const edit = editFor(link, plan);
  const bytes = encoded(edit);
  if (door) await client.command("door.set", door);
  else if (bytes.length <= MESSAGE_BYTES) await client.command("walls.edit", edit);
  else await upload(client, new Blob([bytes]), { kind: "walls" });
  await noteAlike(link, plan.toTable);
}

export async function drawWalls(link: Link, pairs: Pair[]): Promise<void> {
  const shapeOf = ({ there }: Pair) => there && inPixels(link.frame, there.wall);
  const [created, changed, deleted] = [[], [], []] as [
    { id: string; from: string; shape: WallShape }[],
    { id: string; shape: WallShape }[],
    string[],
  ];
  for (const pair of pairs) {
    const [{ key, here }, shape] = [pair, shapeOf(pair)];
    if (here && shape) changed.push({ id: here.id, shape });
    else if (here) deleted.push(here.id);
    else if (shape) created.push({ id: documentFor(key), from: key, shape });
  }
  if (created.length) await link.scene.createWalls(created);
  if (changed.length) await link.scene.updateWalls(changed);
  if (deleted.length) await link.scene.deleteWalls(deleted);
  await note(link, pairs, shapeOf);
}
