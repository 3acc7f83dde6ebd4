/** What the table brings to this user's notice without writing it in the world. */
import type { Seating } from "./seating.ts";
import type { Entry, Table } from "./shared.ts";
import type { Windows } from "./ui/windows.ts";
import { userNamed } from "./users.ts";

const PRIVATE_NOTICES = 3;

/** The GM may answer any prompt, but is only interrupted for those with no player here to do it, and for approvals. */
function promptsFor(table: Table): string[] {
  const { seats } = table.client.presence;
  const attended = (character: string) => table.thing(character)?.owners?.some((seat) => seats.includes(seat));
  const purchases = table.characters.flatMap(({ purchases = {} }) => Object.keys(purchases));
  return Object.values(table.state.prompts)
    .filter(({ choices, character }) => choices && !(table.isGm && attended(character)))
    .map(({ id }) => id)
    .concat(table.isGm ? [...table.petitions, ...purchases] : []);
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

/** What is done under a mask has a card, in the mask's name. The GM sees a blind roll itself, and needs no word of it. */
const hasNoCard = ({ isGm }: Table, entry: Entry) =>
  entry.private && !entry.seen_as && !(isGm && entry.kind === "blind");

/** Foundry sends whispers to every browser, so a private roll gets a notice and its dice on this screen instead. */
export function announcePrivateEntries(seating: Seating): void {
  let heard: number | undefined;
  seating.watch(() => {
    const { table } = seating;
    if (!table) {
      heard = undefined;
      return;
    }
    const { client } = table;
    const fresh = client.log.filter((entry) => entry.seq > (heard ?? client.seq) && hasNoCard(table, entry));
    heard = client.seq;
    for (const entry of fresh.slice(-PRIVATE_NOTICES)) {
      seating.host.notify("info", entry.text);
      seating.host.showDice(entry, userNamed(client.state, entry.by));
    }
  });
}
