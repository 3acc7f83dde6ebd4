/** Tokens stand where the table says, unless a GM has just put one somewhere else. Then the table is told. */
import { documentId } from "../document-id.ts";
import { batch, type Write } from "../mirror/step.ts";
import type { World } from "../ports.ts";
import { type Commands, type Point, type State, type Table, type Thing, thingIn } from "../shared.ts";
import type { Link } from "./frame.ts";
import type { Pixel, SceneToken } from "./ports.ts";

/** It shows a refusal to the GM, and does not reject for one. */
export type Tell = <Op extends keyof Commands>(op: Op, args: Commands[Op]) => Promise<unknown>;

/** A token has to be told again if it is bound to another thing, or its pixel has become another place. */
const toldOf = ({ map, frame }: Link, { thing, onLevel, marks }: Pick<SceneToken, "thing" | "onLevel" | "marks">) =>
  documentId(map.source ?? "", frame.key, thing, String(onLevel), marks.moved ?? "");

const isUntold = (link: Link, token: SceneToken) => token.marks.told !== toldOf(link, token);

/** A token in the padding, or on another level, is off the map. */
export const placeOf = ({ frame }: Pick<Link, "frame">, { onLevel, centre }: SceneToken): Point | undefined =>
  onLevel ? frame.placeOf(centre) : undefined;

const isNear = (one: Pixel, other: Pixel) => Math.abs(one.x - other.x) <= 1 && Math.abs(one.y - other.y) <= 1;

/** Pilots come first, so that where both have a token their landmate's has the last word. */
function bound(table: Table, { scene }: Link): [SceneToken, Thing][] {
  return scene
    .tokens()
    .flatMap((token): [SceneToken, Thing][] => {
      const thing = table.thing(token.thing);
      return thing ? [[token, thing]] : [];
    })
    .sort(([, one], [, other]) => Number(!one.landmate) - Number(!other.landmate));
}

/** Whoever is off the map is in the roster, so one whom the party has never met is hidden first. */
async function takeOff(tell: Tell, { id, at, unmet, hidden, landmate }: Thing): Promise<void> {
  if (!at || landmate) return;
  if (unmet && !hidden) await tell("override", { target: id, field: "hidden", value: true });
  await tell("move", { thing: id, to: null });
}

/** A move is noted as told even if it is refused, and so the token then goes back. */
export function sendMoves(table: Table, link: Link, tell: Tell): Write[] {
  const untold = bound(table, link).filter(([token]) => isUntold(link, token));
  return batch(untold, async () => {
    for (const [token, thing] of untold.filter(([{ byPlayer }]) => !byPlayer)) {
      const [to, { at, id }] = [placeOf(link, token), table.thing(thing.id) ?? thing];
      if (token.hidden && token.marks.hid === undefined && !thing.hidden && thing.npc !== false) {
        await tell("override", { target: id, field: "hidden", value: true });
      }
      if (!to) await takeOff(tell, thing);
      else if (!at || !isNear(link.frame.toPixel(at), token.centre)) await tell("move", { thing: id, to });
    }
    await link.scene.markTokens(untold.map(([token]) => ({ id: token.id, marks: { told: toldOf(link, token) } })));
  });
}

/** Deleting a thing's last token takes it off the map. */
export function sendRemovals(table: Table, link: Link, tell: Tell): Write[] {
  const now = new Set(bound(table, link).map(([{ thing }]) => thing));
  const had = new Set(Object.entries(link.scene.agreed.things ?? {}).flatMap(([id, had]) => (had ? id : [])));
  const [gone, arrived] = [[...had].filter((id) => !now.has(id)), [...now].filter((id) => !had.has(id))];
  const changes = [...gone.map((id) => [id, null] as const), ...arrived.map((id) => [id, true] as const)];
  return batch(changes, async () => {
    for (const thing of gone.flatMap((id) => table.thing(id) ?? [])) await takeOff(tell, thing);
    await link.scene.agree({ things: Object.fromEntries(changes) });
  });
}

/** Only for what spectators see, since every browser is sent every token. */
export function createTokens(seen: State, link: Link, world: World): Write[] {
  const { scene, frame } = link;
  const placed = new Set(scene.tokens().map(({ thing }) => thing));
  const ids =
    seen.map?.source === link.map.source ? Object.keys({ ...seen.characters, ...seen.landmates, ...seen.cover }) : [];
  const pilots = new Set(Object.values(seen.landmates).map(({ pilot }) => pilot));
  const tokens = ids.flatMap((thing) => {
    const at = thingIn(seen, thing)?.at;
    if (!at || placed.has(thing) || pilots.has(thing) || scene.agreed.things?.[thing] === true) return [];
    const actorId = world.linkedActorId(thing);
    const marks = { told: toldOf(link, { thing, onLevel: true, marks: {} }), hid: false };
    return actorId ? [{ id: documentId(scene.id, thing), actorId, centre: frame.toPixel(at), marks }] : [];
  });
  return batch(tokens, (all) => scene.createTokens(all));
}

/** The token of a thing that the table has taken off the map is hidden, and never deleted. */
export function hideTokens(table: Table, link: Link): Write[] {
  const changes = bound(table, link).flatMap(([token, { hidden, at }]) => {
    const hid = Boolean(hidden || (!at && placeOf(link, token)));
    if (isUntold(link, token) || hid === token.marks.hid) return [];
    return [{ id: token.id, marks: { hid }, ...((hid || token.marks.hid) && { hidden: hid }) }];
  });
  return batch(changes, (all) => link.scene.markTokens(all));
}

export function moveTokens(table: Table, link: Link): Write[] {
  const moves = bound(table, link).flatMap(([token, { at }]) => {
    const to = at && link.frame.toPixel(at);
    return to && !isUntold(link, token) && !isNear(to, token.centre) ? [{ id: token.id, to }] : [];
  });
  return batch(moves, () => Promise.all(moves.map(({ id, to }) => link.scene.moveToken(id, [to]))));
}
