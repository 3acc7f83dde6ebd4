/** What the server sends, as docs/protocol.md describes it. */
import type {
  Catalog,
  Character,
  Choice,
  Clock,
  Cover,
  Landmate,
  Modifier,
  Options,
  Queries,
  Results,
} from "../generated/schema.ts";

export type { Sheet, SheetPool } from "../generated/schema.ts";
export type Role = "gm" | "player" | "spectator";
export type Args = Record<string, unknown>;

/** Metres, with x to the right and y down. */
export type Point = [x: number, y: number];

/** What the party knows of a thing's whereabouts, on a map with fog. */
interface Sighting {
  unseen?: boolean;
  last_seen?: Point;
  /** They have never seen it, so only the GM is told of it. */
  unmet?: boolean;
}

/** Only its owners see all of a thing. */
type Seen<Thing> = Partial<Omit<Thing, keyof Sighting>> & Sighting & { id: string; name: string };
export type SeenCharacter = Seen<Character>;
export type SeenLandmate = Seen<Landmate>;
export type Thing = Seen<Character & Landmate & Cover>;

export interface Combat {
  round: number;
  segment: 1 | 2;
  order: string[];
  turn?: string;
}

export interface Prompt {
  id: string;
  kind: string;
  character: string;
  against?: string;
  text?: string;
  choices?: Choice[];
}

/** A game session's dice, until their seed is revealed. */
export interface Seal {
  session: number;
  hash: string;
  /** The seats that have mixed in their entropy. */
  contributors: string[];
}

/** The id of what the campaign modules share, which is on whenever any of them is. */
export const SHARED = "any";

export interface ModuleListing {
  id: string;
  name: string;
  text: string;
}

/** For each list that an argument may offer, names by id. */
export type Lists = Record<string, Record<string, string>>;

/** Which modules are on, and their records by collection. */
export interface Modules extends Args {
  on?: string[];
  petitions?: Record<string, Args>;
  creations?: Record<string, { open?: boolean; points?: number }>;
}

export interface SeenWall {
  points: Point[];
  kind: "wall" | "door" | "secret-door" | "window" | "low";
  open?: boolean;
  locked?: boolean;
  /** The wall's id, if this is a further piece of one that has been seen in several. */
  of?: string;
}

export interface SeenZone {
  points: Point[];
  situation: string;
}

/** The ground that the party has seen: blocks of 32 by 32 cells by `column,row`, a bit for each cell, in base64. */
export interface Explored {
  cell: number;
  blocks?: Record<string, string>;
}

export interface SeenMap {
  width: number;
  height: number;
  grid?: number;
  grid_origin?: Point;
  fog: boolean;
  walls: Record<string, SeenWall>;
  zones: Record<string, SeenZone>;
  picture?: { hash?: string; width: number; height: number; tiles?: Record<string, string> };
  entrance?: Point;
  /** What Foundry knows the map by, if it is one of its scenes. */
  source?: string;
  /** By party member, the outline of what they see now: x and y by turns, in centimetres. */
  sight?: Record<string, number[]>;
  seen?: Explored;
  /** For the GM: the walls and zones as the party knows them. */
  party?: Pick<SeenMap, "walls" | "zones">;
}

export interface Encounter {
  id: string;
  name: string;
  /** The names of the first 50 of `count`. */
  things: string[];
  count: number;
  revision: string;
  has_map: boolean;
  map_source?: string;
  on_stage: boolean;
  /** The pages that are kept with it. */
  journal?: string[];
}

export interface JournalPage {
  id: string;
  title: string;
  /** Only if it is short. */
  text?: string;
  writer: string;
  revision: number;
  public: boolean;
  /** The seats that it was shown to. Only its writer and the GM are told. */
  readers?: string[];
}

export interface State {
  characters: Record<string, SeenCharacter>;
  landmates: Record<string, SeenLandmate>;
  cover: Record<string, Seen<Cover>>;
  prompts: Record<string, Prompt>;
  seats: Record<string, { id: string; name: string; role: Role; knocks?: string[] }>;
  encounters: Record<string, Encounter>;
  journal: Record<string, JournalPage>;
  /** The pages that are kept with the scene. */
  pins: Record<string, { id: string; at?: Point }>;
  combat?: Combat;
  map?: SeenMap;
  clock?: Clock;
  dice?: Seal;
  options?: Options;
  house?: { catalog: Catalog };
  modules?: Modules;
}

export interface Entry {
  seq: number;
  at: number;
  by: string;
  kind: string;
  text: string;
  label?: string;
  actor?: string;
  target?: string;
  source?: string;
  faces?: number[];
  /** Beside each face: 1 if it scored a success, -1 if it cost one, and otherwise 0. */
  scores?: number[];
  regular?: number;
  /** A target number, or 0 for an open test. Such a roll has no Wild Die, and each 6 is followed by its next face. */
  tn?: number;
  /** How many of the last faces were rolled on the side. */
  supplement?: number;
  amount?: number;
  typed?: boolean;
  modifiers?: Modifier[];
  successes?: number;
  difficulty?: number;
  effect?: number;
  complication?: boolean;
  outcome?: string;
  check?: string;
  /** The check that the entry is about, and how often that had been changed. */
  roll?: string;
  revision?: number;
  /** The roll answers an attack. */
  reaction?: boolean;
  lost?: number;
  /** What a blow left its target in. */
  wound_state?: string;
  status?: string;
  /** The actor's name and side, in entries about blows and wounds. */
  name?: string;
  side?: Thing["side"];
  down?: boolean;
  /** What becomes of a fight, a game session or a mission, and what it earns everyone. */
  event?: "begins" | "ends" | "succeeds" | "fails";
  points?: number;
  pay?: number;
  undone?: number;
  said?: string;
  /** The page of the journal that is shown, to these `seats` or else to all. */
  page?: string;
  seats?: string[];
  private?: boolean;
  /** The text that spectators read, where a mask makes it differ. */
  seen_as?: string;
  /** Where a blast went off, and how many metres it reached. */
  point?: Point;
  reach?: number;
  /** Where a grenade that scattered was thrown. */
  aimed?: Point;
}

/** The position of the first face drawn, how many were, and the place of each log entry that has faces. */
export type Draw = [position: number, count: number, places: (number | "typed" | "other")[]];

export interface SealNews {
  session?: number;
  hash?: string;
  secret_hash?: string;
  entropy?: string;
  by?: string;
  seed?: string;
  secret_seed?: string;
  lost?: boolean;
}

export interface Update {
  seq: number;
  patch: Args;
  log: Entry[];
  draw?: Draw;
  secret_draw?: Draw;
  seal?: SealNews;
}

export interface Luck {
  seq: number;
  player: string;
  successes: number;
  expected: number;
}

/** Some changes, read back. `starts` are those that started a game session, and `before` is 0 on the last page. */
interface Page {
  starts: number[];
  before: number;
}

export type SeenUpdate = Omit<Update, "patch">;

export interface DiceRecord {
  public: SeenUpdate[];
  secret: SeenUpdate[];
  luck: Luck[];
}

export interface Welcome {
  role: Role;
  seat: string;
  table: string;
  epoch: string | number;
  seq: number;
  key?: string;
  state?: State;
  log?: Entry[];
  missed?: Update[];
}

export interface Presence {
  seats: string[];
  spectators: number;
}

export interface Pointed {
  by: string;
  at: Point;
}

export type Message =
  | ({ type: "welcome" } & Welcome)
  | ({ type: "update" } & Update)
  | ({ type: "presence" } & Presence)
  | ({ type: "pointed" } & Pointed)
  | { type: "done" | "answer"; id: string; result: Args }
  | { type: "refused"; id?: string; code: string; message: string; warnings?: string[] };

export interface Pool {
  dice: number;
  boosts: number;
  modifiers: Modifier[];
}

export interface CheckOdds extends Pool {
  difficulty: number | null;
  chance: number | null;
  at_least: Record<string, number>;
}

export interface TestOdds extends Omit<Pool, "boosts"> {
  tn: number;
  chance: number;
  at_least: Record<string, number>;
}

interface Answers {
  "odds.check": CheckOdds;
  links: { keys: Record<string, string> };
  history: Page & { log: Entry[] };
  "dice.record": Page & DiceRecord;
  export: { text: string; next: Queries["export"] | null };
  "character.export": { json: string };
  modules: { modules: ModuleListing[]; lists: Lists };
  "odds.tn": TestOdds;
}

export type Answer<Op extends keyof Queries> = Op extends keyof Results
  ? Results[Op]
  : Op extends keyof Answers
    ? Answers[Op]
    : Args;
