import MiniSearch from "minisearch";
import { wordsIn } from "./slang.ts";
import type { Topic } from "./topic.ts";

const MOST_HITS = 12;
/** A hit that scores less than this share of the best is noise. */
const FAINTEST = 0.03;
const MOST_LETTERS = 80;
const FILLER = new Set(
  `a am an and are be can could do does for from get how i if im in is it many me much my of on or rule rules so some
  someone that the there this to use we what whats when where which who why with work works you your`.split(/\s+/),
);

/** Enough for "dodge", "dodges" and "dodging" to meet. */
function stem(word: string): string {
  const bare = word.replace(/(?<=...)ies$/, "y").replace(/(?<=..[^s])s$/, "");
  return bare.replace(/(?<=...)(ing|ed|e)$/, "").replace(/(?<=..)([^aeiou])\1$/, "$1");
}

/** A search that is nothing but filler may be the start of a word. */
function tellingWords(text: string): string[] {
  const words = wordsIn(text);
  const telling = words.filter((word) => !FILLER.has(word));
  return telling.length ? telling : words;
}

const termsIn = (text: string) => tellingWords(text).map(stem);

const bySpaces = (terms: string) => terms.split(" ");

/** With each, its words run together, as in "firstaid". */
const namesOf = ({ name, also = [] }: Pick<Topic, "name" | "also">) =>
  [name, ...also].flatMap((each) => (each ? [each, wordsIn(each).join("")] : []));

/** Finds topics by their names first, and forgives a misspelling. */
export class Index {
  private readonly index = new MiniSearch<{ id: number; name: string; also: string; text: string }>({
    fields: ["name", "also", "text"],
    tokenize: termsIn,
  });

  constructor(private readonly topics: Topic[]) {
    this.index.addAll(
      topics.map(({ name, also = [], kind, text, searched = text, facts = "" }, id) => ({
        id,
        name,
        also: [...new Set(namesOf({ name, also }).flatMap(wordsIn))].join(" "),
        text: `${kind} ${searched.replace(/\]\(.*?\)/g, "")} ${facts}`,
      })),
    );
  }

  search(words: string): Topic[] {
    const terms = [...new Set(tellingWords(words.slice(0, MOST_LETTERS)).map((word) => this.meant(word)))];
    const hits = this.index.search(terms.join(" "), {
      tokenize: bySpaces,
      prefix: (term) => term.length > 3,
      boost: { name: 5, also: 4 },
    });
    const ranked = hits
      .flatMap(({ id, score }) => {
        const topic = this.topics[id];
        if (!topic) return [];
        // The most words of the search that make up one of its names.
        const named = Math.max(
          0,
          ...namesOf(topic)
            .map(termsIn)
            .map((name) => (name.every((term) => terms.includes(term)) ? name.length : 0)),
        );
        const exact = named >= terms.length;
        return { topic, exact: exact ? topic.weight : 0, score: score * topic.weight * (1 + named) };
      })
      .sort((one, other) => other.exact - one.exact || other.score - one.score);
    return ranked
      .filter(({ exact, score }) => exact || score > FAINTEST * (ranked[0]?.score ?? 0))
      .slice(0, MOST_HITS)
      .map(({ topic }) => topic);
  }

  /** The word itself if the book has it. Otherwise the word that it starts, or else the one that it is nearest to. */
  private meant(word: string): string {
    const [term, fields] = [stem(word), ["name", "also"]];
    const near = term.length > 2 ? [{ fuzzy: 1, fields }] : [];
    const further = term.length > 4 ? [{ fuzzy: 2, fields }, { fuzzy: 1 }] : [];
    const swaps = [...word.slice(1)].map((_, at) => word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2));
    const boostDocument = (id: number) => this.topics[id]?.weight ?? 1;
    const found = (text: string, how: object) =>
      this.index
        .search(text, { tokenize: bySpaces, boost: { name: 3 }, boostDocument, ...how })[0]
        ?.terms.sort((one, other) => one.length - other.length)[0];
    const guesses = [
      () => found(term, {}),
      () => found(term, { prefix: true, fields }),
      () => found(swaps.map(stem).join(" "), { fields }),
      ...[...near, { prefix: true }, ...further].map((how) => () => found(term, how)),
    ];
    return guesses.reduce<string | undefined>((meant, guess) => meant ?? guess(), undefined) ?? term;
  }
}
