import { html, LitElement, type PropertyValues, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { reasonFor } from "../client/client.ts";
import type { Args } from "../client/messages.ts";
import { armsOf } from "../combat/arms.ts";
import { valueAt } from "../forms/overrides.ts";
import { type Op, resolved } from "../forms/schema.ts";
import type { Commands } from "../generated/schema.ts";
import { lastTarget } from "../log/readings.ts";
import type { Place } from "../places.ts";
import type { Sending } from "./sender.ts";
import type { Table } from "./table.ts";
import { t, title } from "./words.ts";

export interface Dialog {
  heading: string;
  content: TemplateResult;
  /** Takes most of the screen, and keeps its size as its content changes. */
  wide?: boolean;
}

/** What components ask of whatever holds them. A `d6-stage` answers the first three. */
interface Requests {
  "d6-open": Dialog;
  "d6-close": null;
  /** A command is on its way. This gives the reason if it is refused, by when its sender may be off the screen. */
  "d6-sent": Promise<string | undefined>;
  "d6-select": string;
  /** As `d6-select`, but their sheet is not brought forward. */
  "d6-chosen": string;
  /** It follows `d6-select`, when a player has taken that character. */
  "d6-taken": string;
  /** To show the campaign's panels for this character. */
  "d6-campaign": string;
  /** To bring forward the page that has this id. */
  "d6-page": string;
}

export type Request<Name extends keyof Requests> = CustomEvent<Requests[Name]>;

/** A component that draws a table, and draws it again whenever it changes. */
export class TableElement extends LitElement {
  @property({ attribute: false }) table!: Table;
  private unwatch?: () => void;
  private drawnWith?: unknown[];

  /** A component that is slow to draw lists all that it reads of the table, and is left alone while none of it changes. */
  protected watched?(): unknown[];

  private tableChanged(): void {
    const isSame = this.watched?.().every((each, place) => each === this.drawnWith?.[place]);
    if (!isSame) this.requestUpdate();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.unwatch?.();
    this.unwatch = undefined;
  }

  protected override update(changed: PropertyValues): void {
    if (this.isConnected && (changed.has("table") || !this.unwatch)) {
      this.unwatch?.();
      this.unwatch = this.table.client.watch(() => this.tableChanged());
    }
    this.drawnWith = this.watched?.();
    super.update(changed);
  }

  protected request<Name extends keyof Requests>(name: Name, detail: Requests[Name]): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }

  /** Draws what other features have in this place. */
  protected drawPlace(parts: readonly ((place: Place) => unknown)[], subject?: string): unknown[] {
    const place = { table: this.table, subject, open: (dialog: Dialog) => this.request("d6-open", dialog) };
    return parts.map((draw) => draw(place));
  }

  /** Sends a command and says whether it took. A refusal is shown in the server's words. */
  protected async send<Name extends Op>(op: Name, args: Commands[Name], how?: Sending): Promise<boolean> {
    return (await this.resultOf(op, args, how)) !== undefined;
  }

  /** As `send`, but gives the command's result if it took. */
  protected async resultOf<Name extends Op>(op: Name, args: Commands[Name], how?: Sending): Promise<Args | undefined> {
    const sent = this.table.sender.send(op, args, how);
    return (await this.attempt(sent)) ? sent : undefined;
  }

  /** Waits for anything asked of the server, and says whether it took. */
  protected async attempt(asked: Promise<unknown>): Promise<boolean> {
    const refusal = asked.then(() => undefined, reasonFor);
    this.request("d6-sent", refusal);
    return (await refusal) === undefined;
  }

  /** Opens a command's form. `given` arguments are settled, and `start` ones are suggestions. */
  protected openForm<Name extends Op>(
    op: Name,
    heading: string,
    given: Partial<Commands[Name]> = {},
    start: Partial<Commands[Name]> = {},
  ): void {
    const content = html`<d6-form .table=${this.table} .op=${op} .given=${given} .start=${start}
      .opener=${heading}></d6-form>`;
    this.request("d6-open", { heading, content });
  }

  /** Opens the form of any command, for this character if it is one that names a character. */
  protected openCommand(op: Op, character?: string): void {
    const { schema } = this.table;
    const { properties = {} } = resolved(schema, schema.commands[op].args);
    const subject = ["character", "attacker"].find((name) => name in properties);
    this.openForm(op, title(op), {}, subject ? { [subject]: character } : {});
  }

  protected openAttack(attacker: string, start: Partial<Commands["attack"]> = {}): void {
    const thing = this.table.thing(attacker);
    const [name, arms] = [thing?.name ?? "", thing && armsOf(this.table, thing)];
    const target = this.table.map?.targeted() ?? this.table.thing(lastTarget(this.table.client.log, attacker))?.id;
    this.openForm(
      "attack",
      t("{name} attacks", { name }),
      { attacker },
      { ...arms, ...(start.weapon && { mode: undefined }), target, ...start },
    );
  }

  protected openOverride(target: string, field: string): void {
    const { table } = this;
    // It is made when the dialog is first drawn, by when the schema has arrived.
    const form = () => html`<d6-form .table=${table} .op=${"override"} .given=${{ target, field }}
      .start=${{ value: valueAt(table, target, field) }} .opener=${heading}></d6-form>`;
    const heading = this.overriding(target, field);
    this.request("d6-open", { heading, content: html`${guard([], form)}` });
  }

  /** A stored value, which the GM can click to override. */
  protected value(target: string, field: string, shown: unknown): TemplateResult {
    if (!this.table.isGm) return html`<span>${shown}</span>`;
    const open = () => this.openOverride(target, field);
    return html`<button class="bare value" title=${this.overriding(target, field)} @click=${open}>${shown}</button>`;
  }

  /** A button that sends a command. */
  protected commandButton<Name extends Op>(label: string, op: Name, args: Commands[Name], look = ""): TemplateResult {
    return html`<button class=${look} @click=${() => this.send(op, args)}>${label}</button>`;
  }

  protected formButton<Name extends Op>(
    label: string,
    op: Name,
    given: Partial<Commands[Name]> = {},
    start: Partial<Commands[Name]> = {},
    look = "",
  ): TemplateResult {
    return html`<button class=${look} @click=${() => this.openForm(op, label, given, start)}>${label}</button>`;
  }

  /** A button that opens a dialog of the same name. */
  protected dialogButton(heading: string, content: TemplateResult, look = "", wide = false): TemplateResult {
    return html`<button class=${look} @click=${() => this.request("d6-open", { heading, content, wide })}>
      ${heading}
    </button>`;
  }

  private overriding(target: string, field: string): string {
    const name = this.table.thing(target)?.name ?? title(target);
    return t("Override {name}: {field}", { name, field: title(field).toLowerCase() });
  }
}
