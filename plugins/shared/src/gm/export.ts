import { download } from "../base/download.ts";
import type { Client } from "../client/client.ts";
import type { Queries } from "../generated/schema.ts";

/** Downloads the whole table, with its history, through a GM's client. */
export async function exportTable(client: Client): Promise<void> {
  const pieces: string[] = [];
  for (let piece: Queries["export"] | null = {}; piece; ) {
    const answer: { text: string; next: Queries["export"] | null } = await client.query("export", piece);
    pieces.push(answer.text);
    piece = answer.next;
  }
  download(`${client.tableName}.jsonl`, pieces);
}
