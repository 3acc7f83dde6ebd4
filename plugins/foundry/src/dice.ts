import { chainsIn, type Entry, sum } from "./shared.ts";

export const WILD_DIE = "d6table-wild";

/** Each die is its first face, and any that followed it. Foundry lists every first face, then every second, and so on. */
function term(dice: number[][], wild = false) {
  const results = dice
    .flatMap((faces) => faces.map((result, place) => ({ result, place, exploded: place < faces.length - 1 })))
    .sort((one, other) => one.place - other.place)
    .map(({ result, exploded }) => ({ result, active: true, exploded }));
  const options = wild ? { appearance: { colorset: WILD_DIE } } : {};
  return { class: "Die", number: dice.length, faces: 6, modifiers: [], results, options, evaluated: true };
}

/** The server's faces as a roll that Foundry takes to be already made, so that it never rolls them again. */
export function rollData({ faces = [], regular = faces.length, supplement = 0, successes, tn, amount }: Entry) {
  const plain = (some: number[]) => term(tn === undefined ? some.map((face) => [face]) : chainsIn(some));
  const aside = faces.length - supplement;
  const dice = [
    plain(faces.slice(0, regular)),
    term([faces.slice(regular, aside)], true),
    plain(faces.slice(aside)),
  ].filter(({ results }) => results.length);
  const plus = { class: "OperatorTerm", operator: "+", options: {}, evaluated: true };
  return {
    class: "Roll",
    formula: dice.map(({ number }) => `${number}d6`).join(" + "),
    terms: dice.flatMap((each, place) => (place ? [plus, each] : [each])),
    total: (tn === 0 ? amount : successes) ?? sum(faces),
    evaluated: true,
  };
}
