/** Where each feature appears on the screen. Whatever is large loads its own script when it is opened. */
import { mdiBellRing, mdiCellphone, mdiChartBar, mdiConsoleLine, mdiNotebook } from "@mdi/js";
import { html, nothing } from "lit";
import type { Dialog } from "./base/element.ts";
import { iconButton } from "./base/icon.ts";
import type { Table } from "./base/table.ts";
import { t } from "./base/words.ts";
import { rehearsalDialog } from "./gm/rehearsal-dialog.ts";
import { rulebookButton } from "./help/loading.ts";
import "./journal/handouts.ts";
import { withJournal } from "./journal/loading.ts";

export interface Place {
  table: Table;
  /** The id of whoever's sheet is open. */
  subject?: string;
  open(dialog: Dialog): void;
}

type Part = (place: Place) => unknown;

/** A tab in the middle of a wide screen, and at the foot of a phone. */
export interface Page {
  id: string;
  icon: string;
  offered(table: Table): boolean;
  draw: Part;
}

/** After the map, the sheet and the campaign. */
export const PAGES: Page[] = [
  {
    id: "journal",
    icon: mdiNotebook,
    offered: ({ client, state }) => client.role !== "spectator" || Object.keys(state.journal).length > 0,
    draw: ({ table }) => withJournal(html`<d6-journal .table=${table}></d6-journal>`),
  },
];

/** Icon buttons that are always in the header. */
export const HEADER: Part[] = [
  ({ table, subject = "", open }) => {
    if (table.client.role === "spectator") return nothing;
    const content = html`<d6-commands .table=${table} .character=${table.state.characters[subject]?.id}></d6-commands>`;
    const heading = t("All commands");
    return iconButton(heading, mdiConsoleLine, () => open({ heading, content }), "quiet iconic");
  },
  rulebookButton,
];

/** The menu of what this browser's user chooses for themselves. */
export const PERSONAL_MENU: Part[] = [
  ({ table, open }) => {
    const dialog = { heading: t("Attention"), content: html`<d6-attention .table=${table.live}></d6-attention>` };
    return table.client.role === "spectator" ? nothing : iconButton(dialog.heading, mdiBellRing, () => open(dialog));
  },
  ({ table, open }) => {
    const dialog = { heading: t("Move to my phone"), content: html`<d6-own-link .table=${table.live}></d6-own-link>` };
    return table.client.role === "spectator" ? nothing : iconButton(dialog.heading, mdiCellphone, () => open(dialog));
  },
];

/** Beside "Start a fight", for the GM. */
export const BEFORE_A_FIGHT: Part[] = [
  ({ table, open }) => iconButton(t("Rehearse"), mdiChartBar, () => open(rehearsalDialog(table))),
];

/** Always there, above the prompts. Each draws nothing until it has something to say. */
export const NOTICES: Part[] = [
  ({ table }) => (table.isGm ? html`<d6-knocks .table=${table.live}></d6-knocks>` : nothing),
  ({ table }) => html`<d6-handouts .table=${table}></d6-handouts>`,
];
