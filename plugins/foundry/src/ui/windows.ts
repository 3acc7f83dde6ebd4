import { html } from "lit";
import "./binding.ts";
import "./catalogue.ts";
import "./panel.ts";
import { type Drops, draggedIn } from "../drops.ts";
import type { Bindable, Board, Frame } from "../ports.ts";
import type { Seating } from "../seating.ts";
import type { SelfTest } from "../self-test/self-test.ts";
import { type Arms, armsOf, type Entry, type Table, t } from "../shared.ts";
import { ChatCard } from "./card.ts";
import { ConnectionLight } from "./light.ts";
import { mount } from "./seated.ts";
import { SelfTestReport } from "./self-test.ts";
import { WindowContent } from "./window.ts";

/** Everything the module puts on screen. */
export class Windows {
  constructor(
    private readonly seating: Seating,
    private readonly board: Board,
    private readonly drops: Drops,
    private readonly selfTest: SelfTest,
  ) {}

  panel(): void {
    const { seating } = this;
    const selected = this.board.selected();
    const panel = this.open(
      { id: "panel", title: "d6table", width: 640, height: 720 },
      (table) => html`<d6-foundry-panel .seating=${seating} .table=${table} .selected=${selected}></d6-foundry-panel>`,
    );
    this.takeDrops(panel, (event) => {
      const sheet = event.composedPath().find((each) => (each as Element).localName === "d6-sheet");
      return { thing: (sheet as { subject?: string } | undefined)?.subject };
    });
  }

  prompts(): void {
    const frame = { id: "prompts", title: t("Answer needed"), width: 480 };
    this.open(
      frame,
      (table) => html`<d6-prompts .table=${table}></d6-prompts><d6-purchases .table=${table}></d6-purchases>`,
    );
  }

  closePrompts(): void {
    this.seating.host.close("prompts");
  }

  attack(attacker: string, arms?: Arms): void {
    const { table } = this.seating;
    const thing = table?.thing(attacker);
    const start = { attacker, ...(arms ?? (table && thing && armsOf(table, thing))) };
    const form = (table: Table) => html`<d6-form .table=${table} op="attack" .start=${start}></d6-form>`;
    this.ask({ id: "attack", title: t("Attack"), width: 560 }, form);
  }

  bind(figures: Bindable[]): void {
    this.ask({ id: "bind", title: t("Bind to the table"), width: 420 }, (table) => this.binding(table, figures));
  }

  /** What an actor's sheet holds. */
  sheet(figure: () => Bindable): HTMLElement {
    const content = (table: Table) => {
      const thing = table.thing(figure().thing);
      if (thing && table.commands(thing)) {
        return html`<d6-sheet .table=${table} .subject=${thing.id} @d6-campaign=${() => this.campaign(thing.id)}></d6-sheet>`;
      }
      if (table.isGm) return this.binding(table, [figure()]);
      if (table.client.role !== "player" || thing?.npc !== false || thing.owners?.length) {
        return html`<p>${t("This is not one of your characters.")}</p>`;
      }
      const take = () => this.seating.send("character.take", { character: thing.id });
      return html`<button class="primary" @click=${take}>${t("Play {name}", { name: thing.name })}</button>`;
    };
    const sheet = mount(WindowContent, { seating: this.seating, content });
    this.takeDrops(sheet, figure);
    return sheet;
  }

  catalogue(): void {
    const { seating, drops } = this;
    this.open(
      { id: "catalogue", title: t("Catalogue"), width: 440, height: 640 },
      (table) =>
        html`<d6-foundry-catalogue .seating=${seating} .table=${table} .drops=${drops}></d6-foundry-catalogue>`,
    );
  }

  runSelfTest(): Promise<string> {
    const { seating, selfTest: test } = this;
    const frame = { id: "self-test", title: t("Self-test"), width: 660, height: 680 };
    seating.host.open(frame, mount(SelfTestReport, { seating, test }));
    return test.run();
  }

  openSheet(figure: Bindable): void {
    this.seating.host.open(
      { id: "sheet", title: t("Sheet"), width: 620, height: 700 },
      this.sheet(() => figure),
    );
  }

  portrait(figure: Bindable): void {
    const frame = { id: "portrait", title: t("Portrait"), width: 540 };
    const browse = () => {
      figure.browse?.();
      this.seating.host.close(frame.id);
    };
    this.ask(
      frame,
      (table) => html`<div class="stack">
        <d6-emblem-picker .table=${table} .subject=${figure.thing} @d6-close=${figure.showEmblem}></d6-emblem-picker>
        ${figure.browse && html`<button @click=${browse}>${t("Use a picture of your own")}</button>`}
      </div>`,
    );
  }

  card(entries: Entry[]): HTMLElement {
    return mount(ChatCard, { seating: this.seating, entries });
  }

  light(): HTMLElement {
    return mount(ConnectionLight, { seating: this.seating, open: () => this.panel() });
  }

  private takeDrops(element: HTMLElement, figure: (event: Event) => Partial<Bindable>): void {
    element.addEventListener("dragover", (event) => event.preventDefault());
    element.addEventListener("drop", (event) => {
      const { listing } = draggedIn(event) ?? {};
      if (!listing) return;
      // Or Foundry's sheet round this one would report the same drop to its hook.
      event.stopPropagation();
      event.preventDefault();
      this.drops.onSheet(listing, figure(event));
    });
  }

  private campaign(character: string): void {
    const frame = { id: "campaign", title: t("Campaign"), width: 640, height: 720 };
    this.open(frame, (table) => html`<d6-campaign .table=${table} .character=${character}></d6-campaign>`);
  }

  private binding(table: Table, figures: Bindable[]) {
    return html`<d6-foundry-binding .seating=${this.seating} .table=${table} .figures=${figures}></d6-foundry-binding>`;
  }

  private open(frame: Frame, content: (table: Table) => unknown): HTMLElement {
    const element = mount(WindowContent, { seating: this.seating, content });
    this.seating.host.open(frame, element);
    return element;
  }

  /** A window that closes once its form has been sent. */
  private ask(frame: Frame, content: (table: Table) => unknown): void {
    this.open(frame, content).addEventListener("d6-close", () => this.seating.host.close(frame.id));
  }
}
