/** The weapon and fire mode that each character last chose, which this browser remembers. */
import { recall, remember } from "../base/memory.ts";
import type { Table } from "../base/table.ts";
import { tableOf } from "../client/links.ts";
import type { Thing } from "../client/messages.ts";
import { drawnWeapon } from "../client/things.ts";
import { pickerFor } from "../forms/pickers.ts";
import type { Commands } from "../generated/schema.ts";

export type Arms = Pick<Commands["attack"], "weapon" | "mode">;

interface Choice {
  weapon?: string;
  /** What was in their hand when they chose. Drawing something else is a later choice. */
  drawn?: string;
  modes?: Record<string, Arms["mode"]>;
}

/** Kept here too, since a browser may block its storage. */
const choices = new Map<string, Choice>();

const keyFor = ({ client }: Table, { id }: Thing) => `arms.${tableOf(client.key)}.${id}`;

function choiceOf(table: Table, attacker: Thing): Choice {
  const key = keyFor(table, attacker);
  const choice = choices.get(key) ?? JSON.parse(recall(key) ?? "{}");
  choices.set(key, choice);
  return choice;
}

export const weaponsOf = (table: Table, { id }: Thing) =>
  pickerFor(table, "attack", "weapon", { attacker: id })?.options ?? [];

/** Besides a single shot. */
export const modesOf = (table: Table, { id }: Thing, weapon?: string) =>
  pickerFor(table, "attack", "mode", { attacker: id, weapon })?.options ?? [];

export function armsOf(table: Table, attacker: Thing): Arms {
  const [choice, drawn] = [choiceOf(table, attacker), drawnWeapon(attacker)];
  const stands = choice.drawn === drawn || attacker.weapons?.[choice.weapon ?? ""]?.drawn;
  const weapon = stands && weaponsOf(table, attacker).some(({ id }) => id === choice.weapon) ? choice.weapon : drawn;
  const mode = modesOf(table, attacker, weapon).find(({ id }) => id === choice.modes?.[weapon ?? ""])?.id;
  return { weapon, mode: mode as Arms["mode"] };
}

/** With no mode, the weapon keeps the one it had. */
export function chooseArms(table: Table, attacker: Thing, { weapon = "", mode }: Arms): void {
  const { modes } = choiceOf(table, attacker);
  const choice = { weapon, drawn: drawnWeapon(attacker), modes: mode ? { ...modes, [weapon]: mode } : modes };
  choices.set(keyFor(table, attacker), choice);
  remember(keyFor(table, attacker), JSON.stringify(choice));
}
