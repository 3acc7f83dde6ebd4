import type { Client } from "../client/client.ts";
import { askAside, type Sending } from "../client/side-connection.ts";
import type { Results } from "../generated/schema.ts";

export type { Progress } from "../client/side-connection.ts";

interface Ops {
  map: "map.import";
  encounter: "encounter.import";
  walls: "walls.edit";
}
type Kind = keyof Ops;
type Result<Of extends Kind> = Results[Ops[Of]];

export interface Upload<Of extends Kind = Kind> extends Omit<Sending, "file"> {
  kind: Of;
  /** The encounter that a map is for. */
  encounter?: string;
}

/** Sends a file over a connection of its own. Resolves with the import's result, or rejects with a `Refusal`. */
export async function upload<Of extends Kind>(client: Client, file: Blob, { kind, encounter, ...rest }: Upload<Of>) {
  const offer = { type: "upload", size: file.size, kind, encounter };
  return (await askAside(`${client.address}upload`, client.key, offer, { file, ...rest })) as unknown as Result<Of>;
}
