/** An attack takes its target and its distance from the map. */
import type { Board } from "./ports.ts";
import { type Args, Form, RECIPES, type Table, TableElement } from "./shared.ts";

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

/** Fills in every attack form, wherever it is opened, and measures again when its attacker or target is changed. */
export function aimAttackForms(board: Board): void {
  const measured = (table: Table, args: Args): Args => ({
    ...args,
    distance: metresBetween(board, table, String(args.attacker), String(args.target)),
  });

  const { follow } = RECIPES.attack ?? {};
  RECIPES.attack = {
    ...RECIPES.attack,
    follow(table, args, changed) {
      const followed = follow?.(table, args, changed) ?? args;
      return changed === "attacker" || changed === "target" ? measured(table, followed) : followed;
    },
  };

  // Unless a target was picked, as on the roster, a sheet guesses the attacker's last. Foundry's is a better guess.
  // biome-ignore-start lint/complexity/useLiteralKeys: brackets keep the type of a protected method
  const open = TableElement.prototype["openAttack"];
  TableElement.prototype["openAttack"] = function (attacker, start) {
    const target = this.table.thing(board.targeted())?.id;
    open.call(this, attacker, { ...(target && { target }), ...start });
  };
  // biome-ignore-end lint/complexity/useLiteralKeys: as above

  const aimed = ({ table, start, given }: Form): Args => {
    const args = { ...start, ...given };
    return measured(table, { ...args, target: args.target || table.thing(board.targeted())?.id });
  };
  Form.addInitializer((element) => {
    const form = element as Form;
    let start: Args | undefined;
    form.addController({
      hostUpdate() {
        if (form.op !== "attack") return;
        start ??= aimed(form);
        form.start = start;
      },
    });
  });
}
