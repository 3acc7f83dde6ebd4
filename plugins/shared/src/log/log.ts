import { html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { diceStyles } from "../base/dice.styles.ts";
import { diceOf } from "../base/dice.ts";
import { TableElement } from "../base/element.ts";
import { searchBox } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { matches, t } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { badgeStyles } from "../emblems/badge.ts";
import { Backlog } from "./backlog.ts";
import { cardStyles } from "./cards.styles.ts";
import { buttonsFor, card, marks, toneOf, verdict, wordsOf } from "./cards.ts";
import { Following } from "./following.ts";
import { logStyles } from "./log.styles.ts";
import { type Offer, offersIn } from "./offers.ts";
import { type Passage, passagesIn } from "./passages.ts";
import { undoneIn } from "./readings.ts";

const FIGHTING = new Set(["attack", "miss", "damage", "soak", "blast", "death", "combat", "round", "trance"]);
const CAMPAIGNING = new Set(
  `alert alignment alternate base cohort downtime faction gamble harmony karma market mission module money petition
  power ruling sidekick standing sustain tag trance trick`.split(/\s+/),
);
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

/** What has happened, oldest first. It keeps to the end unless the reader has scrolled back. */
@customElement("d6-log")
export class Log extends TableElement {
  static override styles = [common, badgeStyles, diceStyles, cardStyles, logStyles];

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
      (!this.search || matches(`${entry.label ?? ""} ${entry.text}`, this.search)),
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
    const first =
      this.scroller.querySelector<HTMLElement>(".rolled, .exchange") ?? this.scroller.querySelector("article");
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
      <d6-menu label=${t("More about the log")}>
        ${this.dialogButton(t("Recap"), html`<d6-recap .table=${this.table}></d6-recap>`)}
        ${this.dialogButton(t("Verify"), html`<d6-verify .table=${this.table}></d6-verify>`)}
      </d6-menu>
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
    const { table } = this;
    const rolls = shown.filter(({ faces }) => faces?.length);
    const isMine = ({ actor, successes }: Entry) =>
      successes !== undefined && !table.isGm && table.commands(table.thing(actor));
    const rolled = rolls.findLast(isMine) ?? rolls.find(({ kind }) => kind === "attack") ?? rolls[0];
    const brief = (entry: Entry) => html`<article class="brief ${toneOf(entry)} ${entry === rolled ? "rolled" : ""}">
      <p>${wordsOf(entry)}${entry.outcome && html` <i>${entry.outcome}</i>`} ${entry === rolled ? nothing : marks(entry)}</p>
      ${entry === rolled ? html`<div class="row roll-line">${diceOf(entry)}${marks(entry)}${verdict(entry)}</div>` : nothing}
    </article>`;
    // A player's own Dodge is shown with its dice, which an exchange's card keeps folded.
    const draw = (passage: Passage) =>
      passage.kind === "exchange" && (rolled?.kind === "attack" || !passage.entries.some(isMine))
        ? card(table, passage, false, [])
        : passage.entries.map(brief);
    const passages = passagesIn(shown, () => false);
    const news = passages.filter(({ kind }) => kind !== "routine");
    const offered = shown.flatMap((entry) => offers.get(entry) ?? []);
    const opposed = shown.some(({ kind }) => kind === "opposed");
    const named = (offer: Offer) => [
      opposed ? html`<small>${this.table.thing(offer.character)?.name}</small>` : nothing,
      buttonsFor(table, offer),
    ];
    return html`<div class="scroll" role="status" aria-label=${t("Log")} tabindex="0">
        ${repeat(news.length ? news : passages, ({ entries }) => entries[0], draw)}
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
    const isUndone = ({ seq }: Entry) => undone.has(seq) || this.backlog.undone.has(seq);
    const draw = (passage: Passage) => {
      const { entries } = passage;
      const [struck, open] = [isUndone(entries[0]), entries.map((entry) => offers.get(entry))];
      return guard([struck, ...open], () =>
        card(
          this.table,
          passage,
          struck,
          open.map((offer) => offer && buttonsFor(this.table, offer)),
        ),
      );
    };
    const count = leftAt === undefined ? 0 : shown.filter(({ seq }) => seq > leftAt).length;
    const news = html`<button class="small primary news" @click=${() => this.toThePresent()}>
      ${count === 1 ? t("1 new entry") : t("{count} new entries", { count })} <span aria-hidden="true">↓</span>
    </button>`;
    return html`${this.filtered ? this.filters() : nothing}<div class="scroll" role="log" aria-label=${t("Log")} tabindex="0"
      aria-live=${this.backlog.turnedBack ? "off" : "polite"}>
      <div>
        ${log.length ? this.paging() : nothing}
        ${repeat(passagesIn(shown, isUndone), ({ entries }) => entries[0], draw)}
        ${shown.length ? nothing : html`<p class="empty muted">${empty}</p>`}
      </div>
    </div>${count ? news : nothing}`;
  }
}
