/** Which thing at the table an actor or a token stands for. */
import type { Bindable } from "../src/ports.ts";
import { centreOf, mapPointAt } from "./canvas-scenes.ts";
import { browsePictures, showEmblem } from "./looks.ts";

/** An unlinked token never takes its actor's binding, or all of that actor's tokens would share their wounds. */
export function thingOfToken(token: TokenDocument): string | undefined {
  return (token.actorLink ? token.actor?.flags.d6table?.thing : token.flags.d6table?.thing) ?? undefined;
}

export function thingOfActor(actor: Actor): string | undefined {
  return (actor.token ? actor.token.flags.d6table?.thing : actor.flags.d6table?.thing) ?? undefined;
}

/** The active scene's come first. */
export function boundTokens(): TokenDocument[] {
  const scenes = game.scenes.contents.sort((one, other) => Number(other.active) - Number(one.active));
  return scenes.flatMap((scene) => scene.tokens.filter((token) => thingOfToken(token) !== undefined));
}

export function boundActors(): Actor[] {
  const unlinked = boundTokens().flatMap((token) => (token.actorLink ? [] : (token.actor ?? [])));
  return [...game.actors.filter((actor) => thingOfActor(actor) !== undefined), ...unlinked];
}

export function bindable(actor: Actor): Bindable {
  const { token } = actor;
  return {
    name: token?.name ?? actor.name,
    thing: thingOfActor(actor),
    hidden: token?.hidden ?? false,
    placeAt: (table) => (token ? mapPointAt(table, centreOf(token), token.parent) : undefined),
    showEmblem: () => showEmblem(actor),
    browse: game.user.can("FILES_BROWSE") ? () => browsePictures(actor) : undefined,
    bind(thing) {
      const flags = { d6table: { thing } };
      return token
        ? token.update({ flags })
        : actor.update({ flags, ...(thing && { prototypeToken: { actorLink: true } }) });
    },
  };
}

/** A copy of an unlinked token on the same scene is someone else, and so is a copy of an actor. */
export function unbindCopies(): void {
  const unbound = { flags: { d6table: { thing: null } } };
  Hooks.on("preCreateToken", (token) => {
    const thing = token.flags.d6table?.thing;
    if (thing && token.parent?.tokens.some((other) => thingOfToken(other) === thing)) token.updateSource(unbound);
  });
  Hooks.on("preCreateActor", (actor) => {
    const thing = thingOfActor(actor);
    const twin = (other: Actor) => other.id !== actor.id && thingOfActor(other) === thing;
    if (thing && game.actors.some(twin)) actor.updateSource(unbound);
  });
}
