/**
 * Rows that this browser alone adds to Foundry's chat log and combat tracker. They are no documents, since Foundry sends
 * every document to every user.
 *
 * The lists are found as dnd5e finds them in 13 and 14: `.chat-log` in `.chat-scroll`, and `.combat-tracker`, with `data-message-id` and
 * `data-combatant-id` on Foundry's own rows. Ours have neither, so that its handlers pass them by.
 * Not confirmed: how they look beside each system's styles. The self-test checks that both lists are found.
 */
import type { App } from "../src/app.ts";
import { hiddenCombatants, privateCards, type Row } from "../src/private-rows.ts";
import { followsTable, thingOfCombatant } from "./world.ts";

export const LISTS = { chat: ".chat-log", tracker: ".combat-tracker" };
const OURS = "d6table-private";

/** Keeps a list's own rows and ours in one order, by the rank that each has. */
class Additions {
  private shown = new Map<string, HTMLElement>();
  private readonly observer = new MutationObserver(() => this.draw());

  constructor(
    readonly list: Element,
    private readonly rows: () => Row[],
    private readonly rankOf: (row: HTMLElement) => number | undefined,
  ) {
    this.observer.observe(list, { childList: true });
    this.draw();
  }

  draw(): void {
    const { list } = this;
    const rows = this.rows();
    if (!rows.length && !this.shown.size) return;
    const atEnd =
      this.scroller && this.scroller.scrollHeight - this.scroller.scrollTop - this.scroller.clientHeight < 40;
    const theirs = ([...list.children] as HTMLElement[]).map((element) => ({ element, rank: this.rankOf(element) }));
    const before = this.shown;
    this.shown = new Map(rows.map((row) => [row.key, before.get(row.key) ?? itemFor(row)]));
    for (const [key, item] of before) if (!this.shown.has(key)) item.remove();
    let following: { item: Element; anchor: Element | null } | undefined;
    for (const { key, rank } of rows.toReversed()) {
      const anchor = theirs.find((each) => (each.rank ?? -Infinity) > rank)?.element ?? null;
      const [item, next] = [this.shown.get(key), following?.anchor === anchor ? following.item : anchor];
      if (!item) continue;
      if (item.parentElement !== list || item.nextElementSibling !== next) list.insertBefore(item, next);
      following = { item, anchor };
    }
    this.observer.takeRecords();
    const arrived = rows.some(({ key }) => !before.has(key));
    if (arrived && atEnd) requestAnimationFrame(() => this.scroller?.scrollTo({ top: this.scroller.scrollHeight }));
  }

  stop(): void {
    this.observer.disconnect();
    for (const item of this.shown.values()) item.remove();
  }

  private get scroller(): Element | null {
    return this.list.closest(".chat-scroll");
  }
}

function itemFor(row: Row): HTMLElement {
  const item = Object.assign(document.createElement("li"), { className: OURS });
  item.append(row.make());
  return item;
}

export function addPrivateRows({ seating }: App): void {
  // The sidebar's tab and its popped-out copy each have a list.
  const lists = new Map<object, Additions>();
  const follow = (
    app: object,
    list: Element | null,
    rows: () => Row[],
    rankOf: (row: HTMLElement) => number | undefined,
  ) => {
    if (lists.get(app)?.list === list) return lists.get(app)?.draw();
    lists.get(app)?.stop();
    if (list) lists.set(app, new Additions(list, rows, rankOf));
    else lists.delete(app);
  };
  seating.watch(() => {
    for (const each of lists.values()) each.draw();
  });

  Hooks.on("renderChatLog", (app, html) => {
    const rankOf = ({ dataset }: HTMLElement) => {
      const message = game.messages.get(dataset.messageId ?? "");
      return message?.flags.d6table?.entries?.[0]?.at ?? (message?.timestamp ? message.timestamp / 1000 : undefined);
    };
    follow(app, html.querySelector(LISTS.chat), () => privateCards(seating), rankOf);
  });

  Hooks.on("renderCombatTracker", (app, html) => {
    const turns = () => (app.viewed && followsTable(app.viewed) ? app.viewed.turns : undefined);
    const rankOf = ({ dataset }: HTMLElement) => {
      const combatant = turns()?.find(({ id }) => id === dataset.combatantId);
      return combatant && seating.table?.state.combat?.order.indexOf(thingOfCombatant(combatant) ?? "");
    };
    follow(app, html.querySelector(LISTS.tracker), () => (turns() ? hiddenCombatants(seating) : []), rankOf);
  });
}
