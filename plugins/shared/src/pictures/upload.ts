import type { Client } from "../client/client.ts";
import { askAside, type Sending } from "../client/side-connection.ts";
import type { Results } from "../generated/schema.ts";

export type { Progress } from "../client/side-connection.ts";

interface ResultsByKind {
  map: Results["map.import"];
  encounter: Results["encounter.import"];
  walls: Results["walls.edit"];
  portrait: object;
  picture: { picture: string };
}
type Kind = keyof ResultsByKind;
type Result<Of extends Kind> = ResultsByKind[Of];

export interface Upload<Of extends Kind = Kind> extends Omit<Sending, "file"> {
  kind: Of;
  /** The encounter that a map or a portrait is for. */
  encounter?: string;
  /** Whose portrait it is. */
  thing?: string;
}

/** Sends a file over a connection of its own. Resolves with the import's result, or rejects with a `Refusal`. */
export async function upload<Of extends Kind>(
  client: Client,
  file: Blob,
  { kind, encounter, thing, ...rest }: Upload<Of>,
) {
  const offer = { type: "upload", size: file.size, kind, encounter, thing };
  return (await askAside(`${client.address}upload`, client.key, offer, { file, ...rest })) as unknown as Result<Of>;
}
