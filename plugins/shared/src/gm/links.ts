import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { qrCode } from "../base/qr-code.ts";
import { presenceTag } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { addressToShare, isLoopback } from "../client/links.ts";

const GROUPS: Record<string, string> = { invite: "Players", spectator: "Spectators" };

/** The links that open this table: one to invite players, one for spectators, and each seat's own. */
@customElement("d6-links")
export class Links extends TableElement {
  static override styles = [
    common,
    css`
      input {
        font-size: 12px;
      }
      svg {
        width: min(240px, 100%);
        justify-self: center;
      }
      section.stack {
        gap: 4px;
      }
    `,
  ];

  private readonly links = new LiveQuery(this, "links", () => ({}));
  @state() private copied?: string;
  /** One code at a time, so that a camera cannot take the wrong one. */
  @state() private scanning?: string;

  @state() private address?: string;

  protected override async firstUpdated(): Promise<void> {
    this.address = await addressToShare(this.table.client.address);
  }

  private async copy(link: string, input?: HTMLInputElement | null): Promise<void> {
    input?.select();
    // Plain http has no clipboard API.
    if (navigator.clipboard) await navigator.clipboard.writeText(link);
    else this.ownerDocument.execCommand("copy");
    this.copied = link;
  }

  override render() {
    const { address } = this;
    if (!address) return nothing;
    const keys = this.links.answer?.keys ?? {};
    const seats = [...new Set(["invite", "spectator", ...Object.keys(keys)])].filter(
      (seat) => keys[seat] && seat !== "gm",
    );
    const local = t(
      "These links work on this machine only. Start the server with --share, or open the table by its network address.",
    );
    return html`<div class="stack">
      <p class="muted">${t("Send everyone the players' link. A player's own opens their seat anywhere.")}</p>
      ${isLoopback(new URL(address)) ? html`<p class="refusal">${local}</p>` : nothing}
      ${seats.map((seat) => this.seat(seat, `${address}#${keys[seat]}`))}
      ${keys.spectator && this.link(t("Overlay for OBS"), `${address}?overlay#${keys.spectator}`)}
      ${keys.gm && this.link(t("GM (keep it to yourself)"), `${address}#${keys.gm}`, { secret: true, extras: [this.revoker("gm")] })}
    </div>`;
  }

  private seat(seat: string, link: string) {
    const { seats } = this.table.state;
    const name = GROUPS[seat] ? t(GROUPS[seat]) : (seats[seat]?.name ?? seat);
    const online = this.table.client.presence.seats.includes(seat);
    const remove = () =>
      this.openForm("seat.remove", t("Remove {name}", { name }), { seat }, { replace_players_link: true });
    const remover = html`<button class="small" @click=${remove}>${t("Remove")}</button>`;
    const extras = GROUPS[seat] ? [this.revoker(seat)] : [presenceTag(online), this.revoker(seat), remover];
    return this.link(name, link, { extras });
  }

  private revoker(seat: string) {
    return this.commandButton(t("Revoke"), "seat.revoke", { seat }, "small");
  }

  private link(name: string, link: string, { extras = [] as unknown[], secret = false } = {}) {
    const scanning = this.scanning === link;
    const copy = ({ target }: Event) => this.copy(link, (target as Element).parentElement?.querySelector("input"));
    const toggle = () => {
      this.scanning = scanning ? undefined : link;
    };
    const field = html`<input class="grow figure" aria-label=${t("Link")} readonly .value=${link} />
      <button @click=${copy}>${t(this.copied === link ? "Copied" : "Copy")}</button>`;
    return html`<section class="stack" aria-label=${name}>
      <div class="row"><h3 class="grow">${name}</h3>${extras}</div>
      <div class="row">
        ${secret && !scanning ? nothing : field}
        <button aria-expanded=${scanning} @click=${toggle}>${t(secret ? "Show link and QR code" : "QR code")}</button>
      </div>
      ${scanning ? qrCode(link, t("QR code: {name}", { name })) : nothing}
    </section>`;
  }
}
