import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { download } from "../base/download.ts";
import { TableElement } from "../base/element.ts";
import { searchBox, tag } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dotted, matches, t } from "../base/words.ts";
import type { Encounter } from "../client/messages.ts";
import { uploadEncounter, withPictures } from "../pictures/encounter-file.ts";
import { rehearsalDialog } from "./rehearsal-dialog.ts";

const SEARCHED_FROM = 8;

export class SceneElement extends TableElement {
  /** Says whether it took. Undo takes it back, so only the end of a fight is worth a question. */
  protected async stage(encounter: string): Promise<boolean> {
    const { live } = this.table;
    if (live.state.combat && !(await live.sender.ask([t("The fight that is going on ends.")]))) return false;
    const staged = await this.send("encounter.stage", { encounter });
    if (staged) live.showLive();
    return staged;
  }
}

/** The GM's encounters: the scenes that wait backstage, and the one that is on stage. */
@customElement("d6-scenes")
export class Scenes extends SceneElement {
  static override styles = [
    common,
    css`
      .lines li {
        flex-wrap: wrap;
      }
      li > .grow {
        flex-basis: 200px;
        min-width: 0;
      }
      .lines li small {
        display: block;
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      .lines li > .more {
        flex-basis: 100%;
        min-width: 0;
      }
    `,
  ];

  @state() private search = "";
  /** The encounter whose other buttons are showing. */
  @state() private unfolded?: string;
  @state() private importing = false;

  private async open(encounter: string): Promise<void> {
    if (await this.attempt(this.table.showBackstage(encounter))) this.request("d6-close", null);
  }

  private async create(event: Event): Promise<void> {
    event.preventDefault();
    const name = String(new FormData(event.target as HTMLFormElement).get("name")).trim() || t("New scene");
    const made = await this.resultOf("encounter.save", { name });
    if (made) await this.open(String(made.id));
  }

  private async export({ id, name }: Encounter): Promise<void> {
    const { client } = this.table;
    const { json } = await client.query("encounter.export", { encounter: id });
    download(`${name}.encounter.json`, [await withPictures(client, json)]);
  }

  private async import({ target }: Event): Promise<void> {
    const input = target as HTMLInputElement;
    const file = input.files?.[0];
    if (!file) return;
    this.importing = true;
    await this.attempt(uploadEncounter(this.table.client, file));
    this.importing = false;
    input.value = "";
  }

  private more(each: Encounter) {
    const { id: encounter, name, count, on_stage } = each;
    const exporter = html`<button class="small" @click=${() => this.attempt(this.export(each))}>${t("Export")}</button>`;
    const rehearse = () => this.request("d6-open", rehearsalDialog(this.table, on_stage ? "" : encounter));
    return html`<div class="row more">
      <button class="small" @click=${rehearse}>${t("Rehearse")}</button>
      ${count ? this.formButton(t("Deploy"), "encounter.deploy", { encounter }, {}, "small") : nothing}
      ${this.commandButton(t("Duplicate"), "encounter.duplicate", { encounter }, "small")}
      ${this.formButton(t("Rename"), "encounter.rename", { encounter }, { name }, "small")}
      ${this.table.hasBackstage ? exporter : nothing}
      ${this.commandButton(t("Discard"), "encounter.remove", { encounter }, "small")}
    </div>`;
  }

  private item(each: Encounter) {
    const { id, name, things, count, has_map, on_stage } = each;
    const cast = count ? `${count}: ${things.join(", ")}` : t("Nobody yet");
    const stage = async () => (await this.stage(id)) && this.request("d6-close", null);
    const fold = () => {
      this.unfolded = this.unfolded === id ? undefined : id;
    };
    const buttons = html`<button class="small" @click=${() => this.open(id)}>${t("Open")}</button>
      <button class="small primary" @click=${stage}>${t("Put on stage")}</button>`;
    return html`<li aria-label=${name}>
      <div class="grow">
        <b>${name}</b>
        <small>${on_stage ? t("What the players see now") : dotted(has_map && t("Map"), cast)}</small>
      </div>
      <div class="row">
        ${on_stage ? tag(t("On stage"), "accent") : this.table.hasBackstage ? buttons : nothing}
        <button class="small" aria-expanded=${this.unfolded === id} @click=${fold}>${t("More")}</button>
      </div>
      ${this.unfolded === id ? this.more(each) : nothing}
    </li>`;
  }

  private starters() {
    const choose = () => this.renderRoot.querySelector<HTMLElement>("[type=file]")?.click();
    return html`<form class="row" @submit=${this.create}>
        <input class="grow" name="name" maxlength="200" aria-label=${t("Name of a new scene")}
          placeholder=${t("Name of a new scene")} />
        <button>${t("New scene")}</button>
      </form>
      <div class="row">
        ${this.saveButton()}
        <button class="small" ?disabled=${this.importing} @click=${choose}>
          ${t(this.importing ? "Importing…" : "Import a scene")}
        </button>
        <input type="file" accept=".json" hidden @change=${this.import} />
      </div>`;
  }

  private saveButton() {
    return this.formButton(t("Save encounter"), "encounter.save", {}, {}, "small");
  }

  override render() {
    const all = Object.values(this.table.state.encounters);
    const found = all
      .filter(({ name, things }) => matches(`${name} ${things.join(" ")}`, this.search))
      .sort((a, b) => Number(b.on_stage) - Number(a.on_stage) || a.name.localeCompare(b.name, [], { numeric: true }));
    const search = (text: string) => {
      this.search = text;
    };
    const items = repeat(
      found,
      ({ id }) => id,
      (each) => this.item(each),
    );
    return html`<div class="stack">
      <p class="muted">${t("Only you see these. The scene that leaves the stage is kept here as it stands.")}</p>
      ${this.table.hasBackstage ? this.starters() : html`<div class="row">${this.saveButton()}</div>`}
      ${all.length >= SEARCHED_FROM || this.search ? searchBox(t("Find a scene"), search) : nothing}
      <ul class="lines">${items}</ul>
    </div>`;
  }
}
