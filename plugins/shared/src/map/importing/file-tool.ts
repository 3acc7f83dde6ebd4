import { html } from "lit";
import { t } from "../../base/words.ts";
import type { MapImported } from "../../generated/schema.ts";
import type { MapView, Tool } from "../tool.ts";
import { loading } from "./loading.ts";
import "./picker.ts";

/** Takes a file dropped anywhere on the map, and goes on to the scale when a plain picture has arrived. */
export class FileTool implements Tool {
  readonly id = "file";
  readonly label = t("Map file");
  readonly icon = "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15 9h.01";
  readonly prepares = true;
  private followed = loading.attempt?.loaded;

  constructor(private readonly view: MapView) {
    loading.showIn(view);
    view.addController({ hostUpdated: () => this.follow(loading.attempt?.loaded) });
    view.addEventListener("dragover", (event) => this.catchStray(event));
    view.addEventListener("drop", (event) => this.catchStray(event));
  }

  receive({ files: [file] }: DataTransfer): boolean {
    if (!file) return false;
    loading.start(this.view.table, file);
    this.view.use(this.id);
    return true;
  }

  panel() {
    return html`<d6-map-import .table=${this.view.table}></d6-map-import>`;
  }

  /** A file that misses its target would be opened by the browser, in place of the table. */
  private catchStray(event: DragEvent): void {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop" && this.view.table.isGm) this.receive(event.dataTransfer);
  }

  /** The map comes over another connection than the upload's answer, and either may be first. */
  private follow(loaded?: MapImported): void {
    const { encounter, state } = this.view.table;
    if (!loaded || loaded === this.followed) return;
    if (loading.attempt?.encounter !== encounter || state.map?.width !== loaded.width) return;
    this.followed = loaded;
    this.view.use(loaded.needs_scale ? "scale" : this.id);
  }
}
