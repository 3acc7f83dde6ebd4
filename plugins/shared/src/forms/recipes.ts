/** Any command gets a form from its schema. A recipe makes a better one for a command that is used often. */
import { html, type TemplateResult } from "lit";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import type { Args, Lists } from "../client/messages.ts";
import { type Arms, chooseArms } from "../combat/arms.ts";
import { visibilityOf } from "../log/visibility.ts";
import { type Field, isUseful, labelOf } from "./controls.ts";
import { moduleOf, offered } from "./module-pickers.ts";
import { shapeOf, valueAt } from "./overrides.ts";
import { pickerFor } from "./pickers.ts";
import { type Op, resolved, type Shape } from "./schema.ts";

interface Recipe {
  /** The fields shown first, in order. The rest fold away. */
  main?: string[];
  verb?: string;
  /** Fields that a program may leave out, but a person should not. */
  needs?: string[];
  /** What to call leaving a menu empty, by field. */
  unsaid?: Record<string, string>;
  /** The arguments it opens with, given those it was opened for. */
  begin?(table: Table, args: Args, op: Op): Args;
  /** What a change to one argument does to the others. */
  follow?(table: Table, args: Args, changed: string): Args;
  preview?(table: Table, args: Args): TemplateResult;
}

const RARE = ["label", "faces", "rival_faces", "house_faces", "robot_faces", "surgeon"];
const FOR_THE_GM = ["npc", "hidden", "mask", "owners"];
/** By `op field`, or by the field alone. */
const FOR_PROGRAMS = [
  ...["id", "revision", "seq", "go_on", "encounter", "proposal"],
  ...[
    "character.update emblem",
    "attack at",
    "map.set source",
    "encounter.stage places",
    "combat.next turn",
    "combat.next round",
    "combat.next segment",
  ],
];
const NEWCOMER = ["template", "name", "npc", "hidden", "mask"];

const measured = ({ map }: Table, args: Args): Args =>
  map ? { ...args, distance: map.metresBetween(String(args.attacker), String(args.target)) } : args;

function aimed(table: Table, args: Args): Args {
  const target = args.target || table.map?.targeted();
  const isThrown = table.catalog.gear[String(args.weapon)]?.blast?.length;
  return measured(table, { ...args, target, ...(!isThrown && table.map?.spray(String(target))) });
}

const MEASURED = ["distance", "nearby", "behind", "bystanders"];

/** Whether the server reads this argument of an attack from the map. */
function isFromTheMap(table: Table, op: Op, { attacker, target }: Args, name: string): boolean {
  const isPlaced = (id: unknown) => table.things.some((each) => each.at && [each.id, each.pilot].includes(String(id)));
  return op === "attack" && MEASURED.includes(name) && isPlaced(attacker) && (!target || isPlaced(target));
}

function followAttack(table: Table, args: Args, changed: string): Args {
  const [attacker, arms] = [table.thing(String(args.attacker)), args as Arms];
  if (attacker && changed === "weapon") chooseArms(table, attacker, { weapon: arms.weapon });
  if (attacker && changed === "mode") chooseArms(table, attacker, { weapon: arms.weapon, mode: arms.mode ?? "single" });
  return changed === "attacker" || changed === "target" ? measured(table, { ...args, nearby: undefined }) : args;
}

/** A newcomer goes by their template's name until they are given one. */
function christen(table: Table, args: Args, changed: string): Args {
  const unnamed = !args.name || Object.values(table.catalog.templates).some(({ name }) => name === args.name);
  if (changed !== "template" || !unnamed) return args;
  return { ...args, name: args.template ? table.listedName("templates", String(args.template)) : undefined };
}

const asLastSet = (table: Table, args: Args): Args => ({ ...args, visibility: args.visibility ?? visibilityOf(table) });

/** A character has at most one roll open. */
const latestRoll = (table: Table, args: Args, op: Op): Args => ({
  ...args,
  check: args.check ?? pickerFor(table, op, "check", args)?.options[0]?.id,
});

export const RECIPES: Partial<Record<string, Recipe>> = {
  roll: {
    main: ["character", "skill", "dice", "difficulty", "task", "visibility", "chi", "lucky", "situation", "context"],
    verb: "Roll",
    begin: asLastSet,
    preview: (table, args) => html`<d6-check-odds .table=${table} .args=${args}></d6-check-odds>`,
  },
  "roll.tn": {
    main: ["character", "skill", "dice", "tn", "rival", "visibility", "context"],
    verb: "Roll",
    begin: asLastSet,
    preview: (table, args) => html`<d6-test-odds .table=${table} .args=${args}></d6-test-odds>`,
  },
  attack: {
    main: ["attacker", "target", "weapon", "mode", "move", "distance", "actions", "chi", "also", "nearby", "situation"],
    verb: "Attack",
    begin: aimed,
    needs: ["target"],
    follow: followAttack,
    preview: (table, args) => html`<d6-attack-odds .table=${table} .args=${args}></d6-attack-odds>`,
  },
  "squad.attack": { verb: "Attack" },
  "roll.opposed": {
    verb: "Roll",
    begin: (table, args) => ({ ...args, secret: args.secret ?? (visibilityOf(table) !== "public" || undefined) }),
  },
  "roll.spend": { begin: latestRoll },
  "roll.accept": { begin: latestRoll },
  "roll.correct": { begin: latestRoll },
  "karma.reroll": { begin: latestRoll },
  "karma.avert": { begin: latestRoll },
  "karma.burn": { begin: latestRoll },
  "combat.full_dodge": { verb: "Dodge" },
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
  "encounter.save": { main: ["name", "things", "clear"], verb: "Save" },
  "encounter.deploy": { verb: "Deploy", unsaid: { hidden: "As saved" } },
  "gear.give": { verb: "Give", needs: ["to"] },
  "gear.discard": { verb: "Discard" },
  "shop.sell": { verb: "Sell" },
  "shop.approve": { verb: "Approve" },
  "shop.decline": { verb: "Decline" },
  "debt.pay": { verb: "Pay" },
  "body.upgrade": { verb: "Buy" },
  "clinic.repair": { verb: "Repair" },
  "heal.first_aid": { verb: "Treat" },
  "implant.install": { verb: "Install", unsaid: { surgeon: "The clinic" } },
  "part.install": { verb: "Install", unsaid: { surgeon: "The clinic" } },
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

/** The GM may overrule the map, so what it gives is folded away rather than left out. */
export const isMain = (table: Table, op: Op, args: Args, { name, required }: Field): boolean =>
  required || ((RECIPES[op]?.main?.includes(name) ?? !RARE.includes(name)) && !isFromTheMap(table, op, args, name));

/** Every field of a command, given its arguments so far. */
export function allFields(table: Table, op: Op, args: Args, change: (args: Args) => void, lists: Lists): Field[] {
  const { schema } = table;
  if (!(op in schema.commands)) return [];
  const { properties = {}, required = [] } = resolved(schema, schema.commands[op].args);
  const { main = [], needs = [], unsaid = {}, follow } = RECIPES[op] ?? {};

  const { module } = schema.commands[op];
  const shapeFor = (name: string) => resolved(schema, properties[name] ?? {});
  const offer = (shape: Shape) => offered(table, lists, shape);

  const inner = (name: string, { type = "" }: Shape) =>
    ["string", "array", "object"].includes(type) ? pickerFor(table, "", name, {}) : undefined;

  const field = (name: string): Field => {
    const set = (value: unknown) => {
      const next = { ...args, [name]: value };
      change(follow?.(table, next, name) ?? next);
    };
    const shape = shapeFor(name);
    const common = {
      schema,
      name,
      label: labelOf(name, shape),
      value: args[name],
      set,
      required: required.includes(name) || needs.includes(name),
      inner,
      ...(unsaid[name] && { unsaid: t(unsaid[name]) }),
    };
    if (op === "override" && name === "value") {
      const path = String(args.field);
      const stored = { ...shapeOf(table, String(args.target), path), default: undefined };
      return { ...common, shape: stored, picker: inner(path.replace(/.*\./, ""), stored) };
    }
    const usual = pickerFor(table, op, name, args);
    if (!module && !moduleOf(schema, shape) && !shape.offers) return { ...common, shape, picker: usual };
    // A module's argument may share its name with one of the core's, and mean something else.
    const named = !shape.enum && shape.type !== "integer";
    return { ...common, shape, offer, picker: offer(shape) ?? (named ? usual : undefined) };
  };

  return [...new Set([...main, ...Object.keys(properties)])].filter((name) => name in properties).map(field);
}

export function worthShowing(table: Table, op: Op, args: Args, fields: Field[]): Field[] {
  const who = table.thing(String(args.character ?? args.attacker));
  const mayType = table.isGm || table.state.options?.players_type_faces;
  const pointless: Record<string, unknown> = {
    ...Object.fromEntries(FOR_THE_GM.map((name) => [name, !table.isGm])),
    price: !table.isGm && op !== "roll.opposed",
    actions: who?.tally?.declared,
    lucky: who && !who.traits?.lucky,
  };
  const isPointless = (name: string) =>
    pointless[name] ||
    (!table.isGm && isFromTheMap(table, op, args, name)) ||
    (name.endsWith("faces") && !mayType) ||
    FOR_PROGRAMS.includes(name) ||
    FOR_PROGRAMS.includes(`${op} ${name}`);
  return fields
    .filter(({ name, required }) => required || !isPointless(name))
    .filter(({ shape }) => {
      const needed = moduleOf(table.schema, shape);
      return !needed || table.isOn(needed);
    })
    .filter(isUseful);
}

/** The fields of a command that are worth showing, given its arguments so far. */
export const fieldsFor = (table: Table, op: Op, args: Args, change: (args: Args) => void, lists: Lists = {}): Field[] =>
  worthShowing(table, op, args, allFields(table, op, args, change, lists));
