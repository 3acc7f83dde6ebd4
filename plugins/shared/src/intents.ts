/** What a line of typing could mean, the likeliest first. Enter does the first, so none may give away a whisper. */
import type { SheetPool } from "./client/messages.ts";
import type { Op } from "./forms/schema.ts";
import type { Commands } from "./generated/schema.ts";
import type { Table } from "./table.ts";
import { matches } from "./wares.ts";
import { t, title } from "./words.ts";

export interface Intent {
  name: string;
  /** What Tab makes of the line. With nothing else to do, so does Enter. */
  completion?: string;
  roll?: Commands["roll"];
  chat?: Commands["chat"];
  form?: Op;
}

export interface Speaker {
  character?: string;
  pools: Record<string, SheetPool>;
  visibility: Commands["roll"]["visibility"];
}

const MOST = 6;
/** Fewer letters than this are more often a word of talk than the start of a skill. */
const TELLING = 3;

export function intentsOf(table: Table, speaker: Speaker, typed: string): Intent[] {
  const line = typed.trim();
  if (!line) return [];
  if (line.startsWith("@")) return whispers(table, line.slice(1)).slice(0, MOST);
  if (line.startsWith("/")) return forms(table, line.slice(1)).slice(0, MOST);

  const [, subject = "", against] = /^(.*?)(?:\s+vs?\.?\s*(\d*))?$/is.exec(line) ?? [];
  const how = { difficulty: against ? Number(against) : undefined, visibility: speaker.visibility };
  const named = (pool: string) =>
    against ? t("Roll {pool} against {against}", { pool, against }) : t("Roll {pool}", { pool });
  const say =
    speaker.visibility === "public"
      ? { name: t("Say “{line}”", { line }), chat: { text: line } }
      : { name: t("Whisper to the GM: “{line}”", { line }), chat: { text: line, to: ["gm"] } };
  // The server reads the code, and says what is wrong with a bad one.
  if (/^\d+d\S*$/i.test(subject)) return [{ name: named(subject.toUpperCase()), roll: { dice: subject, ...how } }, say];

  const rolls = skillsLike(speaker.pools, subject)
    .slice(0, MOST - 1)
    .map(([skill, { name, dice }]) => ({
      name: named(`${name} (${dice}D)`),
      completion: against ? `${name} vs ${against}` : `${name} `,
      roll: { character: speaker.character, skill, ...how },
    }));
  return subject.length < TELLING ? [say, ...rolls] : [...rolls, say];
}

function skillsLike(pools: Speaker["pools"], start: string): [string, SheetPool][] {
  const wanted = start.toLowerCase();
  const rank = ({ name, trained }: SheetPool) => (name.toLowerCase() === wanted ? 0 : trained ? 1 : 2);
  return Object.entries(pools)
    .filter(([, { name }]) => ` ${name.toLowerCase().replace("(", "")}`.includes(` ${wanted.replace("(", "")}`))
    .sort(([, one], [, other]) => rank(one) - rank(other));
}

function whispers({ state, client }: Table, line: string): Intent[] {
  const lower = line.toLowerCase();
  return Object.values(state.seats)
    .filter(({ id, role }) => id !== client.seat && role !== "spectator")
    .sort((one, other) => other.name.length - one.name.length)
    .flatMap(({ id, name }): Intent[] => {
      if (name.toLowerCase().startsWith(lower))
        return [{ name: t("Whisper to {name}", { name }), completion: `@${name} ` }];
      if (!lower.startsWith(`${name.toLowerCase()} `)) return [];
      const text = line.slice(name.length).trim();
      return [{ name: t("Whisper to {name}: “{text}”", { name, text }), chat: { text, to: [id] } }];
    });
}

const forms = ({ schema, isGm }: Table, search: string): Intent[] =>
  Object.entries(schema.commands)
    .filter(([op, { who }]) => (isGm || who !== "gm") && matches(title(op), search))
    .map(([op]) => ({ name: `${title(op)}…`, completion: `/${title(op)}`, form: op as Op }));
