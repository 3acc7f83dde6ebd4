import { mdiFlagCheckered, mdiPlay, mdiScriptTextOutline, mdiSwordCross } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { iconButton } from "../base/icon.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { BEFORE_A_FIGHT } from "../places.ts";

/** While there is no fight: where the evening stands, and the likely thing to do next. */
@customElement("d6-next-step")
export class NextStep extends TableElement {
  static override styles = [
    common,
    css`
      section {
        display: flex;
        flex-wrap: wrap;
        gap: 4px;
        margin-bottom: 10px;
      }
      h2,
      .large {
        flex-basis: 100%;
      }
      button {
        flex: 1 1 auto;
        font-size: 13px;
      }
      @media (max-width: 1039px) {
        section {
          flex-wrap: nowrap;
          margin-bottom: 6px;
        }
        h2.ruled,
        button:not(.large) > span {
          position: absolute;
          clip-path: inset(50%);
        }
        button {
          flex: 0 0 44px;
        }
        button.large {
          flex: 1;
          min-height: 42px;
        }
      }
    `,
  ];

  private startFight(look = "") {
    const start = () => {
      const able = this.table.characters.filter(
        ({ wound_state, side }) => wound_state !== "dead" && side !== "neutral",
      );
      this.openForm("combat.start", t("Start a fight"), {}, { combatants: able.map(({ id }) => id) });
    };
    return iconButton(t("Start a fight"), mdiSwordCross, start, look);
  }

  private recap(look = "") {
    const content = html`<d6-recap .table=${this.table}></d6-recap>`;
    const open = () => this.request("d6-open", { heading: t("Recap"), content });
    return iconButton(t("Last session"), mdiScriptTextOutline, open, look);
  }

  override render() {
    const { isGm, state } = this.table;
    const { session = 0, in_session } = state.clock ?? {};
    const between = session > 0 && !in_session;
    if (!isGm && !between) return nothing;
    const begin = (look = "") =>
      iconButton(t("Begin session {next}", { next: session + 1 }), mdiPlay, () => this.send("session.start", {}), look);
    const end = iconButton(t("Wrap up"), mdiFlagCheckered, () => this.openForm("session.end", t("End session")));
    const steps = !isGm
      ? [this.recap("large")]
      : between
        ? [begin("primary large"), this.recap(), this.startFight()]
        : [this.startFight("primary large"), this.drawPlace(BEFORE_A_FIGHT), in_session ? end : begin()];
    const moment = in_session ? t("Session {session}", { session }) : t(between ? "Between sessions" : "Preparing");
    return html`<section aria-label=${t("Next step")}><h2 class="ruled">${moment}</h2>${steps}</section>`;
  }
}
