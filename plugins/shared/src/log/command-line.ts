import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import { percent, t } from "../base/words.ts";
import { rulebookDialog } from "../help/loading.ts";
import { type Intent, intentsOf } from "./intents.ts";
import { followVisibility, visibilityOf } from "./visibility.ts";
import { visibilityMenu, visibilityStyles } from "./visibility-menu.ts";

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** One line for rolls, talk, whispers and commands. It shows what Enter will do before Enter does it. */
@customElement("d6-command-line")
export class CommandLine extends TableElement {
  static override styles = [
    common,
    visibilityStyles,
    css`
      form.row {
        position: relative;
        flex-wrap: nowrap;
      }
      input {
        width: 0;
      }
      button,
      select {
        flex: none;
        padding-inline: 6px;
      }
      .menu {
        position: absolute;
        z-index: 2;
        inset: auto 0 calc(100% + 6px);
        border: 1px solid var(--d6-edge);
        background: var(--d6-raised);
        box-shadow: 0 4px 24px #0005;
      }
      form:not(:focus-within) .menu {
        display: none;
      }
      li,
      .menu > p {
        padding: 7px 10px;
      }
      li {
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
        cursor: pointer;
      }
      li.refusal,
      .attack li {
        white-space: normal;
      }
      li[aria-selected="true"]:not(.refusal) {
        background: var(--d6-accent);
        color: var(--d6-on-accent);
        font-weight: 650;
      }
    `,
  ];

  /** Whose skills the line knows. */
  @property() character?: string;
  @state() private line = "";
  /** By name, so that the choice stays put when the menu changes under it. */
  @state() private chosenName?: string;
  /** As last drawn. Enter does one of these, and nothing worked out since. */
  private intents: Intent[] = [];
  /** For the up arrow. */
  private previous = "";

  private readonly sheet = new LiveQuery(this, "sheet", () =>
    this.character ? { character: this.character } : undefined,
  );

  private readonly odds = new LiveQuery(this, "odds.attack", () => this.intents[this.chosen]?.attack);

  constructor() {
    super();
    followVisibility(this);
  }

  private get chosen(): number {
    return Math.max(
      this.intents.findIndex(({ name }) => name === this.chosenName),
      0,
    );
  }

  private meanings(): Intent[] {
    const { table, character, sheet } = this;
    const pools = (sheet.answered?.character === character && sheet.answer?.pools) || {};
    return intentsOf(table, { character, visibility: visibilityOf(table), pools }, this.line);
  }

  private type(line: string): void {
    this.line = line;
    this.chosenName = undefined;
  }

  private async act(intent?: Intent): Promise<void> {
    if (!intent || intent.problem) return;
    const { roll, test, chat, attack, form, help, completion = "" } = intent;
    if (!roll && !test && !chat && !attack && !form && help === undefined) return this.type(completion);
    const { line } = this;
    this.previous = line;
    this.type("");
    if (help !== undefined) return this.request("d6-open", rulebookDialog(this.table, help));
    if (form === "attack" && this.character) return this.openAttack(this.character);
    if (form) return this.openCommand(form, this.character);
    if (!(await this.command(intent)) && !this.line) this.type(line);
  }

  private command({ roll, test, chat, attack }: Intent): Promise<boolean> {
    const how = { repeatable: true };
    if (attack) return this.send("attack", attack);
    if (chat) return this.send("chat", chat, how);
    return test ? this.send("roll.tn", test, how) : this.send("roll", { ...roll }, how);
  }

  private press(event: KeyboardEvent): void {
    const { intents, chosen, line } = this;
    const step = STEPS[event.key];
    const completion = intents.slice(chosen).find((each) => each.completion)?.completion;
    if (event.key === "ArrowUp" && !line) this.type(this.previous);
    else if (step && intents.length) this.chosenName = intents.at((chosen + step) % intents.length)?.name;
    else if (event.key === "Tab" && !event.shiftKey && completion && completion !== line) this.type(completion);
    else if (event.key === "Escape" && line) this.type("");
    else return;
    event.preventDefault();
  }

  protected override willUpdate(): void {
    this.intents = this.meanings();
  }

  override render() {
    const { intents, chosen } = this;
    const submit = (event: Event) => {
      event.preventDefault();
      this.act(this.intents[this.chosen]);
    };
    return html`<form class="row" @submit=${submit}>
      <input class="grow" role="combobox" aria-label=${t("Roll or say")} placeholder=${t("dodge, 4D, @, /")}
        aria-autocomplete="list" aria-expanded=${intents.length > 0} aria-controls="intents"
        aria-activedescendant=${intents[chosen] ? `intent-${chosen}` : nothing}
        autocomplete="off" enterkeyhint="send" .value=${live(this.line)} @keydown=${this.press}
        @input=${({ target }: Event) => this.type((target as HTMLInputElement).value)} />
      ${visibilityMenu(this.table, t("Who sees it"))}
      <button class="primary">${t("Send")}</button>
      ${this.line.trim() ? this.menu(intents) : nothing}
    </form>`;
  }

  /** The chance to hit, or why the server would refuse the attack. */
  private chance() {
    const { answer, refusal, isCurrent } = this.odds;
    const chance = answer && t("{chance} to hit", { chance: percent(answer.hit) });
    return html`<p class=${refusal ? "refusal" : "figure"} role="status">${isCurrent ? (refusal ?? chance) : "…"}</p>`;
  }

  private menu(intents: Intent[]) {
    const { roll, test, attack } = intents[this.chosen] ?? {};
    const option = (intent: Intent, index: number) =>
      html`<li id="intent-${index}" role="option" aria-selected=${index === this.chosen}
        class=${intent.problem ? "refusal" : ""} aria-disabled=${intent.problem ?? nothing}
        @click=${() => this.act(intent)}>${intent.name}</li>`;
    const options = html`<ul id="intents" role="listbox" aria-label=${t("What Enter does")}>${intents.map(option)}</ul>`;
    // A press on the menu must not take the focus, which would close it before the click.
    return html`<div class="menu ${intents.some((each) => each.attack) ? "attack" : ""}" @mousedown=${(event: Event) => event.preventDefault()}>
      ${roll && html`<d6-check-odds .table=${this.table} .args=${roll}></d6-check-odds>`}
      ${attack && this.chance()}
      ${test?.tn ? html`<d6-test-odds .table=${this.table} .args=${test}></d6-test-odds>` : nothing}
      ${intents.length ? options : html`<p class="muted" role="status">${t("Nothing has that name.")}</p>`}
    </div>`;
  }
}
