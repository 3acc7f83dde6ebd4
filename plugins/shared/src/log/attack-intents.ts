/** What a line that starts with `attack` would do. */

import { isDown } from "../base/readouts.ts";
import type { Table } from "../base/table.ts";
import { t, title } from "../base/words.ts";
import type { Thing } from "../client/messages.ts";
import { type Arms, armsOf, weaponsOf } from "../combat/arms.ts";
import { pickerFor } from "../forms/pickers.ts";
import { type Choice, type Reading, readAttack } from "./attack-words.ts";
import type { Intent } from "./intents.ts";
import { lastTarget } from "./readings.ts";

/** All are read for any weapon, so that the server can say why this one cannot fire that way. */
const MODES: Record<NonNullable<Arms["mode"]>, string[]> = {
  single: ["single shot"],
  burst: ["burst fire"],
  auto: ["full auto"],
  spray: ["spraying"],
  thrown: ["throw"],
};

function choicesFor(table: Table, attacker: Thing): Choice[] {
  const options = (field: string, args = {}) =>
    pickerFor(table, "attack", field, { attacker: attacker.id, ...args })?.options ?? [];
  const target = ({ id, name }: Pick<Thing, "id" | "name">): Choice => {
    const unlikely = isDown(table.thing(id));
    return { part: "target", id, name, unlikely };
  };
  const weapon = ({ id, name }: Pick<Thing, "id" | "name">): Choice => {
    const held = attacker.weapons?.[id];
    const { specialisation } = table.catalog.weapons[held?.model ?? ""] ?? {};
    return { part: "weapon", id, name, also: specialisation ? [specialisation] : [], unlikely: held && !held.drawn };
  };
  return [
    ...options("target").map(target),
    ...weaponsOf(table, attacker).map(weapon),
    ...Object.entries(MODES).map(([id, also]): Choice => ({ part: "mode", id, name: id, also })),
    ...options("move", { weapon: "martial-arts" }).map(({ id, name }): Choice => ({ part: "move", id, name })),
  ];
}

/** What the line leaves out is the weapon in hand, a single shot, and the last target. */
function attacking(table: Table, attacker: Thing, { target, weapon, mode, move, distance }: Reading): Intent {
  const aimedAt = table.thing(target?.id ?? table.map?.targeted() ?? lastTarget(table.client.log, attacker.id));
  if (!aimedAt) return { name: t("Say whom {name} attacks.", { name: attacker.name }), problem: true };
  const used = weapon?.id ?? (move ? "martial-arts" : armsOf(table, attacker).weapon) ?? "brawling";
  const arms = move?.name ?? weaponsOf(table, attacker).find(({ id }) => id === used)?.name;
  const how = [arms, mode && title(mode.id).toLowerCase(), distance?.name].filter(Boolean).join(", ");
  return {
    name: t("{name} attacks {target}: {how}", { name: attacker.name, target: aimedAt.name, how }),
    attack: {
      attacker: attacker.id,
      target: aimedAt.id,
      weapon: used,
      mode: mode?.id as Arms["mode"],
      move: move?.id,
      distance: distance ? Number(distance.id) : table.map?.metresBetween(attacker.id, aimedAt.id),
    },
  };
}

/** Where the words are unclear the first intent says why and does nothing, so that Enter never guesses. */
export function attacks(table: Table, character: string | undefined, words: string): Intent[] {
  const attacker = table.thing(character);
  const problem = (name: string): Intent => ({ name, problem: true });
  if (!words) return [{ name: `${t("Attack")}…`, form: "attack" }];
  if (!attacker) return [problem(t("Choose who attacks first, in the roster."))];

  const outcome = readAttack(words, choicesFor(table, attacker));
  if ("unknown" in outcome)
    return [
      problem(
        t("“{unknown}” is not a target, a weapon of {name}'s or a fire mode.", { ...outcome, name: attacker.name }),
      ),
    ];
  if ("twice" in outcome) {
    const [one, other] = outcome.twice;
    return [problem(t("An attack takes “{one}” or “{other}”, but not both.", { one, other }))];
  }
  if (!("unclear" in outcome)) return [attacking(table, attacker, outcome.reading)];

  const { reading, unclear, choices } = outcome;
  const names = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    choices.length > 4
      ? [...choices.slice(0, 3).map(({ name }) => name), t("{count} others", { count: choices.length - 3 })]
      : choices.map(({ name }) => name),
  );
  const each = choices.slice(0, 4).map((choice) => attacking(table, attacker, { ...reading, [choice.part]: choice }));
  // The menu tells its lines apart by name, and two people can share one.
  const numbered = each.map((intent, index) =>
    each.some((other) => other !== intent && other.name === intent.name)
      ? { ...intent, name: `${intent.name} (${index + 1})` }
      : intent,
  );
  return [problem(t("“{unclear}” could be {names}.", { unclear, names })), ...numbered.filter(({ attack }) => attack)];
}
