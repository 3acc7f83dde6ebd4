/** An attack takes who makes it, its targets and its distance from the canvas. */
import { metresIn } from "./canvas/frame.ts";
import type { Board } from "./ports.ts";
import type { Battlemap, Table, Thing } from "./shared.ts";

/** The selected token's thing, or else the user's character. For a GM that is whoever has the turn. */
export function actingFor(table: Table, board: Board): Thing | undefined {
  const own = table.isGm ? table.state.combat?.turn : table.characters.find((each) => table.commands(each))?.id;
  return table.thing(board.selected() ?? own);
}

/**
 * The ruler's figure, for two who are not both on the table's map. Otherwise nothing: the server measures it, or else
 * it is typed. A pilot is wherever their landmate is.
 */
function metresBetween(board: Board, table: Table, from: string, to: string): number | undefined {
  if (table.thing(from)?.at && table.thing(to)?.at) return undefined;
  const bodies = (id: string) => [table.things.find(({ pilot }) => pilot === id)?.id ?? id, id];
  const [measured] = bodies(from).flatMap((one) => bodies(to).flatMap((other) => board.distance(one, other) ?? []));
  const scale = measured && metresIn(measured.units);
  return scale ? Math.round(measured.length * scale * 10) / 10 : undefined;
}

export function battlemap(board: Board, table: Table): Battlemap {
  const targets = () => [...new Set(board.targets())].filter((id) => table.thing(id));
  return {
    targeted: () => targets().at(-1),
    spray(target) {
      const also = targets().filter((id) => id !== target);
      return also.length && targets().includes(target) ? { mode: "spray", also } : undefined;
    },
    metresBetween: (from, to) => metresBetween(board, table, from, to),
  };
}
