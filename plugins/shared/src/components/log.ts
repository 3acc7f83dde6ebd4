import { css, html, nothing } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { Entry } from "../client/messages.ts";
import { openChecks, undoneIn } from "../story.ts";
import { t } from "../words.ts";
import { TableElement } from "./element.ts";
import { modifierList, tag } from "./readouts.ts";
import { common } from "./styles.ts";

const ASIDES = new Set(["turn", "seat", "declare", "scene"]);
const NEAR_THE_END = 60;

function toneOf({ kind, effect, lost }: Entry): string {
  if (effect !== undefined) return effect < 0 ? "bad" : "good";
  if (kind === "override" || kind === "undo") return "secret";
  return lost || kind === "blast" || kind === "death" ? "warn" : "";
}

function verdict({ successes, difficulty, effect }: Entry) {
  if (successes === undefined) return nothing;
  const mark = effect === undefined ? "" : effect < 0 ? "✗ " : "✓ ";
  return html`<b class="verdict figure" aria-hidden="true">
    ${mark}${successes}${difficulty && html`<small> / ${difficulty}</small>`}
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
        min-height: 0;
      }
      .scroll {
        position: relative;
        overflow-y: auto;
        scrollbar-width: thin;
        outline-offset: -2px;
      }
      article {
        display: grid;
        gap: 4px;
        padding: 8px 12px;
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
      article.round,
      article.combat {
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

  override render() {
    const { log } = this.table.client;
    const shown = this.latest ? log.filter(({ seq }) => seq === log.at(-1)?.seq) : log;
    const [undone, open] = [undoneIn(log), openChecks(log)];
    const draw = (entry: Entry, index: number) => {
      const actor = this.table.thing(entry.actor);
      const points = open.get(entry.actor ?? "") === entry && this.table.commands(actor) ? actor?.character_points : 0;
      const [struck, follows] = [undone.has(entry.seq), shown[index - 1]?.seq === entry.seq];
      return guard([entry, struck, points], () => this.entry(entry, struck, follows, points));
    };
    return html`<div class="scroll" role=${this.latest ? "status" : "log"} aria-label=${t("Log")} tabindex="0"
      @scroll=${this.scrolled}>
      <div>
        ${repeat(shown, (entry) => entry, draw)}
        ${log.length || this.latest ? nothing : html`<p class="empty muted">${t("Nothing has happened yet.")}</p>`}
      </div>
    </div>`;
  }

  private entry(entry: Entry, undone: boolean, follows: boolean, points = 0) {
    const { kind, text, faces, actor: character = "", check = "" } = entry;
    const look = [kind, toneOf(entry), ASIDES.has(kind) && "aside", undone && "undone", follows && "follows"];
    const time = new Date(entry.at * 1000).toLocaleTimeString();
    const dice = html`<div class="row roll-line">
      <d6-dice class="grow" .faces=${faces} .regular=${entry.regular}></d6-dice>${verdict(entry)}
    </div>`;
    return html`<article class=${look.filter(Boolean).join(" ")} title="${entry.by}, ${time}">
      ${entry.label && html`<p class="caption">${entry.label}</p>`}
      <p>${undone ? html`<s>${text}</s>` : text}</p>
      ${faces?.length ? dice : nothing}
      ${entry.outcome && html`<p><i>${entry.outcome}</i></p>`}
      ${modifierList(entry.modifiers)}
      <div class="row marks">
        ${[
          entry.lost && tag(t("{lost} lost", { lost: entry.lost }), "warn"),
          entry.complication && tag(t("Complication"), "warn"),
          entry.typed && tag(t("Typed in")),
          entry.private && tag(t("Private"), "secret"),
          undone && tag(t("Undone")),
          points &&
            this.commandButton(t("Spend CP ({points} left)", { points }), "roll.spend", { character, check }, "small"),
        ].filter(Boolean)}
      </div>
    </article>`;
  }
}
