import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { SheetPool } from "../client/messages.ts";
import { followVisibility, visibilityOf } from "../log/visibility.ts";

const MOST = 6;

/** A character's best-trained skills, each rolled at one tap, for when the map is in front of their sheet. */
@customElement("d6-quick-rolls")
export class QuickRolls extends TableElement {
  static override styles = [
    common,
    css`
      div {
        display: grid;
        grid-template-columns: 1fr 1fr;
        gap: 3px;
        margin-bottom: 10px;
      }
      button {
        display: flex;
        align-items: center;
        gap: 6px;
        min-width: 0;
        min-height: 32px;
        padding: 0 8px;
        font-size: 13px;
        text-align: left;
        white-space: nowrap;
        outline-offset: -2px;
      }
      .grow {
        overflow: hidden;
        text-overflow: ellipsis;
      }
      b {
        color: var(--d6-accent);
      }
      @media (max-width: 1039px) {
        h2.ruled {
          display: none;
        }
        div {
          display: flex;
          margin-bottom: 6px;
          overflow-x: auto;
          scrollbar-width: none;
        }
        button {
          flex: none;
          min-height: 38px;
        }
      }
    `,
  ];

  @property() character!: string;
  private readonly sheet = new LiveQuery(this, "sheet", () => ({ character: this.character }), { paced: true });

  constructor() {
    super();
    followVisibility(this);
  }

  override render() {
    const { table, character } = this;
    const { skills = {} } = table.thing(character) ?? {};
    const { answer, answered } = this.sheet;
    if (!answer || answered?.character !== character) return nothing;
    const best = Object.entries(answer.pools)
      .filter(([id]) => id in skills)
      .toSorted(([one], [other]) => (skills[other] ?? 0) - (skills[one] ?? 0));
    const visibility = visibilityOf(table);
    const roll = ([skill, { name, dice }]: [string, SheetPool]) =>
      html`<button @click=${() => this.send("roll", { character, skill, visibility })}>
        <span class="unseen">${t("Roll")}</span> <span class="grow">${name}</span> <b class="figure">${dice}D</b>
      </button>`;
    return html`<h2 class="ruled">${t("Roll")}</h2><div role="group" aria-label=${t("Quick rolls")}>${best.slice(0, MOST).map(roll)}</div>`;
  }
}
