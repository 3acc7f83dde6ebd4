import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { matches, t, title } from "../base/words.ts";
import { type Op, prose } from "./schema.ts";

/** Every command this seat may send, by chapter, each opening its form. */
@customElement("d6-commands")
export class CommandList extends TableElement {
  static override styles = [
    common,
    css`
      section {
        display: grid;
        gap: 4px;
      }
      section button {
        display: grid;
        padding: 6px 10px;
        text-align: left;
      }
      small {
        font-weight: 400;
      }
    `,
  ];

  /** Who the forms start out being for. */
  @property() character?: string;
  @state() private search = "";

  protected override firstUpdated(): void {
    requestAnimationFrame(() => this.renderRoot.querySelector("input")?.focus());
  }

  private command(op: Op) {
    return html`<button @click=${() => this.openCommand(op, this.character)}>
      <span>${title(op)}</span> <small>${t(prose(this.table.schema.commands[op].description))}</small>
    </button>`;
  }

  override render() {
    const { commands } = this.table.schema;
    const found = this.table.ops.filter((op) =>
      matches(`${title(op)} ${prose(commands[op].description)}`, this.search),
    );
    const chapter = (name: string) => html`<section>
      <h3 class="ruled">${t(name)}</h3>
      ${found.filter((op) => commands[op].chapter === name).map((op) => this.command(op))}
    </section>`;
    const onInput = (event: Event) => {
      this.search = (event.target as HTMLInputElement).value;
    };
    return html`<div class="stack">
      <input type="search" aria-label=${t("Find a command")} placeholder=${t("Find a command")} @input=${onInput} />
      ${[...new Set(found.map((op) => commands[op].chapter))].map(chapter)}
      ${found.length ? nothing : html`<p class="muted">${t("No command matches that.")}</p>`}
    </div>`;
  }
}
