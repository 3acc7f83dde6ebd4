import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { common, type Table, t } from "../shared.ts";
import { statusOf } from "./light.ts";
import { SeatedElement } from "./seated.ts";

/** What is in each of our windows: its content once there is a table, and until then the way to one. */
@customElement("d6-foundry-window")
export class WindowContent extends SeatedElement {
  static override styles = [
    common,
    css`
      :host {
        display: flex;
        flex: 1;
        flex-direction: column;
        min-height: 0;
        background: var(--d6-panel);
        /* A refusal is drawn in this window, and not at the screen's edge where another could cover it. */
        contain: layout;
      }
      d6-stage {
        flex: 1;
        min-height: 0;
        padding: 12px 16px 16px;
        overflow-y: auto;
      }
      .door {
        padding: 20px;
      }
    `,
  ];

  content!: (table: Table) => unknown;

  private paste(event: SubmitEvent): void {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    this.seating.paste(String(new FormData(form).get("link")));
    form.reset();
  }

  override render() {
    const { table, problem, caution } = this.seating;
    const notice = problem ?? caution;
    return html`${notice ? html`<p class="refusal" role="alert">${notice}</p>` : nothing}
    ${table && html`<d6-connection-status .table=${table}></d6-connection-status>`}
    ${table ? keyed(table, html`<d6-stage>${this.content(table)}</d6-stage>`) : this.door()}`;
  }

  private door() {
    const { seating } = this;
    const { user } = seating.host;
    const advice = user.isGm
      ? t("Paste the GM's link that the d6table server prints. It stays in this browser, and players need none.")
      : t("You are seated as soon as a GM is connected. If you were given a link, you can paste it instead.");
    return html`<form class="door stack" @submit=${this.paste}>
      <h2>${statusOf(seating)}</h2>
      <p>${advice}</p>
      <div class="row">
        <input class="grow" name="link" type="password" autocomplete="off" required aria-label=${t("Link")} placeholder="http://host:8766/#KEY" />
        <button class="primary">${t("Connect")}</button>
        ${seating.light === "unlinked" && seating.host.place() ? html`<button type="button" @click=${() => seating.start()}>${t("Try again")}</button>` : nothing}
      </div>
    </form>`;
  }
}
