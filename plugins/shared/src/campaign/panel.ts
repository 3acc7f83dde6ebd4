import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { LiveQuery } from "../base/live-query.ts";
import { bar, fraction } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { valueAt } from "../forms/overrides.ts";
import type { Block, Figure, Row } from "../generated/schema.ts";
import { PanelElement, refusals } from "./actions.ts";
import { panelStyles } from "./panel.styles.ts";

const AMOUNT = /^[+−-]?\$?[\d,.]+(D|%| [A-Z]{2})?$/;
/** A longer meter has no notch for each step. */
const NOTCHED = 12;
const SHORT_TABLE = 6;
const FEW_FIGURES = 4;

/** Keeps each item's elements, and so its focus, when others come and go around it. */
function byName<Item>(items: Item[], nameOf: (item: Item) => string, draw: (item: Item, key: string) => unknown) {
  const seen = new Map<string, number>();
  const keys = items.map(nameOf).map((name) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)} ${name}`;
  });
  return repeat(
    items,
    (_, index) => keys[index],
    (item, index) => draw(item, keys[index] ?? ""),
  );
}

/** A reason that holds for several rows is given once, above them. */
const repeated = (reasons: string[]) => [...new Set(reasons.filter((each, place) => reasons.indexOf(each) < place))];

const toneOf = (cell: string) => (AMOUNT.test(cell) && { "+": "good", "−": "bad", "-": "bad" }[cell.charAt(0)]) || "";

const isTag = ({ cells, actions, note, faint, bar, pips }: Row) =>
  cells.length === 1 && !actions?.length && !note && !faint && !pips && bar === undefined;

const tagList = (rows: Row[]) =>
  html`<ul class="row">${rows.map(({ cells }) => html`<li class="tag accent">${cells[0]}</li>`)}</ul>`;

const marks = (pips = 0) =>
  html`<span class="pips" aria-hidden="true">${Array.from({ length: Math.min(pips, NOTCHED) }, () => html`<i></i>`)}</span>`;

const diverging = (lean: number) => html`<svg class="lean ${lean < 0 ? "bad" : "good"}" aria-hidden="true">
  <rect class="track" y="4" width="100%" height="10"></rect>
  <rect y="4" x="${50 + 50 * Math.min(lean, 0)}%" width="${50 * Math.abs(lean)}%" height="10"></rect>
  <line x1="50%" x2="50%" y2="100%"></line>
</svg>`;

/** One module's blocks, as the server lays them out for this seat. */
@customElement("d6-module-panel")
export class ModulePanel extends PanelElement {
  static override styles = [common, panelStyles];

  @property() module!: string;
  @property() character?: string;
  /** Whether each block was folded when first seen. After that it is for the reader to say. */
  private readonly folded = new Map<string, boolean>();
  private readonly panel = new LiveQuery(
    this,
    "module.panel",
    () => ({ module: this.module, character: this.character }),
    { paced: true },
  );

  override render() {
    const { answer, answered, refusal } = this.panel;
    if (!answer) return html`<p class="muted">${refusal}</p>`;
    const page = `${answered?.module} ${answered?.character}`;
    // The last panel holds its place for the moment an answer takes, so that the page does not jump.
    const stale = page !== `${this.module} ${this.character}`;
    const blocks = byName(
      answer.blocks,
      ({ title }) => title.replace(/\d+$/, ""),
      (block, key) => this.block(block, `${page} ${key}`),
    );
    const empty = html`<p class="muted">${t(this.character ? "Nothing here concerns this character." : "Nothing here concerns the whole table.")}</p>`;
    return keyed(page, html`<div class="blocks" ?inert=${stale}>${answer.blocks.length ? blocks : empty}</div>`);
  }

  private block(block: Block, key: string) {
    const { title, text, figures = [], columns = [], rows = [], actions = [] } = block;
    if (!this.folded.has(key)) this.folded.set(key, block.folded === true);
    const folded = this.folded.get(key);
    const lines = rows.length + rows.filter(({ note }) => note).length;
    const tags = !columns.length && rows.every(isTag);
    const broad = columns.length > 2 || (lines > SHORT_TABLE && !tags) || rows.some((row) => row.bar !== undefined);
    const shared = repeated(rows.flatMap((row) => refusals(row.actions)));
    const content = html`${figures.length ? html`<dl>${figures.map((each) => this.figure(each))}</dl>` : nothing}
      ${text ? html`<p class="muted text">${text}</p>` : nothing}
      ${shared.map((reason) => html`<small class="refused">${reason}</small>`)}
      ${rows.length ? (tags ? tagList(rows) : this.rows(columns, rows, shared)) : nothing}
      ${
        actions.length
          ? html`<div class="row actions">${byName(
              actions,
              ({ op }) => op,
              (each) => this.actionButton(each),
            )}</div>`
          : nothing
      }
      ${this.reasons(actions, [...shared, text ?? ""])}`;
    const heading = html`<h3>${title}</h3>`;
    const look = folded || (broad && rows.length) || figures.length > FEW_FIGURES ? "broad" : "";
    return html`<section class=${look} role="group" aria-label=${title}>
      ${
        folded
          ? html`<details><summary>${heading}<small>${rows.length || nothing}</small></summary><div class="body">${content}</div></details>`
          : html`${heading}<div class="body">${content}</div>`
      }
    </section>`;
  }

  private figure({ name, value, of, target, field }: Figure) {
    const heading = t("Override {name}", { name });
    const override = (target: string, field: string) => () =>
      this.openForm("override", heading, { target, field }, { value: valueAt(this.table, target, field) });
    const shown =
      this.table.isGm && target && field
        ? html`<button class="bare value" title=${heading} @click=${override(target, field)}>${value}</button>`
        : value;
    if (typeof value !== "number" || !of) {
      return html`<div><dt>${name}</dt><dd class=${AMOUNT.test(String(value)) ? "figure" : "words"}>${shown}</dd></div>`;
    }
    const notches = of > NOTCHED ? [] : Array.from({ length: of - 1 }, (_, step) => step + 1);
    return html`<div class="meter">
      <dt>${name}</dt><dd>${fraction(shown, of)}${bar(name, Math.min(value, of), of, "accent", notches)}</dd>
    </div>`;
  }

  private rows(columns: string[], rows: Row[], told: string[]) {
    const width = Math.max(columns.length, ...rows.map(({ cells }) => cells.length));
    const places = Array.from({ length: width }, (_, place) => place);
    const amounts = places.map((place) => place > 0 && rows.some(({ cells }) => AMOUNT.test(cells[place] ?? "")));
    const charted = rows.some(({ bar, pips }) => pips || bar !== undefined);
    const acting = rows.some(({ actions }) => actions?.length);
    const look = (place: number) => (amounts[place] ? "amount" : "");

    const draw = (row: Row) => {
      const { cells, actions = [], note, faint, total, bar, pips } = row;
      const cell = (place: number) =>
        html`<td class="${look(place)} ${toneOf(cells[place] ?? "")}">${cells[place]}</td>`;
      const buttons = actions.map((each) => this.actionButton(each, row));
      const reasons = this.reasons(actions, told);
      return html`<tbody class="${faint ? "faint" : ""} ${total ? "total" : ""}">
        <tr>
          <th scope="row">${cells[0]}</th>
          ${charted ? html`<td class="chart">${bar === undefined ? marks(pips) : diverging(bar)}</td>` : nothing}
          ${places.slice(1).map(cell)}
          ${acting ? html`<td class="buttons"><div class="row">${buttons}</div></td>` : nothing}
        </tr>
        ${note || reasons.length ? html`<tr class="note"><td colspan=${width + Number(charted) + Number(acting)}>${note} ${reasons}</td></tr>` : nothing}
      </tbody>`;
    };
    const head = (place: number) => html`<th scope="col" class="caption ${look(place)}">${columns[place]}</th>`;
    const blank = (wanted: boolean) => (wanted ? html`<td></td>` : nothing);
    return html`<table>
      ${columns.length ? html`<thead><tr>${head(0)}${blank(charted)}${places.slice(1).map(head)}${blank(acting)}</tr></thead>` : nothing}
      ${byName(rows, ({ cells }) => cells[0] ?? "", draw)}
    </table>`;
  }
}
