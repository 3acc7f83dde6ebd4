/** What each argument may name, so that nobody types an id. */

import type { Section, Table } from "../base/table.ts";
import { t, title } from "../base/words.ts";
import type { Args, Entry, SeenCharacter, Thing } from "../client/messages.ts";
import { openChecks } from "../log/readings.ts";
import { fieldsOf } from "./overrides.ts";

export interface Option {
  id: string;
  name: string;
  /** In a list, choosing one of a group drops the others. */
  group?: string;
}

export interface Picker {
  options: Option[];
  /** Several are chosen by ticking boxes, not from a menu. */
  ticked?: boolean;
  /** The options are only suggestions. */
  open?: boolean;
  /** For a list of fixed length, the options at each place. With none, any text will do. */
  places?: Option[][];
}

interface Context {
  table: Table;
  args: Args;
  /** Who the command is for. */
  who?: SeenCharacter;
}

type Source = (context: Context) => Picker;

const UNARMED = ["brawling", "martial-arts"];
const keys = (map?: object) => Object.keys(map ?? {});
const plain = (ids: string[]): Picker => ({ options: ids.map((id) => ({ id, name: title(id) })) });
const ticked = (options: Option[]): Picker => ({
  options: options.map(({ id, name }) => ({ id, name })),
  ticked: true,
});

/** These ids, under their names in whichever of these sections lists them. */
function named(table: Table, ids: string[], ...sections: Section[]): Picker {
  const nameOf = (id: string) => sections.map((section) => table.catalog[section][id]?.name).find(Boolean);
  return { options: [...new Set(ids)].map((id) => ({ id, name: nameOf(id) ?? title(id) })) };
}

const listed =
  (...sections: Section[]): Source =>
  ({ table }) =>
    named(
      table,
      sections.flatMap((section) => keys(table.catalog[section])),
      ...sections,
    );

const characters =
  (wanted: (character: SeenCharacter, context: Context) => unknown = () => true): Source =>
  (context) =>
    ticked(context.table.characters.filter((each) => wanted(each, context)));

const things =
  (wanted: (thing: Thing, context: Context) => unknown = () => true): Source =>
  (context) =>
    ticked(context.table.things.filter((each) => wanted(each, context)));

const mine = characters((each, { table }) => table.commands(each));
const fighting = characters(({ id }, { table }) => table.state.combat?.order.includes(id));
const starting = characters(({ id }, { args }) => (args.combatants as string[] | undefined)?.includes(id));
const others = things(({ id }, { who }) => id !== who?.id && id !== who?.landmate);
const sprayed = things(({ id }, { args, who }) => args.mode === "spray" && id !== args.target && id !== who?.id);
const landmates: Source = ({ table }) => ticked(Object.values(table.state.landmates));
const players: Source = ({ table }) => ticked(Object.values(table.state.seats).filter(({ role }) => role === "player"));
const fitted = (character?: Thing) => plain([...keys(character?.implants), ...keys(character?.parts)]);

const carried: Source = ({ table, who }) =>
  named(table, [who?.weapons, who?.stowed_armor, who?.gear].flatMap(keys), "weapons", "armor", "ammunition", "gear");
const purchases: Source = ({ who }) => ({
  options: Object.entries(who?.purchases ?? {}).map(([id, { what }]) => ({ id, name: what })),
});
const openRoll =
  (idOf: (entry: Entry) => string | undefined): Source =>
  ({ table, who }) => {
    const entry = openChecks(table.client.log).get(who?.id ?? "");
    const id = entry && idOf(entry);
    return { options: id ? [{ id, name: entry.text }] : [] };
  };
const anyOf =
  (source: Source): Source =>
  (context) => ({ ...source(context), open: true });

const specialisations =
  (skill: string): Source =>
  ({ table, who }) => {
    const own = keys(who?.skills).flatMap((id) => (id.startsWith(`${skill}:`) ? id.slice(skill.length + 1) : []));
    return plain([...new Set([...(table.catalog.skills[skill]?.specialisations ?? []), ...own])]);
  };

/** The commoner of the words that a modifier can depend on. */
const tags: Source = ({ table }) => {
  const { skills, situations } = table.catalog;
  const ids = ["attack", "melee", "ranged", "reaction", ...table.attributes, ...keys(skills), ...keys(situations)];
  return { ...named(table, ids, "skills", "situations"), open: true };
};

const skills: Source = ({ table, who }) => {
  const listings = Object.entries(table.catalog.skills).flatMap(([id, { specialisations = [] }]) => [
    id,
    ...specialisations.map((each) => `${id}:${each}`),
  ]);
  return named(table, [...table.attributes, ...[...listings, ...keys(who?.skills)].sort()], "skills");
};

const arms: Source = ({ table, who }) => {
  const thrown = keys(who?.gear).filter((id) => table.catalog.gear[id]?.blast && table.catalog.gear[id].ranges);
  return named(table, [...keys(who?.weapons), ...thrown, ...UNARMED], "weapons", "gear", "skills");
};

const modes: Source = ({ table, who, args }) => {
  const weapon = table.catalog.weapons[who?.weapons?.[String(args.weapon)]?.model ?? ""];
  const has = {
    burst: weapon?.burst,
    auto: weapon?.auto,
    spray: weapon?.auto,
    thrown: weapon?.difficulty && weapon.ranges,
  };
  return plain(Object.entries(has).flatMap(([mode, figure]) => (figure ? mode : [])));
};

const situations =
  (unwanted: string): Source =>
  ({ table }) => ({
    options: Object.entries(table.catalog.situations)
      .filter(([, { on = "check" }]) => on !== unwanted)
      .map(([id, { group }]) => ({ id, name: table.listedName("situations", id), group })),
  });

/** By `op field`, or failing that by the field alone. */
const SOURCES: Record<string, Source> = {
  character: mine,
  attacker: mine,
  "character.take character": characters((each) => !each.npc && !each.owners?.length),
  characters: characters(),
  combatants: characters(),
  patient: characters(),
  pilot: characters(),
  held_by: characters(),
  awards: characters(),
  grant_chi: characters(),
  "session.end chi": characters(),
  "gear.give to": characters((each, { who }) => each !== who),
  surgeon: characters(),
  rival: characters((each, { who }) => each !== who),
  combatant: fighting,
  "combat.add combatant": characters(({ id }, { table }) => !table.state.combat?.order.includes(id)),
  before: fighting,
  turn: fighting,
  surprised: starting,
  ambushers: starting,
  target: things(),
  targets: things(),
  things: things(),
  bring: things(),
  first: things(),
  second: things(),
  "attack target": others,
  "damage target": things((each, { table }) => table.commands(each)),
  also: sprayed,
  bystanders: sprayed,
  nearby: things(
    ({ id }, { table, args }) =>
      table.catalog.gear[String(args.weapon)]?.blast && id !== args.target && id !== args.attacker,
  ),
  landmate: landmates,
  "shop.sell landmate": ({ table }) =>
    ticked(Object.values(table.state.landmates).filter((each) => table.commands(each))),
  carrying: landmates,
  behind: ({ table: { state, catalog }, args }) => {
    const standing = Object.values(state.cover).filter(
      ({ id, body_points }) => body_points !== 0 && id !== args.target,
    );
    return ticked(catalog.gear[String(args.weapon)]?.blast ? [] : standing);
  },
  encounter: ({ table }) => ticked(Object.values(table.state.encounters)),
  squad: ({ table }) => ({
    options: [...new Map(table.characters.map(({ squad, name }) => [squad, name.replace(/ \d+$/, "")]))].flatMap(
      ([id, name]) => (id ? { id, name } : []),
    ),
  }),

  owners: players,
  "chat to": ({ table }) => ticked(Object.values(table.state.seats)),
  seat: players,
  "seat.revoke seat": (context) =>
    ticked([...players(context).options, ...plain(["invite", "spectator", "gm"]).options]),
  prompt: ({ table }) => ({
    options: Object.values(table.state.prompts).flatMap(({ id, text }) => (text ? { id, name: text } : [])),
  }),
  choice: ({ table, args }) => ({
    options: (table.state.prompts[String(args.prompt)]?.choices ?? []).map(({ id, text }) => ({ id, name: text })),
  }),
  check: openRoll((entry) => entry.roll ?? entry.check),
  "roll.spend check": openRoll((entry) => entry.check),

  skill: skills,
  skills,
  rival_skill: skills,
  "background.take choices": anyOf(skills),
  "mutation.take choice": anyOf(skills),
  "heal.first_aid specialisation": specialisations("first-aid"),
  "heal.medical_bay specialisation": specialisations("medicine"),
  when: tags,
  unless: tags,
  task: ({ table: { catalog }, args }) => {
    const gear = catalog.gear[String(args.gear)] ?? catalog.implants[String(args.gear)];
    return plain(keys((gear ?? catalog.skills[String(args.skill).replace(/:.*/, "")])?.tasks));
  },
  situation: situations("attack"),
  rival_situation: situations("attack"),
  "attack situation": situations("check"),
  "squad.attack situation": situations("check"),
  weapon: ({ table, who }) => named(table, keys(who?.weapons), "weapons"),
  "attack weapon": arms,
  "squad.attack weapon": arms,
  mode: modes,
  move: listed("moves"),
  "attack move": ({ table, who, args }) => {
    const known = args.weapon === "martial-arts" ? (who?.moves ?? []) : [];
    return named(
      table,
      known.filter((id) => (table.catalog.moves[id]?.use ?? "attack") === "attack"),
      "moves",
    );
  },
  limb: ({ who }) => plain(keys(who?.parts)),
  at_limb: ({ table, args }) => plain(keys(table.thing(String(args.target))?.parts)),
  housing: ({ who }) => plain([...keys(who?.parts), "goggles"]),
  trait: ({ table, who }) => named(table, keys(who?.traits), "traits"),
  trigger: () => plain(["common", "rare"]),
  condition: ({ who }) => ({ options: Object.entries(who?.conditions ?? {}).map(([id, { name }]) => ({ id, name })) }),
  "condition.add condition": anyOf(listed("conditions")),

  "roll gear": ({ table, who }) => named(table, [...keys(who?.gear), ...keys(who?.implants)], "gear", "implants"),
  gear: listed("gear", "ammunition"),
  item: listed("weapons", "armor", "ammunition", "gear", "landmates"),
  "gear.give item": carried,
  "gear.discard item": carried,
  "shop.sell item": carried,
  purchase: purchases,
  explosive: ({ table }) =>
    named(
      table,
      keys(table.catalog.gear).filter((id) => table.catalog.gear[id]?.blast),
      "gear",
    ),
  armor: listed("armor"),
  "armor.wear armor": ({ table, who }) => named(table, keys(who?.stowed_armor), "armor"),
  implant: listed("implants", "packages"),
  "implant.remove implant": ({ who }) => fitted(who),
  "clinic.repair implant": ({ who }) => fitted(who),
  "implant.repair implant": ({ table, args }) => ({ ...fitted(table.thing(String(args.patient))), open: true }),
  implants: listed("implants", "packages"),
  ammunition: listed("ammunition"),
  loaded: listed("ammunition"),
  weapons: listed("weapons"),
  template: listed("templates"),
  emblem: listed("templates"),
  type: listed("types"),
  traits: listed("traits"),
  moves: listed("moves"),
  job: listed("jobs"),
  scale: listed("scales"),
  "landmate.create model": listed("landmates"),
  "cover.create model": listed("cover"),

  "override target": ({ table }) => {
    const singles = { combat: t("The fight"), clock: t("The clock"), options: t("The table options") };
    return ticked([...table.things, ...Object.entries(singles).map(([id, name]) => ({ id, name }))]);
  },
  "override field": ({ table, args }) => plain(fieldsOf(table, String(args.target))),
};

/** The choices that a panel gives for a field: one list for each place in it. An empty one takes any text. */
export function placed(table: Table, places: string[][], isList: boolean): Picker | undefined {
  const offers = places.map((ids) => named(table, ids, "skills").options);
  if (isList) return { options: [], places: offers };
  return offers[0]?.length ? { options: offers[0] } : undefined;
}

export function pickerFor(table: Table, op: string, field: string, args: Args): Picker | undefined {
  const { characters } = table.state;
  const who =
    characters[String(args.character ?? args.attacker)] ??
    table.characters.find(({ squad }) => squad !== undefined && squad === args.squad);
  return (SOURCES[`${op} ${field}`] ?? SOURCES[field])?.({ table, args, who });
}
