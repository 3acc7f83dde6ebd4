/** What the table brings to this user's notice without writing it in the world. */
import type { Seating } from "./seating.ts";
import type { Table } from "./shared.ts";
import type { Windows } from "./ui/windows.ts";
import { userNamed } from "./users.ts";

const PRIVATE_NOTICES = 3;

/** The GM may answer any prompt, but is only interrupted for those with no player here to do it, and for petitions. */
function promptsFor(table: Table): string[] {
  const { seats } = table.client.presence;
  const attended = (character: string) => table.thing(character)?.owners?.some((seat) => seats.includes(seat));
  return Object.values(table.state.prompts)
    .filter(({ choices, character }) => choices && !(table.isGm && attended(character)))
    .map(({ id }) => id)
    .concat(table.isGm ? table.petitions : []);
}

export function popUpPrompts(seating: Seating, windows: Windows): void {
  let shown: string[] = [];
  seating.watch(() => {
    const open = seating.table ? promptsFor(seating.table) : [];
    if (open.some((id) => !shown.includes(id))) windows.prompts();
    else if (shown.length && !open.length) windows.closePrompts();
    shown = open;
  });
}

/** Foundry sends whispers to every browser, so a private roll gets a notice and its dice on this screen instead. */
export function announcePrivateEntries(seating: Seating): void {
  let heard: number | undefined;
  seating.watch(() => {
    const client = seating.table?.client;
    const fresh = client?.log.filter((entry) => entry.private && entry.seq > (heard ?? client.seq)) ?? [];
    heard = client?.seq;
    for (const entry of fresh.slice(-PRIVATE_NOTICES)) {
      seating.host.notify("info", entry.text);
      seating.host.showDice(entry, client && userNamed(client.state, entry.by));
    }
  });
}
