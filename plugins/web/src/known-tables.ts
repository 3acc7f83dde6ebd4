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
const others = (key: string) => knownTables().filter((each) => seatOf(each.key) !== seatOf(key));

export const rememberTable = (known: KnownTable): void =>
  remember("tables", JSON.stringify([known, ...others(known.key)].slice(0, KEPT)));

export const forgetTable = (key: string): void => remember("tables", JSON.stringify(others(key)));
