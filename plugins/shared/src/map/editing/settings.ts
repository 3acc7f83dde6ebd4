import { html, nothing, svg } from "lit";
import type { Dialog } from "../../base/element.ts";
import { t } from "../../base/words.ts";
import { dot, label } from "../shapes.ts";
import type { MapView, Pointer, Tool } from "../tool.ts";
import { onGrid } from "./snapping.ts";

/** The map's size, grid and fog, and where the party comes in. */
export class Settings implements Tool {
  readonly id = "settings";
  readonly label = t("Entrance and size");
  readonly icon = "M14 4h6v16h-6M3 12h12m-4-4 4 4-4 4";
  readonly shortcut = "e";
  readonly prepares = true;

  constructor(private readonly view: MapView) {}

  tap(pointer: Pointer): void {
    this.view.command("map.set", { entrance: onGrid(this.view, pointer) });
  }

  labels() {
    const { view } = this;
    const { entrance } = view.map;
    return entrance ? svg`${dot(view, entrance, "good")}${label(view, entrance, t("Entrance"), "good")}` : nothing;
  }

  panel() {
    const { view } = this;
    const { fog } = view.map;
    return html`<div class="row">
        <div class="choices">
          <button class="small" aria-pressed=${fog} @click=${() => view.command("map.set", { fog: !fog })}>${t("Fog")}</button>
        </div>
        <button class="small" @click=${() => this.resize()}>${t("Size and grid")}</button>
        <button class="small" @click=${() => view.command("map.clear", {})}>${t("Remove the map")}</button>
      </div>
      <small>${t("Tap where the party arrives when this scene goes on stage.")}</small>`;
  }

  private resize(): void {
    const { table, map } = this.view;
    const [heading, { width, height, grid }] = [t("Size and grid"), map];
    const content = html`<d6-form .table=${table} op="map.set" .start=${{ width, height, grid }}
      .asked=${["width", "height", "grid"]} .opener=${heading}></d6-form>`;
    this.view.dispatchEvent(
      new CustomEvent<Dialog>("d6-open", { detail: { heading, content }, bubbles: true, composed: true }),
    );
  }
}
