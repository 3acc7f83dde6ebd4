/** Everything that a table can look up. */

import type { Table } from "../base/table.ts";
import type { Catalog, Definition } from "../generated/schema.ts";
import { catalogTopics, moduleTopics } from "./listings.ts";
import { manual } from "./manual.ts";
import { Index } from "./search.ts";
import type { Topic } from "./topic.ts";

export class Library {
  readonly topics: Topic[];
  private readonly byId: Map<string, Topic>;
  private index?: Index;

  constructor(catalog: Catalog, house?: Catalog, glossary: readonly Definition[] = []) {
    const topics = [...manual(), ...catalogTopics(catalog, house), ...moduleTopics(glossary)];
    // As on GitHub, the first of two headings that read the same has the anchor.
    this.byId = new Map(topics.toReversed().map((topic) => [topic.id, topic]));
    this.topics = topics;
  }

  topic(id: string): Topic | undefined {
    return this.byId.get(id);
  }

  search(words: string): Topic[] {
    this.index ??= new Index(this.topics);
    return this.index.search(words);
  }

  /** What a roll lists a modifier under. A rule may add a note to the name, as in `Scale: 2D take off 7`. */
  explain(source: string): Topic | undefined {
    const known = this.topics.filter(({ page }) => !page || page === "modifiers");
    const named = (name: string) => known.find(({ sources }) => sources?.some((each) => each.toLowerCase() === name));
    const fits = (pattern: string) => {
      const [start = "", end] = pattern.split("…");
      return end !== undefined && source.startsWith(start) && source.endsWith(end);
    };
    const name = source.toLowerCase();
    return named(name) ?? named(name.replace(/:.*/, "")) ?? known.find(({ sources }) => sources?.some(fits));
  }
}

const libraries = new WeakMap<Catalog, Library>();
const glossaries = new WeakMap<Table, readonly Definition[]>();

/** House content can change during play, and then the table has a new catalogue. */
export function libraryOf({ live }: Table): Library {
  const { catalog, state } = live;
  const library = libraries.get(catalog) ?? new Library(catalog, state.house?.catalog, glossaries.get(live));
  libraries.set(catalog, library);
  return library;
}

/** Adds the campaign modules' entries at a table that has used any. Offline, the rest can be read without them. */
export async function addGlossary({ live }: Table): Promise<void> {
  if (glossaries.has(live) || !live.state.modules || live.client.status !== "online") return;
  const glossary = await live.client.query("module.glossary", {}).catch(() => undefined);
  if (!glossary) return;
  glossaries.set(live, glossary.entries);
  libraries.delete(live.catalog);
}
