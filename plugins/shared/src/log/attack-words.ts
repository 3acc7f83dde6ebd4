/** Reads the words after `attack`: names with spaces and numbers, shortened or not, in any order. */

import { wordsIn } from "../help/slang.ts";

export type Part = "target" | "weapon" | "mode" | "move" | "distance";

/** Something that the words could name. */
export interface Choice {
  part: Part;
  id: string;
  name: string;
  also?: string[];
  /** It is chosen only if nothing else fits as well. */
  unlikely?: boolean;
}

export type Reading = Partial<Record<Part, Choice>>;

/** Words that name one part, and whatever they fit best. */
interface Match {
  part: Part;
  words: string[];
  choices: Choice[];
  /** 0 for a whole name, and more for a looser fit. */
  cost: number;
}

export type Outcome =
  | { reading: Reading }
  | { reading: Reading; unclear: string; choices: Choice[] }
  | { unknown: string }
  | { twice: [string, string] };

const FILLER = new Set(["a", "at", "in", "my", "on", "the", "using", "with"]);
/** Longer lines are talk. */
const MOST_WORDS = 16;

/** `gunman1` and `20m` are two words each. */
const split = (text: string) => wordsIn(text).flatMap((word) => word.match(/\d+|\D+/g) ?? []);

/** The words must come in the name's order. A number is never short for another. */
function costOf(words: string[], name: string[]): number {
  if (words.join("") === name.join("")) return 0;
  let [from, cost] = [0, 2];
  for (const word of words) {
    const whole = name.indexOf(word, from);
    const mayShorten = word.length > 1 && !/\d/.test(word) && !FILLER.has(word);
    const at =
      whole < 0 && mayShorten ? name.findIndex((each, index) => index >= from && each.startsWith(word)) : whole;
    if (at < 0) return Infinity;
    if (whole < 0) cost = 4;
    from = at + 1;
  }
  return cost;
}

function matchesOf(words: string[], named: [Choice, string[][]][]): Match[] {
  const best = new Map<Part, Match>();
  for (const [choice, names] of named) {
    const { part, unlikely = false } = choice;
    const cost = Math.min(...names.map((name) => costOf(words, name))) + Number(unlikely);
    const rival = best.get(part);
    if (cost < (rival?.cost ?? Infinity)) best.set(part, { part, words, cost, choices: [choice] });
    else if (cost === rival?.cost) rival.choices.push(choice);
  }
  const [metres = "", unit] = words;
  if (words.length === 2 && /^\d+$/.test(metres) && /^(m|metres?|meters?)$/.test(unit ?? ""))
    best.set("distance", {
      part: "distance",
      words,
      cost: 0,
      choices: [{ part: "distance", id: metres, name: `${metres} m` }],
    });
  return [...best.values()];
}

/** Every way to read the words from here on, given what each run of them could name. */
function* readings(words: string[], runs: Match[][], from = 0, used: Part[] = []): Generator<Match[]> {
  if (from === words.length) return yield [];
  if (FILLER.has(words[from] ?? "")) yield* readings(words, runs, from + 1, used);
  for (const match of runs[from]?.filter(({ part }) => !used.includes(part)) ?? [])
    for (const rest of readings(words, runs, from + match.words.length, [...used, match.part])) yield [match, ...rest];
}

const costOfAll = (matches: Match[]) => matches.reduce((sum, { cost }) => sum + cost, 0);

export function readAttack(text: string, choices: Choice[]): Outcome {
  const words = split(text);
  if (words.length > MOST_WORDS) return { unknown: text };
  const named = choices.map((choice): [Choice, string[][]] => [
    choice,
    [choice.name, ...(choice.also ?? [])].map(split),
  ]);
  const runs = words.map((_, from) =>
    words.slice(from).flatMap((_, more) => matchesOf(words.slice(from, from + more + 1), named)),
  );
  const [best, ...others] = [...readings(words, runs)].sort((one, other) => costOfAll(one) - costOfAll(other));
  if (!best) return trouble(words, runs);

  const reading = Object.fromEntries(best.map(({ part, choices }) => [part, choices[0]]));
  // The same words may fit a thing of another kind as well: `rifle` could be a weapon or the Rifleman.
  const rivals = others.filter((each) => costOfAll(each) === costOfAll(best)).flat();
  for (const match of best) {
    const same = rivals.filter(({ words, part }) => words === match.words && !best.some((each) => each.part === part));
    const fitting = [...new Set([match, ...same].flatMap(({ choices }) => choices))];
    if (fitting.length > 1)
      return { reading: { ...reading, [match.part]: undefined }, unclear: match.words.join(" "), choices: fitting };
  }
  return { reading };
}

/** Why the words have no reading, going by the longest name at each place. */
function trouble(words: string[], runs: Match[][]): Outcome {
  const [found, unknown] = [new Map<Part, string>(), [] as string[]];
  let twice: [string, string] | undefined;
  for (let from = 0; from < words.length; ) {
    const [word = "", match] = [words[from], runs[from]?.at(-1)];
    // In `gunman 9`, the number is what is wrong with the name.
    if (!match && /\d/.test(word) && !unknown.length && from) unknown.push(words[from - 1] ?? "");
    if (!match && !FILLER.has(word)) unknown.push(word);
    const [earlier, said] = [match && found.get(match.part), match?.words.join(" ") ?? ""];
    if (earlier) twice ??= [earlier, said];
    if (match) found.set(match.part, said);
    from += match?.words.length ?? 1;
  }
  return twice && !unknown.length ? { twice } : { unknown: (unknown.length ? unknown : words).join(" ") };
}
