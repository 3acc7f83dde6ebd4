import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import type { Bindable } from "../ports.ts";
import { common, currentPress, randomId, type Table, t } from "../shared.ts";
import { SeatedElement } from "./seated.ts";

/** Binds tokens or an actor to things at the table: to one that is there, or each to a new NPC of its own. */
@customElement("d6-foundry-binding")
export class Binding extends SeatedElement {
  static override styles = common;

  table!: Table;
  figures: Bindable[] = [];

  private async bind(thing: string): Promise<void> {
    await this.figures[0]?.bind(thing || null);
  }

  /** Bound before it exists, or the mirror would make it an actor of its own in between. */
  private async create(template: string): Promise<void> {
    for (const [place, { name, hidden, thing, placeAt, bind }] of this.figures.entries()) {
      const id = randomId();
      const numbered = this.figures.length > 1 ? `${name} ${place + 1}` : name;
      await bind(id);
      const npc = { id, name: numbered, template, hidden, npc: true, at: placeAt(this.table) };
      if (await this.seating.send("character.create", npc)) continue;
      await bind(thing ?? null);
      return;
    }
  }

  private choice(label: string, verb: string, options: [string, string][], act: (id: string) => Promise<void>) {
    const submit = async (event: SubmitEvent) => {
      event.preventDefault();
      const done = act(String(new FormData(event.target as HTMLFormElement).get("choice")));
      // It takes several writes, and the button waits for them all.
      await (currentPress()?.waitFor(done) ?? done);
      this.dispatchEvent(new CustomEvent("d6-close", { bubbles: true, composed: true }));
    };
    return html`<form @submit=${submit}>
      <label class="caption" for=${label}>${label}</label>
      <div class="row">
        <select class="grow" id=${label} name="choice">
          ${options.map(([id, name]) => html`<option value=${id} ?selected=${id === this.figures[0]?.thing}>${name}</option>`)}
        </select>
        <button class="primary">${verb}</button>
      </div>
    </form>`;
  }

  override render() {
    const { table, figures } = this;
    const things = table.things.map(({ id, name }): [string, string] => [id, name]);
    const templates = Object.keys(table.catalog.templates).map((id): [string, string] => [
      id,
      table.listedName("templates", id),
    ]);
    return html`<div class="stack">
      <h2>${figures.map(({ name }) => name).join(", ")}</h2>
      ${figures.length > 1 ? nothing : this.choice(t("Someone at the table"), t("Bind"), [["", t("Nobody")], ...things], (id) => this.bind(id))}
      ${this.choice(t("A new NPC for each token"), t("Create"), templates, (id) => this.create(id))}
    </div>`;
  }
}
