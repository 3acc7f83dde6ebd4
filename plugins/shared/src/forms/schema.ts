/** The part of JSON Schema that /schema.json uses. */
import type { Commands, Queries } from "../generated/schema.ts";

export type Op = keyof Commands;

export interface Shape {
  $ref?: string;
  anyOf?: Shape[];
  type?: string;
  format?: string;
  enum?: (string | number)[];
  /** What a person calls the field. */
  label?: string;
  description?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  items?: Shape | false;
  prefixItems?: Shape[];
  properties?: Record<string, Shape>;
  required?: string[];
  propertyNames?: Shape;
  additionalProperties?: Shape | false;
  /** It means nothing unless this module is on. */
  module?: string;
  /** The list that it is picked from, and whether anything else may be typed. */
  offers?: string;
  open?: boolean;
}

interface Rule {
  who: string;
  module?: string;
  /** It works on an encounter if it is given one. */
  backstage?: boolean;
  chapter: string;
  description: string;
  args: Shape;
}

export interface Schema {
  commands: Record<Op, Rule>;
  queries: Record<keyof Queries, Rule>;
  records: Record<string, Shape>;
  $defs: Record<string, Shape>;
}

/** Follows references, and takes the first of any alternatives that is not null. */
export function resolved(schema: Schema, { $ref, anyOf, ...own }: Shape): Shape {
  const inner = $ref ? schema.$defs[$ref.replace("#/$defs/", "")] : anyOf?.find(({ type }) => type !== "null");
  return inner ? { ...resolved(schema, inner), ...own } : own;
}

/** The shape at a path such as `weapons.handgun.ammo`. */
export function shapeAt(schema: Schema, root: Shape, path: string[]): Shape {
  return path.reduce(
    (shape, step) => resolved(schema, shape.properties?.[step] ?? (shape.additionalProperties || {})),
    resolved(schema, root),
  );
}

const DICE_CODE = /`(\d+D[+\d]*)`/g;

/** A description for people. A sentence that marks a name as code is for programmers, and so is a later paragraph. */
export const prose = (description = ""): string =>
  description
    .replace(DICE_CODE, "$1")
    .split("\n\n")
    .filter((paragraph, index) => !index || !paragraph.includes("`"))
    .flatMap((paragraph) => paragraph.match(/.+?(\.(?=\s)|$)/gs) ?? [])
    .filter((sentence) => !sentence.includes("`"))
    .map((sentence) => sentence.trim())
    .join(" ");
