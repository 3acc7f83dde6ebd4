/** Whether each draw's result follows from its faces, and each log entry from its draws. */

import { sum } from "../base/sum.ts";
import { t } from "../base/words.ts";
import type { DrawnUpdate, RecordedDraw } from "../client/draws.ts";
import type { Args } from "../client/messages.ts";
import { scored, summed } from "./counting.ts";
import { described, named } from "./ledger.ts";

/** The only purposes whose draws need no log entry. */
const UNLOGGED = ["knock-out", "fuse", "roll-off", "funds", "discarded"];
/** What an entry may say of its dice, and what it means by leaving each out. */
const BLANK: Args = {
  faces: [],
  typed: false,
  scores: [],
  successes: undefined,
  complication: false,
  supplement: 0,
  tn: undefined,
  totals: [],
};

const isPossible = ({ faces, less = [], worth = [] }: RecordedDraw) =>
  [...faces, ...less].every((face) => [1, 2, 3, 4, 5, 6].includes(face)) && [0, 6].includes(worth.length);

/** What the entry that shows these draws must say, or nothing if one of them does not add up. */
function factsOf(draws: RecordedDraw[]): Args | undefined {
  if (!draws.every(isPossible)) return undefined;
  const typed = draws.some(({ source }) => source === "typed");
  const facts = { ...BLANK, faces: draws.flatMap(({ faces }) => faces), typed };
  if (!draws.some(({ scoring }) => scoring))
    return draws.every((each) => each.result === summed(each)) ? facts : undefined;
  const [draw] = draws;
  if (!draw?.scoring || draws.length > 1 || draw.less?.length) return undefined;
  const { tn } = draw.scoring;
  const { result, ...count } = scored(draw.faces, draw.scoring, draw.add) ?? {};
  return result === draw.result ? { ...facts, ...count, tn, [tn === 0 ? "amount" : "successes"]: result } : undefined;
}

/** For an update that has every draw its reader may see: the spectators' or the GM's. */
export function* miscounts({ log, draws = [], secret_draws = [] }: DrawnUpdate): Generator<string> {
  const shown = log.map((): RecordedDraw[] => []);
  for (const draw of [...draws, ...secret_draws]) {
    const mayGoUnlogged = draw.entry === undefined && UNLOGGED.includes(draw.purpose) && !draw.scoring;
    const beside = shown[draw.entry ?? -1];
    if (beside) beside.push(draw);
    else if (!mayGoUnlogged || !factsOf([draw])) yield `${described(draw)} ${t("No log entry shows that draw.")}`;
  }
  for (const [index, entry] of log.entries()) {
    const own = shown[index] ?? [];
    const said: Args = { ...BLANK, ...entry };
    if (own.length) {
      const facts = factsOf(own);
      if (facts && "amount" in entry && !own[0]?.scoring) {
        facts.amount = sum(own.map(({ result, adjusted = 0 }) => result + adjusted));
      }
      if (!facts || Object.entries(facts).some(([name, due]) => JSON.stringify(said[name]) !== JSON.stringify(due))) {
        yield `${named([entry])} ${t("That does not follow from its draw.")}`;
      }
    } else if (entry.faces?.length || entry.scores?.length) {
      yield `${named([entry])} ${t("No draw accounts for its dice.")}`;
    }
    if (entry.difficulty !== undefined && entry.effect !== (entry.successes ?? 0) - entry.difficulty) {
      yield `${named([entry])} ${t("Its Effect Value is not its successes less its difficulty.")}`;
    }
  }
}
