/** Any command gets a form from its schema. A recipe makes a better one for a command that is used often. */
import { html, type TemplateResult } from "lit";
import type { Args, Lists } from "../client/messages.ts";
import type { Table } from "../table.ts";
import { t, title } from "../words.ts";
import { type Field, isUseful } from "./controls.ts";
import { moduleOf, offered } from "./module-pickers.ts";
import { shapeOf, valueAt } from "./overrides.ts";
import { pickerFor } from "./pickers.ts";
import { type Op, resolved, type Shape } from "./schema.ts";

interface Recipe {
  /** The fields shown first, in order. The rest fold away. */
  main?: string[];
  verb?: string;
  /** The arguments it opens with, given those it was opened for. */
  begin?(table: Table, args: Args): Args;
  /** What a change to one argument does to the others. */
  follow?(table: Table, args: Args, changed: string): Args;
  preview?(table: Table, args: Args): TemplateResult;
}

const RARE = ["label", "id", "faces", "rival_faces", "house_faces", "robot_faces"];
const FOR_THE_GM = ["id", "npc", "hidden", "mask", "owners"];
const LABELS: Record<string, string> = {
  actions: "Actions this round",
  armor: "Armour",
  distance: "Distance (m)",
  faces: "Typed faces",
  lucky: "Luck",
  nearby: "Nearby (m from the target)",
  tn: "Target number",
  toml: "House content file",
  json: "Character file",
};
const NEWCOMER = ["template", "name", "npc", "hidden", "mask"];

const rearm = (_: Table, args: Args, changed: string) =>
  changed === "weapon" ? { ...args, mode: undefined, move: undefined, nearby: undefined } : args;

const measured = ({ map }: Table, args: Args): Args =>
  map ? { ...args, distance: map.metresBetween(String(args.attacker), String(args.target)) } : args;

/** A newcomer goes by their template's name until they are given one. */
function christen(table: Table, args: Args, changed: string): Args {
  const unnamed = !args.name || Object.values(table.catalog.templates).some(({ name }) => name === args.name);
  const christened = changed === "template" && args.template && unnamed;
  return christened ? { ...args, name: table.listedName("templates", String(args.template)) } : args;
}

export const RECIPES: Partial<Record<Op, Recipe>> = {
  roll: {
    main: ["character", "skill", "dice", "difficulty", "task", "visibility", "chi", "lucky", "situation", "context"],
    verb: "Roll",
    preview: (table, args) => html`<d6-check-odds .table=${table} .args=${args}></d6-check-odds>`,
  },
  "roll.tn": {
    main: ["character", "skill", "dice", "tn", "rival", "visibility", "context"],
    verb: "Roll",
    preview: (table, args) => html`<d6-test-odds .table=${table} .args=${args}></d6-test-odds>`,
  },
  attack: {
    main: ["attacker", "target", "weapon", "mode", "move", "distance", "actions", "chi", "also", "nearby", "situation"],
    verb: "Attack",
    begin: (table, args) => measured(table, { ...args, target: args.target || table.map?.targeted() }),
    follow: (table, args, changed) =>
      changed === "attacker" || changed === "target" ? measured(table, args) : rearm(table, args, changed),
    preview: (table, args) => html`<d6-attack-odds .table=${table} .args=${args}></d6-attack-odds>`,
  },
  "squad.attack": { verb: "Attack", follow: rearm },
  "roll.request": { verb: "Ask" },
  damage: { main: ["target", "amount", "dice", "faces"], verb: "Deal damage" },
  override: {
    verb: "Override",
    follow: (table, args, changed) =>
      changed === "target" || changed === "field"
        ? { ...args, value: valueAt(table, String(args.target), String(args.field)) }
        : args,
  },
  "character.create": { main: NEWCOMER, verb: "Add", follow: christen },
  "squad.create": { main: [...NEWCOMER, "count"], verb: "Add", follow: christen },
  "landmate.create": { main: ["model", "name", "hidden", "concealed"], verb: "Add" },
  "cover.create": { verb: "Add" },
  "combat.start": { main: ["combatants"], verb: "Start" },
  "combat.add": { verb: "Add" },
  "landmate.board": { verb: "Board" },
  "clock.advance": { verb: "Advance" },
  "content.load": { verb: "Load" },
  "character.import": { verb: "Import" },
  "character.learn": { verb: "Learn" },
  "character.update": { verb: "Save" },
  "combat.move": { verb: "Move" },
  "encounter.save": { verb: "Save" },
  "encounter.deploy": { verb: "Deploy" },
  "gear.give": { verb: "Give" },
  "heal.first_aid": { verb: "Treat" },
  "implant.install": { verb: "Install" },
  "implant.remove": { verb: "Remove" },
  "seat.remove": { verb: "Remove" },
  "seat.revoke": { verb: "Revoke" },
  "session.end": { verb: "End the session" },
  "shop.buy": { verb: "Buy" },
  "condition.add": { verb: "Add" },
  "downtime.set": { verb: "Set downtime" },
  "faction.create": { verb: "Add" },
  "faction.member": { verb: "Save" },
  "magic.use": { verb: "Roll" },
};

export const isMain = (op: Op, { name, required }: Field): boolean =>
  required || (RECIPES[op]?.main?.includes(name) ?? !RARE.includes(name));

const labelOf = (name: string): string => (LABELS[name] ? t(LABELS[name]) : title(name));

/** The fields of a command that are worth showing, given its arguments so far. */
export function fieldsFor(table: Table, op: Op, args: Args, change: (args: Args) => void, lists: Lists = {}): Field[] {
  const { schema } = table;
  const { properties = {}, required = [] } = resolved(schema, schema.commands[op].args);
  const { main = [], follow } = RECIPES[op] ?? {};

  const { module } = schema.commands[op];
  const shapeFor = (name: string) => resolved(schema, properties[name] ?? {});
  const offer = (shape: Shape) => offered(table, lists, shape);

  const field = (name: string): Field => {
    const set = (value: unknown) => {
      const next = { ...args, [name]: value };
      change(follow?.(table, next, name) ?? next);
    };
    const common = { schema, name, label: labelOf(name), value: args[name], set, required: required.includes(name) };
    if (op === "override" && name === "value") {
      const path = String(args.field);
      const picker = pickerFor(table, "", path.replace(/.*\./, ""), {});
      const shape = { ...shapeOf(table, String(args.target), path), default: undefined };
      return {
        ...common,
        shape,
        picker: ["string", "array", "object"].includes(shape.type ?? "") ? picker : undefined,
      };
    }
    const shape = shapeFor(name);
    const usual = pickerFor(table, op, name, args);
    if (!module && !moduleOf(schema, shape) && !shape.offers) return { ...common, shape, picker: usual };
    // A module's argument may share its name with one of the core's, and mean something else.
    const named = !shape.enum && shape.type !== "integer";
    return { ...common, shape, offer, picker: offer(shape) ?? (named ? usual : undefined) };
  };

  const who = table.thing(String(args.character ?? args.attacker));
  const mayType = table.isGm || table.state.options?.players_type_faces;
  const pointless: Record<string, unknown> = {
    ...Object.fromEntries(FOR_THE_GM.map((name) => [name, !table.isGm])),
    price: !table.isGm && op !== "roll.opposed",
    ...Object.fromEntries(
      Object.keys(properties).flatMap((name) => (name.endsWith("faces") ? [[name, !mayType]] : [])),
    ),
    actions: who?.tally?.declared,
    lucky: who && !who.traits?.lucky,
  };
  return [...new Set([...main, ...Object.keys(properties)])]
    .filter((name) => required.includes(name) || !pointless[name])
    .map(field)
    .filter(({ shape }) => {
      const needed = moduleOf(schema, shape);
      return !needed || table.isOn(needed);
    })
    .filter(isUseful);
}
