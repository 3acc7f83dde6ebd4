/** What a page of the builder is given. */

import type { Table } from "../base/table.ts";
import type { Choices, Review } from "../generated/schema.ts";
import type { Draft } from "./draft.ts";

export interface Page {
  table: Table;
  draft: Draft;
  /** The draft's own, or else those of its template. */
  choices: Choices;
  /** It may lag a moment behind the choices. */
  review: Review;
  choose(changed: Partial<Choices>): void;
  write(changed: Partial<Draft>): void;
}

export const textOf = (event: Event): string => (event.target as HTMLInputElement).value;
