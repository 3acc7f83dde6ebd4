/** What has been typed and not yet saved. It is kept in the browser, so that a reload or a lost link loses nothing. */
import { recall, remember } from "../base/memory.ts";
import type { Client } from "../client/client.ts";
import { seatOf } from "../client/links.ts";

export interface Draft {
  title: string;
  text: string;
  /** Of the page when the editing began. */
  revision?: number;
}

/** Stands for the id of a page that has yet to be saved. No page's id has a plus sign. */
export const NEW = "+";

/** By page, as JSON. Where the browser's storage is blocked or full, this alone has them. */
const held = new Map<string, string>();
const nameOf = (client: Client) => `drafts.${seatOf(client)}`;
addEventListener("storage", ({ key }) => key?.includes("drafts.") && held.clear());

export function draftsOf(client: Client): Record<string, Draft> {
  const name = nameOf(client);
  return Object.assign(Object.create(null), JSON.parse(held.get(name) ?? recall(name) ?? "{}"));
}

/** With no draft, it forgets the one that there is. */
export function keepDraft(client: Client, page: string, draft?: Draft): void {
  const json = JSON.stringify({ ...draftsOf(client), [page]: draft });
  held.set(nameOf(client), json);
  remember(nameOf(client), json === "{}" ? undefined : json);
}
