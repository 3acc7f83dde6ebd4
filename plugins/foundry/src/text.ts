import type { Entry } from "./shared.ts";

export const escaped = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** A sentence's key in a language file. Foundry would read a full stop as a step into a nested object. */
export const wordKey = (english: string): string => `D6TABLE.${english.replaceAll(".", "_")}`;

/** A card as it reads in an export, or with the module off. Foundry turns `[[1d6]]` into a roll, so brackets are parted. */
export const plainCard = (entries: Entry[]): string =>
  entries
    .map(({ text, faces }) => escaped(faces?.length ? `${text} (${faces.join(" ")})` : text))
    .map((line) => `<p>${line.replaceAll("[", "[\u200b")}</p>`)
    .join("");

/** What follows `/d6`, if that is what was typed. Foundry 14 hands chat over as HTML, and 13 as it was typed. */
export function chatCommand(typed: string): string | undefined {
  const text = typed.startsWith("<p") ? new DOMParser().parseFromString(typed, "text/html").body.textContent : typed;
  const found = /^\/d6(?:\s+(.*))?$/is.exec(text?.trim() ?? "");
  return found ? (found[1] ?? "") : undefined;
}
