import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { rehearsalDialog } from "./rehearsal-dialog.ts";
import "./scenes.ts";

/** The GM's hold on the table as a whole: who is in the scene, the clock, the options, the links and undo. */
@customElement("d6-gm-tools")
export class GmTools extends TableElement {
  static override styles = [
    common,
    css`
      .undo {
        display: flex;
        flex: 1 1 130px;
        align-items: center;
        gap: 8px;
        min-width: 0;
        max-width: 460px;
        margin-left: auto;
        white-space: nowrap;
      }
      @media (max-width: 1039px) {
        .row {
          flex-wrap: nowrap;
          overflow-x: auto;
          scrollbar-width: thin;
        }
        .row > * {
          flex: none;
        }
        .row > .undo {
          order: -1;
          width: 170px;
        }
      }
      .undo small {
        overflow: hidden;
        font-weight: 400;
        text-overflow: ellipsis;
      }
    `,
  ];

  private readonly next = new LiveQuery(this, "undo.next", () => ({}));

  private liveTools() {
    const { table } = this;
    return html`${this.formButton(t("Ask for a roll"), "roll.request", {}, {}, "small")}
      ${this.formButton(t("Advance clock"), "clock.advance", {}, {}, "small")}
      ${this.dialogButton(t("Table options"), html`<d6-options .table=${table}></d6-options>`, "small")}
      ${this.formButton(t("House content"), "content.load", {}, {}, "small")}
      ${this.dialogButton(t("Modules"), html`<d6-module-switches .table=${table}></d6-module-switches>`, "small")}
      ${this.dialogButton(t("Sessions and files"), html`<d6-sessions .table=${table}></d6-sessions>`, "small")}
      ${this.dialogButton(t("Links"), html`<d6-links .table=${table}></d6-links>`, "small")}`;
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
    return html`<div class="row">
      ${this.dialogButton(t("Scenes"), html`<d6-scenes .table=${table.live}></d6-scenes>`, "small")}
      <button class="small" @click=${rehearse}>${t("Rehearse")}</button>
      ${this.formButton(t("Add NPC"), "character.create", {}, { npc: true }, "small")}
      ${this.formButton(t("Add squad"), "squad.create", { npc: true }, { count: 3 }, "small")}
      ${this.formButton(t("Add landmate"), "landmate.create", {}, {}, "small")}
      ${this.formButton(t("Add cover"), "cover.create", {}, {}, "small")}
      ${table.encounter ? nothing : this.liveTools()}
      <button class="small undo" ?disabled=${!current} title=${this.next.refusal ?? text} @click=${undo}>
        ${t("Undo")} <small>${text}</small>
      </button>
    </div>`;
  }
}
