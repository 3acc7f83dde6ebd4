import { wordKey } from "../src/text.ts";

const COMPANION = "d6table-system";

export const isCompanion = (): boolean => game.system.id === COMPANION;

/** Under another system, its own type for an NPC, as near as can be told. */
export function actorType(ours: string): Actor.SubType {
  const types = Actor.TYPES.filter((type) => type !== "base").map(String);
  return (isCompanion() ? ours : (types.find((type) => type === "npc") ?? types[0])) as Actor.SubType;
}

/** Where under an actor's `system` its `value` and `max` are. Empty if the GM has chosen no bar. */
export const barPath = (): string =>
  isCompanion()
    ? "points"
    : game.settings
        .get("d6table", "bar")
        .trim()
        .replace(/^system\./, "");

export function registerSettings(on: { place(): void; bar(): void }): void {
  const unlisted = { config: false, type: Object, default: {} } as const;
  game.settings.register("d6table", "place", { ...unlisted, scope: "world", onChange: on.place });
  game.settings.register("d6table", "bookmark", { ...unlisted, scope: "world" });
  // The only scope that stays out of the world's database.
  game.settings.register("d6table", "passes", { ...unlisted, scope: "client" });
  game.settings.register("d6table", "bar", {
    name: wordKey("Token bar"),
    hint: wordKey(
      "The actor attribute that shows Body Points and Hit Points, such as attributes.hp. Leave it empty for none.",
    ),
    scope: "world",
    config: !isCompanion(),
    type: String,
    default: game.system.primaryTokenAttribute ?? "",
    onChange: on.bar,
  });
}
