/** Seeds from d6table 0.2.0, whose updates have no `draws`. They say only where each log entry's faces are. */

import { sum } from "../base/sum.ts";
import { t } from "../base/words.ts";
import type { DrawnUpdate } from "../client/draws.ts";
import type { Draw, Entry } from "../client/messages.ts";
import { SUCCESS } from "./counting.ts";
import { Ledger, named, rollsIn } from "./ledger.ts";

/** That version looked no further back. It also bounds what a forged count can cost. */
const MOST_LEFT_OVER = 300;

const positions = (from: number, length: number) => Array.from({ length }, (_, index) => from + index);

/** Only the face after a Wild 1 has a choice: for the clumsy, a 3 to 5 is a Complication rather than a cost. */
function scoresFit(faces: number[], scores: number[], regular: number): boolean {
  const fits = (face: number, index: number) => {
    const score = scores[index];
    if (score === Number(face >= SUCCESS)) return true;
    return index > regular && faces[index - 1] === 1 && (score === 0 ? face >= SUCCESS : score === -1 && face < 6);
  };
  return faces.length === scores.length && faces.every(fits);
}

function addsUp(entry: Entry): boolean {
  const { kind, faces = [], scores, regular = 0, successes = 0, complication = false, difficulty } = entry;
  if (!scores) return entry.successes === undefined;
  // The campaign's own kinds of roll are counted in other ways.
  if (kind === "karma" || kind === "result" || "tn" in entry || "supplement" in entry) return true;
  const counted = Math.max(sum(scores), 0);
  return (
    scoresFit(faces, scores, regular) &&
    // A Character Point's entry has the new total, and only the bought die's faces.
    (kind === "points" ? successes >= counted : successes === counted) &&
    complication === faces.some((face, index) => face >= SUCCESS && !scores[index]) &&
    (difficulty === undefined || entry.effect === successes - difficulty)
  );
}

export class OlderLedger extends Ledger {
  override readonly version = 1;
  /** Positions that no entry has listed. Damage that waited on a prompt may list them later. */
  private readonly leftOver = new Set<number>();

  protected override accountFor({ seq, log }: DrawnUpdate, [position, count, places]: Draw): void {
    const rolls = rollsIn(log);
    if (places.length !== rolls.length) {
      const kind = places.length > rolls.length ? "dropped" : "altered";
      this.find(kind, seq, named(rolls), t("The rolls shown are not those that were drawn."));
      return;
    }
    const listed = new Set<number>();
    for (const [index, entry] of rolls.entries()) {
      const [place, { faces = [] }] = [places[index], entry];
      const taken = typeof place === "number" ? positions(place, faces.length) : [];
      const overruns = taken.some((each) => each >= position + count);
      if (overruns || (place === "typed") !== Boolean(entry.typed) || !addsUp(entry)) {
        this.find("altered", seq, named([entry]), t("That does not follow from its faces."));
      }
      const waited = !entry.scores && taken.every((each) => this.leftOver.has(each));
      if (typeof place === "number" && (place >= position || waited)) {
        this.claim(seq, place, faces, named([entry]));
        for (const each of taken) each >= position ? listed.add(each) : this.leftOver.delete(each);
      } else if (this.stream === "public") {
        this.find(place === "typed" ? "typed" : "unchecked", seq, named([entry]));
      }
    }
    if (count <= listed.size) return;
    const last = Math.min(count, MOST_LEFT_OVER);
    for (const each of positions(position + count - last, last)) if (!listed.has(each)) this.leftOver.add(each);
    this.find("unlisted", seq, t("It drew {count} and lists {listed}.", { count, listed: listed.size }));
  }
}
