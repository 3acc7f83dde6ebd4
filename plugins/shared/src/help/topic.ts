/** One thing that can be looked up. */
export interface Topic {
  /** `rules#attacks` in the manual, and `traits/lucky` in the catalogue. */
  id: string;
  name: string;
  /** What it is, or where it comes from. */
  kind: string;
  text: string;
  /** The manual's page, if the text is Markdown from there. Any other text is plain. */
  page?: string;
  /** Its figures, in one line. */
  facts?: string;
  /** Other words for it. */
  also?: string[];
  /** The names under which rolls list it as a modifier. `…` stands for any words. */
  sources?: string[];
  /** What a search reads, if not the whole text. */
  searched?: string;
  /** Among equal matches, the heavier comes first. */
  weight: number;
}
