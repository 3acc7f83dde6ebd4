/** Pickers for the arguments that the campaign modules add, whose schema says what they may name. */

import type { Table } from "../base/table.ts";
import { title } from "../base/words.ts";
import { type Lists, SHARED } from "../client/messages.ts";
import type { Picker } from "./pickers.ts";
import { resolved, type Schema, type Shape } from "./schema.ts";

const itemOf = (schema: Schema, shape: Shape): Shape => ({ ...resolved(schema, shape.items || {}), ...shape });

/** The module without which an argument means nothing. Only modules offer lists, so a record of them needs one too. */
export function moduleOf(schema: Schema, shape: Shape): string | undefined {
  const members = Object.values(shape.properties ?? {}).map((each) => itemOf(schema, resolved(schema, each)));
  return members.length && members.every(({ offers }) => offers) ? SHARED : itemOf(schema, shape).module;
}

export function offered(table: Table, lists: Lists, shape: Shape): Picker | undefined {
  const { offers, open, enum: ids } = itemOf(table.schema, shape);
  if (offers === "characters") return { options: table.characters.map(({ id, name }) => ({ id, name })), ticked: true };
  if (offers) return { options: Object.entries(lists[offers] ?? {}).map(([id, name]) => ({ id, name })), open };
  if (!ids || shape.type !== "array") return undefined;
  return { options: ids.map((id) => ({ id: String(id), name: title(String(id)) })), ticked: true };
}
