import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { article, articleStyles } from "./article.ts";
import { libraryOf } from "./library.ts";
import type { Subject } from "./term.ts";

/** What a modifier or an entry of the catalogue means. */
@customElement("d6-explanation")
export class Explanation extends TableElement {
  static override styles = [common, articleStyles];

  @property({ attribute: false }) subject!: Subject;

  /** It may have opened below the fold. Markdown inside it is drawn by the next frame. */
  protected override firstUpdated(): void {
    requestAnimationFrame(() => this.scrollIntoView({ block: "nearest" }));
  }

  override render() {
    const [library, { subject }] = [libraryOf(this.table), this];
    const topic = "source" in subject ? library.explain(subject.source) : library.topic(subject.topic);
    if (topic) return article(topic);
    return html`<p class="text">${t("This is not in the rulebook. The GM gave it, and can say what it is for.")}</p>`;
  }
}
