import { css, html, nothing, svg } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { EMBLEMS, emblemOf, type Kind, kindOf } from "./emblems.ts";

/** The part of the catalogue that lists each kind. */
export const SECTIONS = { character: "templates", landmate: "landmates", cover: "cover" } as const;

/** As large as the text round it, and in its colour. */
export const emblemIcon = (kind: Kind, emblem?: string) =>
  html`<svg class="emblem" viewBox="0 0 24 24" width="1em" height="1em" aria-hidden="true">
    ${svg`<path fill="currentColor" fill-rule="evenodd" d=${EMBLEMS[kind][emblemOf(kind, emblem)] ?? ""}></path>`}
  </svg>`;

/** Chooses what a thing's token shows, for everyone at the table. */
@customElement("d6-emblem-picker")
export class EmblemPicker extends TableElement {
  static override styles = [
    common,
    css`
      div {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(92px, 1fr));
        gap: 6px;
      }
      button {
        display: grid;
        align-content: start;
        justify-items: center;
        gap: 4px;
        padding: 8px 2px;
        font-size: 12px;
        white-space: normal;
      }
      button[aria-pressed="true"] {
        border-color: var(--d6-accent);
        color: var(--d6-accent);
      }
      .emblem {
        font-size: 36px;
      }
    `,
  ];

  @property() subject!: string;

  private async choose(kind: Kind, emblem: string): Promise<void> {
    const { subject } = this;
    const sent =
      kind === "character"
        ? this.send("character.update", { character: subject, emblem })
        : this.send("override", { target: subject, field: "emblem", value: emblem });
    if (await sent) this.request("d6-close", null);
  }

  override render() {
    const { table, subject } = this;
    const [thing, kind] = [table.thing(subject), kindOf(table.state, subject)];
    if (!thing || (kind !== "character" && !table.isGm)) return nothing;
    const choice = (emblem: string) =>
      html`<button aria-pressed=${emblem === thing.emblem} @click=${() => this.choose(kind, emblem)}>
        ${emblemIcon(kind, emblem)}${table.listedName(SECTIONS[kind], emblem)}
      </button>`;
    const listed = Object.keys(EMBLEMS[kind]).filter((emblem) => emblem in table.catalog[SECTIONS[kind]]);
    return html`<div role="group" aria-label=${t("Emblem")}>${listed.map(choice)}</div>`;
  }
}
