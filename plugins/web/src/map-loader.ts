import { css, html, LitElement } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { common } from "../../shared/src/base/styles.ts";
import type { Table } from "../../shared/src/base/table.ts";
import { t } from "../../shared/src/base/words.ts";

/** Fetches the map's script when the map is first shown. */
@customElement("d6-map-loader")
export class MapLoader extends LitElement {
  static override styles = [
    common,
    css`
      :host {
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 1fr);
      }
      .stack {
        place-self: center;
        text-align: center;
      }
    `,
  ];

  @property({ attribute: false }) table!: Table;
  @property() character?: string;
  @state() private script: "loading" | "loaded" | "failed" = "loading";

  protected override async firstUpdated(): Promise<void> {
    this.script = await import("../../shared/src/map/index.ts").then(
      () => "loaded",
      () => "failed",
    );
  }

  override render() {
    if (this.script === "loaded") return html`<d6-map .table=${this.table} .character=${this.character}></d6-map>`;
    if (this.script === "loading") return html`<p class="stack caption">${t("Loading the map")}</p>`;
    // A browser remembers a failed import until the page is loaded again.
    return html`<div class="stack" role="alert">
      <p>${t("The map could not be fetched from the server.")}</p>
      <button @click=${() => location.reload()}>${t("Reload the page")}</button>
    </div>`;
  }
}
