/** The settings over a sheet's skills. They do without the schema, which is too large for a first screen. */
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import { type Field, isUseful } from "../forms/controls.ts";
import { pickerFor } from "../forms/pickers.ts";
import type { Shape } from "../forms/schema.ts";
import type { Commands } from "../generated/schema.ts";

export type RollSettings = Pick<Commands["roll"], "difficulty" | "chi" | "lucky" | "situation">;

const SETTINGS: [name: keyof RollSettings, label: string, shape: Shape][] = [
  ["difficulty", "Difficulty", { type: "integer", minimum: 1 }],
  ["chi", "Chi", { type: "boolean", default: false }],
  ["lucky", "Luck", { type: "boolean", default: false }],
  ["situation", "Situation", { type: "array" }],
];

export function settingFields(
  table: Table,
  character: string,
  settings: RollSettings,
  change: (settings: RollSettings) => void,
): Field[] {
  const isLucky = table.state.characters[character]?.traits?.lucky;
  return SETTINGS.filter(([name]) => name !== "lucky" || isLucky)
    .map(
      ([name, label, shape]): Field => ({
        schema: table.schema,
        name,
        label: t(label),
        shape,
        value: settings[name],
        set: (value) => change({ ...settings, [name]: value }),
        picker: pickerFor(table, "roll", name, { character }),
      }),
    )
    .filter(isUseful);
}
