import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { common, type Entry, modifierList, once, openChecks, t, tag, undoneIn } from "../shared.ts";
import { SeatedElement } from "./seated.ts";

const UNDOABLE = new Set(["override", "damage"]);

/** Chat holds many cards, and each update would have every one of them read the whole log. */
const stories = new WeakMap<readonly Entry[], ReturnType<typeof read>>();
const read = (log: readonly Entry[]) => ({ undone: undoneIn(log), open: new Set(openChecks(log).values()) });
function storyOf(log: readonly Entry[]) {
  const story = stories.get(log) ?? read(log);
  stories.set(log, story);
  return story;
}

function verdict({ successes, difficulty, effect }: Entry) {
  if (successes === undefined) return nothing;
  const outcome = effect === undefined ? nothing : effect < 0 ? tag(t("Failure"), "bad") : tag(t("Success"), "good");
  return html`<span class="verdict row"><b class="figure">${successes}${difficulty && html`<small> / ${difficulty}</small>`}</b>${outcome}</span>`;
}

/** One change at the table, in chat. The message holds what anyone may see, and this seat's own log adds the rest. */
@customElement("d6-foundry-card")
export class ChatCard extends SeatedElement {
  static override styles = [
    common,
    css`
      article {
        display: grid;
        gap: 5px;
        padding: 8px 10px;
        background: var(--d6-panel);
      }
      article + article {
        border-top: 1px solid var(--d6-line);
      }
      .undone p {
        color: var(--d6-muted);
        text-decoration: line-through;
      }
      .undone d6-dice {
        opacity: 0.45;
      }
      d6-dice {
        flex: 1 1 auto;
      }
      .verdict b {
        font-size: 19px;
      }
      .row:not(:has(*)) {
        display: none;
      }
    `,
  ];

  entries: Entry[] = [];

  override render() {
    const { table } = this.seating;
    const log = table?.client.log ?? [];
    const { seq = 0, at } = this.entries[0] ?? {};
    const own = log.filter((entry) => entry.seq === seq && entry.at === at);
    const { undone, open } = storyOf(log);
    return (own.length ? own : this.entries).map((entry, place, all) => {
      const actor = table?.thing(entry.actor);
      const points = open.has(entry) && table?.commands(actor) ? (actor?.character_points ?? 0) : 0;
      const latest = entry === log.at(-1) && all.some(({ kind }) => UNDOABLE.has(kind));
      const [struck, undoable] = [undone.has(seq), latest && table?.isGm === true];
      return guard([entry, place, struck, points, undoable], () => this.entry(entry, struck, points, undoable));
    });
  }

  private entry(entry: Entry, undone: boolean, points: number, undoable: boolean) {
    const { seq, label, text, faces, regular, outcome, lost, actor: character = "", check = "" } = entry;
    const button = (words: string, action: () => unknown) =>
      html`<button class="small" @click=${once(action)}>${words}</button>`;
    const marks = [
      lost && tag(t("{lost} lost", { lost }), "warn"),
      entry.complication && tag(t("Complication"), "warn"),
      entry.typed && tag(t("Typed in")),
      entry.private && tag(t("Private"), "secret"),
      undone && tag(t("Undone")),
      points &&
        button(t("Spend CP ({points} left)", { points }), () => this.seating.send("roll.spend", { character, check })),
      undoable && button(t("Undo"), () => this.seating.send("undo", { seq })),
    ];
    return html`<article class=${undone ? "undone" : ""}>
      ${label && html`<p class="caption">${label}</p>`}
      <p>${text}</p>
      ${faces?.length ? html`<div class="row"><d6-dice .faces=${faces} .regular=${regular}></d6-dice>${verdict(entry)}</div>` : nothing}
      ${outcome && html`<p><i>${outcome}</i></p>`} ${modifierList(entry.modifiers)}
      <div class="row">${marks.filter(Boolean)}</div>
    </article>`;
  }
}
