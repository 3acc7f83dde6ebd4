/** The catalogue's entries and the modules' as topics. */

import type { Section } from "../base/table.ts";
import { dollars, dotted, t, title } from "../base/words.ts";
import type { Catalog, Definition } from "../generated/schema.ts";
import { describe, type Ware } from "../sheet/wares.ts";
import type { Topic } from "./topic.ts";

type Entry<Name extends Section> = NonNullable<Catalog[Name]>[string];
type Facts = { [Name in Section]?: (entry: Entry<Name>) => unknown[] };

/** What players of other games call these. */
const ALSO: Record<string, string[]> = {
  "skills/stealth": ["sneak", "hide"],
  "skills/search": ["perception", "spot", "notice", "listen"],
  "skills/con": ["bluff", "lie", "deception"],
  "skills/persuasion": ["persuade", "convince"],
  "skills/computer-ops": ["hack"],
  "skills/profile": ["insight", "sense motive"],
  "skills/swimming": ["drown"],
  "ammunition/armor-piercing": ["ap", "ap rounds"],
  "moves/hold-grapple": ["grapple", "grab", "wrestle"],
  "weapons/handgun": ["pistol"],
  "weapons/pump-shotgun": ["shotgun"],
  "weapons/automatic-rifle": ["rifle", "assault rifle"],
};

/** In the order in which a name that two sections share is looked for. */
const KINDS: Partial<Record<Section, string>> = {
  traits: "Trait",
  conditions: "Condition",
  situations: "Situation",
  skills: "Skill",
  moves: "Martial-arts move",
  weapons: "Weapon",
  ammunition: "Ammunition",
  armor: "Armour",
  landmates: "Landmate or vehicle",
  gear: "Gear",
  implants: "Implant",
  packages: "Cybernetics package",
  cover: "Cover",
  types: "Character type",
  templates: "Template",
  jobs: "Job",
};

const numbered = (each: Record<string, number> = {}, unit = "") =>
  Object.entries(each)
    .map(([id, number]) => `${title(id)} ${number}${unit}`)
    .join(", ");

const suit = ({ strength, thresholds, fittings }: Entry<"armor">) => [
  strength && t("Strength {strength}D", { strength }),
  thresholds && `${t("Thresholds")} ${thresholds.join(" / ")}`,
  fittings?.map(title).join(", "),
];

/** What a price list leaves out. */
const FACTS: Facts = {
  skills: ({ attribute, difficulty, opposed_by, time, advanced, prerequisites, specialisations, tasks }) => [
    title(attribute),
    difficulty && t("Usual difficulty {difficulty}", { difficulty }),
    opposed_by && t("Opposed by {skill}", { skill: title(opposed_by) }),
    time === "round" && t("Takes a round"),
    advanced && t("Advanced: needs {skills}", { skills: numbered(prerequisites, "D") }),
    specialisations?.length && t("Specialisations: {names}", { names: specialisations.map(title).join(", ") }),
    numbered(tasks),
  ],
  traits: ({ advantage, level = 1 }) => [t(advantage ? "Advantage" : "Disadvantage"), t("Level {level}", { level })],
  moves: ({ difficulty }) => [t("Difficulty {difficulty}", { difficulty })],
  weapons: ({ skill, difficulty, burst, auto, rate_of_fire = 1, strength }) => [
    burst && t("Burst {burst}", { burst }),
    auto && t("Full auto {auto}", { auto }),
    difficulty
      ? t("Adds Strength, at difficulty {difficulty}", { difficulty })
      : t("Rate of fire {rate_of_fire}", { rate_of_fire }),
    strength && t("Needs Strength {strength}D", { strength }),
    title(skill),
  ],
  armor: suit,
  landmates: suit,
  gear: ({ dice, tasks }) => [numbered(dice, "D"), numbered(tasks)],
  packages: ({ ratings, packages }) => [numbered(ratings), packages?.map(title).join(", ")],
  cover: ({ body_points }) => [`${body_points} ${t("Body Points")}`],
  types: ({ attribute_dice, skill_dice }) => [
    t("{attribute_dice} attribute dice and {skill_dice} skill dice", { attribute_dice, skill_dice }),
  ],
  templates: ({ attributes, skills }) => [numbered(attributes, "D"), numbered(skills, "D")],
  jobs: ({ salary }) => [t("{salary} a year", { salary: dollars(salary) })],
};

function topicOf(section: Section, id: string, entry: Ware & Partial<Entry<"traits">>, house: boolean): Topic {
  const { text = "", cost, restricted, level_2, modifiers = [] } = entry;
  const [name, kind] = [entry.name || title(id), t(KINDS[section] ?? "")];
  const more = FACTS[section]?.(entry as never) ?? [];
  // The rulebook's own traits and conditions state their modifiers in their text.
  const stated = !house && text && ["traits", "conditions", "situations"].includes(section);
  const figures = describe({ ...entry, text: "", modifiers: stated ? [] : modifiers });
  const second = level_2 && t("Level 2: {text}", { text: house ? describe(level_2) : (level_2.text ?? "") });
  return {
    id: `${section}/${id}`,
    name,
    kind: house ? t("{kind}, house content", { kind }) : kind,
    text: [text, second].filter(Boolean).join("\n"),
    facts: dotted(figures, ...more, cost && dollars(cost), restricted && t("Needs the GM's approval")),
    also: ALSO[`${section}/${id}`],
    sources: [name, ...[...modifiers, ...(level_2?.modifiers ?? [])].flatMap(({ source }) => source || [])],
    weight: ["templates", "jobs", "packages", "cover"].includes(section) ? 0.6 : 1.2,
  };
}

export const catalogTopics = (catalog: Catalog, house: Catalog = {}): Topic[] =>
  (Object.keys(KINDS) as Section[]).flatMap((section) =>
    Object.entries<object>(catalog[section] ?? {}).map(([id, entry]) =>
      topicOf(section, id, entry, Object.hasOwn(house[section] ?? {}, id)),
    ),
  );

export const moduleTopics = (definitions: readonly Definition[]): Topic[] =>
  definitions.map(({ list, id, name, text }) => ({
    id: `${list}/${id}`,
    name,
    kind: `${t("Campaign modules")}: ${title(list)}`,
    text,
    sources: [name],
    weight: 0.5,
  }));
