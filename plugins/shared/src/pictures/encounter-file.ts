/** An encounter's file carries its map's picture as `tiles` and the others as `pictures`, so that any table can import it. */
import { t } from "../base/words.ts";
import { type Client, Refusal } from "../client/client.ts";
import { tileUrl } from "./tiles.ts";
import { type Upload, upload } from "./upload.ts";

interface FileRecord {
  picture?: { tiles: Record<string, string> } | null;
  portrait?: string | null;
  pictures?: string[];
}

/** `json` is the answer to `encounter.export`. */
export async function withPictures(client: Client, json: string): Promise<string> {
  const file: { records: Record<string, FileRecord[]> } = JSON.parse(json);
  const records = Object.values(file.records).flat();
  const ofMap = Object.entries(file.records.map?.[0]?.picture?.tiles ?? {});
  const others = new Set(records.flatMap(({ portrait, pictures = [] }) => portrait ?? pictures));
  if (!ofMap.length && !others.size) return json;
  const fetched = async (addresses: string[][]) => {
    const entries = addresses.map(async ([key, address = ""]) => [key, await base64At(tileUrl(client, address))]);
    return Object.fromEntries((await Promise.all(entries)).filter(([, data]) => data));
  };
  const [tiles, pictures] = await Promise.all([fetched(ofMap), fetched([...others].map((each) => [each, each]))]);
  if (Object.keys(tiles).length < ofMap.length) throw unfetched();
  return JSON.stringify({ ...file, tiles, pictures });
}

const unfetched = () => new Refusal("unavailable", t("A picture could not be fetched, so nothing was exported."));

export function uploadEncounter(client: Client, file: Blob, onProgress?: Upload["onProgress"]) {
  return upload(client, file, { kind: "encounter", onProgress });
}

/** Nothing if the table has no such picture, as when a page's text was copied from another table. */
async function base64At(url: string): Promise<string | undefined> {
  const response = await fetch(url).catch(() => undefined);
  if (response?.status === 404) return undefined;
  const blob = response?.ok && (await response.blob().catch(() => undefined));
  if (!blob) throw unfetched();
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.readAsDataURL(blob);
  });
}
