import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { watchForCalls } from "../../shared/src/attention/calls.ts";
import { diceStyles } from "../../shared/src/base/dice.styles.ts";
import { diceOf } from "../../shared/src/base/dice.ts";
import { recall, remember } from "../../shared/src/base/memory.ts";
import { common } from "../../shared/src/base/styles.ts";
import { Table } from "../../shared/src/base/table.ts";
import { t } from "../../shared/src/base/words.ts";
import { Client, PASSING, type Ticket } from "../../shared/src/client/client.ts";
import { digest } from "../../shared/src/client/digest.ts";
import { isInvitation, knockCode, tableOf } from "../../shared/src/client/links.ts";
import { randomId } from "../../shared/src/client/random.ts";
import { knock } from "./knocking.ts";
import { forgetTable, knownTables, rememberTable } from "./known-tables.ts";

const RETRY = 2000;

function link() {
  // Whoever adds `?overlay` by hand is as likely to put it after the key.
  const [key = "", afterKey] = location.hash.slice(1).split("?");
  const overlay = [location.search, afterKey].some((query) => new URLSearchParams(query).has("overlay"));
  const table = tableOf(key);
  return { key, overlay, invitation: isInvitation(key), savedKey: `seat.${table}`, savedClaim: `claim.${table}` };
}

/** By table, for a browser that blocks storage. */
const claims = new Map<string, string>();

function ownClaim(): string {
  const { savedClaim } = link();
  const claim = recall(savedClaim) ?? claims.get(savedClaim) ?? randomId();
  remember(savedClaim, claim);
  claims.set(savedClaim, claim);
  return claim;
}

/** Turns the link in the address bar into a seat at a table, asking for a name if it is an invitation. */
@customElement("d6-door")
export class Door extends LitElement {
  static override styles = [
    common,
    diceStyles,
    css`
      main {
        width: min(400px, 100vw - 24px);
        margin: 16dvh auto 0;
        padding: 28px;
        border: 1px solid var(--d6-line);
        background:
          repeating-conic-gradient(var(--d6-accent) 0 25%, transparent 0 50%) 0 0 / 10px 10px repeat-x,
          var(--d6-panel);
      }
      main.stack {
        gap: 18px;
      }
      h1 {
        font: 700 26px / 1.1 var(--d6-mono);
      }
      h2 {
        font-size: 14px;
      }
      a {
        color: inherit;
      }
      .corner {
        width: fit-content;
        margin: 16px;
        padding: 4px 10px;
        color: #fff;
        background: rgb(0 0 0 / 70%);
        font-size: 13px;
      }
      .dice {
        --d6-die-size: 38px;
      }
    `,
  ];

  @state() private client?: Client;
  @state() private table?: Table;
  @state() private refusal?: string;
  @state() private overlay = false;
  /** The host's key, if that is what the link holds. */
  @state() private hosting?: string;
  /** Those whose seats can be asked for, and the one that has been. */
  @state() private players: string[] = [];
  @state() private waiting?: string;
  /** Counts knocks, so that a late answer to an old one is dropped. */
  private knocks = 0;

  constructor() {
    super();
    addEventListener("hashchange", () => this.arrive());
    this.arrive();
  }

  private arrive(): void {
    const { key, overlay, invitation, savedKey } = link();
    this.hosting = tableOf(key) === "host" && !overlay ? key : undefined;
    if (this.hosting) import("./host.ts");
    const own = invitation ? recall(savedKey) : !this.hosting && key;
    this.overlay = overlay;
    if (overlay) import("./overlay.ts");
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
    this.knocks += 1;
    [this.players, this.waiting] = [[], undefined];
    const { invitation, overlay, savedKey } = link();
    if (invitation && !overlay && !recall(savedKey)) this.knock();
  }

  /** Asks for a seat by name, or looks at how things stand, and goes on until the server and the GM have answered. */
  private async knock(name?: string): Promise<void> {
    if (this.client) return;
    const mine = ++this.knocks;
    this.waiting = name ?? this.waiting;
    const answer = await knock(link().key, ownClaim(), name);
    if (mine !== this.knocks || this.client) return;
    if (answer?.key) return this.enter({ key: answer.key });
    const isAnswered = answer?.players !== undefined;
    if (isAnswered) {
      if (this.waiting && !answer.waiting)
        this.refusal = t("The GM did not let you in. Ask them, or join with a new name.");
      [this.players, this.waiting] = [answer.players ?? [], answer.waiting];
    } else if (answer?.code !== undefined && !PASSING.has(answer.code)) {
      [this.refusal, this.waiting] = [answer.message, undefined];
      return;
    }
    if (this.waiting || !isAnswered)
      setTimeout(() => mine === this.knocks && this.knock(isAnswered ? undefined : name), RETRY);
  }

  /** With a new claim, whatever the GM does about the old one is nothing to this browser. */
  private stopWaiting(): void {
    remember(link().savedClaim, undefined);
    claims.clear();
    this.leave();
  }

  private enter(ticket: Omit<Ticket, "address">): void {
    const { invitation, savedKey, savedClaim } = link();
    const client = new Client({ address: location.href, ...ticket });
    this.client = client;
    let { key } = client;
    client.watch(() => {
      if (client !== this.client) return;
      if (client.ending) {
        // A seat that is gone must not stand between its player and a new one.
        if (invitation) for (const name of [savedKey, savedClaim]) remember(name, undefined);
        if (client.ending.code === "forbidden") forgetTable(client.key);
        this.leave(client.ending.message);
      } else if (!this.table) this.requestUpdate();
      // The GM has revoked this very link, and was given the next one.
      else if (!invitation && client.key !== key) {
        key = client.key;
        history.replaceState(null, "", `#${key}`);
        this.note(client);
      }
    });
    const unwatch = client.watch(() => {
      if (client.status !== "online") return;
      unwatch();
      if (invitation) remember(savedKey, client.key);
      this.note(client);
      this.sit(client);
    });
  }

  private note({ key, tableName, state, seat }: Client): void {
    if (!this.overlay) rememberTable({ key, table: tableName, seat: state.seats[seat]?.name ?? t("Spectator") });
  }

  private async sit(client: Client): Promise<void> {
    const table = await Table.withoutSchema(client).catch(() => undefined);
    if (client !== this.client) return;
    this.table = table;
    if (table) watchForCalls(table);
    else setTimeout(() => this.sit(client), RETRY);
  }

  private join(name: string): void {
    this.enter({ key: link().key, name, claim: ownClaim() });
  }

  override render() {
    if (this.overlay) return this.overlaid();
    if (this.hosting) return keyed(this.hosting, html`<d6-host></d6-host>`);
    if (this.table) return keyed(this.table, seated(this.table));
    return html`<main class="stack">
      <div aria-hidden="true">${diceOf({ faces: [3, 5, 4, 6, 6], regular: 3 })}</div>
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
    if (this.waiting) return this.waitingFor(this.waiting);
    if (link().invitation)
      return html`${ask(t("Your name"), t("Join the table"), (name) => this.join(name))}${this.returning()}`;
    const paste = (pasted: string) => {
      location.hash = pasted.replace(/.*#/, "");
    };
    return html`${this.known()}${ask(t("The link from your GM"), t("Open the table"), paste)}`;
  }

  private returning() {
    if (!this.players.length) return nothing;
    const pick = (name: string) => () => {
      this.refusal = undefined;
      this.knock(name);
    };
    return html`<section class="stack" aria-labelledby="back">
      <h2 id="back">${t("Played here before? Pick your seat.")}</h2>
      <div class="row">${this.players.map((name) => html`<button @click=${pick(name)}>${name}</button>`)}</div>
    </section>`;
  }

  private waitingFor(name: string): TemplateResult {
    const code = knockCode(digest(ownClaim()));
    return html`<p role="status">${t("Waiting for the GM to let you in as {name}. They see the code {code}.", { name, code })}</p>
      <button @click=${() => this.stopWaiting()}>${t("Cancel")}</button>`;
  }

  private known() {
    const forget = (key: string) => () => {
      forgetTable(key);
      this.requestUpdate();
    };
    const rows = knownTables().map(
      ({ key, table, seat }) => html`<li class="row">
        <a class="grow" href="#${key}"><b>${table}</b> <span class="muted">${t("as {seat}", { seat })}</span></a>
        <button class="small" aria-label=${t("Forget {table}", { table })} @click=${forget(key)}>${t("Forget")}</button>
      </li>`,
    );
    return rows.length ? html`<ul class="lines" aria-label=${t("Your tables")}>${rows}</ul>` : nothing;
  }
}

const seated = (table: Table) => html`<d6-stage>
  <d6-screen .table=${table}></d6-screen>
  ${table.isGm ? html`<d6-knocks slot="urgent" .table=${table}></d6-knocks>` : html`<d6-prompts slot="urgent" mine .table=${table}></d6-prompts>`}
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
