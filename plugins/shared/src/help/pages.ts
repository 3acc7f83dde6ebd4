/** Cuts a page of the manual into topics. */

import type { Topic } from "./topic.ts";

const HEADING = /^#+ (.+)\n/m;
const ALSO = /^<!-- also: (.+) -->\n/m;
/** A list item that starts with names in bold and a colon. */
const TERM = /^- (\*\*.+?\*\*): (.+(?:\n {2}.+)*)\n/gm;
const RULINGS = /^\| Ruling \|.*\n\|[-|]+\n((?:\|.*\n)+)/gm;
const NOT_FOR_READERS = /^```[\s\S]*?^```\n|^!\[.*\n/gm;

/** As GitHub makes an anchor of a heading. */
export const anchor = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\d -]/gu, "")
    .replaceAll(" ", "-");

/** Each section is a topic, and so is each term and each ruling in it, since one of those is often the whole answer. */
export function topicsIn(page: string, markdown: string, kind: string, weight: number): Topic[] {
  const [, ...parts] = markdown.replaceAll("\r\n", "\n").replace(NOT_FOR_READERS, "").split(HEADING);
  return parts.flatMap((name, index) => {
    if (index % 2) return [];
    const body = parts[index + 1] ?? "";
    const text = body.replace(ALSO, "").trim();
    const section: Topic = {
      id: `${page}#${anchor(name)}`,
      name,
      kind,
      page,
      text,
      also: ALSO.exec(body)?.[1]?.split(", "),
      searched: body.replace(ALSO, "").replace(TERM, "").replace(RULINGS, ""),
      weight,
    };
    return text ? [section, ...termsIn(section, body), ...rulingsIn(section, body)] : [];
  });
}

const termsIn = ({ id, name: kind, page, weight }: Topic, body: string): Topic[] =>
  [...body.matchAll(TERM)].map(([, bold = "", text = ""]) => {
    const names = bold.slice(2, -2).split("**, **");
    return { id: `${id}/${names[0]}`, name: names.join(", "), kind, page, text, also: names, sources: names, weight };
  });

const rulingsIn = ({ id, name: section, page, weight }: Topic, body: string): Topic[] =>
  [...body.matchAll(RULINGS)]
    .flatMap(([, rows = ""]) => rows.trim().split("\n"))
    .map((row, index) => {
      const [, ruling, reason] = row.split(/ ?\| ?/);
      const text = `${ruling}.\n\n*${reason}.*`;
      return { id: `${id}/${index}`, name: "", kind: section, page, text, weight };
    });
