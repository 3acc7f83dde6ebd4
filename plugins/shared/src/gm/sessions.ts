import { html } from "lit";
import { customElement, state } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { line, lines } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { exportTable } from "./export.ts";

/** What the GM does around an evening: game sessions, and files in and out. */
@customElement("d6-sessions")
export class Sessions extends TableElement {
  static override styles = common;

  @state() private exporting = false;

  private async export(): Promise<void> {
    this.exporting = true;
    await exportTable(this.table.client).finally(() => {
      this.exporting = false;
    });
  }

  override render() {
    const { clock } = this.table.state;
    const session = clock?.session ?? 0;
    const exporter = html`<button class="small" ?disabled=${this.exporting} @click=${() => this.attempt(this.export())}>
      ${t(this.exporting ? "Exporting…" : "Export the table")}
    </button>`;
    return html`<div class="stack">
      ${lines(t("Game session"), [
        clock?.in_session
          ? line(
              t("Session {session} is under way", { session }),
              t("Ending it gives out Character Points and settles Chi."),
              this.formButton(t("End session"), "session.end", {}, {}, "small"),
            )
          : line(
              t("Session {session} is next", { session: session + 1 }),
              t("Undo goes no further back than its start."),
              this.commandButton(t("Start session"), "session.start", {}, "small primary"),
            ),
      ])}
      ${lines(t("Files"), [
        line(t("The whole table"), t("With its history, secrets and all."), exporter),
        line(
          t("A character"),
          t("From the file that Export on a sheet gives."),
          this.formButton(t("Import a character"), "character.import", {}, {}, "small"),
        ),
      ])}
    </div>`;
  }
}
