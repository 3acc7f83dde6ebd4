import { css, html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { Entry } from "../client/messages.ts";
import { undoneIn } from "../story.ts";
import { matches, t } from "../words.ts";
import { Backlog } from "./backlog.ts";
import { diceOf } from "./dice.ts";
import { TableElement } from "./element.ts";
import { type Offer, offersIn } from "./offers.ts";
import { marksOn, modifierList, score, searchBox } from "./readouts.ts";
import { common } from "./styles.ts";

const ASIDES = new Set(["turn", "seat", "declare", "scene"]);
const NEAR_THE_END = 60;
const FIGHTING = new Set(["attack", "miss", "damage", "soak", "blast", "death", "combat", "round", "trance"]);
const CAMPAIGNING = new Set(
  `alert alignment alternate base cohort downtime faction gamble harmony karma market mission module money petition
  power ruling sidekick standing sustain tag trance trick`.split(/\s+/),
);
/** The GM has something to do about these. */
const CALLS = new Set(["alert", "botch", "petition", "ruling"]);
const FILTERS: Record<string, (entry: Entry) => boolean> = {
  All: () => true,
  Rolls: ({ kind, successes, tn }) => successes !== undefined || tn !== undefined || kind === "botch",
  Fighting: ({ kind }) => FIGHTING.has(kind),
  Campaign: ({ kind }) => CAMPAIGNING.has(kind),
  Talk: ({ kind }) => kind === "chat",
  Overrides: ({ kind }) => kind === "override" || kind === "undo",
  Private: (entry) => entry.private === true,
};

function toneOf({ kind, effect, lost }: Entry): string {
  if (effect !== undefined) return effect < 0 ? "bad" : "good";
  if (kind === "override" || kind === "undo") return "secret";
  return lost || CALLS.has(kind) || kind === "blast" || kind === "death" ? "warn" : "";
}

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
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        min-height: 0;
      }
      :host([filtered]) {
        grid-template-rows: auto minmax(0, 1fr);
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
    (entry) => (FILTERS[this.filter]?.(entry) ?? true) && matches(`${entry.label ?? ""} ${entry.text}`, this.search),
  );
  @query(".scroll") private scroller!: HTMLElement;
  private following = true;
  private lastTop = 0;
  private readonly resizes = new ResizeObserver(() => this.follow());

  protected override firstUpdated(): void {
    for (const box of [this.scroller, ...this.scroller.children]) this.resizes.observe(box);
  }

  protected override updated(): void {
    requestAnimationFrame(() => this.follow());
  }

  private follow(): void {
    if (this.following) this.scroller.scrollTop = this.scroller.scrollHeight;
  }

  /** Only scrolling up lets go of the end: the log may also grow between a scroll and its event. */
  private scrolled(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END) this.following = true;
    else if (scrollTop < this.lastTop) this.following = this.latest;
    this.lastTop = scrollTop;
  }

  /** What the reader was looking at stays where it was, with the earlier entries above it. */
  private async turnBack(): Promise<void> {
    if (this.backlog.reading) return;
    const fromTheEnd = this.scroller.scrollHeight - this.scroller.scrollTop;
    this.following = false;
    await this.attempt(this.backlog.turnBack());
    await this.updateComplete;
    this.scroller.scrollTop = this.scroller.scrollHeight - fromTheEnd;
  }

  private toThePresent(filter = this.filter, search = this.search): void {
    this.filter = filter;
    this.search = search;
    this.following = true;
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
    const { log } = this.table.client;
    const shown = this.latest ? log.filter(({ seq }) => seq === log.at(-1)?.seq) : this.backlog.entries;
    const empty = log.length ? t("Nothing recent matches.") : t("Nothing has happened yet.");
    const [undone, offers] = [undoneIn(log), offersIn(this.table)];
    const draw = (entry: Entry, index: number) => {
      const offer = offers.get(entry);
      const struck = undone.has(entry.seq) || this.backlog.undone.has(entry.seq);
      const follows = shown[index - 1]?.seq === entry.seq;
      return guard([entry, struck, offer?.points, offer?.chances], () => this.entry(entry, struck, follows, offer));
    };
    return html`${this.filtered ? this.filters() : nothing}<div class="scroll" role=${this.latest ? "status" : "log"} aria-label=${t("Log")} tabindex="0"
      aria-live=${this.backlog.turnedBack ? "off" : "polite"} @scroll=${this.scrolled}>
      <div>
        ${log.length && !this.latest ? this.paging() : nothing}
        ${repeat(shown, (entry) => entry, draw)}
        ${shown.length || this.latest ? nothing : html`<p class="empty muted">${empty}</p>`}
      </div>
    </div>`;
  }

  private entry(entry: Entry, undone: boolean, follows: boolean, offer?: Offer) {
    const { kind, text, faces, actor: character = "", check = "" } = entry;
    const { points, chances } = offer ?? {};
    const look = [toneOf(entry), ASIDES.has(kind) && "aside", undone && "undone", follows && "follows"];
    const time = new Date(entry.at * 1000).toLocaleTimeString();
    const dice = html`<div class="row roll-line">
      ${diceOf(entry)}${verdict(entry)}
    </div>`;
    return html`<article data-kind=${kind} class=${look.filter(Boolean).join(" ")} title="${entry.by}, ${time}">
      ${entry.label && html`<p class="caption">${entry.label}</p>`}
      <p>${undone ? html`<s>${text}</s>` : text}</p>
      ${faces?.length ? dice : nothing}
      ${entry.outcome && html`<p><i>${entry.outcome}</i></p>`}
      ${modifierList(entry.modifiers)}
      <div class="row marks">
        ${[
          ...marksOn(entry, undone),
          points &&
            this.commandButton(t("Spend CP ({points} left)", { points }), "roll.spend", { character, check }, "small"),
          chances && html`<d6-second-chances .table=${this.table} .character=${character}></d6-second-chances>`,
        ].filter(Boolean)}
      </div>
    </article>`;
  }
}
