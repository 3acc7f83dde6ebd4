import { mdiDotsHorizontal } from "@mdi/js";
import { css, html, LitElement } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { icon } from "./icon.ts";
import { common } from "./styles.ts";

/** In pixels. */
const GAP = 4;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/**
 * A button that opens a list of the less likely things to do. Pressing any button in the list closes it.
 * The list is a modal dialog, so no pane can clip it, Escape closes it, and the focus comes back.
 */
@customElement("d6-menu")
export class Menu extends LitElement {
  static override styles = [
    common,
    css`
      :host {
        display: inline-grid;
        flex: none;
      }
      dialog {
        width: max-content;
        min-width: 210px;
        max-width: min(340px, 100vw - 8px);
        max-height: calc(100dvh - 8px);
        margin: 0;
        padding: 0;
        border: 1px solid var(--d6-edge);
        border-top: 2px solid var(--d6-accent);
        background: var(--d6-raised);
        box-shadow: var(--d6-shadow);
        color: inherit;
        white-space: normal;
      }
      dialog::backdrop {
        background: none;
      }
      slot {
        display: grid;
        padding: 4px;
      }
    `,
  ];

  @property() label = "";
  @property({ attribute: false }) icon = mdiDotsHorizontal;
  /** The classes of its button. */
  @property() look = "quiet iconic";
  @query("dialog") private list!: HTMLDialogElement;

  private open({ currentTarget }: Event): void {
    const { list } = this;
    const button = (currentTarget as HTMLElement).getBoundingClientRect();
    list.showModal();
    const { clientWidth, clientHeight } = list.ownerDocument.documentElement;
    const within = (wanted: number, most: number) => `${Math.max(GAP, Math.min(wanted, most - GAP))}px`;
    list.style.left = within(button.left, clientWidth - list.offsetWidth);
    list.style.top = within(button.bottom + GAP, clientHeight - list.offsetHeight);
  }

  /** Heard before the button is, so that a dialog which the button opens gives the focus back to this menu. */
  private readonly closer = {
    capture: true,
    handleEvent: (event: Event) => {
      const pressed = event.composedPath().some((each) => (each as Element).localName === "button");
      if (pressed || event.target === this.list) this.list.close();
    },
  };

  private step(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const items = [...this.querySelectorAll<HTMLElement>("button:enabled, a[href]")];
    items.at((items.indexOf(event.target as HTMLElement) + step) % items.length)?.focus();
  }

  override render() {
    const { label } = this;
    return html`<button class=${this.look} aria-haspopup="dialog" title=${label} @click=${this.open}>
        ${icon(this.icon)}<span>${label}</span>
      </button>
      <dialog aria-label=${label} @click=${this.closer} @keydown=${this.step}><slot></slot></dialog>`;
  }
}
