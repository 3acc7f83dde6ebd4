import type { Entry } from "./shared.ts";

export const WILD_DIE = "d6table-wild";

function term(faces: number[], wild: boolean) {
  const results = faces.map((result, place) => ({ result, active: true, exploded: wild && place < faces.length - 1 }));
  const options = wild ? { appearance: { colorset: WILD_DIE } } : {};
  return { class: "Die", number: wild ? 1 : faces.length, faces: 6, modifiers: [], results, options, evaluated: true };
}

/** The server's faces as a roll that Foundry takes to be already made, so that it never rolls them again. */
export function rollData({ faces = [], regular = faces.length, successes }: Entry) {
  const dice = [term(faces.slice(0, regular), false), term(faces.slice(regular), true)].filter(
    ({ results }) => results.length,
  );
  const plus = { class: "OperatorTerm", operator: "+", options: {}, evaluated: true };
  return {
    class: "Roll",
    formula: dice.map(({ number }) => `${number}d6`).join(" + "),
    terms: dice.flatMap((each, place) => (place ? [plus, each] : [each])),
    total: successes ?? faces.reduce((sum, face) => sum + face, 0),
    evaluated: true,
  };
}
