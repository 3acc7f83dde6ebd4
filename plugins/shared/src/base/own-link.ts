import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { addressToShare } from "../client/links.ts";
import { TableElement } from "./element.ts";
import { LinkList, warnIfLocal } from "./link-list.ts";
import { qrCode } from "./qr-code.ts";
import { common } from "./styles.ts";
import { t } from "./words.ts";

/** This seat's own link as a QR code, to carry it to a phone. */
@customElement("d6-own-link")
export class OwnLink extends TableElement {
  static override styles = [common, LinkList.styles];

  private readonly list = new LinkList(this);
  @state() private address?: string;

  protected override async firstUpdated(): Promise<void> {
    this.address = await addressToShare(this.table.client.address);
  }

  override render() {
    const { address } = this;
    if (!address) return nothing;
    const link = `${address}#${this.table.client.key}`;
    return html`<div class="stack">
      <p>${t("Scan this with your phone's camera. It opens your seat, so keep it to yourself.")}</p>
      ${warnIfLocal(address)}
      <div class="link stack">
        ${qrCode(link, t("QR code: your seat"))}
        <div class="row">${this.list.field(link)}</div>
      </div>
    </div>`;
  }
}
