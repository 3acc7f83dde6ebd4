import type { ReactiveController } from "lit";
import type { TableElement } from "../../../shared/src/base/element.ts";
import type { Entry } from "../../../shared/src/client/messages.ts";
import { type Passage, passagesIn } from "../../../shared/src/log/passages.ts";
import { undoneIn } from "../../../shared/src/log/readings.ts";

/** The least milliseconds that each stays up, and the same while more than `QUEUE` are waiting. */
const HOLD = { usual: 2400, hurried: 1200 };
const QUEUE = 3;
/** After a spell offline, older ones than these are skipped. */
const MOST_WAITING = 10;

const isWorthShowing = ({ kind, entries: [first] }: Passage) =>
  kind === "exchange" || first.kind === "damage" || first.kind === "death" || Boolean(first.faces?.length);

/** Damage that no attack did, as from a landmate going up, is shown with whatever else its change did. */
function gathered(passages: Passage[]): Passage[] {
  const kept: Passage[] = [];
  for (const passage of passages) {
    const [last, [first]] = [kept.at(-1), passage.entries];
    const follows = passage.kind === "single" && ["damage", "death", "soak"].includes(first.kind);
    if (follows && last?.kind === "single" && last.entries[0].seq === first.seq) last.entries.push(first);
    else if (isWorthShowing(passage)) kept.push(passage);
  }
  return kept;
}

/** Lets exchanges and rolls through one at a time, since a round of NPCs arrives all at once. */
export class Replay implements ReactiveController {
  /** Oldest first. */
  shown: Passage[] = [];
  /** The first entries of those that have had their turn, and the change of the latest. */
  private readonly played = new WeakSet<Entry>();
  private seq?: number;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: TableElement) {
    host.addController(this);
  }

  get current(): Passage | undefined {
    return this.shown.at(-1);
  }

  hostUpdate(): void {
    const { log, seq } = this.host.table.client;
    const undone = undoneIn(log);
    const standing = log.filter((entry) => !undone.has(entry.seq));
    const all = gathered(passagesIn(standing, () => false));
    this.seq ??= seq + 1;
    const since = this.seq;
    const waiting = all.filter(({ entries: [first] }) => first.seq >= since && !this.played.has(first));
    if (waiting.length && !this.timer) {
      for (const passage of waiting.splice(0, Math.max(waiting.length - MOST_WAITING, 1))) this.play(passage);
      this.hold(waiting.length > QUEUE ? HOLD.hurried : HOLD.usual);
    }
    this.shown = all.slice(0, all.length - waiting.length);
  }

  private play({ entries: [first] }: Passage): void {
    this.played.add(first);
    this.seq = first.seq;
  }

  private hold(milliseconds: number): void {
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.host.requestUpdate();
    }, milliseconds);
  }
}
