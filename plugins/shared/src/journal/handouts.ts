import { css } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { recall, remember } from "../base/memory.ts";
import type { Client } from "../client/client.ts";
import { seatOf } from "../client/links.ts";
import type { Entry } from "../client/messages.ts";
import { pagesDialog } from "./loading.ts";

/** Someone who arrives this long after a page was shown still has it opened. */
const LATE_SECONDS = 600;
/** When the latest page that this tab has opened was shown. Another tab of the same browser opens its own. */
const openedUpTo = new WeakMap<Client, number>();

/** Opens each page that is shown to this seat, once. */
@customElement("d6-handouts")
export class Handouts extends TableElement {
  static override styles = css`
    :host {
      display: none;
    }
  `;

  protected override updated(): void {
    const { client, state } = this.table.live;
    const memory = `handouts.${seatOf(client)}`;
    // This device's clock may be fast, so whatever comes after the log in hand counts as new.
    const recent = Math.min(Date.now() / 1000 - LATE_SECONDS, client.log.at(-1)?.at ?? 0);
    const since = openedUpTo.get(client) ?? Math.max(Number(recall(memory) ?? 0), recent);
    const isForMe = ({ seats, by }: Entry) => seats?.includes(client.seat) ?? by !== state.seats[client.seat]?.name;
    const shown = client.log.filter((entry) => entry.at > since && state.journal[entry.page ?? ""] && isForMe(entry));
    const latest = shown.at(-1)?.at;
    openedUpTo.set(client, latest ?? since);
    if (!latest) return;
    remember(memory, String(latest));
    this.request("d6-open", pagesDialog(this.table, [...new Set(shown.map(({ page = "" }) => page).reverse())]));
  }
}
