/** The account of one seed: every face drawn from it, in order, against the draw that says it took it. */

import { t } from "../base/words.ts";
import type { DrawnUpdate, RecordedDraw } from "../client/draws.ts";
import type { Draw, Entry } from "../client/messages.ts";
import { facesOf, hashOf, MARK, mixed } from "./faces.ts";

export type Stream = "public" | "secret";

export interface Finding {
  /** The last two are found only under a seed of version 1. */
  kind: "altered" | "dropped" | "reordered" | "typed" | "undone" | "unlogged" | "unchecked" | "unlisted";
  seq: number;
  text: string;
}

export const isFault = ({ kind }: Finding): boolean => ["altered", "dropped", "reordered"].includes(kind);
export const rollsIn = (log: readonly Entry[]): Entry[] => log.filter(({ faces }) => faces?.length);
export const named = (entries: Entry[]): string =>
  entries.map(({ label, text }) => (label ? `[${label}] ${text}` : text)).join(" ");
export const described = ({ purpose, faces }: RecordedDraw): string => `${purpose}: ${faces.join(" ")}.`;

export class Ledger {
  readonly version: number = 2;
  status: "sealed" | "revealed" | "lost" = "sealed";
  readonly findings: Finding[] = [];
  readonly contributions: { by: string; entropy: string }[] = [];
  /** The faces that are said to be from this seed. */
  readonly claims: { seq: number; position: number; faces: number[]; words: string }[] = [];
  /** How many of those rolls came before any seat's entropy. */
  unmixed = 0;
  private position = 0;
  private readonly mixes: { from: number; mix: string }[];

  constructor(
    readonly session: number,
    readonly stream: Stream,
    readonly hash: string,
    /** The public seed's, which is the one that seats see and mix their entropy into. */
    readonly publicHash: string,
  ) {
    this.mixes = [{ from: 0, mix: publicHash }];
  }

  find(kind: Finding["kind"], seq: number, ...words: string[]): void {
    this.findings.push({ kind, seq, text: words.join(" ").trim() });
  }

  mixIn(entropy: string, by: string): void {
    this.mixes.push({ from: this.position, mix: mixed(this.mixes.at(-1)?.mix ?? "", entropy) });
    this.contributions.push({ by, entropy });
  }

  enter(update: DrawnUpdate): void {
    const span: Draw = (this.stream === "public" ? update.draw : update.secret_draw) ?? [this.position, 0, []];
    const [position, count] = span;
    if (position > this.position) this.find("dropped", update.seq, t("A roll is missing before this change."));
    if (position < this.position) {
      this.find("reordered", update.seq, named(rollsIn(update.log)), t("It is out of its place."));
    }
    this.position = Math.max(this.position, position + count);
    this.accountFor(update, span);
  }

  /** The change's draws must take up its faces exactly, one after another. */
  protected accountFor({ seq, log, draws, secret_draws }: DrawnUpdate, [first, count]: Draw): void {
    let position = first;
    for (const draw of (this.stream === "public" ? draws : secret_draws) ?? []) {
      const { source = "public", faces, less = [] } = draw;
      const entry = log[draw.entry ?? -1];
      const words = entry ? named([entry]) : described(draw);
      if (source === "typed" && draw.position === undefined) {
        this.find("typed", seq, words);
        continue;
      }
      if (source !== this.stream || draw.position !== position) {
        this.find("altered", seq, words, t("The next draw is from position {position}.", { position }));
      }
      if (!entry) this.find("unlogged", seq, words);
      this.claim(seq, position, [...faces, ...less], words);
      position += faces.length + less.length;
    }
    const listed = position - first;
    if (listed === count) return;
    const words = t("It drew {count} faces, and its draws have {listed}.", { count, listed });
    this.find(listed < count ? "dropped" : "altered", seq, named(rollsIn(log)), words);
  }

  protected claim(seq: number, position: number, faces: number[], words: string): void {
    this.claims.push({ seq, position, faces, words });
    this.unmixed += Number(this.mixes.length === 1);
  }

  reveal(seq: number, seed: string): void {
    this.status = "revealed";
    if (hashOf(seed) !== this.hash) {
      this.find("altered", seq, t("The revealed seed does not have the hash that was published."));
      return;
    }
    if (seed.startsWith(MARK) !== this.version > 1) {
      this.find("altered", seq, t("The revealed seed is not of the version that was published."));
    }
    const face = facesOf(seed);
    const faceAt = (position: number) => face(this.mixes.findLast(({ from }) => from <= position)?.mix ?? "", position);
    for (const { seq, position, faces, words } of this.claims) {
      const [shown, due] = [faces.join(" "), faces.map((_, index) => faceAt(position + index)).join(" ")];
      if (shown !== due)
        this.find("altered", seq, words, t("It shows {shown}, and the seed gives {due}.", { shown, due }));
    }
  }
}
