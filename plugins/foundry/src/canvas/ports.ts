/** What the map needs of Foundry's scenes. Lengths here are pixels on the padded canvas. */
import type { SeenWall } from "../shared.ts";

export interface Pixel {
  x: number;
  y: number;
}

/** The scene's own rectangle, inside its padding, and its grid. */
export interface Geometry {
  left: number;
  top: number;
  width: number;
  height: number;
  cell: number;
  /** A cell's length, in `units`. */
  distance: number;
  units: string;
  square: boolean;
}

export interface WallShape {
  ends: [x0: number, y0: number, x1: number, y1: number];
  kind: SeenWall["kind"];
  open: boolean;
  locked: boolean;
}

export interface SceneWall {
  id: string;
  /** Its id at the table, if it was drawn there. A copy of it has this too. */
  from?: string;
  /** Nothing, for one that the table has no use for: it stops nobody, or is on another level. */
  shape?: WallShape;
  /** Foundry's server says that a player wrote it last. */
  byPlayer: boolean;
}

/** What is kept on a token. */
export interface TokenMarks {
  /** New whenever a GM puts the token somewhere. */
  moved?: string;
  /** Names the last such move that the table was told of. */
  told?: string;
  /** Whether the table last wanted it hidden. */
  hid?: boolean;
}

export interface SceneToken {
  id: string;
  thing: string;
  centre: Pixel;
  hidden: boolean;
  /** The table's map is flat, and is one of the scene's levels. */
  onLevel: boolean;
  marks: TokenMarks;
  /** Foundry's server says that a player wrote its marks last. */
  byPlayer: boolean;
}

/** What a scene and the table last agreed on. It is kept on the scene, so any GM's tab can tell which has changed since. */
export interface Agreed {
  /** The `source` of the table's map. */
  source?: string;
  frame?: string | null;
  /** A hash of each wall, by its id at the table. */
  walls?: Record<string, string | null>;
  /** The things that had a token. */
  things?: Record<string, true | null>;
}

export interface Scene {
  readonly id: string;
  readonly name: string;
  readonly geometry: Geometry;
  readonly hasVision: boolean;
  readonly hasPicture: boolean;
  readonly agreed: Agreed;
  walls(): SceneWall[];
  /** Those that are bound. */
  tokens(): SceneToken[];

  /** What is left out stays. */
  agree(changes: Agreed): Promise<unknown>;
  activate(): Promise<unknown>;
  setDistance(distance: number): Promise<unknown>;
  createWalls(walls: { id: string; from: string; shape: WallShape }[]): Promise<unknown>;
  /** A wall keeps its other settings unless its kind changes. */
  updateWalls(walls: { id: string; shape: WallShape }[]): Promise<unknown>;
  deleteWalls(ids: string[]): Promise<unknown>;
  createTokens(tokens: { id: string; actorId: string; centre: Pixel; marks: TokenMarks }[]): Promise<unknown>;
  markTokens(tokens: { id: string; marks: TokenMarks; hidden?: boolean }[]): Promise<unknown>;
  /** Through these centres, whatever walls are in the way. */
  moveToken(id: string, path: Pixel[]): Promise<unknown>;
}

/** The active scene and the table's map when they were last dealt with, which shows which of them has changed since. */
export interface Settled {
  scene?: string | null;
  source?: string | null;
}

export interface NewScene extends Pick<Geometry, "width" | "height" | "cell" | "distance" | "square"> {
  id: string;
  name: string;
  hasVision: boolean;
  source: string;
}

export interface Scenes {
  /** It goes up whenever a scene or a wall changes. */
  readonly revision: number;
  all(): Scene[];
  active(): Scene | undefined;
  /** The one on this user's screen. */
  viewed(): Scene | undefined;
  settled(): Settled;
  settle(settled: Settled): Promise<unknown>;
  create(scene: NewScene): Promise<unknown>;
  /** Between the viewed scene and the browser's window. */
  toWindow(point: Pixel): Pixel;
  fromWindow(point: Pixel): Pixel;
  /** Whether an event is on the canvas itself, and not on a window or a button over it. */
  isOnCanvas(event: Event): boolean;
}
