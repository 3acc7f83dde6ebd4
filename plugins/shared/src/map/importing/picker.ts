import { css, html, nothing } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { TableElement } from "../../base/element.ts";
import { common } from "../../base/styles.ts";
import { t } from "../../base/words.ts";
import type { MapImported } from "../../generated/schema.ts";
import type { Progress } from "../../pictures/upload.ts";
import { metres } from "../shapes.ts";
import { loading } from "./loading.ts";

/** iOS greys out files whose endings it does not know unless every type is allowed, so there is no `accept`. */
@customElement("d6-map-import")
export class MapImport extends TableElement {
  static override styles = [
    common,
    css`
      :host {
        width: 420px;
        max-width: 100%;
      }
      .target {
        gap: 6px;
        padding: 10px;
        border: 1px dashed var(--d6-edge);
        border-radius: 3px;
        text-align: center;
      }
      .target.over {
        border-color: var(--d6-accent);
        background: color-mix(in srgb, var(--d6-accent) 10%, transparent);
      }
      .target > button {
        justify-self: center;
      }
      progress {
        accent-color: var(--d6-accent);
      }
      .refusal {
        text-align: start;
      }
    `,
  ];

  @state() private over = false;
  @query("input") private input!: HTMLInputElement;

  constructor() {
    super();
    loading.showIn(this);
  }

  private take(files?: FileList | null): void {
    if (files?.[0]) loading.start(this.table, files[0]);
    // A browser says nothing when the file that an input holds is chosen again.
    this.input.value = "";
  }

  private drag(event: DragEvent): void {
    event.preventDefault();
    this.over = event.type === "dragover";
    if (event.type === "drop") this.take(event.dataTransfer?.files);
  }

  override render() {
    const { attempt } = loading;
    const {
      name = "",
      progress,
      refusal,
      loaded,
      note,
    } = attempt?.encounter === this.table.encounter ? (attempt ?? {}) : {};
    const shown = loaded && loaded.width === this.table.state.map?.width;
    return html`<div class="target stack ${this.over ? "over" : ""}" @dragover=${this.drag} @dragleave=${this.drag}
      @drop=${this.drag}>
      <input type="file" hidden @change=${() => this.take(this.input.files)} />
      <p role="status" ?hidden=${!progress && !shown}>
        ${progress ? doing(progress, name) : shown ? `${summary(loaded, name)} ${note ?? ""}` : nothing}
      </p>
      ${refusal ? html`<p class="refusal" role="alert"><b>${name}</b>: ${refusal}</p>` : nothing}
      ${progress ? this.underWay(progress) : this.idle()}
    </div>`;
  }

  private idle() {
    const replacing = this.table.state.map ? t("It replaces this map, which undo brings back.") : "";
    return html`<button class="primary" @click=${() => this.input.click()}>${t("Choose a map file")}</button>
      <small>${t("Or drop one here: a picture (PNG, WebP, JPEG) or a Universal VTT file.")} ${replacing}</small>`;
  }

  /** Once the server is storing it, cancelling could come too late to be true. */
  private underWay({ stage, done, of }: Progress) {
    return html`<div class="row">
      <progress class="grow" aria-label=${t("Progress")} value=${done || nothing} max=${of}></progress>
      <button ?disabled=${stage === "storing"} @click=${() => loading.cancel()}>${t("Cancel")}</button>
    </div>`;
  }
}

function doing({ stage }: Progress, name: string): string {
  if (stage === "sending") return t("Sending {name}…", { name });
  return stage === "reading" ? t("Reading {name}…", { name }) : t("Saving {name}…", { name });
}

function summary({ width, height, walls }: MapImported, name: string): string {
  const size = t("Loaded {name}: {width} by {height}.", { name, width: metres(width), height: metres(height) });
  const { wall = 0, door = 0, window = 0, low = 0 } = walls;
  const counts = t("Walls: {wall}, doors: {door}, windows: {window}, low walls: {low}.", { wall, door, window, low });
  return Object.keys(walls).length ? `${size} ${counts}` : size;
}
