/** An attack takes its target and its distance from the map. */
import type { Board } from "./ports.ts";
import { type Args, Form, lastTarget, RECIPES, type Table } from "./shared.ts";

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

  // A form starts on the attacker's last target unless one was picked for it, and Foundry's target is a better guess.
  const aimed = ({ table, start, given }: Form): Args => {
    const args = { ...start, ...given };
    const guessed = !args.target || args.target === lastTarget(table.client.log, String(args.attacker));
    return measured(table, { ...args, target: (guessed && table.thing(board.targeted())?.id) || args.target });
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
