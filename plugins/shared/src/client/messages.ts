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
} from "../generated/schema.ts";

export type Role = "gm" | "player" | "spectator";
export type Args = Record<string, unknown>;

/** Only its owners see all of a thing. */
type Seen<Thing> = Partial<Thing> & { id: string; name: string };
export type SeenCharacter = Seen<Character>;
export type SeenLandmate = Seen<Landmate>;
export type Thing = Seen<Character & Landmate & Cover>;

export interface Combat {
  round: number;
  segment: number;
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

export interface State {
  characters: Record<string, SeenCharacter>;
  landmates: Record<string, SeenLandmate>;
  cover: Record<string, Seen<Cover>>;
  prompts: Record<string, Prompt>;
  seats: Record<string, { id: string; name: string; role: Role }>;
  encounters: Record<string, { id: string; name: string; things: string[] }>;
  combat?: Combat;
  clock?: Clock;
  options?: Options;
  house?: { catalog: Catalog };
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
  faces?: number[];
  /** Beside each face: 1 if it scored a success, -1 if it cost one, and otherwise 0. */
  scores?: number[];
  regular?: number;
  typed?: boolean;
  modifiers?: Modifier[];
  successes?: number;
  difficulty?: number;
  effect?: number;
  complication?: boolean;
  outcome?: string;
  check?: string;
  lost?: number;
  undone?: number;
  said?: string;
  private?: boolean;
}

export interface Update {
  seq: number;
  patch: Args;
  log: Entry[];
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

export type Message =
  | ({ type: "welcome" } & Welcome)
  | ({ type: "update" } & Update)
  | ({ type: "presence" } & Presence)
  | { type: "done" | "answer"; id: string; result: Args }
  | { type: "refused"; id?: string; code: string; message: string };

export interface Pool {
  dice: number;
  boosts: number;
  modifiers: Modifier[];
}

export interface SheetPool extends Pool {
  name: string;
  attribute: string;
  trained: boolean;
  base: number;
  rank?: string;
}

export interface Sheet {
  pools: Record<string, SheetPool>;
  /** In Character Points, for whatever can be raised. */
  advance: Record<string, number>;
  monthly: Record<string, number>;
  thresholds: number[];
  most_actions: number;
  actions_left: number | null;
}

export interface CheckOdds extends Pool {
  difficulty: number | null;
  chance: number | null;
  at_least: Record<string, number>;
}

export interface AttackOdds extends Pool {
  difficulty: number;
  distance: number | null;
  reaction: string;
  hit: number;
  guessed: Record<string, number>;
  wound_states?: Record<string, number>;
  statuses?: Record<string, number>;
}

interface Answers {
  sheet: Sheet;
  "odds.check": CheckOdds;
  "odds.attack": AttackOdds;
  "undo.next": { seq: number; text: string };
  links: { keys: Record<string, string> };
  history: { log: Entry[]; before: number };
  export: { text: string; next: Queries["export"] | null };
  "character.export": { json: string };
  "character.review": { problems: string[] };
}

export type Answer<Op extends keyof Queries> = Op extends keyof Answers ? Answers[Op] : Args;
