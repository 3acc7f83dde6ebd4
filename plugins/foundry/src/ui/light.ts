import { css, html } from "lit";
import { customElement } from "lit/decorators.js";
import type { Seating } from "../seating.ts";
import { common, t } from "../shared.ts";
import { SeatedElement } from "./seated.ts";

export function statusOf({ light, table }: Seating): string {
  const playing = table?.isGm || table?.things.some((thing) => table.commands(thing));
  if (light === "online" && table?.client.slow) return t("Waiting for the server…");
  return {
    unlinked: t("Not connected"),
    waiting: t("Waiting for a GM"),
    connecting: t("Connecting…"),
    online: playing ? t("Connected") : t("Watching"),
    offline: t("Offline, reconnecting…"),
  }[light];
}

/** The connection light, which is also the way into the panel. */
@customElement("d6-foundry-light")
export class ConnectionLight extends SeatedElement {
  static override styles = [
    common,
    css`
      button {
        display: flex;
        align-items: center;
        gap: 8px;
        width: 100%;
        min-height: 28px;
        font-size: 12px;
        text-align: left;
      }
      i {
        flex: none;
        width: 9px;
        height: 9px;
        border-radius: 50%;
        background: var(--d6-warn);
      }
      i.online {
        background: var(--d6-good);
      }
      i.offline,
      i.unlinked {
        background: var(--d6-bad);
      }
    `,
  ];

  open!: () => void;

  override render() {
    const { seating } = this;
    return html`<button title=${seating.problem ?? t("Open the table")} @click=${this.open}>
      <i class=${seating.light === "online" && seating.table?.client.slow ? "" : seating.light}></i><b>d6table</b><span role="status">${statusOf(seating)}</span>
    </button>`;
  }
}
