/** Counts a draw from its record alone, as docs/dice.md says. A check on the server cannot ask the server. */

import { sum } from "../base/sum.ts";
import type { RecordedDraw, Scoring } from "../client/draws.ts";

export const SUCCESS = 3;

export interface Count {
  result: number;
  scores: number[];
  regular: number;
  supplement: number;
  complication: boolean;
  totals: number[];
}

type Die = number[];

export const summed = ({ faces, add = 0, times = 1, less = [], worth = [] }: RecordedDraw): number =>
  Math.max(sum(faces.map((face) => worth[face - 1] ?? face)) * times + add - sum(less), 0);

/** The faces of each die, or nothing unless they are exactly the faces of such dice. */
function divided(faces: number[], { regular = 0, wild = 0, bought = 0, supplement = 0, boosts = 0, tn }: Scoring) {
  if ([regular, wild, bought, supplement].some((count) => count < 0 || count > faces.length)) return undefined;
  let taken = 0;
  const next = () => faces[taken++] ?? 0;
  const single = () => [next()];
  const rollingOn = (boosted = 0) => {
    const die = [next()];
    while (die.at(-1) === 6 || (die.at(-1) === 5 && die.length <= boosted)) die.push(next());
    return die;
  };
  const wildDie = () => (faces[taken] === 1 ? [next(), next()] : rollingOn(boosts));
  const some = (length: number, roll: () => Die) => Array.from({ length }, () => roll());
  const isCheck = tn === undefined;
  const dice = {
    regular: some(regular, isCheck ? single : rollingOn),
    wild: some(isCheck ? wild : 0, wildDie),
    bought: some(isCheck ? bought : 0, rollingOn),
    supplement: some(supplement, isCheck ? single : rollingOn),
  };
  return taken === faces.length ? dice : undefined;
}

export function scored(faces: number[], scoring: Scoring, add = 0): Count | undefined {
  const dice = divided(faces, scoring);
  if (!dice) return undefined;
  const { tn, clumsy, kept } = scoring;
  const complicates = ([first, second = 0]: Die) => first === 1 && second >= (clumsy ? SUCCESS : 6);
  // In a test, a die's success is scored on its last face.
  const plain = (die: Die) =>
    die.map((face, index) =>
      Number(tn === undefined ? face >= SUCCESS : index === die.length - 1 && tn > 0 && sum(die) >= tn),
    );
  const wild = (die: Die) => (die[0] !== 1 ? plain(die) : [0, complicates(die) ? 0 : -1]);
  const own = [...dice.regular.flatMap(plain), ...dice.wild.flatMap(wild)];
  const [bought, helping] = [dice.bought.flatMap(plain), dice.supplement.flatMap(plain)];
  const [keptOwn, keptBought, keptHelping] = kept ?? [0, 0, 0];
  const successes = Math.max(sum(own) + keptOwn, 0) + sum(bought) + keptBought;
  const totals = tn === undefined ? [] : [...dice.regular, ...dice.supplement].map(sum);
  const isBotch = Boolean(tn) && !kept && dice.regular.length > 0 && dice.regular.every(([face]) => face === 1);
  const result = successes && successes + Math.floor((sum(helping) + keptHelping) / 2);
  return {
    result: (tn === 0 ? Math.max(0, ...totals) : result) + add,
    scores: [...own, ...bought, ...helping],
    regular: dice.regular.flat().length,
    supplement: helping.length,
    complication: isBotch || dice.wild.some(complicates),
    totals,
  };
}
