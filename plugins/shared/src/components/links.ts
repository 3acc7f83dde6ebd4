import { css, html } from "lit";
import { customElement, state } from "lit/decorators.js";
import { t } from "../words.ts";
import { TableElement } from "./element.ts";
import { Question } from "./question.ts";
import { common } from "./styles.ts";

const SHARED: Record<string, string> = { invite: "Players", spectator: "Spectators", gm: "GM (keep it to yourself)" };

/** The links that open this table: one to invite players, one for spectators, and each seat's own. */
@customElement("d6-links")
export class Links extends TableElement {
  static override styles = [
    common,
    css`
      .row {
        flex-wrap: nowrap;
      }
      .row button {
        flex: none;
      }
      input {
        font-size: 12px;
      }
    `,
  ];

  private readonly links = new Question(this, "links", () => ({}));
  @state() private copied?: string;

  private async copy(seat: string, input: HTMLInputElement): Promise<void> {
    input.select();
    // Plain http has no clipboard API.
    if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
    else this.ownerDocument.execCommand("copy");
    this.copied = seat;
  }

  override render() {
    const { client, state } = this.table;
    const keys = this.links.answer?.keys ?? {};
    const link = (seat: string) => {
      const name = SHARED[seat] ? t(SHARED[seat]) : (state.seats[seat]?.name ?? seat);
      const copy = (event: Event) =>
        this.copy(seat, (event.target as Element).previousElementSibling as HTMLInputElement);
      return html`<div>
        <h3>${name}</h3>
        <div class="row">
          <input class="grow figure" aria-label=${name} readonly .value="${client.address}#${keys[seat]}" />
          <button @click=${copy}>${t(this.copied === seat ? "Copied" : "Copy")}</button>
        </div>
      </div>`;
    };
    const seats = new Set([...Object.keys(SHARED), ...Object.keys(keys)]);
    return html`<div class="stack">
      <p class="muted">${t("Send everyone the players' link. A player's own opens their seat anywhere.")}</p>
      ${[...seats].filter((seat) => keys[seat]).map(link)}
      <div class="row">${this.formButton(t("Revoke a link"), "seat.revoke")}</div>
    </div>`;
  }
}
