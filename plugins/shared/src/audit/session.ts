/** One game session's dice as the server now tells them, against what this browser saw at the time. */

import { t } from "../base/words.ts";
import type { DiceRecord, SeenUpdate } from "../client/messages.ts";
import { type Sighting, sealOf, type Witness } from "../client/witness.ts";
import { undoneIn } from "../log/readings.ts";
import { type Finding, isFault, Ledger, named, rollsIn, type Stream } from "./ledger.ts";

export interface Audit {
  seeds: Ledger[];
  faults: Finding[];
}

/** The session runs from the change `start` to the change `end`, where the next one starts. */
export interface Span {
  start: number;
  end: number;
}

const withheld = (seq: number): Finding => ({
  kind: "dropped",
  seq,
  text: t("The seed should have been revealed by now."),
});

function follow(updates: SeenUpdate[], stream: Stream, { end }: Span): Ledger[] {
  const isPublic = stream === "public";
  const undone = undoneIn(updates.flatMap(({ log }) => log));
  const ledgers: Ledger[] = [];
  let open: Ledger | undefined;
  for (const update of updates) {
    const { seq, log, seal } = update;
    const draw = isPublic ? update.draw : update.secret_draw;
    if (draw || isPublic) {
      open?.enter(update, draw);
      if (undone.has(seq) && rollsIn(log).length) open?.find("undone", seq, named(rollsIn(log)));
    }
    if (seal?.entropy !== undefined) {
      open?.mixIn(seal.entropy, seal.by ?? "");
    } else if (seal) {
      const seed = isPublic ? seal.seed : seal.secret_seed;
      if (open && seal.lost) open.status = "lost";
      else if (seed === undefined) open?.findings.push(withheld(seq));
      else open?.reveal(seq, seed);
      const { session = 0, hash, secret_hash = "" } = seal;
      open = hash && seq < end ? new Ledger(session, stream, isPublic ? hash : secret_hash, hash) : undefined;
      if (open) ledgers.push(open);
    }
  }
  return ledgers;
}

function againstSightings(seeds: Ledger[], sightings: Sighting[]): Finding[] {
  return sightings.flatMap(({ hash, seq, entropy }): Finding[] => {
    const seed = seeds.find((each) => each.hash === hash);
    if (!seed) {
      return [{ kind: "altered", seq, text: t("This browser saw the hash {hash}, which is not on record.", { hash }) }];
    }
    // An imported table is sealed afresh before anyone is let in.
    if (seed.status === "lost") return [withheld(seq)];
    if (!entropy || seed.contributions.some((each) => each.entropy === entropy)) return [];
    return [{ kind: "dropped", seq, text: t("The entropy that this browser gave is not on record.") }];
  });
}

/** A server could show one thing in play, and tell the seed's true faces afterwards. */
function againstRolls(updates: SeenUpdate[], seeds: Ledger[], { rolls }: Witness): Finding[] {
  const told = new Set(updates.flatMap(({ seq, log }) => log.map(({ faces }) => `${seq}:${faces?.join(" ")}`)));
  const seals = new Set(seeds.map(({ publicHash }) => sealOf(publicHash)));
  return rolls.flatMap(([seq, faces, seal]): Finding[] =>
    seals.has(seal) && !told.has(`${seq}:${faces}`)
      ? [{ kind: "altered", seq, text: t("This browser saw the faces {faces}, which are not on record.", { faces }) }]
      : [],
  );
}

/** `now` is the table as it was when the reading began: its latest change, and the hash in force. */
export function audit(record: DiceRecord, span: Span, witness: Witness, now: { seq: number; hash?: string }): Audit {
  const seeds = [...follow(record.public, "public", span), ...follow(record.secret, "secret", span)];
  const seen = witness.sightings.filter(({ seq }) => seq >= span.start && seq < span.end);
  const overdue = seeds.some(
    ({ status, hash, publicHash }) => status === "sealed" && hash === publicHash && hash !== now.hash,
  );
  const faults = [
    ...againstSightings(seeds, seen),
    ...seeds.flatMap(({ findings }) => findings.filter(isFault)),
    ...againstRolls(record.public, seeds, witness).filter(({ seq }) => seq <= now.seq),
  ];
  return { seeds, faults: overdue && !faults.length ? [withheld(now.seq)] : faults };
}
