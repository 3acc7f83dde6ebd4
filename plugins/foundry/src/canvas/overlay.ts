import { css, html, nothing } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Board } from "../ports.ts";
import { common, t } from "../shared.ts";
import { SeatedElement } from "../ui/seated.ts";
import type { Windows } from "../ui/windows.ts";
import "./ground.ts";
import type { Ground } from "./ground.ts";
import type { Scenes } from "./ports.ts";
import type { Question, SceneSync } from "./sync.ts";

/** What is drawn over Foundry's canvas, and the GM's questions about the map. */
@customElement("d6-foundry-overlay")
export class Overlay extends SeatedElement {
  static override styles = [
    common,
    css`
      d6-foundry-ground {
        position: fixed;
        z-index: 1;
        inset: 0;
        pointer-events: none;
      }
      /* The panel is open when a world is first linked, and would cover it. */
      .question {
        position: fixed;
        z-index: 9000;
        inset: 140px 0 auto;
        width: min(400px, 100vw - 16px);
        margin: auto;
        padding: 12px 16px 16px;
        border: 1px solid var(--d6-edge);
        border-top: 3px solid var(--d6-accent);
        background: var(--d6-panel);
        box-shadow: 0 8px 32px #0007;
      }
      .question div {
        display: grid;
        gap: 3px;
      }
    `,
  ];

  board!: Board;
  scenes!: Scenes;
  windows!: Windows;
  /** For a GM. */
  @state() sync?: SceneSync;
  /** The GM has asked which scene is the map. */
  @state() private asked = false;
  @state() private busy = false;
  @query("d6-foundry-ground") ground?: Ground;

  ask(): void {
    this.asked = !this.asked;
  }

  redraw(): void {
    this.requestUpdate();
    this.ground?.requestUpdate();
  }

  private async choose(choose: () => Promise<unknown>): Promise<void> {
    this.busy = true;
    try {
      await this.seating.attempt(choose);
    } finally {
      this.busy = this.asked = false;
    }
  }

  private question({ text, choices }: Question) {
    const disabled = this.busy || this.seating.light !== "online";
    return html`<section class="question stack" aria-label=${t("The table's map")}>
      <p role="status"><b>${text}</b></p>
      ${choices.map(
        ({ label, detail, choose }) =>
          html`<div><button ?disabled=${disabled} @click=${() => this.choose(choose)}>${label}</button>${detail && html`<small>${detail}</small>`}</div>`,
      )}
    </section>`;
  }

  override render() {
    const { seating, board, scenes, windows, sync } = this;
    const { table } = seating;
    if (!table) return nothing;
    const question = sync?.question ?? (this.asked ? sync?.whichMap() : undefined);
    const ground = html`<d6-foundry-ground .table=${table} .seating=${seating} .board=${board} .scenes=${scenes} .windows=${windows}></d6-foundry-ground>`;
    return html`${keyed(table, ground)}${question && this.question(question)}`;
  }
}
