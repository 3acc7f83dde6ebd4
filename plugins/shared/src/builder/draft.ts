/** A character in the making. The counts here only guide the player: `character.review` gives the verdict. */

import type { Commands } from "../generated/schema.ts";
import { sum } from "../sum.ts";
import type { Table } from "../table.ts";

export type Draft = Commands["character.create"] &
  Required<Pick<Commands["character.create"], "type" | "attributes" | "skills" | "traits" | "moves" | "implants">>;
type Catalog = Table["catalog"];

export interface Budget {
  name: string;
  left: number;
  of: number;
}

export function draftFrom(catalog: Catalog, attributes: string[], name: string, template?: string): Draft {
  const {
    type = "human",
    skills = {},
    traits = {},
    moves = [],
    implants = [],
    ...rest
  } = catalog.templates[template ?? ""] ?? {};
  const dice = Object.fromEntries(attributes.map((each) => [each, rest.attributes?.[each] ?? 1]));
  const { weapons, armor } = rest;
  return { name, template, type, attributes: dice, skills, traits, moves, implants, weapons, armor };
}

/** The dice that a skill has before any are spent on it. */
export function floorOf(catalog: Catalog, { attributes, skills }: Draft, id: string): number {
  const [base = "", specialisation] = id.split(":");
  const skill = catalog.skills[base];
  const floor = !skill || skill.advanced ? 0 : (attributes[skill.attribute] ?? 0);
  return specialisation ? Math.max(skills[base] ?? floor, skill?.innate?.[specialisation] ?? 0) : floor;
}

/** After a change to an attribute or a skill, whatever rests on it keeps the dice that were spent on it. */
export function carried(catalog: Catalog, before: Draft, after: Draft): Draft {
  const skills = { ...after.skills };
  const next = { ...after, skills };
  // Sorted, a skill comes before its specialisations.
  for (const [id, dice] of Object.entries(skills).sort(([one], [other]) => (one < other ? -1 : 1))) {
    skills[id] = dice + floorOf(catalog, next, id) - floorOf(catalog, before, id);
  }
  return next;
}

/** `fewer` is how many of the type's skill dice this character goes without. */
export function budgetsOf(catalog: Catalog, draft: Draft, fewer = 0): Budget[] {
  const type = catalog.types[draft.type];
  const { attribute_dice = 0, skill_dice = 0, advantages = 0, implants_for_advantages } = type ?? {};
  const onSkills = Object.entries(draft.skills).map(
    ([id, dice]) => Math.max(dice - floorOf(catalog, draft, id), 0) / (id.includes(":") ? 2 : 1),
  );
  const taken = Object.keys(draft.traits).filter((id) => catalog.traits[id]?.advantage).length;
  const implanted = implants_for_advantages ? draft.implants.length : 0;
  return [
    { name: "Attribute dice", left: attribute_dice - sum(Object.values(draft.attributes)), of: attribute_dice },
    { name: "Skill dice", left: skill_dice - fewer - sum(onSkills), of: skill_dice - fewer },
    { name: "Free advantages", left: advantages - taken - implanted, of: advantages },
  ];
}
