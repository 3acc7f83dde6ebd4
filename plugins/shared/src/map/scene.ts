/** What is to be drawn: the table as this seat knows it, or for the GM, as the party does. */
import type { Table } from "../base/table.ts";
import type { Point, SeenMap, SeenWall, Thing } from "../client/messages.ts";
import { portraitUrl } from "../emblems/badge.ts";
import { metresBetween, metresToLine } from "./shapes.ts";

export interface Token {
  id: string;
  thing: Thing;
  /** Who acts and is hurt: the thing itself, or a landmate's pilot. */
  person: Thing;
  kind: "character" | "landmate" | "cover";
  side?: Thing["side"];
  at: Point;
  /** It is out of sight, and this is where it was last seen. */
  lost: boolean;
  /** Its URL. */
  portrait?: string;
}

/** How large a token is drawn: in metres, but never fewer pixels than can be read. */
const RADII = { character: [0.55, 11], landmate: [1, 15], cover: [0.6, 8] } as const;
/** In pixels. */
const FINGERTIP = 20;
const WALL_REACH = 14;

/** In metres a pixel. On a smaller scale, as on a phone, tokens give up a little size so as not to cover each other. */
const CROWDED = 1 / 14;

export const radiusOf = ({ kind }: Token, pixel: number): number =>
  Math.max(RADII[kind][0], RADII[kind][1] * pixel * (pixel > CROWDED ? 0.8 : 1));

export const isDoor = ({ kind }: SeenWall): boolean => kind === "door" || kind === "secret-door";

export function tokensOf(table: Table, asParty: boolean): Token[] {
  const { cover, landmates, characters } = table.state;
  const kinds = [
    ["cover", cover],
    ["landmate", landmates],
    ["character", characters],
  ] as const;
  const pilots = new Set(Object.values(landmates).map(({ pilot }) => pilot));
  return kinds.flatMap(([kind, things]) =>
    Object.values<Thing>(things).flatMap((thing) => {
      if (pilots.has(thing.id) || (asParty && (thing.hidden || thing.unmet))) return [];
      const lost = Boolean(thing.unseen && (asParty || !thing.at));
      const at = lost ? thing.last_seen : thing.at;
      const person = table.thing(thing.pilot) ?? thing;
      const portrait = asParty && (thing.mask || thing.concealed) ? undefined : portraitUrl(table, thing);
      return at ? { id: thing.id, thing, person, kind, side: person.side, at, lost, portrait } : [];
    }),
  );
}

/** A character's token, which is their landmate's while they are aboard. */
export const tokenFor = (tokens: readonly Token[], id?: string): Token | undefined =>
  tokens.find((token) => token.id === id) ?? tokens.find(({ person }) => person.id === id);

function nearest<Item>(items: readonly Item[], gapTo: (item: Item) => number, reach: number): Item | undefined {
  let [found, least]: [Item | undefined, number] = [undefined, reach];
  for (const item of items) {
    const gap = gapTo(item);
    if (gap <= least) [found, least] = [item, gap];
  }
  return found;
}

export const tokenAt = (tokens: readonly Token[], at: Point, pixel: number): Token | undefined =>
  nearest(tokens, (token) => metresBetween(at, token.at) / Math.max(radiusOf(token, pixel), FINGERTIP * pixel), 1);

/** A door is preferred to the wall that it is set in. */
export function wallAt({ walls }: SeenMap, at: Point, pixel: number): string | undefined {
  const gapTo = ([, { points }]: [string, SeenWall]) => metresToLine(at, points);
  const near = Object.entries(walls).filter((each) => gapTo(each) <= WALL_REACH * pixel);
  const doors = near.filter(([, wall]) => isDoor(wall));
  return nearest(doors.length ? doors : near, gapTo, Infinity)?.[0];
}
