import { css, html, LitElement, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { confirm } from "../../shared/src/base/confirmation.ts";
import { LinkList, warnIfLocal } from "../../shared/src/base/link-list.ts";
import { common } from "../../shared/src/base/styles.ts";
import { t } from "../../shared/src/base/words.ts";
import { Client, reasonFor } from "../../shared/src/client/client.ts";
import { addressToShare } from "../../shared/src/client/links.ts";
import { askAside, type Sending } from "../../shared/src/client/side-connection.ts";
import { exportTable } from "../../shared/src/gm/export.ts";

interface Listed {
  id: string;
  name: string;
}
type Keys = Record<"gm_key" | "invite_key" | "spectator_key", string>;
type Answer = Keys & { tables: Listed[]; key: string; table?: string };

const HERE = new URL(".", location.href).href;
const fieldsOf = (event: Event) => {
  event.preventDefault();
  return new FormData(event.target as HTMLFormElement);
};

/** Where the owner of the server looks after its tables. */
@customElement("d6-host")
export class Host extends LitElement {
  static override styles = [
    common,
    LinkList.styles,
    css`
      main {
        width: min(720px, 100vw - 24px);
        margin: 32px auto;
      }
      main.stack {
        gap: 16px;
      }
      header.row {
        gap: 12px;
        padding-bottom: 20px;
        background: repeating-conic-gradient(var(--d6-accent) 0 25%, transparent 0 50%) 0 100% / 10px 10px repeat-x;
      }
      header img {
        width: 34px;
      }
      h1 {
        font-size: 22px;
        letter-spacing: 0.1em;
        text-transform: uppercase;
      }
      .card {
        padding: 12px 16px;
        border: 1px solid var(--d6-line);
        background: var(--d6-panel);
      }
      h2 {
        font-size: 16px;
        overflow-wrap: anywhere;
      }
      .row > .name {
        flex-basis: 200px;
      }
    `,
  ];

  private readonly list = new LinkList(this);
  @state() private tables?: Listed[];
  /** The table whose links are showing. */
  @state() private opened?: { id: string; keys: Keys; address: string };
  @state() private renaming?: string;
  @state() private refusal?: string;
  /** What is being waited for. Meanwhile nothing else can be pressed. */
  @state() private busy?: string;

  constructor() {
    super();
    document.title = t("Host · d6table");
    this.doing(t("Connecting…"), () => this.ask({ type: "look" }));
  }

  private async ask(request: object, sending?: Sending): Promise<Answer> {
    const answer = (await askAside(`${HERE}host`, location.hash.slice(1), request, sending)) as unknown as Answer;
    this.tables = answer.tables;
    // By now the address may be a table's, where this key must not appear.
    if (this.isConnected) history.replaceState(null, "", `#${answer.key}`);
    return answer;
  }

  private async doing(what: string, work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    [this.busy, this.refusal] = [what, undefined];
    try {
      await work();
    } catch (error) {
      this.refusal = reasonFor(error);
    } finally {
      this.busy = undefined;
    }
  }

  private async showLinks(id = ""): Promise<void> {
    this.opened = { id, keys: await this.ask({ type: "links", table: id }), address: await addressToShare(HERE) };
  }

  private create(event: Event): void {
    const [fields, form] = [fieldsOf(event), event.target as HTMLFormElement];
    this.doing(t("Making the table…"), async () => {
      const { table } = await this.ask({ type: "create", name: fields.get("name"), starter: fields.has("starter") });
      form.reset();
      await this.showLinks(table);
    });
  }

  private rename(event: Event, table: string): void {
    const name = fieldsOf(event).get("name");
    this.doing(t("Renaming…"), async () => {
      await this.ask({ type: "rename", table, name });
      this.renaming = undefined;
    });
  }

  private async enter(table: string): Promise<void> {
    location.hash = (await this.ask({ type: "links", table })).gm_key;
  }

  private async backUp(table: string): Promise<void> {
    const client = new Client({ address: HERE, key: (await this.ask({ type: "links", table })).gm_key });
    await exportTable(client).finally(() => client.close());
  }

  private restore({ target }: Event): void {
    const input = target as HTMLInputElement;
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    this.doing(t("Restoring {name}…", { name: file.name }), async () => {
      const { table } = await this.ask({ type: "restore", size: file.size }, { file });
      await this.showLinks(table);
    });
  }

  private async delete({ id, name }: Listed): Promise<void> {
    const question = t("This deletes {name} and its whole history, for good. Back it up first if you may want it.", {
      name,
    });
    if (await confirm([question])) this.doing(t("Deleting…"), () => this.ask({ type: "delete", table: id }));
  }

  private async replaceKey(): Promise<void> {
    const question = t(
      "The old Host link stops working, and this page moves to the new one. Tables' links stay as they are.",
    );
    if (await confirm([question])) this.doing(t("Replacing…"), () => this.ask({ type: "rekey" }));
  }

  override render() {
    const { tables, busy, refusal } = this;
    return html`<main class="stack">
      <header class="row"><img src="icon.svg" alt="d6table" /><h1>${t("Your tables")}</h1></header>
      ${refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
      <p class="muted" role="status">${busy ?? (tables && t("This page is for the owner of the server. Keep its link to yourself."))}</p>
      ${tables ? html`<div class="stack" ?inert=${Boolean(busy)}>${this.everything(tables)}</div>` : nothing}
    </main>`;
  }

  private everything(tables: Listed[]) {
    const pick = () => this.renderRoot.querySelector<HTMLElement>("[type=file]")?.click();
    return html`${repeat(
      tables,
      ({ id }) => id,
      (table) => this.card(table),
    )}
      <form class="card row" aria-label=${t("New table")} @submit=${this.create}>
        <input class="grow name" name="name" aria-label=${t("Name of a new table")} placeholder=${t("Name of a new table")} required maxlength="200" />
        <label class="tick"><input type="checkbox" name="starter" />${t("With the starter raid")}</label>
        <button class="primary">${t("Create")}</button>
      </form>
      <div class="row">
        <button @click=${pick}>${t("Restore a backup")}</button>
        <input type="file" accept=".jsonl" hidden @change=${this.restore} />
        <button @click=${this.replaceKey}>${t("Replace the Host link")}</button>
      </div>`;
  }

  private card(table: Listed) {
    const { id, name } = table;
    const isOpen = this.opened?.id === id;
    const toggle = () => {
      if (isOpen) this.opened = undefined;
      else this.doing(t("Fetching the links…"), () => this.showLinks(id));
    };
    const renaming = (to?: string) => async () => {
      this.renaming = to;
      await this.updateComplete;
      const field = this.renderRoot.querySelector<HTMLInputElement>("section [name=name]");
      field?.focus();
      field?.select();
    };
    return html`<section class="card stack" aria-label=${name}>
      ${
        this.renaming === id
          ? html`<form class="row" @submit=${(event: Event) => this.rename(event, id)}>
              <input class="grow" name="name" aria-label=${t("New name")} value=${name} required maxlength="200" />
              <button type="button" @click=${renaming()}>${t("Cancel")}</button><button class="primary">${t("Save")}</button>
            </form>`
          : html`<div class="row">
              <h2 class="grow">${name}</h2>
              <button class="primary" @click=${() => this.doing(t("Opening…"), () => this.enter(id))}>${t("Open as GM")}</button>
            </div>`
      }
      <div class="row">
        <button class="small" aria-expanded=${isOpen} @click=${toggle}>${t("Links")}</button>
        <button class="small" @click=${renaming(id)}>${t("Rename")}</button>
        <button class="small" @click=${() => this.doing(t("Backing up…"), () => this.backUp(id))}>${t("Back up")}</button>
        <button class="small" @click=${() => this.delete(table)}>${t("Delete")}</button>
      </div>
      ${isOpen && this.opened ? this.links(this.opened.keys, this.opened.address) : nothing}
    </section>`;
  }

  private links({ gm_key, invite_key, spectator_key }: Keys, address: string) {
    return html`${warnIfLocal(address)}
      ${this.list.row(t("Players"), `${address}#${invite_key}`)}
      ${this.list.row(t("Spectators"), `${address}#${spectator_key}`)}
      ${this.list.row(t("GM (keep it to yourself)"), `${address}#${gm_key}`, { secret: true })}`;
  }
}
