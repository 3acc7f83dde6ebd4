/**
 * Drops on the canvas, an actor's sheet and the hotbar. A macro is found or made, and a token built from its actor, as in
 * dnd5e. FXMaster takes a drag of its own `type` from `dropCanvasData` in the same way.
 * Not confirmed: that every system's sheet calls `dropActorSheetData`, and that a token in 14 takes the viewed level
 * when none is named. The module's own sheets do not rely on the first.
 */
import { documentId } from "../src/document-id.ts";
import { type Drops, ours } from "../src/drops.ts";
import type { Dropping } from "../src/ports.ts";
import { bindable, thingOfToken } from "./bindings.ts";
import { board } from "./board.ts";
import { mapPointAt } from "./canvas-scenes.ts";
import { mirrored } from "./world.ts";

export const dropping: Dropping = {
  middle() {
    const pivot = canvas.scene && canvas.stage?.pivot;
    const thing = board.selected() ?? board.assigned();
    return pivot ? { x: pivot.x, y: pivot.y, thing, hidden: false } : undefined;
  },
  fit(table, { x, y }, squares) {
    const { size = 0, isSquare = false } = canvas.grid ?? {};
    const half = (squares * size) / 2;
    const snapped = (centre: number) =>
      Math.round(isSquare ? Math.round((centre - half) / size) * size : centre - half);
    const corner = { x: snapped(x), y: snapped(y) };
    return { corner, at: mapPointAt(table, { x: corner.x + half, y: corner.y + half }) };
  },
  async placeToken(actorId, thing, corner, hidden) {
    const [{ scene }, actor] = [canvas, game.actors.get(actorId)];
    if (!scene?.id || !actor) return;
    const token = await actor.getTokenDocument({ ...corner, hidden }, { parent: scene });
    // The mirror gives a token to whatever is on the map, under this same id, and may have been first.
    const _id = documentId(scene.id, thing);
    if (scene.tokens.has(_id)) return;
    await scene.createEmbeddedDocuments("Token", [{ ...token.toObject(), _id }], mirrored(true)).catch((error) => {
      if (!scene.tokens.has(_id)) throw error;
    });
  },
  deleteActor: async (id) => game.actors.get(id)?.delete(mirrored()),
  mayScript: () => game.user.can("MACRO_SCRIPT"),
  async assignMacro(data, slot) {
    const same = game.macros.find(
      ({ name, command, isAuthor }) => isAuthor && name === data.name && command === data.command,
    );
    const macro = same ?? (await Macro.implementation.create({ ...data, type: "script" }));
    if (macro) await game.user.assignHotbarMacro(macro, slot);
  },
};

/** The thing whose token is on top at a point, of those that this user can see. */
function thingAt(x: number, y: number): string | undefined {
  const under = canvas.tokens?.placeables.filter((token) => {
    const { center, w, h } = token;
    return (game.user.isGM || token.isVisible) && Math.abs(x - center.x) <= w / 2 && Math.abs(y - center.y) <= h / 2;
  });
  return under?.flatMap(({ document }) => thingOfToken(document) ?? []).at(-1);
}

/** Foundry takes `false` to mean that the drop has been dealt with. */
export function receiveDrops(drops: Drops): void {
  // The published types for 13 leave out the event, which is passed since 13.
  Hooks.on("dropCanvasData", (_, data, event?: DragEvent) => {
    const { listing } = ours(data) ?? {};
    const { x, y } = data;
    if (listing) drops.onCanvas(listing, { x, y, thing: thingAt(x, y), hidden: event?.altKey ?? false });
    return !listing;
  });
  Hooks.on("dropActorSheetData", (actor, _, data) => {
    const { listing } = ours(data) ?? {};
    if (listing) drops.onSheet(listing, bindable(actor));
    return !listing;
  });
  Hooks.on("hotbarDrop", (_, data, slot) => {
    const { shortcut } = ours(data) ?? {};
    if (shortcut) drops.onHotbar(shortcut, Number(slot));
    return !ours(data);
  });
}
