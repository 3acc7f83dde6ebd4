import { html } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { switchFor, switchStyles } from "../base/switch.ts";
import { t } from "../base/words.ts";
import { type ModuleListing, SHARED } from "../client/messages.ts";

/** The GM's switch for each module. It takes effect as it is ticked. */
@customElement("d6-module-switches")
export class ModuleSwitches extends TableElement {
  static override styles = [common, switchStyles];

  private readonly listing = new LiveQuery(this, "modules", () => ({}), { once: true });

  override render() {
    const option = ({ id: module, name, text }: ModuleListing) =>
      switchFor(name, text, this.table.isOn(module), (on) => this.send("module.set", { module, on }));
    return html`<div class="stack">
      <small>${t("Each one that is on has a panel under Campaign. Switching one off loses nothing.")}</small>
      ${this.listing.answer?.modules.filter(({ id }) => id !== SHARED).map(option)}
    </div>`;
  }
}
