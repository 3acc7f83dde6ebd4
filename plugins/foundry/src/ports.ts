/** What the module needs of Foundry. Nothing under `src` can name a Foundry global: `adapter` supplies these. */
import type { Entry, Kind, Point, Table, Frame as Team, Visibility } from "./shared.ts";

/** Where a world's table is. Every user can read it, so it holds no key. */
export interface Place {
  address: string;
  table: string;
}

export interface Pass {
  address: string;
  key: string;
}

export interface User {
  id: string;
  name: string;
  isGm: boolean;
}

/** What browsers tell each other through Foundry, where anyone may overhear. */
export type Call = { type: "seats-open" } | { type: "claim"; digest: string } | { type: "granted"; user: string };

export interface Frame {
  id: string;
  title: string;
  width: number;
  height?: number;
}

/** One browser's Foundry: its user, its settings and its screen. */
export interface Host {
  readonly user: User;
  readonly version: string;
  place(): Place | undefined;
  setPlace(place: Place): Promise<unknown>;
  /** Kept in this browser alone. */
  pass(place: Place): Pass | undefined;
  keepPass(place: Place, pass: Pass | undefined): Promise<unknown>;
  call(call: Call): void;
  /** `sender` is who Foundry's server says it was. */
  onCall(listener: (call: Call, sender: User) => void): void;
  notify(level: "info" | "warn", text: string): void;
  open(frame: Frame, content: HTMLElement): void;
  close(id: string): void;
  /** Whether the chat log is on screen. */
  showsChat(): boolean;
  rollMode(): Visibility | "self";
  setRollMode(mode: Visibility): void;
  /** Animates dice on this screen only, in a user's colours: with none named, this user's. */
  showDice(entry: Entry, user?: string): void;
}

/** The scene this user is looking at. All its ids are of things at the table. */
export interface Board {
  selected(): string | undefined;
  /** In the order that they were targeted. */
  targets(): string[];
  /** The user's own character, as set in Foundry. */
  assigned(): string | undefined;
  /** Those whose actors this user has been made an owner of in Foundry, and not by the table. */
  granted(): string[];
  /** In the scene's units, if both have a token. */
  distance(from: string, to: string): { length: number; units: string } | undefined;
}

export interface Bar {
  value?: number;
  max?: number;
}

/** A player character, a landmate that one is in, an NPC or one's landmate, or an empty landmate. */
export type Side = "player" | "ally" | "foe" | "none";

export interface Look {
  picture: string;
  squares: number;
  side: Team;
}

/** The users that a GM has made owners of an actor in Foundry, and those who are so no longer. */
export interface Handover {
  granted: string[];
  withdrawn: string[];
}

/** An actor or an unlinked token that stands for a thing at the table. */
export interface Figure {
  uuid: string;
  thing: string;
  linked: boolean;
  name: string;
  /** As stored, with only the parts that the system has. */
  bar: Bar;
  states: string[];
  /** The users it was last handed to. */
  players: string[];
  /** The side it was last set up for. */
  side?: Side;
  /** The look it was last given, and those of its pictures that nobody has replaced with their own. */
  look?: Look;
  pictures: string[];
}

export interface Placement {
  tokenId: string;
  sceneId: string;
  actorId: string | null;
}

export interface Combatant {
  id: string;
  thing?: string;
  name: string;
  initiative: number | null;
  defeated: boolean;
  tokenId: string | null;
  actorId: string | null;
}

export interface Tracker {
  id: string;
  round: number;
  turn: number | null;
  /** In Foundry's order, which a system may change. */
  turns: Combatant[];
}

export type Speaker = { alias: string } & Partial<Placement>;

export interface Card {
  id: string;
  entries: Entry[];
  /** Those whose dice are to be thrown on screen. */
  thrown: Entry[];
  /** The user who sent the command, whose dice they are. Unknown for the GM and for anyone outside Foundry. */
  author?: string;
  speaker: Speaker;
}

/** The last change that chat has been told of. */
export type Bookmark = Pick<Entry, "seq" | "at">;

export interface FigureChange {
  uuid: string;
  name?: string;
  bar?: Bar;
  players?: { now: string[]; before: string[] };
}

export type NewActor = { id: string; thing: string; name: string; type: Kind; side: Side; look: Look };
export type Seated = Omit<Combatant, "tokenId" | "actorId"> & Partial<Placement>;

/** The world's documents. Each method that returns a promise is one write unless it says otherwise, and every user can read what it writes. */
export interface World {
  /** Whether the world runs the companion system, whose actors are ours to make and name. */
  readonly companion: boolean;
  figures(): Figure[];
  placement(thing: string): Placement | undefined;
  linkedActorId(thing: string): string | null;
  tracker(): Tracker | undefined;
  hasActor(id: string): boolean;
  /** 0 if there is no such card. */
  entriesOnCard(id: string): number;
  bookmark(): Bookmark;

  createActors(actors: NewActor[]): Promise<unknown>;
  updateActors(changes: FigureChange[]): Promise<unknown>;
  /** Writes the actor's linked tokens and then the actor, so that it is not marked as done before they are. */
  setSide(uuid: string, side: Side): Promise<unknown>;
  /** As `setSide`, for art, size and disposition. */
  setLook(uuid: string, look: Look): Promise<unknown>;
  updateToken(change: FigureChange): Promise<unknown>;
  addState(uuid: string, id: string, state: string): Promise<unknown>;
  removeStates(uuid: string, states: string[]): Promise<unknown>;
  createTracker(id: string): Promise<unknown>;
  deleteTracker(id: string): Promise<unknown>;
  createCombatants(tracker: string, combatants: Seated[]): Promise<unknown>;
  updateCombatants(tracker: string, combatants: Seated[]): Promise<unknown>;
  deleteCombatants(tracker: string, ids: string[]): Promise<unknown>;
  setTurn(tracker: string, round: number, turn: number | null): Promise<unknown>;
  postCards(cards: Card[]): Promise<unknown>;
  extendCards(cards: Card[]): Promise<unknown>;
  setBookmark(bookmark: Bookmark): Promise<unknown>;
}

/** An actor or token that the GM is about to bind. */
export interface Bindable {
  name: string;
  thing?: string;
  hidden: boolean;
  /** Where its token is, if that is on the table's map. */
  placeAt(table: Table): Point | undefined;
  bind(thing: string | null): Promise<unknown>;
  /** Puts the table's emblem back in place of a picture of the user's own. */
  showEmblem(): Promise<unknown>;
  /** Opens Foundry's file picker, for a user who may. */
  browse?(): void;
}

/** Where something was dropped, in the canvas's pixels. */
export interface Spot {
  x: number;
  y: number;
  /** Whose token is there. */
  thing?: string;
  hidden: boolean;
}

type Corner = Pick<Spot, "x" | "y">;

/** What a drop needs of the viewed scene and the hotbar. */
export interface Dropping {
  middle(): Spot | undefined;
  /** Where on the grid a token of this size goes, and where that is on the table's map if the scene is that map. */
  fit(table: Table, spot: Spot, squares: number): { corner: Corner; at?: Point };
  placeToken(actor: string, thing: string, corner: Corner, hidden: boolean): Promise<unknown>;
  deleteActor(id: string): Promise<unknown>;
  mayScript(): boolean;
  assignMacro(macro: { name: string; command: string; img: string }, slot: number): Promise<unknown>;
}

/** What the self-test looks at, and its scratch scene, whose squares are metres. Tokens are named by their things. */
export interface Bench {
  /** Versions, as lines of the report. */
  surroundings(): string[];
  everythingStored(): string;
  offersState(state: string): boolean;
  missingLists(): string[];
  createScene(): Promise<unknown>;
  /** With `thing`, it is unlinked and bound to that. */
  placeToken(actor: string, at: Point, thing?: string): Promise<unknown>;
  /** Its look and its centre, as Foundry has them. */
  token(thing: string): { at: number[] };
  loadPicture(picture: string): Promise<unknown>;
  /** These two do what the token's HUD does. */
  toggleState(thing: string, state: string): Promise<unknown>;
  typeInBar(thing: string, change: number): Promise<unknown>;
  /** Draws a wall and ticks Low wall on it, and gives its kind before and after. */
  tryWall(from: Point, to: Point): Promise<unknown[]>;
  /** As the mirror does it, through any wall. */
  moveToken(thing: string, to: Point): Promise<unknown>;
  measure(from: string, to: string): number;
  tracking: Pick<World, "tracker" | "createTracker" | "setTurn">;
  tryCard(card: Card): Promise<object>;
  /** Deletes every scratch document, including those of an earlier run. */
  sweep(): Promise<void>;
}
