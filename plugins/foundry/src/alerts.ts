/** What the table brings to this user's notice without writing it in the world. */
import { isSecret, privateRollsIn } from "./exchanges.ts";
import type { Seating } from "./seating.ts";
import { SCRATCH_NAME } from "./self-test/scratch.ts";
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

/** The GM sees a blind roll itself, and needs no word of it, nor of each wall and step that players cannot see. */
const isNews = ({ isGm }: Table, entry: Entry) =>
  isSecret(entry) && !entry.text.includes(SCRATCH_NAME) && !(isGm && ["blind", "scene", "move"].includes(entry.kind));

/** A private roll's dice are thrown on this screen alone. There is a notice unless its card is in view. */
export function announcePrivateEntries(seating: Seating): void {
  let heard: number | undefined;
  seating.watch(() => {
    const { table } = seating;
    if (!table) {
      heard = undefined;
      return;
    }
    const { client } = table;
    const fresh = client.log.filter((entry) => entry.seq > (heard ?? client.seq) && isNews(table, entry));
    heard = client.seq;
    const inView = fresh.length && seating.host.showsChat() ? privateRollsIn(client.log, table.isGm).flat() : [];
    for (const entry of fresh.slice(-PRIVATE_NOTICES)) {
      if (!inView.includes(entry)) seating.host.notify("info", entry.text);
      seating.host.showDice(entry, userNamed(client.state, entry.by));
    }
  });
}
