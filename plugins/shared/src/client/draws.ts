/** What an update says of the sealed dice. docs/dice.md describes each field. */

import type { Luck, SealNews, SeenUpdate } from "./messages.ts";

export interface Scoring {
  regular?: number;
  wild?: number;
  bought?: number;
  supplement?: number;
  boosts?: number;
  clumsy?: boolean;
  tn?: number;
  kept?: [own: number, bought: number, supplement: number];
}

export interface RecordedDraw {
  purpose: string;
  faces: number[];
  result: number;
  source?: "public" | "secret" | "typed";
  position?: number;
  scoring?: Scoring;
  add?: number;
  times?: number;
  less?: number[];
  worth?: number[];
  entry?: number;
  adjusted?: number;
}

export interface DrawnUpdate extends SeenUpdate {
  draws?: RecordedDraw[];
  secret_draws?: RecordedDraw[];
  seal?: SealNews & { version?: number; closing?: string };
}

export interface PublicUpdate extends DrawnUpdate {
  /** The bytes that it was decoded from, which the closing hash covers. */
  frame: Uint8Array;
}

export interface SessionRecord {
  public: PublicUpdate[];
  secret: DrawnUpdate[];
  luck: Luck[];
}
