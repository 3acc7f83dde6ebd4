/** The account of one seed: every face drawn from it, in order, against what the log showed. */

import { t } from "../base/words.ts";
import type { Draw, Entry, SeenUpdate } from "../client/messages.ts";
import { addsUp } from "./counting.ts";
import { facesOf, hashOf, mixed } from "./faces.ts";

export type Stream = "public" | "secret";

export interface Finding {
  kind: "altered" | "dropped" | "reordered" | "typed" | "undone" | "unchecked" | "unlisted";
  seq: number;
  text: string;
}

export const isFault = ({ kind }: Finding): boolean => ["altered", "dropped", "reordered"].includes(kind);
export const rollsIn = (log: readonly Entry[]): Entry[] => log.filter(({ faces }) => faces?.length);
export const named = (entries: Entry[]): string =>
  entries.map(({ label, text }) => (label ? `[${label}] ${text}` : text)).join(" ");

export class Ledger {
  status: "sealed" | "revealed" | "lost" = "sealed";
  readonly findings: Finding[] = [];
  readonly contributions: { by: string; entropy: string }[] = [];
  /** The rolls that say they are from this seed. */
  readonly claims: { entry: Entry; place: number }[] = [];
  /** The draws that have faces to spare, each with the positions that it did list. */
  private readonly unlisted: { from: number; to: number; listed: Set<number> }[] = [];
  private position = 0;
  private latest = 0;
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

  /** How many rolls came before any seat's entropy. */
  get unmixed(): number {
    return this.claims.filter(({ place }) => place < (this.mixes[1]?.from ?? Infinity)).length;
  }

  find(kind: Finding["kind"], seq: number, ...words: string[]): void {
    this.findings.push({ kind, seq, text: words.join(" ").trim() });
  }

  mixIn(entropy: string, by: string): void {
    this.mixes.push({ from: this.position, mix: mixed(this.mixes.at(-1)?.mix ?? "", entropy) });
    this.contributions.push({ by, entropy });
  }

  enter({ seq, log }: SeenUpdate, [position, count, places]: Draw = [this.position, 0, []]): void {
    const rolls = rollsIn(log);
    if (position < this.position || seq <= this.latest) {
      this.find("reordered", seq, named(rolls), t("It is out of its place."));
    } else if (position > this.position) {
      this.find("dropped", seq, named(rolls), t("A roll is missing before this change."));
    }
    this.position = Math.max(this.position, position + count);
    this.latest = seq;
    if (places.length !== rolls.length) {
      const kind = places.length > rolls.length ? "dropped" : "altered";
      this.find(kind, seq, named(rolls), t("The rolls shown are not those that were drawn."));
      return;
    }
    const listed = new Set<number>();
    for (const [index, entry] of rolls.entries()) {
      const place = places[index];
      let fits = entry.seq === seq && (place === "typed") === Boolean(entry.typed);
      if (typeof place === "number") {
        const end = place + (entry.faces?.length ?? 0);
        fits &&= end <= position + count && (place >= position || !entry.scores);
        for (let each = Math.max(place, position); each < end; each++) listed.add(each);
        if (place >= position || this.wasLeftOver(place, end)) this.claims.push({ entry, place });
        else this.find("unchecked", seq, named([entry]));
      } else if (this.stream === "public") {
        this.find(place === "typed" ? "typed" : "unchecked", seq, named([entry]));
      }
      if (!fits) this.find("altered", seq, named([entry]), t("It does not fit the draw of its change."));
      else if (!addsUp(entry)) this.find("altered", seq, named([entry]), t("That does not follow from its faces."));
    }
    if (count > listed.size) {
      this.unlisted.push({ from: position, to: position + count, listed });
      this.find("unlisted", seq, t("It drew {count} and lists {listed}.", { count, listed: listed.size }));
    }
  }

  /** Damage that waited may have faces that an earlier change left over. With any others it had its pick. */
  private wasLeftOver(start: number, end: number): boolean {
    const isFree = (listed: Set<number>) => ![...listed].some((each) => each >= start && each < end);
    return this.unlisted.some(({ from, to, listed }) => from <= start && end <= to && isFree(listed));
  }

  reveal(seq: number, seed: string): void {
    this.status = "revealed";
    if (hashOf(seed) !== this.hash) {
      this.find("altered", seq, t("The revealed seed does not have the hash that was published."));
      return;
    }
    const face = facesOf(seed);
    const faceAt = (position: number) => face(this.mixes.findLast(({ from }) => from <= position)?.mix ?? "", position);
    for (const { entry, place } of this.claims) {
      const { faces = [] } = entry;
      const [shown, due] = [faces.join(" "), faces.map((_, index) => faceAt(place + index)).join(" ")];
      if (shown === due) continue;
      this.find("altered", entry.seq, named([entry]), t("It shows {shown}, and the seed gives {due}.", { shown, due }));
    }
  }
}
