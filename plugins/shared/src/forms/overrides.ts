/** An override's field may be any path into its target, and its value takes that field's shape. */

import type { Table } from "../base/table.ts";
import { isMap } from "../client/patch.ts";
import { type Shape, shapeAt } from "./schema.ts";

const COMBAT: Shape = {
  properties: { round: { type: "integer", minimum: 1 }, segment: { enum: [1, 2] }, turn: { type: "string" } },
};

/** A module's collection is one record, or a map of them by id. */
function collectionOf({ state, schema }: Table, target: string, field: string): [unknown, Shape] {
  const shape = schema.records[target] ?? {};
  const single = shapeAt(schema, shape, field.split(".")).type;
  return [state.modules?.[target], single ? shape : { additionalProperties: shape }];
}

function recordOf(table: Table, target: string, field = ""): [unknown, Shape] {
  const { state } = table;
  const { records } = table.schema;
  if (target === "combat") return [state.combat, COMBAT];
  const candidates: [unknown, Shape?][] = [
    [target === "options" && (state.options ?? {}), records.Options],
    [target === "clock" && (state.clock ?? {}), records.Clock],
    [state.characters[target], records.Character],
    [state.landmates[target], records.Landmate],
    [state.cover[target], records.Cover],
  ];
  const [record, shape = {}] = candidates.find(([record]) => record) ?? collectionOf(table, target, field);
  return [record, shape];
}

const pathsInto = (value: unknown, path: string): string[] => [
  path,
  ...Object.entries(isMap(value) ? value : {}).flatMap(([key, inner]) => pathsInto(inner, `${path}.${key}`)),
];

/** A module's record reads as its defaults until it is first written. */
export function valueAt(table: Table, target: string, field: string): unknown {
  const [record] = recordOf(table, target, field);
  const value = field.split(".").reduce((value, step) => (isMap(value) ? value[step] : undefined), record);
  return value ?? (table.thing(target) ? undefined : (shapeOf(table, target, field).default ?? undefined));
}

export const shapeOf = (table: Table, target: string, field: string): Shape =>
  shapeAt(table.schema, recordOf(table, target, field)[1], field.split("."));

export function fieldsOf(table: Table, target: string): string[] {
  const { properties = {} } = shapeAt(table.schema, recordOf(table, target)[1], []);
  const fields = Object.keys(properties).filter((field) => field !== "id");
  return fields.sort().flatMap((field) => pathsInto(valueAt(table, target, field), field));
}
