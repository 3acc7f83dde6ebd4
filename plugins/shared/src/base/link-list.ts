/** Links to pass on, each with Copy and a QR code. */
import { css, html, nothing, type ReactiveElement } from "lit";
import { isLoopback } from "../client/links.ts";
import { qrCode } from "./qr-code.ts";
import { t } from "./words.ts";

export function warnIfLocal(address: string) {
  const warning = t(
    "Links to this address work on this machine only. Start the server with --share, or with --host 0.0.0.0 and open it by its network address.",
  );
  return isLoopback(new URL(address)) ? html`<p class="refusal">${warning}</p>` : nothing;
}

export class LinkList {
  static readonly styles = css`
    .link.stack {
      gap: 4px;
    }
    .link input {
      font-size: 12px;
    }
    .link svg {
      width: min(240px, 100%);
      justify-self: center;
    }
  `;

  private readonly element: ReactiveElement;
  private copied?: string;
  /** One code at a time, so that a camera cannot take the wrong one. */
  private scanning?: string;

  constructor(element: ReactiveElement) {
    this.element = element;
  }

  /** A `secret` link is not shown until it is asked for, since the screen may be shared. */
  row(name: string, link: string, { extras = [] as unknown[], secret = false } = {}) {
    const scanning = this.scanning === link;
    const toggle = () => {
      this.scanning = scanning ? undefined : link;
      this.element.requestUpdate();
    };
    return html`<section class="link stack" aria-label=${name}>
      <div class="row"><h3 class="grow">${name}</h3>${extras}</div>
      <div class="row">
        ${secret && !scanning ? nothing : this.field(link)}
        <button aria-expanded=${scanning} @click=${toggle}>${t(secret ? "Show link and QR code" : "QR code")}</button>
      </div>
      ${scanning ? qrCode(link, t("QR code: {name}", { name })) : nothing}
    </section>`;
  }

  /** The link and its Copy button, for a `row`. */
  field(link: string) {
    const copy = ({ target }: Event) => this.copy(link, (target as Element).parentElement?.querySelector("input"));
    return html`<input class="grow figure" aria-label=${t("Link")} readonly .value=${link} />
      <button @click=${copy}>${t(this.copied === link ? "Copied" : "Copy")}</button>`;
  }

  private async copy(link: string, input?: HTMLInputElement | null): Promise<void> {
    input?.select();
    // Plain http has no clipboard API.
    if (navigator.clipboard) await navigator.clipboard.writeText(link);
    else this.element.ownerDocument.execCommand("copy");
    this.copied = link;
    this.element.requestUpdate();
  }
}
