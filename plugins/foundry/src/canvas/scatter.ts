import { nothing, type ReactiveController, svg } from "lit";
import { dot, type Entry, label, line, metres, metresBetween, type Surface, t } from "../shared.ts";

/** In milliseconds. It outlasts the blast, since those who are caught have yet to react. */
const LASTS = 12_000;

/** Where the last grenade came down, and how far that was from where it was thrown. */
export class Scatter implements ReactiveController {
  private shown?: Entry;
  private seq?: number;
  private fading?: ReturnType<typeof setTimeout>;

  constructor(private readonly view: Surface) {
    view.addController(this);
  }

  hostUpdate(): void {
    const { log, seq } = this.view.table.client;
    const since = this.seq ?? seq;
    this.seq = seq;
    const fresh = since < seq ? log.filter((entry) => entry.seq > since) : [];
    if (fresh.some(({ undone }) => undone === this.shown?.seq)) this.shown = undefined;
    const blast = fresh.findLast(({ point }) => point);
    if (!blast) return;
    this.shown = blast;
    clearTimeout(this.fading);
    this.fading = setTimeout(() => {
      this.shown = undefined;
      this.view.requestUpdate();
    }, LASTS);
  }

  render() {
    const [{ view }, { point, aimed, reach }] = [this, this.shown ?? ({} as Partial<Entry>)];
    if (!point) return nothing;
    const words = aimed
      ? t("Scattered {distance}", { distance: metres(metresBetween(aimed, point)) })
      : t("Lands here");
    return svg`<g role="img" aria-label=${words}>
      <circle class="area ring warn" cx=${point[0]} cy=${point[1]} r=${reach ?? 0}></circle>
      ${aimed && svg`<path class="guide warn" d=${line([aimed, point])}></path>${dot(view, aimed, "plain")}`}
      ${dot(view, point, "warn")}${label(view, point, words, "solid warn")}
    </g>`;
  }
}
