/** Whether the record of one game session agrees with itself. `d6table verify` does the same, from the same vectors. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import { t } from "../base/words.ts";
import type { DrawnUpdate, PublicUpdate, SessionRecord } from "../client/draws.ts";
import { miscounts } from "./entries.ts";
import { type Finding, isFault, Ledger, named, rollsIn, type Stream } from "./ledger.ts";
import { OlderLedger } from "./older.ts";

/** The closing hash is the last value in its own update, so it is that update's last bytes. */
const DIGITS = 64;

export interface Audit {
  seeds: Ledger[];
  /** The closing hash, if there is one and the updates do give it. */
  closing?: string;
  faults: Finding[];
}

/** The session runs from the change `start` to the change `end`, where the next one starts. */
export interface Span {
  start: number;
  end: number;
}

export const withheld = (seq: number): Finding => ({
  kind: "dropped",
  seq,
  text: t("The seed should have been revealed by now."),
});

function checkEntries(ledger: Ledger, update: DrawnUpdate, rolled: Map<number, string>): void {
  const { seq, log } = update;
  if (ledger.version > 1) for (const words of miscounts(update)) ledger.find("altered", seq, words);
  for (const entry of log) {
    const undone = rolled.get(entry.undone ?? 0);
    if (undone) ledger.find("undone", entry.undone ?? 0, undone);
    if (entry.seq !== seq) ledger.find("altered", seq, named([entry]), t("It belongs to another change."));
    if (ledger.stream === "secret" && entry.typed && entry.private && !entry.seen_as) {
      ledger.find("typed", seq, named([entry]));
    }
  }
}

function follow(result: Audit, updates: DrawnUpdate[], stream: Stream, { start, end }: Span): void {
  const isPublic = stream === "public";
  const rolled = new Map<number, string>();
  let open: Ledger | undefined;
  for (const update of updates) {
    const { seq, log, seal } = update;
    const hasDrawn = isPublic ? update.draw || update.draws?.length : update.secret_draw || update.secret_draws?.length;
    if (open && (hasDrawn || isPublic)) {
      open.enter(update);
      rolled.set(seq, named(rollsIn(log)));
    }
    if (open) checkEntries(open, update, rolled);
    else if (hasDrawn && seq !== start) {
      result.faults.push({ kind: "dropped", seq, text: t("The seal that it was drawn under is missing.") });
    }
    if (open && seal?.entropy !== undefined) {
      open.mixIn(seal.entropy, seal.by ?? "");
    } else if (seal) {
      const seed = isPublic ? seal.seed : seal.secret_seed;
      if (open && seal.lost) open.status = "lost";
      else if (seed === undefined) open?.findings.push(withheld(seq));
      else open?.reveal(seq, seed);
      const { session = 0, hash, secret_hash = "", version = 1 } = seal;
      const Kind = version > 1 ? Ledger : OlderLedger;
      open = hash && seq < end ? new Kind(session, stream, isPublic ? hash : secret_hash, hash) : undefined;
      rolled.clear();
      if (open) result.seeds.push(open);
    }
  }
}

function close(result: Audit, updates: PublicUpdate[], { start, end }: Span): void {
  const fault = (kind: Finding["kind"], seq: number, text: string) => result.faults.push({ kind, seq, text });
  let chain: Uint8Array | undefined;
  const chained = (bytes: Uint8Array) => sha256(concatBytes(chain ?? new Uint8Array(), bytes));
  let latest = 0;
  for (const { seq, seal, frame } of updates) {
    if (seq <= latest) fault("reordered", seq, t("It is out of its place."));
    latest = seq;
    // A closing hash in the session's first change is that of the session before.
    if (seal?.closing !== undefined && seq !== start) {
      if (seal.closing === bytesToHex(chained(frame.subarray(0, -DIGITS)))) result.closing = seal.closing;
      else fault("altered", seq, t("The session's updates do not give its closing hash."));
      chain = undefined;
    } else if (seal && chain && seal.entropy === undefined && seal.hash === undefined) {
      fault("dropped", seq, t("The session's closing hash is missing."));
      chain = undefined;
    }
    if (chain || (seal?.hash && (seal.version ?? 1) > 1 && seq < end)) chain = chained(frame);
  }
}

export function auditRecord(record: SessionRecord, span: Span): Audit {
  const result: Audit = { seeds: [], faults: [] };
  follow(result, record.public, "public", span);
  follow(result, record.secret, "secret", span);
  close(result, record.public, span);
  const faults = [...result.seeds.flatMap(({ findings }) => findings.filter(isFault)), ...result.faults];
  // The GM's copy of an update has the same faults as the public one.
  return { ...result, faults: [...new Map(faults.map((each) => [JSON.stringify(each), each])).values()] };
}
