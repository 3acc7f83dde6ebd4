/** Draws Markdown. It is large, so load it with `import()`, or from a module that is loaded that way. */

import { css, html, LitElement, type PropertyValues } from "lit";
import { customElement, property } from "lit/decorators.js";
import MarkdownIt, { type Token } from "markdown-it";
import { common } from "./styles.ts";
import { isWebAddress, NEW_TAB } from "./web-addresses.ts";

const parser = new MarkdownIt({ html: false, linkify: true });

/** Draws what a link or a picture points to, if the host knows the address. */
export type Resolver = (address: string, label: string) => Node | undefined;

function element(tag: string, properties: object = {}): HTMLElement {
  return Object.assign(document.createElement(tag), properties);
}

/** Markup stays text, links go only to the web, and no picture is fetched but those that the host draws. */
@customElement("d6-markdown")
export class Markdown extends LitElement {
  static override styles = [
    common,
    css`
      :host {
        font-family: var(--d6-prose);
        line-height: 1.55;
      }
      :is(p, ul, ol, pre, blockquote, hr, .table):not(:last-child) {
        margin-bottom: 0.7em;
      }
      :is(h2, h3, h4, h5, h6) {
        margin: 1em 0 0.3em;
        color: inherit;
        font: 700 1em / 1.3 var(--d6-font);
        letter-spacing: 0;
        text-transform: none;
      }
      :is(h2, h3, h4, h5, h6):first-child {
        margin-top: 0;
      }
      .level-1 {
        font-size: 1.35em;
      }
      .level-2 {
        font-size: 1.15em;
      }
      ul,
      ol {
        padding-left: 1.5em;
        list-style: revert;
      }
      li + li {
        margin-top: 0.25em;
      }
      a {
        color: var(--d6-accent);
        text-decoration: underline;
        cursor: pointer;
      }
      code {
        font: 0.9em var(--d6-mono);
      }
      pre {
        padding: 8px 10px;
        background: var(--d6-ground);
        white-space: pre-wrap;
      }
      blockquote {
        margin: 0;
        padding-left: 12px;
        border-left: 3px solid var(--d6-edge);
      }
      hr {
        border: 0;
        border-top: 1px solid var(--d6-line);
      }
      img {
        max-width: 100%;
      }
      .table {
        overflow-x: auto;
        overflow-wrap: normal;
        scrollbar-width: thin;
      }
      table {
        border-collapse: collapse;
      }
      th,
      td {
        padding: 4px 14px 4px 0;
        border-bottom: 1px solid var(--d6-line);
        text-align: left;
        vertical-align: top;
      }
    `,
  ];

  @property() text = "";
  /** The level of the heading that the text stands under. Its own headings come below that. */
  @property({ type: Number }) under = 2;
  /** Keeps single line breaks, as people who type into a box expect. */
  @property({ type: Boolean }) breaks = false;
  /** Without it, a picture is a link to its address, or only its description. */
  @property({ attribute: false }) picture?: Resolver;
  /** For links that are not to the web. It gives an empty element, which gets the link's words. */
  @property({ attribute: false }) link?: Resolver;

  /** Its level. The next goes at most one deeper, since a screen reader's outline should have no gaps. */
  private lastHeading = 0;

  /** A host may pass new functions each time it draws, which is no reason to lose the reader's selection. */
  protected override shouldUpdate(changed: PropertyValues): boolean {
    return !this.hasUpdated || [...changed.keys()].some((name) => name !== "picture" && name !== "link");
  }

  override render() {
    this.lastHeading = this.under;
    return html`${this.nodes(parser.parse(this.text, {}), element("div"))}`;
  }

  /** Builds elements from the tokens, so that no text is ever parsed as HTML. */
  private nodes(tokens: Token[], root: Node): Node {
    const open = [root];
    for (const token of tokens.filter(({ hidden }) => !hidden)) {
      const parent = open.at(-1) ?? root;
      if (token.nesting === -1) open.pop();
      else if (token.type === "inline") this.nodes(token.children ?? [], parent);
      else if (token.nesting === 0) parent.appendChild(this.leaf(token));
      else if (token.tag !== "table") open.push(parent.appendChild(this.branch(token)));
      else
        open.push(
          parent.appendChild(element("div", { className: "table", tabIndex: 0 })).appendChild(element("table")),
        );
    }
    return root;
  }

  private branch(token: Token): Node {
    if (token.type === "link_open") {
      const href = String(token.attrGet("href"));
      return isWebAddress(href) ? element("a", { href, ...NEW_TAB }) : (this.link?.(href, "") ?? element("span"));
    }
    if (token.type === "heading_open") {
      const level = Number(token.tag.slice(1));
      this.lastHeading = Math.min(level + this.under, this.lastHeading + 1, 6);
      return element(`h${this.lastHeading}`, { className: `level-${level}` });
    }
    return element(token.tag, token.tag === "ol" ? { start: token.attrGet("start") ?? 1 } : {});
  }

  private leaf(token: Token): Node {
    const { type, tag, content: textContent } = token;
    if (type === "image") {
      const href = String(token.attrGet("src"));
      const drawn = this.picture?.(href, textContent);
      if (drawn) return drawn;
      return isWebAddress(href)
        ? element("a", { href, textContent: textContent || href, ...NEW_TAB })
        : new Text(textContent);
    }
    if (type === "softbreak" && !this.breaks) return new Text(" ");
    return tag ? element(token.block && tag === "code" ? "pre" : tag, { textContent }) : new Text(textContent);
  }
}
