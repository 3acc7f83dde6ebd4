/** What a form's values mean, whatever way they were arrived at. */
import { isMap } from "../client/patch.ts";
import type { Picker } from "./pickers.ts";
import { resolved, type Schema, type Shape } from "./schema.ts";

export const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || value === "" || (typeof value === "object" && !Object.keys(value).length);

/** A yes or no that may also be left unsaid, which then means something else again. */
export const isThreeWay = (shape: Shape): boolean => shape.type === "boolean" && shape.default === null;

/** Without whatever says no more than the default does, and with names in one order. */
function essence(schema: Schema, shape: Shape, value: unknown): unknown {
  const usual = shape.type === "boolean" && !isThreeWay(shape) ? (shape.default ?? false) : shape.default;
  let kept = value;
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) kept = value.toSorted();
  if (isMap(value)) {
    const members = Object.entries(value).flatMap(([name, each]) => {
      const member = shape.properties?.[name];
      const inner = member ? essence(schema, resolved(schema, member), each) : each;
      return inner === undefined && (member || shape.propertyNames?.enum) ? [] : [[name, inner ?? null] as const];
    });
    kept = Object.fromEntries(members.toSorted(([one], [other]) => one.localeCompare(other)));
  }
  return isEmpty(kept) || kept === usual ? undefined : kept;
}

export const meanTheSame = (schema: Schema, shape: Shape, one: unknown, other: unknown): boolean =>
  JSON.stringify(essence(schema, shape, one)) === JSON.stringify(essence(schema, shape, other));

/** A choice, a list or a map of them, with only the ids that are wanted. */
export function only(value: unknown, wanted: (id: string) => boolean): unknown {
  if (typeof value === "string") return wanted(value) ? value : undefined;
  if (Array.isArray(value)) return value.filter(wanted);
  return isMap(value) ? Object.fromEntries(Object.entries(value).filter(([id]) => wanted(id))) : value;
}

export function onOffer(value: unknown, picker?: Picker): unknown {
  if (!picker || picker.open || picker.places) return value;
  const ids = new Set(picker.options.map(({ id }) => id));
  return only(value, (id) => ids.has(id));
}

/** The id of the option with this name, or else one made from the words: "On fire" is `on-fire`. */
export function idFor(text: string, { options }: Picker): string | undefined {
  const words = text.trim().toLowerCase();
  const listed = options.find(({ id, name }) => id === words || name.toLowerCase() === words);
  const plain = words.normalize("NFKD").replace(/[\p{M}'’]/gu, "");
  return listed?.id ?? (plain.replace(/\s*:\s*/g, ":").replace(/\s+/g, "-") || undefined);
}
