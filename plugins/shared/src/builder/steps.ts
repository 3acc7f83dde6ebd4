/** The pages of the character builder. Each draws the choices, and hands back a change to them. */
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { line, lines } from "../base/readouts.ts";
import { dotted, t, title } from "../base/words.ts";
import type { SkillOffer } from "../generated/schema.ts";
import { describe } from "../sheet/wares.ts";
import { kit } from "./kit-step.ts";
import { type Page, textOf } from "./page.ts";

const withEntry = (map: Record<string, number>, id: string, value?: number) =>
  value === undefined ? Object.fromEntries(Object.entries(map).filter(([key]) => key !== id)) : { ...map, [id]: value };

/** The buttons are never disabled, since that would drop the keyboard's focus at the end of a range. */
const stepper = (name: string, shown: string, lower: () => void, raise: () => void) =>
  html`<span class="stepper">
    <button type="button" aria-label=${t("Lower {name}", { name })} @click=${lower}>−</button>
    <b class="figure" aria-live="polite">${shown}</b>
    <button type="button" aria-label=${t("Raise {name}", { name })} @click=${raise}>+</button>
  </span>`;

const card = (group: string, name: string, note: string, chosen: boolean, choose: () => void) =>
  html`<label class="tick">
    <input type="radio" name=${group} .checked=${live(chosen)} @change=${choose} />
    <span>${name} <small>${note}</small></span>
  </label>`;

/** The top of the first page. It needs no review, so that a draft which the server cannot read can be replaced. */
export function origin({ table, draft, write }: Pick<Page, "table" | "draft" | "write">) {
  const start = (template?: string) => async () => {
    const loss = t("This replaces the dice, traits and kit that you have chosen.");
    const agreed = !draft.choices || (await table.sender.ask([loss]));
    // Declining writes too, which puts the tick back.
    write(agreed ? { template, choices: undefined } : {});
  };
  const templates = Object.entries(table.catalog.templates).map(([id, { type }]) => {
    const [name, note] = [table.listedName("templates", id), table.listedName("types", type ?? "human")];
    return card("template", name, note, draft.template === id, start(id));
  });
  const scratch = card("template", t("Scratch"), t("Spend every die yourself"), !draft.template, start());
  return html`<div class="field"><label>
      <span>${t("Name")}</span>
      <input required autocomplete="off" .value=${live(draft.name ?? "")}
        @input=${(event: Event) => write({ name: textOf(event) })} />
    </label></div>
    <fieldset><legend>${t("Start from")}</legend><div class="cards">${scratch}${templates}</div></fieldset>
    <p><button class="small" ?disabled=${!draft.choices} @click=${start(draft.template)}>${t("Start over")}</button></p>`;
}

function concept({ table, choices, choose }: Page) {
  const types = Object.entries(table.catalog.types).map(([type, { attribute_dice, skill_dice, text = "" }]) => {
    const dice = t("{attribute_dice} attribute and {skill_dice} skill dice.", { attribute_dice, skill_dice });
    return card("type", table.listedName("types", type), `${dice} ${text}`, choices.type === type, () =>
      choose({ type }),
    );
  });
  return html`<fieldset><legend>${t("Type")}</legend><div class="cards types">${types}</div></fieldset>`;
}

function attributes({ table: { catalog }, choices, choose }: Page) {
  const attribute = ([id, dice]: [string, number]) => {
    const set = (to: number) => () => choose({ attributes: withEntry(choices.attributes, id, Math.max(to, 1)) });
    const under = Object.values(catalog.skills).filter((skill) => skill.attribute === id && !skill.advanced);
    const examples = under.slice(0, 5).map(({ name }) => name);
    return line(title(id), examples.join(", "), stepper(title(id), `${dice}D`, set(dice - 1), set(dice + 1)));
  };
  return lines(t("Attributes"), Object.entries(choices.attributes).map(attribute));
}

function skills({ choices, review, choose }: Page) {
  const skill = ({ id, name, floor, least }: SkillOffer) => {
    const spent = choices.skill_dice[id];
    const set = (to?: number) => () => choose({ skill_dice: withEntry(choices.skill_dice, id, to) });
    if (spent === undefined)
      return line(
        name,
        "",
        stepper(name, "", () => {}, set(least)),
      );
    const lower = set(spent > least ? spent - 1 : undefined);
    return line(name, spent ? `+${spent}D` : t("Known"), stepper(name, `${floor + spent}D`, lower, set(spent + 1)));
  };
  const group = ([id, dice]: [string, number]) => {
    const under = review.offers.skills.filter(({ attribute }) => attribute === id);
    // Keyed, so that a button stays with its skill when specialisations come in above it.
    return lines(`${title(id)} ${dice}D`, [repeat(under, (each) => each.id, skill)]);
  };
  return html`<p class="muted">${t("The first step learns a skill at its attribute, and shows its specialisations.")}</p>
    <div class="columns">${Object.entries(choices.attributes).map(group)}</div>`;
}

function traits({ table, choices, choose }: Page) {
  const group = (heading: string, wanted: boolean) =>
    lines(
      heading,
      Object.entries(table.catalog.traits)
        .filter(([, { advantage }]) => advantage === wanted)
        .map(([id, { level: first = 1, level_2, text, modifiers }]) => {
          const [name, level] = [table.listedName("traits", id), choices.traits[id]];
          const set = (to?: number) => () => choose({ traits: withEntry(choices.traits, id, to) });
          const effect = level === 2 && level_2 ? level_2 : { text, modifiers };
          const note = dotted(
            first > 1 && t("Level {first}", { first }),
            table.state.house?.catalog?.traits?.[id] ? describe(effect) : effect.text,
          );
          const [lower, raise] = [set(level && level > first ? first : undefined), set(level && level_2 ? 2 : first)];
          return line(name, note, stepper(name, String(level ?? ""), lower, raise));
        }),
    );
  return html`<p class="muted">${t("An advantage fills a free place for each level. Disadvantages can buy one more.")}</p>
    <div class="columns">${group(t("Advantages"), true)}${group(t("Disadvantages"), false)}</div>`;
}

export const STEPS = { concept, attributes, skills, traits, kit };
export type Step = keyof typeof STEPS;
