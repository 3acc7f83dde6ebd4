/** Reading the log back to the table's first change. */

import { decode } from "@msgpack/msgpack";
import type { Client } from "../client/client.ts";
import type { DrawnUpdate, SessionRecord } from "../client/draws.ts";
import type { Answer, Entry } from "../client/messages.ts";
import type { Queries } from "../generated/schema.ts";

type Whose = Pick<Queries["history"], "public">;
type DicePage = Answer<"dice.record"> & { frames?: Uint8Array[] };

/** Pages of this seat's log from before a change, newest page first. With `public`, of the spectators' log. */
export async function* pagesBefore(client: Client, seq: number, whose: Whose = {}): AsyncGenerator<Answer<"history">> {
  for (let before = seq; before > 0; ) {
    const page: Answer<"history"> = await client.query("history", { before, ...whose });
    yield page;
    before = page.before;
  }
}

/** The log since the latest game session began, or all of it if none has. */
export async function latestSession(client: Client, whose: Whose = {}): Promise<Entry[]> {
  const pages: Entry[][] = [];
  for await (const { log, starts } of pagesBefore(client, client.seq + 1, whose)) {
    pages.unshift(log.filter(({ seq }) => seq >= (starts.at(-1) ?? 0)));
    if (starts.length) break;
  }
  return pages.flat();
}

/** The dice of each game session, newest first, each with the change that follows it: that may reveal its seed. */
export async function* diceBySession(client: Client): AsyncGenerator<SessionRecord & { start: number }> {
  let held: SessionRecord = { public: [], secret: [], luck: [] };
  const only = (wanted: (each: { seq: number }) => boolean): SessionRecord => ({
    public: held.public.filter(wanted),
    secret: held.secret.filter(wanted),
    luck: held.luck.filter(wanted),
  });
  for (let before = client.seq + 1; before > 0; ) {
    const page: DicePage = await client.query("dice.record", { before, frames: true });
    const updates = (page.frames ?? []).map((frame) => ({ ...(decode(frame) as DrawnUpdate), frame }));
    held = {
      public: [...updates, ...held.public],
      secret: [...page.secret, ...held.secret],
      luck: [...page.luck, ...held.luck],
    };
    for (const start of page.starts.toReversed()) {
      yield { ...only(({ seq }) => seq >= start), start };
      held = only(({ seq }) => seq <= start);
    }
    before = page.before;
  }
  yield { ...held, start: 0 };
}
