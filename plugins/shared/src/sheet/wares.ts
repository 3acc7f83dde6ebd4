/** Catalogue entries in a few words, as a price list would put them. */

import { dotted, effectOf, t, title } from "../base/words.ts";
import type { SeenCharacter } from "../client/messages.ts";
import type { Catalog, Modifier } from "../generated/schema.ts";

type Listing<Name extends keyof Catalog> = NonNullable<Catalog[Name]>[string];
export type Ware = Partial<
  Listing<"weapons"> & Listing<"armor"> & Listing<"ammunition"> & Listing<"landmates"> & Listing<"implants">
> &
  Pick<Listing<"packages">, "implants">;

function applied(modifier: Modifier): string {
  const when = modifier.when
    ?.map((each) =>
      title(each)
        .toLowerCase()
        .replace("+skill", " skills")
        .replace(/\+(?=at )/, " ")
        .replace(/\+(has )?/, " with "),
    )
    .join(", ");
  return when ? `${effectOf(modifier)}: ${when}` : effectOf(modifier);
}

/** A knife adds 2 and no dice. */
const damageCode = (code: string | number): string => String(code).replace(/^0D(?=\+)/, "");

export function describe(ware: Ware = {}): string {
  const { damage, ranges, ammo, armor_value, hit_points, box, blast, slots, takes, implants } = ware;
  return dotted(
    damage && t("{damage} damage", { damage: damageCode(damage) }),
    ...(blast ?? []).map((band) => t("{damage} within {metres} m", { ...band })),
    ranges && `${ranges.slice(1).join("/")} m`,
    ammo && t("{ammo} rounds", { ammo }),
    box && t("Box of {box}", { box }),
    armor_value && t("Armour {armor_value}", { armor_value }),
    hit_points && t("{hit_points} Hit Points", { hit_points }),
    slots && t("Slots: {slots}", { slots }),
    takes && t("Slots taken: {takes}", { takes }),
    implants?.map(title).join(", "),
    ...(ware.modifiers ?? []).map(applied),
    ware.text,
  );
}

/** The Armor Value of each piece of this model that a character carries, best first. */
export const piecesOf = ({ stowed_armor = {}, spare_armor = {} }: SeenCharacter, model: string): number[] =>
  [stowed_armor[model] ?? [], spare_armor[model] ?? []].flat();

/** How many of a model a character carries, not counting the armour they wear. */
export function carried(character: SeenCharacter, model: string): number {
  const weapons = Object.values(character.weapons ?? {}).filter((each) => each.model === model);
  return weapons.length + piecesOf(character, model).length + (character.gear?.[model] ?? 0);
}
