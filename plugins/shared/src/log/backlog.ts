import type { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import type { Entry } from "../client/messages.ts";
import { pagesBefore } from "./paging.ts";
import { undoneIn } from "./readings.ts";

const A_SCREENFUL = 60;

/** The entries that a log shows: the latest that pass its filter, and as many before them as its reader asks for. */
export class Backlog {
  reading = false;
  /** While it is set, later changes push no entry off the top, which would move what the reader is looking at. */
  heldAt?: number;
  /** Of those that the client no longer holds. */
  undone = new Set<number>();
  /** Once the reader has turned back: what was found, from the change `before` to the change `until`. */
  private found?: { entries: Entry[]; before: number; until: number };
  /** A short log may be whole though it starts late, since a seat does not see every change. */
  private readonly pageBefore: LiveQuery<"history">;

  constructor(
    private readonly host: TableElement,
    private readonly wanted: (entry: Entry) => boolean,
  ) {
    const args = () => {
      const { log } = host.table.client;
      const before = log[0]?.seq ?? 0;
      return before > 1 && log.length < A_SCREENFUL ? { before } : undefined;
    };
    this.pageBefore = new LiveQuery(host, "history", args, { once: true });
  }

  get entries(): Entry[] {
    const { log } = this.host.table.client;
    // After a long absence the client's log no longer joins on to what was found.
    if (this.found && (log[0]?.seq ?? 0) > this.found.until) this.found = undefined;
    const { entries, until } = this.found ?? {};
    if (entries && until) return [...entries, ...log.filter((entry) => entry.seq > until && this.wanted(entry))];
    const latest = log.filter(this.wanted);
    const { heldAt = Infinity } = this;
    const oldest = latest.filter(({ seq }) => seq <= heldAt).at(-A_SCREENFUL)?.seq ?? 0;
    return latest.filter(({ seq }) => seq >= oldest);
  }

  get atTheStart(): boolean {
    if (this.found) return this.found.before === 0;
    const { log } = this.host.table.client;
    const { answer } = this.pageBefore;
    const whole = log[0]?.seq === 1 || (answer?.before === 0 && !answer.log.length);
    return whole && this.entries[0] === log.find(this.wanted);
  }

  get turnedBack(): boolean {
    return this.found !== undefined;
  }

  forget(): void {
    this.found = undefined;
    this.host.requestUpdate();
  }

  /** Reads on until something passes the filter, so that a search goes through the whole campaign. */
  async turnBack(): Promise<void> {
    const { client } = this.host.table;
    const { entries } = this;
    const before = this.found?.before ?? entries[0]?.seq ?? client.seq + 1;
    const found = { entries, before, until: client.log.at(-1)?.seq ?? 0 };
    this.found = found;
    this.reading = true;
    this.host.requestUpdate();
    try {
      for await (const page of pagesBefore(client, before)) {
        if (this.found !== found) return;
        for (const seq of undoneIn(page.log)) this.undone.add(seq);
        found.entries = [...page.log.filter(this.wanted), ...found.entries];
        found.before = page.before;
        if (found.entries.length > entries.length) return;
      }
    } finally {
      this.reading = false;
      this.host.requestUpdate();
    }
  }
}
