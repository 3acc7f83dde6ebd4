import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { tag } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dotted, t } from "../base/words.ts";
import { SceneElement } from "./scenes.ts";

/** Marks the screen as backstage, with the ways out. At the live table it draws nothing. */
@customElement("d6-backstage-bar")
export class BackstageBar extends SceneElement {
  static override styles = [
    common,
    css`
      section {
        padding: 6px 12px;
        border-block: 2px solid var(--d6-secret);
        background: color-mix(in srgb, var(--d6-secret) 20%, var(--d6-panel));
      }
      .grow {
        flex-basis: 220px;
        min-width: 0;
      }
      b,
      small {
        display: block;
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      small {
        color: inherit;
      }
    `,
  ];

  override render() {
    const { live, state, encounter = "" } = this.table;
    const name = state.encounters[encounter]?.name;
    if (!name) return nothing;
    const { prompts, combat, characters } = live.state;
    const waiting = [combat?.turn, ...Object.values(prompts).map(({ character }) => character)];
    const isWanted = waiting.some((id) => characters[id ?? ""]?.owners?.length === 0);
    const hint = state.map && !state.map.entrance && t("The map has no entrance for the party yet.");
    return html`<section class="row" aria-label=${t("Backstage")}>
      <div class="grow">
        <b>${t("Backstage: {name}", { name })}</b>
        <small>${dotted(t("Only you see this"), hint)}</small>
      </div>
      ${isWanted ? tag(t("The table is waiting for you"), "warn") : nothing}
      <div class="row">
        <button class="small" @click=${() => live.showLive()}>${t("Back to the table")}</button>
        <button class="small primary" @click=${() => this.stage(encounter)}>${t("Put on stage")}</button>
      </div>
    </section>`;
  }
}
