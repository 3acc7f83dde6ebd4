import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { recall, remember } from "../../shared/src/base/memory.ts";
import { common } from "../../shared/src/base/styles.ts";
import { Table } from "../../shared/src/base/table.ts";
import { t } from "../../shared/src/base/words.ts";
import { Client, type Ticket } from "../../shared/src/client/client.ts";
import { isInvitation, tableOf } from "../../shared/src/client/links.ts";
import { randomId } from "../../shared/src/client/random.ts";

const RETRY = 2000;

function link() {
  // Whoever adds `?overlay` by hand is as likely to put it after the key.
  const [key = "", afterKey] = location.hash.slice(1).split("?");
  const overlay = [location.search, afterKey].some((query) => new URLSearchParams(query).has("overlay"));
  const table = tableOf(key);
  return { key, overlay, invitation: isInvitation(key), savedKey: `seat.${table}`, savedClaim: `claim.${table}` };
}

/** Turns the link in the address bar into a seat at a table, asking for a name if it is an invitation. */
@customElement("d6-door")
export class Door extends LitElement {
  static override styles = [
    common,
    css`
      main {
        width: min(400px, 100vw - 24px);
        margin: 16dvh auto 0;
        padding: 28px;
        border: 1px solid var(--d6-line);
        border-top: 3px solid var(--d6-accent);
        background: var(--d6-panel);
      }
      main.stack {
        gap: 18px;
      }
      h1 {
        font: 700 26px / 1.1 var(--d6-mono);
      }
      .corner {
        width: fit-content;
        margin: 16px;
        padding: 4px 10px;
        color: #fff;
        background: rgb(0 0 0 / 70%);
        font-size: 13px;
      }
      d6-dice {
        --d6-die-size: 38px;
      }
    `,
  ];

  @state() private client?: Client;
  @state() private table?: Table;
  @state() private refusal?: string;
  @state() private overlay = false;

  constructor() {
    super();
    addEventListener("hashchange", () => this.arrive());
    this.arrive();
  }

  private arrive(): void {
    const { key, overlay, invitation, savedKey } = link();
    const own = invitation ? recall(savedKey) : key;
    this.overlay = overlay;
    document.documentElement.toggleAttribute("data-overlay", overlay);
    // Only a spectator's key is even sent for an overlay, so that no secret can reach a stream.
    const unfit = overlay && key.split(".")[1] !== "spectator";
    this.leave(unfit ? t("An overlay needs its own link: in Links, copy Overlay for OBS.") : undefined);
    if (own && !unfit) this.enter({ key: own });
  }

  private leave(refusal?: string): void {
    const { client } = this;
    this.client = this.table = undefined;
    this.refusal = refusal;
    client?.close();
    document.title = "d6table";
  }

  private enter(ticket: Omit<Ticket, "address">): void {
    const { invitation, savedKey, savedClaim } = link();
    const client = new Client({ address: location.href, ...ticket });
    this.client = client;
    client.watch(() => {
      if (client !== this.client) return;
      if (client.ending) {
        // A seat that is gone must not stand between its player and a new one.
        if (invitation) for (const name of [savedKey, savedClaim]) remember(name, undefined);
        this.leave(client.ending.message);
      } else if (!this.table) this.requestUpdate();
      // The GM has revoked this very link, and was given the next one.
      else if (!invitation && client.key !== link().key) history.replaceState(null, "", `#${client.key}`);
    });
    const unwatch = client.watch(() => {
      if (client.status !== "online") return;
      unwatch();
      if (invitation) remember(savedKey, client.key);
      this.sit(client);
    });
  }

  private async sit(client: Client): Promise<void> {
    const table = await Table.of(client).catch(() => undefined);
    if (client !== this.client) return;
    if (table) this.table = table;
    else setTimeout(() => this.sit(client), RETRY);
  }

  private join(name: string): void {
    const { key, savedClaim } = link();
    const claim = recall(savedClaim) ?? randomId();
    remember(savedClaim, claim);
    this.enter({ key, name, claim });
  }

  override render() {
    if (this.overlay) return this.overlaid();
    if (this.table) return keyed(this.table, seated(this.table));
    return html`<main class="stack">
      <d6-dice aria-hidden="true" .faces=${[3, 5, 4, 6, 6]} .regular=${3}></d6-dice>
      <div><h1>d6table</h1><p class="muted">${t("A live table for Appleseed D6 Legend")}</p></div>
      ${this.refusal && !this.client ? html`<p class="refusal" role="alert">${this.refusal}</p>` : nothing}
      ${this.way()}
    </main>`;
  }

  /** It is on a stream, so whatever goes wrong it stays clear, with at most a line in the corner. */
  private overlaid() {
    if (this.table) return html`<d6-overlay .table=${this.table}></d6-overlay>`;
    const trouble = this.client?.status === "offline" ? t("Offline") : this.refusal;
    return trouble ? html`<p class="corner" role="alert">${trouble}</p>` : nothing;
  }

  private way(): TemplateResult {
    if (this.client) {
      const offline = this.client.status === "offline";
      return html`<p role="status">${t(offline ? "The server is not answering. Still trying…" : "Connecting…")}</p>`;
    }
    if (link().invitation) return ask(t("Your name"), t("Join the table"), (name) => this.join(name));
    return ask(t("The link from your GM"), t("Open the table"), (pasted) => {
      location.hash = pasted.replace(/.*#/, "");
    });
  }
}

const seated = (table: Table) => html`<d6-stage>
  <d6-screen .table=${table}></d6-screen>
  ${table.isGm ? nothing : html`<d6-prompts slot="urgent" mine .table=${table}></d6-prompts>`}
</d6-stage>`;

function ask(label: string, verb: string, answered: (text: string) => void): TemplateResult {
  const submit = (event: Event) => {
    event.preventDefault();
    answered(String(new FormData(event.target as HTMLFormElement).get("answer")).trim());
  };
  return html`<form class="stack" @submit=${submit}>
    <div class="field">
      <label><span>${label}</span><input name="answer" required autofocus autocomplete="off" maxlength="200" /></label>
    </div>
    <button class="primary">${verb}</button>
  </form>`;
}
