/** An encounter's file carries its map's picture as `tiles`, so that it can be imported at any table. */
import { t } from "../base/words.ts";
import { type Client, Refusal } from "../client/client.ts";
import { tileUrl } from "./tiles.ts";
import { type Upload, upload } from "./upload.ts";

interface EncounterFile {
  records: { map?: { picture?: { tiles: Record<string, string> } | null }[] };
}

/** `json` is the answer to `encounter.export`. */
export async function withPictures(client: Client, json: string): Promise<string> {
  const file: EncounterFile = JSON.parse(json);
  const addresses = Object.entries(file.records.map?.[0]?.picture?.tiles ?? {});
  if (!addresses.length) return json;
  const tiles = addresses.map(async ([place, address]) => [place, await base64At(tileUrl(client, address))]);
  return JSON.stringify({ ...file, tiles: Object.fromEntries(await Promise.all(tiles)) });
}

export function uploadEncounter(client: Client, file: Blob, onProgress?: Upload["onProgress"]) {
  return upload(client, file, { kind: "encounter", onProgress });
}

async function base64At(url: string): Promise<string> {
  const blob = await fetch(url)
    .then((response) => (response.ok ? response.blob() : undefined))
    .catch(() => undefined);
  if (!blob) throw new Refusal("unavailable", t("The map's picture could not be fetched, so nothing was exported."));
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.readAsDataURL(blob);
  });
}
