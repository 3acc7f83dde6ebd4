/** What a line of typing could mean, the likeliest first. Enter does the first, so none may give away a whisper. */

import type { Table } from "../base/table.ts";
import { matches, t, title } from "../base/words.ts";
import type { SheetPool } from "../client/messages.ts";
import type { Op } from "../forms/schema.ts";
import type { Commands } from "../generated/schema.ts";
import { attacks } from "./attack-intents.ts";
import { type Notation, readRoll } from "./notation.ts";

export interface Intent {
  name: string;
  /** What Tab makes of the line. With nothing else to do, so does Enter. */
  completion?: string;
  roll?: Commands["roll"];
  test?: Commands["roll.tn"];
  chat?: Commands["chat"];
  attack?: Commands["attack"];
  form?: Op;
  /** What to search the rulebook for. */
  help?: string;
  /** Its name says why the line cannot be done. */
  problem?: boolean;
}

export interface Speaker {
  character?: string;
  pools: Record<string, SheetPool>;
  visibility: Commands["roll"]["visibility"];
}

type Rolled = Pick<Commands["roll"], "dice" | "character" | "skill" | "visibility">;

const MOST = 6;
/** Fewer letters than this are more often a word of talk than the start of a skill. */
const TELLING = 3;
const ATTACK = /^\/?attack(?:\s+(.*))?$/is;
const HELP = /^\/(?:help|rules?|\?)(?:\s+(.*))?$/is;

export function intentsOf(table: Table, speaker: Speaker, typed: string): Intent[] {
  const line = typed.trim();
  if (!line) return [];
  if (line.startsWith("@")) return whispers(table, line.slice(1)).slice(0, MOST);
  const [attack, help] = [ATTACK.exec(line), HELP.exec(line)];
  if (help) return [lookUp(help[1])];
  if (line.startsWith("/") && !attack?.[1])
    return [...forms(table, line.slice(1)).slice(0, MOST - 1), lookUp(line.slice(1))];

  const { character, pools, visibility } = speaker;
  const roll = readRoll(line, { tests: table.isOn() });
  const { subject, kind, against } = roll;
  const say =
    visibility === "public"
      ? { name: t("Say “{line}”", { line }), chat: { text: line } }
      : { name: t("Whisper to the GM: “{line}”", { line }), chat: { text: line, to: ["gm"] } };
  if (attack) return [...attacks(table, character, attack[1] ?? ""), ...(line.startsWith("/") ? [] : [say])];
  // The server reads the code, and says what is wrong with a bad one.
  if (/^\d+d\S*$/i.test(subject)) return [rolling(roll, subject.toUpperCase(), { dice: subject, visibility }), say];

  const ending = kind === "vs" && against === undefined ? "" : `${kind} ${against ?? ""}`;
  const rolls = skillsLike(pools, subject)
    .slice(0, MOST - 1)
    .map(([skill, { name, dice }]) => ({
      ...rolling(roll, `${name} (${dice}D)`, { character, skill, visibility }),
      completion: `${name} ${ending}`,
    }));
  return subject.length < TELLING ? [say, ...rolls] : [...rolls, say];
}

function rolling({ kind, against }: Notation, pool: string, args: Rolled): Intent {
  const open = against === undefined;
  const seen = (name: string) =>
    args.visibility === "public" ? name : t(args.visibility === "gm" ? "Private: {name}" : "Blind: {name}", { name });
  if (kind === "tn") {
    const name = open ? t("Roll {pool} as an open test", { pool }) : t("Roll {pool} at TN {tn}", { pool, tn: against });
    return { name: seen(name), test: { ...args, tn: against } };
  }
  const name = open ? t("Roll {pool}", { pool }) : t("Roll {pool} against {against}", { pool, against });
  return { name: seen(name), roll: { ...args, difficulty: against } };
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

/** The start of the word "help" is not yet something to look up. */
const lookUp = (help = ""): Intent =>
  "help".startsWith(help)
    ? { name: t("Open the rulebook"), completion: "/help ", help: "" }
    : { name: t("Look up “{help}” in the rulebook", { help }), help };

const forms = ({ ops }: Table, search: string): Intent[] =>
  ops
    .filter((op) => matches(title(op), search))
    .map((op) => ({ name: `${title(op)}…`, completion: `/${title(op)}`, form: op }));
