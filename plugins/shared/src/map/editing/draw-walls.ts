import { html } from "lit";
import { t } from "../../base/words.ts";
import type { Point, SeenWall } from "../../client/messages.ts";
import type { Tool } from "../tool.ts";
import { choices, WALL_KINDS } from "./choices.ts";
import { Sketch } from "./sketch.ts";

export class DrawWalls extends Sketch implements Tool {
  readonly id = "walls";
  readonly label = t("Walls and doors");
  readonly icon = "M3 5h18v14H3zM3 12h18M9 5v7m6 0v7";
  readonly shortcut = "w";
  private kind: SeenWall["kind"] = "wall";
  private shape: "line" | "box" = "line";

  /** A door or a window is one straight piece, which takes the place of the wall that it is drawn on. */
  private get isOpening(): boolean {
    return this.kind !== "wall" && this.kind !== "low";
  }

  protected get dragsBox(): boolean {
    return this.shape === "box" && !this.isOpening;
  }

  protected get corners(): [number, number] {
    return [2, this.isOpening ? 2 : Infinity];
  }

  protected get look(): string {
    return `wall ${this.kind}`;
  }

  protected send(points: Point[]) {
    return this.view.command("wall.add", { points, kind: this.kind, cut: this.isOpening });
  }

  panel() {
    const pick = (change: object) => {
      Object.assign(this, change).leave();
      this.view.requestUpdate();
    };
    const shapes = choices("Shape", { line: "Line", box: "Box" }, this.shape, (shape) => pick({ shape }));
    const hint = this.isOpening ? "Drag along a wall, or tap both ends." : "Drag, or tap each corner.";
    return html`<div class="row">
        ${choices("Kind", WALL_KINDS, this.kind, (kind) => pick({ kind }))} ${this.isOpening ? "" : shapes}
      </div>
      ${this.progress(t(hint))}`;
  }
}
