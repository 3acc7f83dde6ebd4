import { mdiPrinter } from "@mdi/js";
import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { iconButton } from "../base/icon.ts";
import { askForReload } from "../base/loading.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";

/** A menu's button, which fetches the printed sheet's script when it is pressed. */
@customElement("d6-print-button")
export class PrintButton extends TableElement {
  static override styles = common;

  @property() subject!: string;

  private async print(): Promise<void> {
    await this.table.loadSchema();
    const { printSheet } = await import("./print.ts").catch(askForReload);
    await printSheet(this.table, this.subject);
  }

  override render() {
    return html`${iconButton(t("Print"), mdiPrinter, () => this.attempt(this.print()), "item")}`;
  }
}
