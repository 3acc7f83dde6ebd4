/** Whether what an entry says of a check follows from its faces. A check on the server cannot ask the server. */

import { sum } from "../base/sum.ts";
import type { Entry } from "../client/messages.ts";

const SUCCESS = 3;

/** Only the face after a Wild 1 has a choice: for the clumsy, a 3 to 5 is a Complication rather than a cost. */
function scoresFit(faces: number[], scores: number[], regular: number): boolean {
  const fits = (face: number, index: number) => {
    const score = scores[index];
    if (score === Number(face >= SUCCESS)) return true;
    return index > regular && faces[index - 1] === 1 && (score === 0 ? face >= SUCCESS : score === -1 && face < 6);
  };
  return faces.length === scores.length && faces.every(fits);
}

export function addsUp(entry: Entry): boolean {
  const { kind, text, faces = [], scores, regular = 0, successes = 0, complication = false, difficulty } = entry;
  // The campaign's own kinds of roll are counted in other ways.
  if (!scores || kind === "karma" || "tn" in entry || "supplement" in entry) return true;
  const total = sum(scores);
  const said = [...text.matchAll(/(\d+) success/g)].map(([, number]) => Number(number));
  return (
    scoresFit(faces, scores, regular) &&
    // A Character Point's entry has the new total, and only the bought die's faces.
    (kind === "points" ? successes >= total : successes === Math.max(total, 0)) &&
    (!said.length || said.includes(successes)) &&
    complication === faces.some((face, index) => face >= SUCCESS && !scores[index]) &&
    (difficulty === undefined || entry.effect === successes - difficulty)
  );
}
