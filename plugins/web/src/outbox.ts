/** Commands that outlive the page. The server applies an id once, so sending one again is always safe. */

import { recall, remember } from "../../shared/src/base/memory.ts";
import type { Table } from "../../shared/src/base/table.ts";
import { t, title } from "../../shared/src/base/words.ts";
import { type Guards, Refusal } from "../../shared/src/client/client.ts";
import { tableOf } from "../../shared/src/client/links.ts";
import type { Args } from "../../shared/src/client/messages.ts";
import type { Op } from "../../shared/src/forms/schema.ts";

/** In milliseconds. Any older, and the game has moved on from whatever the command was for. */
const FRESH = 10 * 60_000;

interface Letter {
  id: string;
  op: Op;
  args: Args;
  guards?: Guards;
  at: number;
}

/** Stores this seat's unanswered commands from now on, and gives the fate of those that an earlier page left. */
export function openOutbox({ client, sender }: Table): Promise<unknown>[] {
  const name = `outbox.${tableOf(client.key)}.${client.seat}`;
  // Read afresh each time, since another tab may share the seat.
  const letters = (): Letter[] => JSON.parse(recall(name) ?? "[]");
  const store = (all: Letter[]) => remember(name, all.length ? JSON.stringify(all) : undefined);
  const drop = (id: string) => store(letters().filter((letter) => letter.id !== id));
  client.outbox = {
    drop,
    keep(id, op, args, guards) {
      const kept = letters();
      if (!kept.some((letter) => letter.id === id)) store([...kept, { id, op, args, guards, at: Date.now() }]);
    },
  };
  return letters().map(async ({ id, op, args, guards, at }) => {
    if (Date.now() - at < FRESH) return sender.send(op, args, { id, ...guards, repeatable: true });
    drop(id);
    const values = { command: title(op), time: new Date(at).toLocaleString() };
    throw new Refusal("stale", t("“{command}” from {time} was never confirmed, and is too old to send again.", values));
  });
}
