import { css, html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { diceOf } from "../base/dice.ts";
import { TableElement } from "../base/element.ts";
import { withLinks } from "../base/links.ts";
import { marksOn, modifierList, score, searchBox } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { matches, t } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { Backlog } from "./backlog.ts";
import { Following } from "./following.ts";
import { type Offer, offersIn } from "./offers.ts";
import { undoneIn } from "./readings.ts";

const ASIDES = new Set(["turn", "seat", "declare", "scene"]);
const FIGHTING = new Set(["attack", "miss", "damage", "soak", "blast", "death", "combat", "round", "trance"]);
const CAMPAIGNING = new Set(
  `alert alignment alternate base cohort downtime faction gamble harmony karma market mission module money petition
  power ruling sidekick standing sustain tag trance trick`.split(/\s+/),
);
/** The GM has something to do about these. */
const CALLS = new Set(["alert", "botch", "petition", "ruling"]);
const FILTERS: Record<string, (entry: Entry) => boolean> = {
  All: () => true,
  Rolls: ({ kind, successes, tn }) =>
    successes !== undefined || tn !== undefined || kind === "botch" || kind === "blind",
  Fighting: ({ kind }) => FIGHTING.has(kind),
  Campaign: ({ kind }) => CAMPAIGNING.has(kind),
  Talk: ({ kind }) => kind === "chat",
  Overrides: ({ kind }) => kind === "override" || kind === "undo",
  Private: (entry) => entry.private === true,
};

function toneOf({ kind, effect, lost }: Entry): string {
  if (effect !== undefined) return effect < 0 ? "bad" : "good";
  if (kind === "override" || kind === "undo" || kind === "blind") return "secret";
  return lost || CALLS.has(kind) || kind === "blast" || kind === "death" ? "warn" : "";
}

const wordsOf = ({ kind, text }: Entry) => (kind === "chat" ? withLinks(text) : text);

const marks = (entry: Entry, undone = false) => marksOn(entry, undone).filter(Boolean);

function verdict(entry: Entry) {
  const { effect } = entry;
  if (score(entry) === nothing) return nothing;
  const mark = effect === undefined ? "" : effect < 0 ? "✗ " : "✓ ";
  return html`<b class="verdict figure" aria-hidden="true">
    ${mark}${score(entry)}
  </b>`;
}

/** What has happened, oldest first. It keeps to the end unless the reader has scrolled back. */
@customElement("d6-log")
export class Log extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        position: relative;
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        min-height: 0;
      }
      :host([filtered]) {
        grid-template-rows: auto minmax(0, 1fr);
      }
      :host([latest]) {
        --d6-die-size: 18px;
        --d6-dice-wrap: nowrap;
        grid-template-rows: minmax(auto, 1fr) auto;
        overflow-y: auto;
      }
      /* With too little room for both, the roll comes before its buttons. */
      .scroll:has(+ .offers) {
        min-height: 46px;
      }
      article.brief {
        grid-template-columns: minmax(0, 1fr);
        gap: 0;
        padding: 2px 10px;
        border-top: 0;
        font-size: 13px;
        line-height: 1.3;
      }
      .brief .roll-line > * {
        line-height: 1.2;
        white-space: nowrap;
      }
      @media (max-height: 640px) {
        .rolled p {
          overflow: hidden;
          text-overflow: ellipsis;
          white-space: nowrap;
        }
      }
      .row.offers {
        flex-wrap: nowrap;
        overflow-x: auto;
        padding: 1px 10px 2px;
        scrollbar-width: none;
        white-space: nowrap;
      }
      .news {
        position: absolute;
        bottom: 8px;
        justify-self: center;
        box-shadow: 0 2px 10px #0006;
      }
      .filters {
        flex-wrap: nowrap;
        padding: 6px 8px;
        border-bottom: 1px solid var(--d6-line);
      }
      .filters > * {
        text-overflow: ellipsis;
        flex: none;
        padding-inline: 6px;
      }
      .filters input {
        flex: 1;
        width: 0;
      }
      .paging {
        justify-content: center;
        padding: 8px;
      }
      article[data-kind="chat"] {
        background: var(--d6-raised);
      }
      article[data-kind="chat"] p {
        white-space: pre-line;
      }
      a {
        color: var(--d6-accent);
      }
      .scroll {
        position: relative;
        overflow-y: auto;
        overflow-anchor: none;
        scrollbar-width: thin;
        outline-offset: -2px;
      }
      article {
        display: grid;
        gap: 4px;
        padding: 8px 12px;
        contain: content;
        border-top: 1px solid var(--d6-line);
        border-left: 3px solid var(--tone, transparent);
      }
      article.follows {
        padding-top: 2px;
        border-top: 0;
      }
      article.aside {
        padding-block: 4px;
        color: var(--d6-muted);
        font-size: 12.5px;
      }
      article[data-kind="round"],
      article[data-kind="combat"] {
        color: var(--d6-accent);
        background: var(--d6-ground);
        font: 600 12px / 1.5 var(--d6-mono);
      }
      article.undone {
        --tone: transparent;
        color: var(--d6-muted);
      }
      article.undone d6-dice {
        opacity: 0.45;
      }
      .marks:not(:has(*)) {
        display: none;
      }
      .roll-line {
        flex-wrap: nowrap;
      }
      .verdict {
        color: var(--tone, var(--d6-ink));
        font-size: 19px;
      }
      .empty {
        padding: 12px;
      }
    `,
  ];

  /** Shows only the latest change, for a small screen that has the log out of sight. */
  @property({ type: Boolean }) latest = false;
  /** Adds the filters and the recap. */
  @property({ type: Boolean }) filtered = false;
  @state() private filter = "All";
  @state() private search = "";
  private readonly backlog = new Backlog(
    this,
    (entry) =>
      this.isNews(entry) &&
      (FILTERS[this.filter]?.(entry) ?? true) &&
      matches(`${entry.label ?? ""} ${entry.text}`, this.search),
  );
  @query(".scroll") private scroller!: HTMLElement;
  private readonly following = new Following(this, () => this.table.client.seq);
  private topmost?: Element | null;

  /** The GM has the blind roll itself, and needs no word that it was made. */
  private isNews({ kind }: Entry): boolean {
    return kind !== "blind" || !this.table.isGm;
  }

  protected override firstUpdated(): void {
    if (!this.latest) this.following.watch(this.scroller);
  }

  /** The latest change is shown from its roll on, and whatever does not fit is cut from its end. */
  protected override updated(): void {
    if (!this.latest) return;
    const first = this.scroller.querySelector<HTMLElement>("article.rolled") ?? this.scroller.querySelector("article");
    if (first !== this.topmost) this.scroller.scrollTop = first?.offsetTop ?? 0;
    this.topmost = first;
  }

  /** What the reader was looking at stays where it was, with the earlier entries above it. */
  private async turnBack(): Promise<void> {
    if (this.backlog.reading) return;
    const fromTheEnd = this.scroller.scrollHeight - this.scroller.scrollTop;
    this.following.leave();
    await this.attempt(this.backlog.turnBack());
    await this.updateComplete;
    this.scroller.scrollTop = this.scroller.scrollHeight - fromTheEnd;
  }

  private toThePresent(filter = this.filter, search = this.search): void {
    this.filter = filter;
    this.search = search;
    this.following.resume();
    this.backlog.forget();
  }

  private filters() {
    const choose = ({ target }: Event) => this.toThePresent((target as HTMLSelectElement).value);
    const names = Object.keys(FILTERS).filter(
      (name) => name !== "Campaign" || this.table.isOn() || name === this.filter,
    );
    return html`<div class="row filters">
      ${searchBox(t("Search the log"), (search) => this.toThePresent(this.filter, search), t("Find"))}
      <select aria-label=${t("Show")} @change=${choose}>
        ${repeat(names, String, (name) => html`<option value=${name}>${t(name)}</option>`)}
      </select>
      ${this.dialogButton(t("Recap"), html`<d6-recap .table=${this.table}></d6-recap>`, "small")}
      ${this.dialogButton(t("Verify"), html`<d6-verify .table=${this.table}></d6-verify>`, "small")}
    </div>`;
  }

  private paging() {
    const { atTheStart, turnedBack, reading } = this.backlog;
    const earlier = html`<button class="small" @click=${this.turnBack}>${t(reading ? "Reading…" : "Earlier")}</button>`;
    return html`<div class="row paging" aria-live="off">
      ${atTheStart ? html`<small>${t("The campaign starts here.")}</small>` : earlier}
      ${turnedBack ? html`<button class="small" @click=${() => this.toThePresent()}>${t("Latest")}</button>` : nothing}
    </div>`;
  }

  override render() {
    return this.latest ? this.latestChange() : this.wholeLog();
  }

  private latestChange() {
    const { log } = this.table.client;
    const shown = log.filter((entry) => entry.seq === log.at(-1)?.seq && this.isNews(entry));
    const offers = offersIn(this.table, this);
    const rolls = shown.filter(({ faces }) => faces?.length);
    const { table } = this;
    const isMine = ({ actor, successes }: Entry) =>
      successes !== undefined && !table.isGm && table.commands(table.thing(actor));
    const rolled = rolls.findLast(isMine) ?? rolls.find(({ kind }) => kind === "attack") ?? rolls[0];
    const brief = (entry: Entry) => html`<article class="brief ${toneOf(entry)} ${entry === rolled ? "rolled" : ""}">
      <p>${wordsOf(entry)}${entry.outcome && html` <i>${entry.outcome}</i>`} ${entry === rolled ? nothing : marks(entry)}</p>
      ${entry === rolled ? html`<div class="row roll-line">${diceOf(entry)}${marks(entry)}${verdict(entry)}</div>` : nothing}
    </article>`;
    const offered = shown.flatMap((entry) => offers.get(entry) ?? []);
    const opposed = shown.some(({ kind }) => kind === "opposed");
    const named = (offer: Offer) => [
      opposed ? html`<small>${this.table.thing(offer.character)?.name}</small>` : nothing,
      this.buttons(offer),
    ];
    return html`<div class="scroll" role="status" aria-label=${t("Log")} tabindex="0">
        ${repeat(shown, (entry) => entry, brief)}
      </div>
      ${offered.length ? html`<div class="row offers">${repeat(offered, ({ character, check }) => character + check, named)}</div>` : nothing}`;
  }

  private wholeLog() {
    const { log } = this.table.client;
    const { leftAt } = this.following;
    this.backlog.heldAt = leftAt;
    const shown = this.backlog.entries;
    const empty = log.length ? t("Nothing recent matches.") : t("Nothing has happened yet.");
    const [undone, offers] = [undoneIn(log), offersIn(this.table, this)];
    const draw = (entry: Entry, index: number) => {
      const offer = offers.get(entry);
      const struck = undone.has(entry.seq) || this.backlog.undone.has(entry.seq);
      const follows = shown[index - 1]?.seq === entry.seq;
      return guard([entry, struck, offer], () => this.entry(entry, struck, follows, offer));
    };
    const count = leftAt === undefined ? 0 : shown.filter(({ seq }) => seq > leftAt).length;
    const news = html`<button class="small primary news" @click=${() => this.toThePresent()}>
      ${count === 1 ? t("1 new entry") : t("{count} new entries", { count })} <span aria-hidden="true">↓</span>
    </button>`;
    return html`${this.filtered ? this.filters() : nothing}<div class="scroll" role="log" aria-label=${t("Log")} tabindex="0"
      aria-live=${this.backlog.turnedBack ? "off" : "polite"}>
      <div>
        ${log.length ? this.paging() : nothing}
        ${repeat(shown, (entry) => entry, draw)}
        ${shown.length ? nothing : html`<p class="empty muted">${empty}</p>`}
      </div>
    </div>${count ? news : nothing}`;
  }

  private buttons(offer: Offer) {
    return html`<d6-second-chances .table=${this.table} .offer=${offer}></d6-second-chances>`;
  }

  private entry(entry: Entry, undone: boolean, follows: boolean, offer?: Offer) {
    const { kind, text, faces } = entry;
    const look = [toneOf(entry), ASIDES.has(kind) && "aside", undone && "undone", follows && "follows"];
    const time = new Date(entry.at * 1000).toLocaleTimeString();
    const dice = html`<div class="row roll-line">
      ${diceOf(entry)}${verdict(entry)}
    </div>`;
    return html`<article data-kind=${kind} class=${look.filter(Boolean).join(" ")} title="${entry.by}, ${time}">
      ${entry.label && html`<p class="caption">${entry.label}</p>`}
      <p>${undone ? html`<s>${text}</s>` : wordsOf(entry)}</p>
      ${faces?.length ? dice : nothing}
      ${entry.outcome && html`<p><i>${entry.outcome}</i></p>`}
      ${modifierList(this.table, entry.modifiers)}
      <div class="row marks">${marks(entry, undone)}${offer && this.buttons(offer)}</div>
    </article>`;
  }
}
