/** An attack takes its target and its distance from the map. */
import type { Board } from "./ports.ts";
import type { Battlemap, Table } from "./shared.ts";

const METRES: [RegExp, number][] = [
  [/^(m|met(er|re)s?)$/, 1],
  [/^(ft|feet|foot|')$/, 0.3048],
  [/^(yds?|yards?)$/, 0.9144],
  [/^(km|kilomet(er|re)s?)$/, 1000],
  [/^(mi|miles?)$/, 1609.344],
];

/** Nothing, if the map cannot say: then the distance is typed. A pilot is wherever their landmate is. */
export function metresBetween(board: Board, table: Table, from: string, to: string): number | undefined {
  const bodies = (id: string) => [table.things.find(({ pilot }) => pilot === id)?.id ?? id, id];
  const [measured] = bodies(from).flatMap((one) => bodies(to).flatMap((other) => board.distance(one, other) ?? []));
  const units = measured?.units.trim().toLowerCase().replace(/\.$/, "") ?? "";
  const scale = METRES.find(([names]) => names.test(units))?.[1];
  return measured && scale ? Math.round(measured.length * scale * 10) / 10 : undefined;
}

export const battlemap = (board: Board, table: Table): Battlemap => ({
  targeted: () => table.thing(board.targeted())?.id,
  metresBetween: (from, to) => metresBetween(board, table, from, to),
});
