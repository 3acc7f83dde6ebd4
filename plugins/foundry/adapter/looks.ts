/**
 * The art, size and disposition of an actor and its tokens. The file picker is opened as dnd5e opens it for a portrait.
 * Not confirmed: that Foundry 13 and 14 resize a token through a plain update without treating it as a move.
 */
import { PICTURES } from "../src/looks.ts";
import type { Look } from "../src/ports.ts";

/** Anything else was chosen by a person, and stays. */
const isOurs = (picture?: string | null): picture is string =>
  typeof picture === "string" && (picture.startsWith(PICTURES) || picture === CONST.DEFAULT_TOKEN);

/** The look that was last written. An unlinked token has its own. */
export const lookOn = (actor: Actor): Look | undefined => (actor.token ?? actor).flags.d6table?.look;

export function tokensOf(actor: Actor): TokenDocument[] {
  if (actor.token) return [actor.token];
  return game.scenes.contents.flatMap(({ tokens }) =>
    tokens.filter((each) => each.actorLink && each.actorId === actor.id),
  );
}

/** Those of an actor's pictures that follow the table. */
export const picturesOn = (actor: Actor): string[] =>
  (actor.token ? [actor.token.texture.src] : [actor.img, actor.prototypeToken.texture.src]).filter(isOurs);

const disposition = ({ side }: Look) =>
  CONST.TOKEN_DISPOSITIONS[({ friend: "FRIENDLY", foe: "HOSTILE", neutral: "NEUTRAL" } as const)[side]];

/** An emblem has an up, and Foundry turns a token towards where it walks. */
export const tokenWearing = (look: Look) => ({
  texture: { src: look.picture },
  width: look.squares,
  height: look.squares,
  disposition: disposition(look),
  lockRotation: true,
});

/** What the GM has set by hand stands: a size for good, and a disposition until the side changes. */
function changesTo(
  token: Pick<TokenDocument, "width"> & { texture: { src?: string | null } },
  look: Look,
  before?: Look,
) {
  const { texture, lockRotation, width, height, disposition } = tokenWearing(look);
  return {
    ...(isOurs(token.texture.src) && { texture, lockRotation }),
    ...(token.width === (before?.squares ?? 1) && token.width !== width && { width, height }),
    ...(before?.side !== look.side && { disposition }),
  };
}

/** A wall must not stop the corner of a token that only changes its size. */
const ANYWHERE: object = { constrainOptions: { ignoreWalls: true, ignoreCost: true } };

/** The actor goes last, so that it is not marked as done before its tokens are. */
export async function wear(actor: Actor, look: Look, options: () => object): Promise<void> {
  const [before, flags] = [lookOn(actor), { d6table: { look } }];
  for (const token of tokensOf(actor)) {
    const changes = changesTo(token, look, before);
    // A token's position is its top left corner, and its centre must stay where it is.
    const shift = (((token.width ?? 1) - (changes.width ?? token.width ?? 1)) * (token.parent?.grid.size ?? 0)) / 2;
    const moved = shift ? { x: Math.round(token.x + shift), y: Math.round(token.y + shift) } : {};
    await token.update({ ...changes, ...moved, ...(actor.token && { flags }) }, { ...options(), ...ANYWHERE });
  }
  if (actor.token) return;
  const portrait = isOurs(actor.img) && { img: look.picture };
  await actor.update({ ...portrait, prototypeToken: changesTo(actor.prototypeToken, look, before), flags }, options());
}

async function show(actor: Actor, src: string): Promise<void> {
  for (const token of tokensOf(actor)) await token.update({ texture: { src } });
  if (!actor.token) await actor.update({ img: src, prototypeToken: { texture: { src } } });
}

export async function showEmblem(actor: Actor): Promise<void> {
  await show(actor, lookOn(actor)?.picture ?? CONST.DEFAULT_TOKEN);
}

export function browsePictures(actor: Actor): void {
  const callback = (picture: string) => void show(actor, picture);
  new foundry.applications.apps.FilePicker.implementation({ type: "image", callback }).render({ force: true });
}
