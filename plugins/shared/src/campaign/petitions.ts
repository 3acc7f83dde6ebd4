import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { SHARED } from "../client/messages.ts";
import type { Row } from "../generated/schema.ts";
import { PanelElement } from "./actions.ts";
import { waitingStyles } from "./waiting.styles.ts";

const petitionOf = ({ actions }: Row) => actions?.[0]?.args?.petition;

/** What waits for the GM's approval, lifted out of the shared panel to where it cannot be missed. */
@customElement("d6-petitions")
export class Petitions extends PanelElement {
  static override styles = [
    common,
    waitingStyles,
    css`
      section.asked {
        border: 2px solid var(--d6-warn);
        background: color-mix(in srgb, var(--d6-warn) 10%, var(--d6-panel));
      }
      h2.caption {
        color: var(--d6-warn);
      }
      li {
        padding-block: 3px;
      }
      .refused {
        flex-basis: 100%;
      }
    `,
  ];

  private readonly panel = new LiveQuery(this, "module.panel", () => ({ module: SHARED }), { paced: true });

  override render() {
    const { isGm, petitions } = this.table;
    const rows = (this.panel.answer?.blocks ?? [])
      .flatMap(({ rows = [] }) => rows)
      .filter((row) => petitions.includes(String(petitionOf(row))));
    if (!rows.length) return nothing;
    const heading = t(isGm ? "For your approval" : "Waiting for the GM");
    const petition = (row: Row) => html`<li class="row">
      <p class="grow"><b>${row.cells[0]}:</b> ${row.cells.slice(1).join(" ")}</p>
      ${row.actions?.map((each) => this.actionButton(each, row))} ${this.reasons(row.actions)}
    </li>`;
    return html`<section class=${isGm ? "asked" : ""} aria-label=${heading}>
      <h2 class="caption">${heading}</h2>
      <ul>${repeat(rows, petitionOf, petition)}</ul>
    </section>`;
  }
}
