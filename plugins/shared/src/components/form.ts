import { css, html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import type { Args } from "../client/messages.ts";
import { control, type Field } from "../forms/controls.ts";
import { placed } from "../forms/pickers.ts";
import { fieldsFor, isMain, RECIPES } from "../forms/recipes.ts";
import { type Op, prose } from "../forms/schema.ts";
import { t, title } from "../words.ts";
import { TableElement } from "./element.ts";
import { Question } from "./question.ts";
import { common } from "./styles.ts";

/** The form for one command. It stays open if the command is refused. */
@customElement("d6-form")
export class Form extends TableElement {
  static override styles = [
    common,
    css`
      footer {
        display: grid;
        position: sticky;
        bottom: 0;
        margin-bottom: -16px;
        padding: 8px 0 16px;
        background: var(--d6-panel);
      }
      footer button {
        justify-self: end;
        min-width: 140px;
      }
      /* The odds say more than the notes would, and need the room. */
      .terse > p,
      .terse > .fields small {
        display: none;
      }
      details .fields {
        padding-top: 8px;
      }
    `,
  ];

  @property() op!: Op;
  @property({ attribute: false }) start: Args = {};
  /** The arguments that are settled, and not shown. */
  @property({ attribute: false }) given: Args = {};
  /** If given, it asks for only these arguments. */
  @property({ attribute: false }) asked?: string[];
  /** For a list of fixed length, the ids to choose from at each place. */
  @property({ attribute: false }) places?: Record<string, string[][]>;
  /** What the command is about, where its own description is too general. */
  @property() note?: string;
  /** The words on the button that opened it. Its own button repeats them, unless its recipe has a verb. */
  @property() opener?: string;
  @state() private edited?: Args;
  @state() private sending = false;

  private readonly modules = new Question(
    this,
    "modules",
    () => (this.table.isOn() || this.op === "module.set" ? {} : undefined),
    { once: true },
  );

  private get args(): Args {
    return { ...(this.edited ?? this.start), ...this.given };
  }

  protected override update(changed: PropertyValues): void {
    this.edited ??= RECIPES[this.op]?.begin?.(this.table, this.args);
    super.update(changed);
  }

  protected override firstUpdated(): void {
    // Its dialog opens only after this first drawing.
    requestAnimationFrame(() => {
      if (this.matches(":focus-within")) return;
      const first = this.renderRoot.querySelector<HTMLElement>("input, select, textarea");
      first?.focus();
      if (first instanceof HTMLInputElement) first.select();
    });
  }

  private async submit(event: Event): Promise<void> {
    event.preventDefault();
    this.sending = true;
    if (await this.send(this.op, this.args)) this.request("d6-close", null);
    this.sending = false;
  }

  override render() {
    const { table, op, args, asked } = this;
    const recipe = RECIPES[op];
    const change = (next: Args) => {
      this.edited = next;
    };
    const main = (field: Field) => (asked ? field.required || asked.includes(field.name) : isMain(op, field));
    const fields = fieldsFor(table, op, args, change, this.modules.answer?.lists)
      .filter((field) => !(field.name in this.given) && (!asked || main(field) || field.name.endsWith("faces")))
      .map((field) => {
        const places = this.places?.[field.name];
        return places ? { ...field, picker: placed(table, places) } : field;
      });
    const more = fields.filter((field) => !main(field));
    const grid = (some: Field[]) => html`<div class="fields">${repeat(some, ({ name }) => name, control)}</div>`;
    const verb = recipe?.verb ? t(recipe.verb) : (this.opener ?? title(op));
    return html`<form class="stack ${recipe?.preview ? "terse" : ""}" @submit=${this.submit}>
      ${this.note ? html`<p>${this.note}</p>` : nothing}
      <p class="muted">${t(prose(table.schema.commands[op].description))}</p>
      ${grid(fields.filter(main))}
      ${more.length ? html`<details><summary>${t("More")}</summary>${grid(more)}</details>` : nothing}
      ${recipe?.preview?.(table, args)}
      <footer>
        <button class="primary" ?disabled=${this.sending}>${this.sending ? t("Sending…") : verb}</button>
      </footer>
    </form>`;
  }
}
