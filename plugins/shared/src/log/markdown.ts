/** A stretch of the log as Markdown, retold or line by line. */

import { t } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { undoneIn } from "./readings.ts";
import type { Chapter } from "./story.ts";

const BOOKKEEPING = new Set(["turn", "seat", "declare", "distance", "content", "override", "undo", "dice"]);
const HEADINGS: Record<string, string> = { session: "##", combat: "##", round: "###" };

/** One line that any Markdown reader shows as it was written. */
export const escaped = (text: string): string =>
  text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_[\]<>|~&#!@$]|^[-+=]|:(?=\/\/)|(?<=^\d+)[.)]|(?<=\bwww)\./gi, "\\$&");

function told({ kind, text, label, outcome, actor }: Entry): string {
  const heading = actor ? undefined : HEADINGS[kind];
  if (heading) return `\n${heading} ${escaped(text.replace(/\.$/, ""))}\n`;
  const parts = [label?.trim() && `**${escaped(label)}**`, escaped(text), outcome && `*${escaped(outcome)}*`];
  return `- ${parts.filter(Boolean).join(" ")}`;
}

/** It leaves out bookkeeping and whatever was undone. */
export function fullLog(table: string, log: readonly Entry[]): string {
  const undone = undoneIn(log);
  const story = log.filter((entry) => !BOOKKEEPING.has(entry.kind) && !undone.has(entry.seq));
  const body = story.length ? story.map(told) : [t("Nothing has happened yet.")];
  return `${[`# ${escaped(table)}\n`, ...body]
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trimEnd()}\n`;
}

export function storyAsMarkdown(table: string, chapters: readonly Chapter[]): string {
  const blocks = chapters.flatMap(({ heading, paragraphs }) => [`## ${escaped(heading)}`, ...paragraphs.map(escaped)]);
  return `${[`# ${escaped(table)}`, ...blocks].join("\n\n")}\n`;
}
