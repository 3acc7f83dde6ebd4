import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LinkList, warnIfLocal } from "../base/link-list.ts";
import { LiveQuery } from "../base/live-query.ts";
import { presenceTag } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t, title } from "../base/words.ts";
import { addressToShare } from "../client/links.ts";
import { PARTS, WHOLE } from "../client/overlay-parts.ts";

const GROUPS: Record<string, string> = { invite: "Players", spectator: "Spectators" };

/** The links that open this table: one to invite players, one for spectators, and each seat's own. */
@customElement("d6-links")
export class Links extends TableElement {
  static override styles = [common, LinkList.styles];

  private readonly links = new LiveQuery(this, "links", () => ({}));
  private readonly list = new LinkList(this);
  @state() private address?: string;

  protected override async firstUpdated(): Promise<void> {
    this.address = await addressToShare(this.table.client.address);
  }

  override render() {
    const { address } = this;
    if (!address) return nothing;
    const keys = this.links.answer?.keys ?? {};
    const seats = [...new Set(["invite", "spectator", ...Object.keys(keys)])].filter(
      (seat) => keys[seat] && seat !== "gm",
    );
    return html`<div class="stack">
      <p class="muted">${t("Send everyone the players' link. A player's own opens their seat anywhere.")}</p>
      ${warnIfLocal(address)}
      ${seats.map((seat) => this.seat(seat, `${address}#${keys[seat]}`))}
      ${keys.spectator && this.overlays((query) => `${address}?${query}#${keys.spectator}`)}
      ${keys.gm && this.list.row(t("GM (keep it to yourself)"), `${address}#${keys.gm}`, { secret: true, extras: [this.revoker("gm")] })}
    </div>`;
  }

  private overlays(linkTo: (query: string) => string) {
    const size = (pixels: readonly number[]) => html`<small class="figure">${pixels.join(" × ")}</small>`;
    const parts = Object.entries(PARTS).map(([part, pixels]) =>
      this.list.row(title(part), linkTo(`overlay=${part}`), { extras: [size(pixels)] }),
    );
    return html`${this.list.row(t("Overlay for OBS"), linkTo("overlay"), { extras: [size(WHOLE)] })}
      <details><summary>${t("The overlay in parts, to place apart")}</summary><div class="stack">${parts}</div></details>`;
  }

  private seat(seat: string, link: string) {
    const { seats } = this.table.state;
    const name = GROUPS[seat] ? t(GROUPS[seat]) : (seats[seat]?.name ?? seat);
    const online = this.table.client.presence.seats.includes(seat);
    const remove = () =>
      this.openForm("seat.remove", t("Remove {name}", { name }), { seat }, { replace_players_link: true });
    const remover = html`<button class="small" @click=${remove}>${t("Remove")}</button>`;
    const extras = GROUPS[seat] ? [this.revoker(seat)] : [presenceTag(online), this.revoker(seat), remover];
    return this.list.row(name, link, { extras });
  }

  private revoker(seat: string) {
    return this.commandButton(t("Revoke"), "seat.revoke", { seat }, "small");
  }
}
