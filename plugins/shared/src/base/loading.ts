import { Refusal } from "../client/client.ts";
import type { Table } from "./table.ts";
import { t } from "./words.ts";

export type Dialogs = typeof import("../dialogs.ts");

/** Kept, since even the import of a script that has arrived waits for a later task. */
let dialogs: Promise<Dialogs> | undefined;

/**
 * Fetches what the first screen does without: the schema, and the elements of dialogs.
 * The schema goes first to prove that the server is there, since a browser never tries a failed import again.
 */
export async function loadDialogs(table?: Table): Promise<Dialogs> {
  await table?.loadSchema();
  // The builder is apart because Foundry starts with the other dialogs, and seldom needs that one.
  dialogs ??= Promise.all([import("../dialogs.ts"), import("../builder/builder.ts")]).then(
    ([loaded]) => loaded,
    askForReload,
  );
  return dialogs;
}

export function askForReload(): never {
  throw new Refusal("offline", t("This could not be fetched from the server. Reload the page."));
}
