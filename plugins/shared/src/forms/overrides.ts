/** An override's field may be any path into its target, and its value takes that field's shape. */
import { isMap } from "../client/patch.ts";
import type { Table } from "../table.ts";
import { type Shape, shapeAt } from "./schema.ts";

const COMBAT: Shape = {
  properties: { round: { type: "integer", minimum: 1 }, segment: { enum: [1, 2] }, turn: { type: "string" } },
};

function recordOf({ state, schema: { records } }: Table, target: string): [unknown, Shape] {
  if (target === "combat") return [state.combat, COMBAT];
  const candidates: [unknown, Shape?][] = [
    [target === "options" && (state.options ?? {}), records.Options],
    [target === "clock" && (state.clock ?? {}), records.Clock],
    [state.characters[target], records.Character],
    [state.landmates[target], records.Landmate],
    [state.cover[target], records.Cover],
  ];
  const [record, shape = {}] = candidates.find(([record]) => record) ?? [];
  return [record, shape];
}

const pathsInto = (value: unknown, path: string): string[] => [
  path,
  ...Object.entries(isMap(value) ? value : {}).flatMap(([key, inner]) => pathsInto(inner, `${path}.${key}`)),
];

export const valueAt = (table: Table, target: string, field: string): unknown =>
  field.split(".").reduce((value, step) => (isMap(value) ? value[step] : undefined), recordOf(table, target)[0]);

export const shapeOf = (table: Table, target: string, field: string): Shape =>
  shapeAt(table.schema, recordOf(table, target)[1], field.split("."));

export function fieldsOf(table: Table, target: string): string[] {
  const { properties = {} } = shapeAt(table.schema, recordOf(table, target)[1], []);
  const fields = Object.keys(properties).filter((field) => field !== "id");
  return fields.sort().flatMap((field) => pathsInto(valueAt(table, target, field), field));
}
