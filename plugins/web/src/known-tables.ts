/** The tables that this browser has sat at, the latest first. */
import { recall, remember } from "../../shared/src/base/memory.ts";
import { tableOf } from "../../shared/src/client/links.ts";

const KEPT = 20;

export interface KnownTable {
  key: string;
  table: string;
  /** The seat's name. */
  seat: string;
}

export const knownTables = (): KnownTable[] => JSON.parse(recall("tables") ?? "[]");

const seatOf = (key: string) => `${tableOf(key)}.${key.split(".")[1]}`;
const keep = (tables: KnownTable[]) => remember("tables", JSON.stringify(tables.slice(0, KEPT)));

export const rememberTable = (known: KnownTable): void =>
  keep([known, ...knownTables().filter((each) => seatOf(each.key) !== seatOf(known.key))]);

/** Only this very key: opening a revoked link must not lose the one that replaced it. */
export const forgetTable = (key: string): void => keep(knownTables().filter((each) => each.key !== key));
