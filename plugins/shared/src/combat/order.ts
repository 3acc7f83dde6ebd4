import { mdiEyeOff, mdiPause } from "@mdi/js";
import { css, html, nothing, type PropertyValues } from "lit";
import { customElement, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { TableElement } from "../base/element.ts";
import { icon } from "../base/icon.ts";
import { toneOf } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dotted, t, title } from "../base/words.ts";
import { badge, badgeStyles } from "../emblems/badge.ts";

const GLIMPSE_OF_NEXT = 120;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The initiative order. The GM moves someone by dragging, with the arrow keys, or by a tap and a menu. */
@customElement("d6-order")
export class Order extends TableElement {
  static override styles = [
    common,
    badgeStyles,
    css`
      ol {
        position: relative;
        display: flex;
        gap: 2px;
        overflow: auto;
        scrollbar-width: thin;
        contain: content;
      }
      li {
        flex: none;
        width: 58px;
        height: 48px;
        contain: strict;
        content-visibility: auto;
        border-bottom: 2px solid var(--tone);
        background: var(--d6-panel);
        white-space: nowrap;
      }
      li.good {
        border-color: var(--d6-line);
      }
      li > div {
        position: relative;
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        justify-items: center;
        height: 100%;
        padding: 3px 1px 0;
        font-size: 10.5px;
      }
      li span:not(.unseen) {
        max-width: 100%;
        overflow: hidden;
        text-overflow: ellipsis;
      }
      .face {
        font-size: 27px;
      }
      li.plain .face {
        opacity: 0.4;
      }
      li > div > .icon {
        position: absolute;
        inset: 2px 1px auto auto;
        color: var(--d6-secret);
      }
      li > [draggable] {
        cursor: grab;
        outline-color: currentColor;
        outline-offset: -2px;
      }
      li[aria-current="true"] {
        background: var(--d6-accent);
        color: var(--d6-on-accent);
        font-weight: 700;
      }
      li[aria-current="true"] .icon {
        color: inherit;
      }
      li.over {
        outline: 2px dashed var(--d6-warn);
        outline-offset: -2px;
      }
      /* A small screen has room for one row, which scrolls to whoever has the turn. */
      :host(:not([compact])) {
        ol {
          display: grid;
          grid-template-columns: repeat(auto-fill, minmax(56px, 1fr));
          max-height: 148px;
        }
        li {
          width: auto;
        }
      }
      :host([compact]) {
        ol {
          scrollbar-width: none;
        }
        li {
          height: 40px;
        }
        .face {
          font-size: 20px;
        }
      }
    `,
  ];

  @state() private over?: string;
  private dragged?: string;
  private shownTurn?: string;

  private get order(): string[] {
    return this.table.state.combat?.order ?? [];
  }

  protected override watched(): unknown[] {
    return [this.table.state.characters, this.table.state.combat];
  }

  /** An element that changes its place in the document loses the focus. */
  protected override update(changed: PropertyValues): void {
    const focused = this.shadowRoot?.activeElement as HTMLElement | null;
    super.update(changed);
    if (focused !== this.shadowRoot?.activeElement) focused?.focus();
  }

  protected override updated(): void {
    const turn = this.table.state.combat?.turn;
    if (turn !== this.shownTurn) requestAnimationFrame(() => this.showTurn());
    this.shownTurn = turn;
  }

  private showTurn(): void {
    const current = this.renderRoot.querySelector<HTMLElement>('[aria-current="true"]');
    if (!current) return;
    const list = current.parentElement;
    list?.scrollTo(
      Math.min(current.offsetLeft, current.offsetLeft + current.offsetWidth + GLIMPSE_OF_NEXT - list.clientWidth),
      current.offsetTop - current.offsetHeight,
    );
  }

  private async move(combatant: string, place: number): Promise<void> {
    const { order } = this;
    if (!order[place] || order[place] === combatant) return;
    await this.send("combat.move", { combatant, before: order.filter((id) => id !== combatant)[place] });
  }

  private press(event: KeyboardEvent, id: string): void {
    const step = STEPS[event.key];
    if (step) this.move(id, this.order.indexOf(id) + step);
    else if (event.key === "Enter" || event.key === " ") (event.currentTarget as HTMLElement).click();
    else return;
    event.preventDefault();
  }

  override render() {
    const { table, over } = this;
    const { characters, combat } = table.state;
    const place = (id: string) =>
      guard([table, characters[id], id === combat?.turn, id === over], () => this.place(id));
    return html`<ol aria-label=${t("Initiative order")} tabindex="0">${repeat(this.order, String, place)}</ol>`;
  }

  private place(id: string) {
    const { characters, combat } = this.table.state;
    const character = characters[id] ?? { id, name: "" };
    const { name, wound_state = "", hidden, tally } = character;
    const note = tally?.holding ? t("Holding") : hidden ? t("Hidden") : title(wound_state);
    const mark = tally?.holding ? icon(mdiPause) : hidden ? icon(mdiEyeOff) : nothing;
    const content = html`${badge(this.table, character)}<span>${name}</span> <span class="unseen">${note}</span>${mark}`;
    return html`<li class="${toneOf(wound_state)} ${id === this.over ? "over" : ""}"
      aria-current=${id === combat?.turn} title=${dotted(name, note)}>
      ${this.table.isGm ? this.handle(id, name, content) : html`<div>${content}</div>`}
    </li>`;
  }

  /** Not a `button`, which Firefox will not drag. */
  private handle(id: string, name: string, content: unknown) {
    const lift = ({ dataTransfer }: DragEvent) => {
      this.dragged = id;
      dataTransfer?.setData("text/plain", name);
    };
    const hover = (event: DragEvent) => {
      if (!this.dragged) return;
      event.preventDefault();
      this.over = id;
    };
    const drop = (event: DragEvent) => {
      event.preventDefault();
      if (this.dragged) this.move(this.dragged, this.order.indexOf(id));
    };
    const letGo = () => {
      this.dragged = this.over = undefined;
    };
    const label = t("Move {name}", { name });
    return html`<div role="button" tabindex="0" draggable="true"
      aria-description=${t("Drag, or press the left and right arrows")}
      @dragstart=${lift} @dragover=${hover} @drop=${drop} @dragend=${letGo}
      @keydown=${(event: KeyboardEvent) => this.press(event, id)}
      @click=${() => this.openForm("combat.move", label, { combatant: id })}>
      <span class="unseen">${t("Move")}</span> ${content}
    </div>`;
  }
}
