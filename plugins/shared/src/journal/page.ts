import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import "../base/markdown.ts";
import { common } from "../base/styles.ts";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import { tileUrl } from "../pictures/tiles.ts";

/** A page's Markdown. It draws only pictures that were uploaded to this table. */
export function prose({ client }: Table, text: string, under = 2) {
  const picture = (address: string, alt: string) => {
    const uploaded = /^picture:([0-9a-f]{64})$/.exec(address)?.[1];
    if (!uploaded) return undefined;
    return Object.assign(document.createElement("img"), { alt, loading: "lazy", src: tileUrl(client, uploaded) });
  };
  return html`<d6-markdown breaks .under=${under} .text=${text} .picture=${picture}></d6-markdown>`;
}

/** A page as its readers see it. A long text is fetched when it is opened, and again when it changes. */
@customElement("d6-journal-page")
export class PageElement extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        max-width: 72ch;
        overflow-wrap: anywhere;
      }
      :host(:not(:last-child)[titled]) {
        margin-bottom: 24px;
      }
      h3 {
        margin-bottom: 8px;
        color: inherit;
        font-size: 22px;
        letter-spacing: 0;
        text-transform: none;
      }
      d6-markdown {
        font-size: 16px;
      }
    `,
  ];

  @property() page = "";
  @property({ type: Boolean }) titled = false;

  private readonly long = new LiveQuery(
    this,
    "journal.read",
    () => {
      const page = this.table.state.journal[this.page];
      // The label makes each revision another question.
      return page && page.text === undefined ? { page: page.id, label: String(page.revision) } : undefined;
    },
    { once: true },
  );

  override render() {
    const { table, long } = this;
    const page = table.state.journal[this.page];
    if (!page) return html`<p class="muted">${t("This page has been taken back or deleted.")}</p>`;
    const text = page.text ?? (long.answered?.page === page.id ? long.answer?.text : undefined);
    return html`<article aria-label=${page.title} tabindex=${this.titled ? 0 : nothing}>
      ${this.titled ? html`<h3>${page.title}</h3>` : nothing}
      ${text === undefined ? html`<p class="muted">${long.refusal ?? t("Fetching the page…")}</p>` : prose(table, text, this.titled ? 3 : 2)}
    </article>`;
  }
}
