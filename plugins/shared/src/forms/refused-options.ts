/** Which of a form's options to ask the server about, and what becomes of those that it would refuse. */
import type { Args } from "../client/messages.ts";
import { type Field, optionsOf } from "./controls.ts";
import { isEmpty, only } from "./values.ts";

/** The reason, by field and option. */
export type Refused = Record<string, Record<string, string>>;

/** The server takes no more than these. */
const MOST_FIELDS = 20;
const MOST_OPTIONS = 200;
/** Keeps the question well inside one message. */
const MOST_IN_ALL = 600;

const isList = ({ shape }: Field) => shape.type === "array";
const isChoice = (field: Field) =>
  field.shape.type !== "object" && field.shape.type !== "integer" && !field.picker?.open && optionsOf(field)?.length;

/**
 * Choices are made from the top down, so a menu is not judged while a later choice is made or needed.
 * Otherwise two menus could each keep the other from changing.
 */
export function optionsToTry(fields: Field[]): Record<string, string[]> {
  const choices = fields.filter(isChoice);
  const last = choices.findLastIndex(({ required, value }) => required || !isEmpty(value));
  const judged = choices.filter((field, place) => isList(field) || place >= last).slice(0, MOST_FIELDS);
  const most = Math.min(MOST_OPTIONS, Math.floor(MOST_IN_ALL / judged.length));
  const ids = (field: Field) => {
    // One of a group takes the place of its rival, so it cannot be tried beside it.
    const offered = (optionsOf(field) ?? []).flatMap(({ id, group }) => (group ? [] : id));
    const chosen = isEmpty(field.value) ? [] : ([field.value].flat() as string[]);
    return [...new Set([...chosen, ...offered])].slice(0, most);
  };
  return Object.fromEntries(judged.map((field) => [field.name, ids(field)]));
}

/**
 * A menu keeps its suggestion if there is no better, so that the form says why it would be refused.
 * So does an optional one, since emptying it would quietly choose the default in its place.
 */
export function withoutRefused(args: Args, fields: Field[], refused: Refused): Args {
  const kept = fields.flatMap((field) => {
    const accepted = (id: string) => !Object.hasOwn(refused[field.name] ?? {}, id);
    const hasBetter = field.required && optionsOf(field)?.some(({ id }) => accepted(id));
    return field.name in refused && (isList(field) || hasBetter)
      ? [[field.name, only(args[field.name], accepted)]]
      : [];
  });
  return { ...args, ...Object.fromEntries(kept) };
}
