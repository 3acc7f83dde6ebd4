import { css, html, type PropertyValues } from "lit";
import { customElement, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { TableElement } from "../base/element.ts";
import { toneOf } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t, title } from "../base/words.ts";

const GLIMPSE_OF_NEXT = 90;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The initiative order. The GM moves someone by dragging, with the arrow keys, or by a tap and a menu. */
@customElement("d6-order")
export class Order extends TableElement {
  static override styles = [
    common,
    css`
      ol {
        position: relative;
        display: flex;
        gap: 3px;
        overflow: auto;
        scrollbar-width: thin;
        contain: content;
      }
      /* A small screen has room for one row, which scrolls to whoever has the turn. */
      @media (min-width: 1040px) {
        ol {
          flex-wrap: wrap;
          max-height: 156px;
        }
      }
      li {
        flex: none;
        max-width: 180px;
        content-visibility: auto;
        contain-intrinsic-size: auto 100px auto 36px;
        overflow: hidden;
        background: var(--d6-raised);
        border-bottom: 2px solid var(--tone);
        font-size: 13px;
        white-space: nowrap;
        clip-path: polygon(0 0, calc(100% - 8px) 0, 100% 50%, calc(100% - 8px) 100%, 0 100%);
      }
      li > div {
        padding: 3px 14px 3px 8px;
        overflow: hidden;
        text-overflow: ellipsis;
      }
      li > [draggable] {
        cursor: grab;
        outline-color: currentColor;
        outline-offset: -3px;
      }
      small {
        display: block;
        font-size: 11px;
        line-height: 1.1;
      }
      li[aria-current="true"] {
        background: var(--d6-accent);
        border-color: transparent;
        color: var(--d6-on-accent);
        font-weight: 700;
      }
      li[aria-current="true"] small {
        color: inherit;
      }
      li.over {
        outline: 2px dashed var(--d6-warn);
        outline-offset: -2px;
      }
    `,
  ];

  @state() private over?: string;
  private dragged?: string;
  private shownTurn?: string;

  private get order(): string[] {
    return this.table.state.combat?.order ?? [];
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
    const { name = "", wound_state = "", hidden, tally } = characters[id] ?? {};
    const note = tally?.holding ? t("Holding") : hidden ? t("Hidden") : title(wound_state);
    const content = html`${name} <small>${note}</small>`;
    return html`<li class="${toneOf(wound_state)} ${id === this.over ? "over" : ""}"
      aria-current=${id === combat?.turn}>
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
      title=${t("Drag, or press the left and right arrows")}
      @dragstart=${lift} @dragover=${hover} @drop=${drop} @dragend=${letGo}
      @keydown=${(event: KeyboardEvent) => this.press(event, id)}
      @click=${() => this.openForm("combat.move", label, { combatant: id })}>
      <span class="unseen">${t("Move")}</span> ${content}
    </div>`;
  }
}
