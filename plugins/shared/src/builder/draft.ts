/** A character in the making, kept in this browser until it is made. The server does all the counting. */

import type { Table } from "../base/table.ts";
import type { Choices, Commands } from "../generated/schema.ts";

export interface Draft {
  step?: string;
  name?: string;
  notes?: string;
  template?: string;
  /** Once the player has changed anything that the template gives. */
  choices?: Choices;
}

/** The arguments that say what the character is, without the name and the notes. */
export function argsOf(table: Table, { template, choices }: Draft): Omit<Commands["character.create"], "name"> {
  const blank = { attributes: Object.fromEntries(table.attributes.map((each) => [each, 1])) };
  return { template, ...(choices ?? (template ? {} : blank)) };
}

/** Where storage is blocked, a draft still outlasts the dialog. */
const drafts = new Map<string, Draft>();

const keyOf = ({ client }: Table, mentor: string) => `d6table.draft.${client.seat}.${mentor}`;

function stored(key: string): Draft {
  try {
    return { ...JSON.parse(localStorage.getItem(key) ?? "{}") };
  } catch {
    return {};
  }
}

/** A seat has one of its own, and one for each mentor's sidekick. */
export function draftAt(table: Table, mentor: string): Draft {
  const key = keyOf(table, mentor);
  return drafts.get(key) ?? stored(key);
}

export function keepDraft(table: Table, mentor: string, draft?: Draft): void {
  const key = keyOf(table, mentor);
  drafts.set(key, draft ?? {});
  try {
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
  } catch {}
}
