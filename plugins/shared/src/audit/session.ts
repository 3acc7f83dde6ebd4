/** One game session as the server now tells it, against what this browser saw at the time. */

import { t } from "../base/words.ts";
import type { DrawnUpdate, SessionRecord } from "../client/draws.ts";
import { digested, type Sighting, type Stretch, sealOf, type Witness } from "../client/witness.ts";
import type { Finding } from "./ledger.ts";
import { type Audit, auditRecord, type Span, withheld } from "./record.ts";

function* againstSighting(record: Audit, { hash, seq, entropy, closing }: Sighting): Generator<Finding> {
  const seed = record.seeds.find((each) => each.hash === hash);
  if (!seed) {
    yield { kind: "altered", seq, text: t("This browser saw the hash {hash}, which is not on record.", { hash }) };
  } else if (seed.status === "lost") {
    // An imported table is sealed afresh before anyone is let in.
    yield withheld(seq);
  } else if (entropy && !seed.contributions.some((each) => each.entropy === entropy)) {
    yield { kind: "dropped", seq, text: t("The entropy that this browser gave is not on record.") };
  }
  if (closing && closing !== record.closing) {
    const text = t("This browser saw the closing hash {closing}, which the record does not give.", { closing });
    yield { kind: "altered", seq, text };
  }
}

/** A server could show one thing in play, and close the session over another. */
function againstStretch(updates: DrawnUpdate[], { from, to, digest }: Stretch): Finding[] {
  if (updates.filter(({ seq }) => seq > from && seq <= to).reduce(digested, "") === digest) return [];
  const text = t("What this browser saw of changes {first} to {to} is not what is on record.", { first: from + 1, to });
  return [{ kind: "altered", seq: to, text }];
}

/** `now` is the table as it was when the reading began: its latest change, and the hash in force. */
export function audit(record: SessionRecord, span: Span, witness: Witness, now: { seq: number; hash?: string }): Audit {
  const result = auditRecord(record, span);
  const { seeds } = result;
  const seals = new Set(seeds.map(({ publicHash }) => sealOf(publicHash)));
  const seen = witness.sightings.filter(({ seq }) => seq >= span.start && seq < span.end);
  const watched = witness.stretches.filter(({ seal, to }) => seals.has(seal) && to <= now.seq);
  const overdue = seeds.some(
    ({ status, hash, publicHash }) => status === "sealed" && hash === publicHash && hash !== now.hash,
  );
  const faults = [
    ...result.faults,
    ...(overdue ? [withheld(now.seq)] : []),
    ...seen.flatMap((each) => [...againstSighting(result, each)]),
    ...watched.flatMap((each) => againstStretch(record.public, each)),
  ];
  return { ...result, faults };
}
