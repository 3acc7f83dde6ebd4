/** Reading the log back to the table's first change. */
import type { Client } from "./client/client.ts";
import type { Entry } from "./client/messages.ts";

/** Pages of this seat's log from before a change, newest page first. `before` is 0 on the last. */
export async function* pagesBefore(client: Client, seq: number): AsyncGenerator<{ log: Entry[]; before: number }> {
  for (let before = seq; before > 0; ) {
    const page: { log: Entry[]; before: number } = await client.query("history", { before });
    yield page;
    before = page.before;
  }
}

const startsSession = ({ kind, actor, text }: Entry) => kind === "session" && !actor && text.includes("begins");

/** The log since the latest game session began, or all of it if none has. */
export async function latestSession(client: Client): Promise<Entry[]> {
  const pages: Entry[][] = [];
  for await (const { log } of pagesBefore(client, client.seq + 1)) {
    const start = log.findLastIndex(startsSession);
    pages.unshift(log.slice(Math.max(start, 0)));
    if (start >= 0) break;
  }
  return pages.flat();
}
