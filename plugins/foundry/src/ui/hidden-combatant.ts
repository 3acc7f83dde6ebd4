import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { common, dotted, emblemIcon, t, title } from "../shared.ts";
import { SeatedElement } from "./seated.ts";

/** A row of the tracker for someone the players do not know of. */
@customElement("d6-foundry-hidden-combatant")
export class HiddenCombatant extends SeatedElement {
  static override styles = [
    common,
    css`
      .row {
        flex-wrap: nowrap;
        padding: 6px 8px;
        border: 1px dashed var(--d6-secret);
        background: var(--d6-panel);
      }
      .row[aria-current="true"] {
        border-style: solid;
        background: color-mix(in srgb, var(--d6-secret) 28%, var(--d6-panel));
      }
      .emblem {
        flex: none;
        color: var(--d6-secret);
        font-size: 30px;
      }
      small {
        display: block;
      }
    `,
  ];

  subject!: string;

  override render() {
    const { seating, subject } = this;
    const { table } = seating;
    const thing = table?.thing(subject);
    if (!table || !thing) return nothing;
    const { name, emblem, hidden, wound_state = "" } = thing;
    const acting = table.state.combat?.turn === subject;
    const reveal = () => seating.send("override", { target: subject, field: "hidden", value: false });
    return html`<div class="row" aria-current=${acting}>
      ${emblemIcon("character", emblem)}
      <div class="grow">
        <b>${name}</b>
        <small>${dotted(acting && t("Their turn"), t(hidden ? "Hidden" : "Not yet seen"), title(wound_state))}</small>
      </div>
      ${hidden && table.isGm ? html`<button class="small" @click=${reveal}>${t("Reveal")}</button>` : nothing}
    </div>`;
  }
}
