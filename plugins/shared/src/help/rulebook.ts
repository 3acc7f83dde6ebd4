import { css, html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { TableElement } from "../base/element.ts";
import { tabs } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { article, articleStyles } from "./article.ts";
import { type Library, libraryOf } from "./library.ts";
import type { Topic } from "./topic.ts";

/** What can be browsed with nothing typed. */
const SHELVES = ["rules", "skills", "traits", "weapons", "gear", "conditions", "setting"] as const;
type Shelf = (typeof SHELVES)[number];

/** The ids of the topics on each. */
const SHELF_IDS: Record<Shelf, RegExp> = {
  rules: /^reference#(?!quick-reference$)[^/]+$/,
  skills: /^(skills|moves)\//,
  traits: /^traits\//,
  weapons: /^(weapons|ammunition)\//,
  gear: /^(armor|landmates|gear|implants)\//,
  conditions: /^conditions\//,
  setting: /^setting#[^/]+$/,
};

/** The start of a text, without its Markdown. */
const opening = ({ text, facts = "", page }: Topic) =>
  (page ? text.replace(/^\|.*\n\|[-|]+\n|\]\(.*?\)|[*`[|]|^- /gm, "") : text || facts).slice(0, 200);

/** One search over the rules, the catalogue and the setting. The best answer is open, and the rest are a tap away. */
@customElement("d6-rulebook")
export class Rulebook extends TableElement {
  static override styles = [
    common,
    articleStyles,
    css`
      .top {
        position: sticky;
        z-index: 1;
        top: -4px;
        gap: 6px;
        padding-block: 4px 8px;
        background: var(--d6-panel);
      }
      .tabs {
        flex-wrap: wrap;
      }
      input {
        min-height: 42px;
        font-size: 16px;
      }
      li {
        scroll-margin-top: 100px;
        border-bottom: 1px solid var(--d6-line);
      }
      li:has(.body) {
        border-left: 3px solid var(--d6-accent);
        background: var(--d6-raised);
      }
      li > button.bare {
        display: grid;
        grid-template-columns: minmax(0, 1fr) fit-content(50%);
        align-items: baseline;
        gap: 0 12px;
        width: 100%;
        padding: 8px 12px;
        outline-offset: -2px;
      }
      li b {
        font-size: 15px;
      }
      li .caption {
        text-align: right;
      }
      li small {
        grid-column: 1 / -1;
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      .body {
        max-width: 46em;
        padding: 0 12px 12px;
      }
    `,
  ];

  @property() search = "";
  @state() private shelf: Shelf = "rules";
  /** The topics that the reader has opened or closed. */
  @state() private turned = new Map<Topic, boolean>();
  /** The topics that links have led to, the latest first. */
  @state() private followed: Topic[] = [];
  @query("input") private box!: HTMLInputElement;
  private found?: { library: Library; search: string; topics: Topic[] };

  /** With an answer to read, a phone's keyboard would only cover it. */
  protected override firstUpdated(): void {
    if (!this.search || !matchMedia("(pointer: coarse)").matches) requestAnimationFrame(() => this.box.focus());
  }

  private hits(): Topic[] {
    const [library, { search, shelf }] = [libraryOf(this.table), this];
    if (!search.trim()) return library.topics.filter(({ id }) => SHELF_IDS[shelf].test(id));
    if (this.found?.library !== library || this.found.search !== search)
      this.found = { library, search, topics: library.search(search) };
    return this.found.topics;
  }

  private show(search: string, shelf = this.shelf): void {
    Object.assign(this, { search, shelf, turned: new Map(), followed: [] });
    this.scrollIntoView();
  }

  private async follow(topic: Topic): Promise<void> {
    this.followed = [topic, ...this.followed];
    this.turn(topic, true);
    await this.updateComplete;
    this.scrollIntoView();
    this.renderRoot.querySelector<HTMLElement>("li > button")?.focus({ preventScroll: true });
  }

  private turn(topic: Topic, open: boolean): void {
    this.turned = new Map(this.turned).set(topic, open);
  }

  /** A link to another part of the manual opens it here. */
  private link(from: Topic, address: string): Node | undefined {
    const [file, heading] = address.split("#");
    const page = file?.replace(".md", "") || from.page;
    const library = libraryOf(this.table);
    const topic = heading ? library.topic(`${page}#${heading}`) : library.topics.find((each) => each.page === page);
    if (!topic) return undefined;
    const link = Object.assign(document.createElement("a"), { role: "link", tabIndex: 0 });
    link.onclick = () => this.follow(topic);
    link.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      link.click();
    };
    return link;
  }

  override render() {
    const [searching, hits] = [Boolean(this.search.trim()), this.hits()];
    const found = hits[0]
      ? t("Best match: {name}", { name: hits[0].name || hits[0].kind })
      : t("Nothing in the rulebook matches that.");
    return html`<div class="top stack">
        <input type="search" aria-label=${t("Search the rulebook")} placeholder=${t("cover, first aid, Poseidon")}
          autocomplete="off" enterkeyhint="search" .value=${live(this.search)} @input=${() => this.show(this.box.value)} />
        ${searching ? nothing : tabs(t("Browse"), SHELVES, this.shelf, (shelf) => this.show("", shelf))}
      </div>
      <p class=${hits.length ? "unseen" : "muted"} role="status">${searching ? found : nothing}</p>
      <ul aria-label=${t("Topics")}>
        ${[...new Set([...this.followed, ...hits])].map((topic) => this.topic(topic, searching && topic === hits[0]))}
      </ul>`;
  }

  private topic(topic: Topic, best: boolean) {
    const open = this.turned.get(topic) ?? best;
    return html`<li>
      <button class="bare" aria-expanded=${open} @click=${() => this.turn(topic, !open)}>
        <b>${topic.name || t("Ruling")}</b><span class="caption">${topic.kind}</span>
        ${open ? nothing : html`<small aria-hidden=${Boolean(topic.name)}>${opening(topic)}</small>`}
      </button>
      ${open ? html`<div class="body">${article(topic, (address) => this.link(topic, address))}</div>` : nothing}
    </li>`;
  }
}
