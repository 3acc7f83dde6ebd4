import { mdiChartBar, mdiDiceMultiple, mdiMovieOpen, mdiPlus, mdiTune, mdiUndo } from "@mdi/js";
import { css, html } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { icon, iconButton } from "../base/icon.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { rehearsalDialog } from "./rehearsal-dialog.ts";

/** The GM's hold on the table as a whole: who is in the scene, the clock, the options, the links and undo. */
@customElement("d6-gm-tools")
export class GmTools extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        container-type: inline-size;
      }
      .row {
        flex-wrap: nowrap;
        gap: 2px;
        white-space: nowrap;
      }
      .row > * {
        flex: none;
      }
      .row > .undo {
        flex: 0 1 auto;
        justify-content: start;
        min-width: 78px;
        max-width: 380px;
      }
      .undo small {
        overflow: hidden;
        font-weight: 400;
        text-overflow: ellipsis;
      }
      @container (max-width: 490px) {
        .row > button:not(.undo) > span {
          position: absolute;
          clip-path: inset(50%);
        }
      }
    `,
  ];

  private readonly next = new LiveQuery(this, "undo.next", () => ({}));

  private addMenu() {
    return html`<d6-menu label=${t("Add…")} look="quiet" .icon=${mdiPlus}>
      ${this.formButton(t("Add NPC"), "character.create", {}, { npc: true })}
      ${this.formButton(t("Add squad"), "squad.create", { npc: true }, { count: 3 })}
      ${this.formButton(t("Add landmate"), "landmate.create")} ${this.formButton(t("Add cover"), "cover.create")}
    </d6-menu>`;
  }

  private liveTools() {
    const { table } = this;
    const ask = () => this.openForm("roll.request", t("Ask for a roll"));
    return html`${iconButton(t("Ask for a roll"), mdiDiceMultiple, ask, "quiet")}
      <d6-menu label=${t("Table")} look="quiet" .icon=${mdiTune}>
        ${this.dialogButton(t("Links"), html`<d6-links .table=${table}></d6-links>`)}
        ${this.formButton(t("Advance clock"), "clock.advance")}
        ${this.dialogButton(t("Sessions and files"), html`<d6-sessions .table=${table}></d6-sessions>`)}
        <p class="caption">${t("Rules")}</p>
        ${this.dialogButton(t("Table options"), html`<d6-options .table=${table}></d6-options>`)}
        ${this.formButton(t("House content"), "content.load")}
        ${this.dialogButton(t("Modules"), html`<d6-module-switches .table=${table}></d6-module-switches>`)}
      </d6-menu>`;
  }

  override render() {
    const { table } = this;
    const { answer } = this.next;
    // Sending the `seq` shown means that a change arriving meanwhile is never undone unseen.
    const undo = () => this.send("undo", { seq: answer?.seq });
    const rehearse = () => this.request("d6-open", rehearsalDialog(table, table.encounter));
    const current = answer && answer.as_of >= table.client.seq;
    const more = answer?.more ? t("{count} things: ", { count: answer.more + 1 }) : "";
    const text = answer ? more + answer.text : t("Nothing to undo");
    const scenes = () =>
      this.request("d6-open", { heading: t("Scenes"), content: html`<d6-scenes .table=${table.live}></d6-scenes>` });
    return html`<div class="row">
      ${iconButton(t("Scenes"), mdiMovieOpen, scenes, "quiet")} ${this.addMenu()}
      ${table.encounter ? iconButton(t("Rehearse"), mdiChartBar, rehearse, "quiet") : this.liveTools()}
      <button class="quiet undo" ?disabled=${!current} title=${this.next.refusal ?? text} @click=${undo}>
        ${icon(mdiUndo)}${t("Undo")} <small>${text}</small>
      </button>
    </div>`;
  }
}
