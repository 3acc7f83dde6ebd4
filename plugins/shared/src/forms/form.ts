import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { t, title } from "../base/words.ts";
import type { Args } from "../client/messages.ts";
import { control, type Field } from "./controls.ts";
import { placed } from "./pickers.ts";
import { type Notice, noticeBoard, Preview } from "./preview.ts";
import { allFields, isMain, RECIPES, worthShowing } from "./recipes.ts";
import { optionsToTry, withoutRefused } from "./refused-options.ts";
import { type Op, prose } from "./schema.ts";
import { isEmpty, meanTheSame, onOffer } from "./values.ts";

/** The form for one command. It shows what the server would say, and stays open if the command is refused. */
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
        min-width: 140px;
        margin-left: auto;
      }
      /* Only a small screen has the odds out of sight. */
      .chance {
        display: none;
        color: var(--d6-accent);
      }
      @media (max-height: 760px) {
        .chance {
          display: block;
        }
      }
      /* The odds say more than the notes would, and need the room. */
      .terse > p,
      .terse > .fields small {
        display: none;
      }
      .tick:has(:disabled) {
        flex-wrap: wrap;
        row-gap: 0;
        padding-block: 6px;
        color: var(--d6-muted);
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
  /** The ids to choose from: at each place of a list of fixed length, or for a single value. */
  @property({ attribute: false }) places?: Record<string, string[][]>;
  /** What the command is about, where its own description is too general. */
  @property() note?: string;
  /** The words on the button that opened it. Its own button repeats them, unless its recipe has a verb. */
  @property() opener?: string;
  /** What has been entered, which may include choices that are no longer on offer. */
  @state() private edited?: Args;
  /** The browser's own complaint about an input. */
  @state() private complaint?: string;
  /** Its button was pressed with these arguments, and they did not take. */
  @state() private failed?: string;
  /** A refusal that its odds show already. */
  @state() private echoed?: string;
  /** The first line of its odds. */
  @state() private chance?: string;
  /** What it opened with. */
  private initial?: Args;
  private hasDroppedRefused = false;
  private fields: Field[] = [];
  /** What it would send now. */
  private args: Args = {};

  private readonly modules = new LiveQuery(
    this,
    "modules",
    () => (this.table.isOn() || this.op === "module.set" ? {} : undefined),
    { once: true },
  );

  private readonly preview = new Preview(this, () =>
    this.missing.length || !this.hasLists ? undefined : { op: this.op, args: this.args },
  );

  private readonly verdicts = new LiveQuery(
    this,
    "preview.options",
    () => {
      const options = this.op === "override" || !this.hasLists ? {} : optionsToTry(this.fields);
      return isEmpty(options) ? undefined : { op: this.op, args: this.args, options };
    },
    { throttled: true },
  );

  /** Whether all that it shows is for what it now holds. */
  get isSettled(): boolean {
    return !this.isUpdatePending && this.modules.isCurrent && this.preview.isCurrent && this.verdicts.isCurrent;
  }

  /** Until the modules' lists arrive, a field seems to offer nothing. */
  private get hasLists(): boolean {
    return this.modules.answer !== undefined || !(this.table.isOn() || this.op === "module.set");
  }

  private get missing(): Field[] {
    return this.fields.filter(({ required, value }) => required && isEmpty(value));
  }

  protected override willUpdate(): void {
    const opened = { ...this.start, ...this.given };
    this.initial ??= RECIPES[this.op]?.begin?.(this.table, opened, this.op) ?? opened;
    const refused = this.verdicts.answer?.refused;
    if (refused && !this.hasDroppedRefused) {
      this.hasDroppedRefused = true;
      this.initial = withoutRefused(this.initial, this.fields, refused);
      this.edited &&= withoutRefused(this.edited, this.fields, refused);
    }
    this.resolve(this.initial);
  }

  /** Works out its fields and its arguments, so that it sends what it shows and nothing else. */
  private resolve(initial: Args): void {
    const { table, op, asked, given } = this;
    const entered = { ...(this.edited ?? initial), ...given };
    const all = this.fieldsWith(entered).filter(({ name }) => !(name in given));
    const shown = (field: Field) => !asked || this.isMain(field) || field.name.endsWith("faces");
    const visible = new Set(
      worthShowing(table, op, entered, all)
        .filter(shown)
        .map(({ name }) => name),
    );
    const offersKnown = op !== "override" && this.hasLists;
    const args = { ...entered };
    for (const { schema, name, shape, value, picker } of all) {
      const held = visible.has(name) ? value : initial[name];
      const offered = offersKnown ? onOffer(held, picker) : held;
      // An override's value changes its meaning with its field.
      const comparable = op !== "override" || name !== "value" || entered.field === initial.field;
      const isAsOpened = comparable && meanTheSame(schema, shape, offered, initial[name]);
      args[name] = isAsOpened ? initial[name] : offered;
    }
    this.args = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
    this.fields = all
      .filter(({ name }) => visible.has(name))
      .map((field) => ({ ...field, value: offersKnown ? onOffer(field.value, field.picker) : field.value }));
  }

  private fieldsWith(args: Args): Field[] {
    const change = (next: Args) => {
      this.edited = next;
    };
    return allFields(this.table, this.op, args, change, this.modules.answer?.lists ?? {}).map((field) => {
      const places = this.places?.[field.name];
      if (!places) return field;
      const isList = field.shape.type === "array";
      return { ...field, picker: placed(this.table, places, isList), required: field.required || !isList };
    });
  }

  private isMain(field: Field): boolean {
    return this.asked
      ? field.required || this.asked.includes(field.name)
      : isMain(this.table, this.op, this.args, field);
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

  protected override updated(): void {
    const input = this.renderRoot.querySelector<HTMLInputElement>("input:invalid, select:invalid");
    const label = input?.labels?.[0]?.querySelector("span")?.textContent ?? "";
    const complaint = input?.validity.valueMissing ? t("Still needed: {fields}.", { fields: label }) : undefined;
    this.complaint = input ? (complaint ?? `${label}: ${input.validationMessage}`) : undefined;
  }

  private async submit(event: Event): Promise<void> {
    event.preventDefault();
    const { op, args, missing } = this;
    if (missing[0]) {
      this.renderRoot.querySelector<HTMLElement>(`[name="${missing[0].name}"] :is(input, select):enabled`)?.focus();
    } else if (await this.send(op, args, { agreed: this.preview.warnings })) {
      return this.request("d6-close", null);
    }
    this.failed = JSON.stringify(args);
  }

  private get notices(): Notice[] {
    const hasFailed = this.failed === JSON.stringify(this.args);
    const fields = this.missing.map(({ label }) => label).join(", ");
    const own = fields ? t("Still needed: {fields}.", { fields }) : this.complaint;
    if (own) return [{ text: own, tone: hasFailed ? "refusal" : "hint" }];
    // Once it has been sent, the stage shows the refusal.
    return this.preview.notices.filter(({ text, tone }) => tone === "warning" || !(hasFailed || text === this.echoed));
  }

  override render() {
    const { table, op, args } = this;
    const recipe = RECIPES[op];
    const refused = this.verdicts.answer?.refused;
    const fields = this.fields.map((field) => ({ ...field, refused: refused?.[field.name] }));
    const [main, more] = [fields.filter((field) => this.isMain(field)), fields.filter((field) => !this.isMain(field))];
    const grid = (some: Field[]) => html`<div class="fields">${repeat(some, ({ name }) => name, control)}</div>`;
    const verb = recipe?.verb ? t(recipe.verb) : (this.opener ?? title(op));
    const echo = ({ detail }: CustomEvent<string | undefined>) => {
      this.echoed = detail;
    };
    const repeatChance = ({ detail }: CustomEvent<string | undefined>) => {
      this.chance = detail;
    };
    // The browser cannot point at an input that is folded away.
    const unfold = {
      handleEvent: (event: Event) => (event.currentTarget as HTMLElement).setAttribute("open", ""),
      capture: true,
    };
    return html`<form class="stack ${recipe?.preview ? "terse" : ""}" @submit=${this.submit} @d6-answered=${echo} @d6-chance=${repeatChance}>
      ${this.note ? html`<p>${this.note}</p>` : nothing}
      ${op === "override" && this.given.field ? nothing : html`<p class="muted">${t(prose(table.schema.commands[op].description))}</p>`}
      ${grid(main)}
      ${more.length ? html`<details @invalid=${unfold}><summary>${t("More")}</summary>${grid(more)}</details>` : nothing}
      ${recipe?.preview?.(table, args)}
      <footer>${noticeBoard(this.notices)}
        <div class="row">
          <b class="chance grow" aria-hidden="true">${this.chance}</b><button class="primary">${verb}</button>
        </div>
      </footer>
    </form>`;
  }
}
