import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import "./stance.ts";

/** On an NPC's turn: what the tactician would do, and the presses that play it. It is for the GM. */
@customElement("d6-tactician")
export class Tactician extends TableElement {
  static override styles = [
    common,
    css`
      div[role="group"] {
        display: grid;
        gap: 5px;
      }
      .row {
        flex-wrap: nowrap;
        align-items: stretch;
        gap: 4px;
      }
      button {
        flex: 1 1 auto;
        padding-inline: 6px;
        white-space: nowrap;
      }
      /* Room for a long sentence, so that the buttons under it seldom move. */
      p {
        flex: 1;
        min-height: 3.9em;
        font-size: 13px;
        line-height: 1.3;
        margin-right: 4px;
      }
      :host([compact]) {
        p {
          min-height: 2.6em;
        }
        button.large {
          min-height: 42px;
        }
      }
    `,
  ];

  private readonly proposal = new LiveQuery(this, "tactics.proposal", () => (this.npc ? {} : undefined));

  private get npc() {
    const { characters, combat } = this.table.state;
    const character = characters[combat?.turn ?? ""];
    return this.table.isGm && character?.npc ? character : undefined;
  }

  override render() {
    const { npc } = this;
    if (!npc) return nothing;
    const { answer, refusal } = this.proposal;
    const { id: proposal, text, goes_on, npc: isTheGms = true } = answer?.character === npc.id ? answer : {};
    const play = (op: "tactics.play" | "tactics.play_npcs", label: string, look = "") =>
      html`<button class=${look} ?disabled=${!proposal} @click=${() => this.send(op, { proposal })}>${label}</button>`;
    // The buttons come first, so that they stay where they are however long the sentence is.
    return html`<div role="group" aria-label=${t("Tactician")}>
      <div class="row">
        ${play("tactics.play", t("Play it"), "primary large")}
        ${goes_on ? this.commandButton(t("Take over"), "tactics.stop", {}) : nothing}
        ${isTheGms && !goes_on ? play("tactics.play_npcs", t("Play NPC turns")) : nothing}
      </div>
      <div class="row">
        <p>${text ?? refusal ?? t("Thinking…")} ${goes_on ? t("Play then goes on by itself.") : nothing}</p>
        <d6-stance compact .table=${this.table} .character=${npc.id}></d6-stance>
      </div>
    </div>`;
  }
}
