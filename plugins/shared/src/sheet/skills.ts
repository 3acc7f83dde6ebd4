import { css, html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { boostMark, modifierList } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dotted, effectOf, percent, t } from "../base/words.ts";
import type { Args, SheetPool } from "../client/messages.ts";
import { control } from "../forms/controls.ts";
import { followVisibility, visibilityOf } from "../log/visibility.ts";
import { visibilityMenu, visibilityStyles } from "../log/visibility-menu.ts";
import { type RollSettings, settingFields } from "./roll-settings.ts";
import { SkillOdds } from "./skill-odds.ts";

/** Until a difficulty is set, chances are shown against this one. */
const YARDSTICK = 3;

/** A character's attributes and skills. One tap rolls any of them, with the settings above. */
@customElement("d6-skills")
export class Skills extends TableElement {
  static override styles = [
    common,
    visibilityStyles,
    css`
      .settings {
        align-items: start;
      }
      .settings > .field:not(.alone) {
        flex: 0 1 96px;
      }
      .settings > fieldset.field:not(.alone) {
        flex: 1 1 130px;
      }
      .settings fieldset select {
        width: 130px;
      }
      @media (max-width: 600px) {
        .settings > .field:not(.alone) {
          flex-basis: 78px;
        }
        .settings > fieldset.field:not(.alone) {
          flex-basis: 78px;
        }
        .settings .field > label > span {
          letter-spacing: 0;
          white-space: nowrap;
        }
        .settings select,
        .settings .tick {
          padding-inline: 4px;
        }
        .settings fieldset select {
          width: 78px;
        }
      }
      .columns {
        columns: 175px;
        column-gap: 8px;
      }
      section {
        display: grid;
        margin-bottom: 8px;
        break-inside: avoid;
        border: 1px solid var(--d6-line);
      }
      section button {
        display: flex;
        align-items: center;
        gap: 6px;
        padding: 2px 8px;
        border: 0;
        border-radius: 0;
        background: none;
        text-align: left;
        font-weight: 400;
        outline-offset: -2px;
      }
      @media (pointer: fine) {
        section button {
          min-height: 27px;
        }
      }
      section button:first-child {
        background: var(--d6-raised);
        font-weight: 700;
      }
      section button:hover {
        background: color-mix(in srgb, var(--d6-accent) 16%, transparent);
      }
      section .figure {
        color: var(--d6-accent);
        font-weight: 700;
      }
      section small {
        min-width: 4ch;
        font: 11px var(--d6-mono);
        text-align: right;
        white-space: nowrap;
      }
      section s {
        color: var(--d6-muted);
        font: 11px var(--d6-mono);
        white-space: nowrap;
      }
      .untrained,
      section .untrained .figure {
        color: var(--d6-muted);
      }
      p.private {
        padding: 2px 8px;
        font-size: 12.5px;
      }
      .preview {
        height: 20px;
        overflow: hidden;
        font-size: 12.5px;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      .stack {
        gap: 8px;
      }
    `,
  ];

  @property() character!: string;
  @property({ attribute: false }) pools: Record<string, SheetPool> = {};
  @state() private settings: RollSettings = {};
  @state() private everySkill = false;
  @state() private pointedAt?: string;

  private readonly odds = new SkillOdds(this, () => [{ ...this.args, difficulty: this.difficulty }, this.shown]);

  constructor() {
    super();
    followVisibility(this);
  }

  private get shown(): [string, SheetPool][] {
    return Object.entries(this.pools).filter(([, { trained }]) => trained || this.everySkill);
  }

  private get difficulty(): number {
    return this.settings.difficulty ?? YARDSTICK;
  }

  private get args(): Args {
    return { ...this.settings, character: this.character, visibility: visibilityOf(this.table) };
  }

  protected override watched(): unknown[] {
    const { state, client } = this.table;
    return [
      state.characters[this.character]?.traits,
      state.options,
      state.modules,
      state.house,
      client.status,
      client.slow,
    ];
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("character")) return;
    this.settings = {};
    this.pointedAt = undefined;
  }

  /** The arguments for one roll. Chi and luck go with it at once, since the next tap may come before its answer. */
  private take(): Args {
    const { args } = this;
    this.settings = { ...this.settings, chi: undefined, lucky: undefined };
    return args;
  }

  override render() {
    const keep = (settings: RollSettings) => {
      this.settings = settings;
    };
    const toggle = () => {
      this.everySkill = !this.everySkill;
    };
    const settings = settingFields(this.table, this.character, this.settings, keep);
    const pools = this.shown;
    const modifiers = pools.flatMap(([id]) => this.odds.of(id)?.modifiers ?? []);
    const distinct = new Map(modifiers.map((each) => [each.source + effectOf(each), each]));
    const more = () => {
      const start = this.take();
      this.openForm(
        "roll",
        t("Odds and more options"),
        { character: this.character },
        { ...start, skill: this.pointedAt },
      );
    };
    const under = (attribute: string) =>
      pools.filter(([, pool]) => pool.attribute === attribute).map(([id, pool]) => this.skill(id, pool));
    const attributes = new Set(pools.map(([, { attribute }]) => attribute));
    return html`<div class="stack">
      <div class="row settings">
        <div class="field"><label><span>${t("Visibility")}</span>${visibilityMenu(this.table, t("Visibility"))}</label></div>
        ${settings.map(control)}
      </div>
      ${this.privacy()}
      <p class="preview muted">${this.preview()}</p>
      <div class="columns">${[...attributes].map((each) => html`<section>${under(each)}</section>`)}</div>
      ${modifierList(this.table, [...distinct.values()])}
      <div class="row">
        <button class="small" @click=${toggle}>
          ${t(this.everySkill ? "Hide untrained skills" : "Show untrained skills")}
        </button>
        <button class="small" @click=${more}>${t("Odds and more options")}</button>
      </div>
    </div>`;
  }

  private skill(id: string, { name, trained, base, dice, boosts }: SheetPool) {
    const point = () => {
      this.pointedAt = id;
    };
    const odds = this.odds.of(id);
    const rolled = odds?.dice ?? dice;
    const { dragShortcut } = this.table;
    const drag = (event: DragEvent) => dragShortcut?.(event, { character: this.character, name, skill: id });
    return html`<button class=${trained ? "" : "untrained"} @click=${() => this.send("roll", { ...this.take(), skill: id })}
      @pointerenter=${point} @focus=${point} draggable=${Boolean(dragShortcut)} @dragstart=${drag}>
      <span class="unseen">${t("Roll")}</span> <span class="grow">${name}</span>${boostMark(odds?.boosts ?? boosts)}
      ${rolled === base ? nothing : html`<s aria-hidden="true">${base}D</s>`}<span class="figure">${rolled}D</span>
      <small>${odds ? percent(odds.chance ?? 0) : nothing}</small>
    </button>`;
  }

  private privacy() {
    const visibility = visibilityOf(this.table);
    if (visibility === "public") return nothing;
    const words = this.table.isGm
      ? t("Only you see these rolls.")
      : t(visibility === "gm" ? "Only you and the GM see these rolls." : "Only the GM sees these rolls. You do not.");
    return html`<p class="private">${words}</p>`;
  }

  private preview(): string {
    const answer = this.odds.of(this.pointedAt ?? "");
    const hint = t("Tap to roll. Chances are against difficulty {difficulty}.", { difficulty: this.difficulty });
    if (!answer) return this.odds.refusal ?? hint;
    const { dice, difficulty, chance, modifiers } = answer;
    const name = this.pools[this.pointedAt ?? ""]?.name ?? "";
    const odds =
      difficulty && chance !== null && t("{chance} against {difficulty}", { chance: percent(chance), difficulty });
    return dotted(`${name} ${dice}D`, odds, ...modifiers.map((each) => `${each.source} ${effectOf(each)}`));
  }
}
