import { html } from "lit";
import { t } from "../../base/words.ts";
import type { Point } from "../../client/messages.ts";
import type { Tool } from "../tool.ts";
import { choices } from "./choices.ts";
import { Sketch } from "./sketch.ts";

const HINT = "Drag a box, or tap each corner.";

abstract class DrawArea extends Sketch {
  protected readonly dragsBox = true;
  protected readonly corners: [number, number] = [3, Infinity];
  protected readonly look = "area";

  /** An outline closes by itself, so its first point is not repeated. */
  protected outline(points: Point[]): Point[] {
    return String(points[0]) === String(points.at(-1)) ? points.slice(0, -1) : points;
  }
}

export class DrawZones extends DrawArea implements Tool {
  readonly id = "zones";
  readonly label = t("Smoke and darkness");
  readonly icon = "M7 18a4 4 0 0 1-.5-8 6 6 0 0 1 11.5 1 3.5 3.5 0 0 1-.5 7z";
  readonly shortcut = "z";
  private situation = "light-smoke";

  protected send(points: Point[]) {
    return this.view.command("zone.add", { points: this.outline(points), situation: this.situation });
  }

  panel() {
    const { table } = this.view;
    const listed = Object.entries(table.catalog.situations).filter(
      ([, { group }]) => group === "smoke" || group === "light",
    );
    const names = Object.fromEntries(listed.map(([id]) => [id, table.listedName("situations", id)]));
    const pick = (situation: string) => {
      this.situation = situation;
      this.view.requestUpdate();
    };
    return html`${choices("Situation", names, this.situation, pick)} ${this.progress(t(HINT))}`;
  }
}

export class DrawFog extends DrawArea implements Tool {
  readonly id = "fog";
  readonly label = t("Fog");
  readonly icon = "M3 8h13m3 0h2M3 12h3m3 0h12M3 16h11m3 0h4";
  readonly shortcut = "f";
  private op: "fog.reveal" | "fog.cover" = "fog.reveal";

  offered(): boolean {
    return this.view.map.fog;
  }

  protected send(points: Point[]) {
    return this.view.command(this.op, { points: this.outline(points) });
  }

  panel() {
    const { view } = this;
    const pick = (op: typeof this.op) => {
      this.op = op;
      view.requestUpdate();
    };
    return html`<div class="row">
        ${choices("Fog", { "fog.reveal": "Reveal", "fog.cover": "Cover" }, this.op, pick)}
        <button class="small" @click=${() => view.command("fog.reset", {})}>${t("Forget all that was explored")}</button>
      </div>
      ${this.progress(t(HINT))}`;
  }
}
