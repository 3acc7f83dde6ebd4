/** The pages of the character builder. Each draws a draft, and hands back a changed one. */
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Args } from "../client/messages.ts";
import { line, lines } from "../components/readouts.ts";
import { control } from "../forms/controls.ts";
import { fieldsFor } from "../forms/recipes.ts";
import type { Table } from "../table.ts";
import { describe } from "../wares.ts";
import { dollars, t, title } from "../words.ts";
import { carried, type Draft, draftFrom, floorOf } from "./draft.ts";

interface Bench {
  table: Table;
  draft: Draft;
  change(draft: Draft): void;
}

const withEntry = (map: Record<string, number>, id: string, value?: number) =>
  value === undefined ? Object.fromEntries(Object.entries(map).filter(([key]) => key !== id)) : { ...map, [id]: value };

/** The buttons are never disabled, since that would drop the keyboard's focus at the end of a range. */
const stepper = (name: string, shown: string, lower: () => void, raise: () => void) =>
  html`<span class="stepper">
    <button type="button" aria-label=${t("Lower {name}", { name })} @click=${lower}>−</button>
    <b class="figure" aria-live="polite">${shown}</b>
    <button type="button" aria-label=${t("Raise {name}", { name })} @click=${raise}>+</button>
  </span>`;

/** Some fields of the plain form for `character.create`. */
function fields({ table, draft, change }: Bench, ...names: string[]) {
  const all = fieldsFor(table, "character.create", { ...draft }, (args: Args) => change({ ...draft, ...args }));
  const wanted = names.flatMap((name) => all.find((field) => field.name === name) ?? []);
  return wanted.map((field) => {
    const options = field.picker?.options.map((option) => {
      const cost = (table.catalog.weapons[option.id] ?? table.catalog.armor[option.id])?.cost;
      return cost ? { ...option, name: `${option.name} (${dollars(cost)})` } : option;
    });
    return control({ ...field, picker: options && { options } });
  });
}

function concept(bench: Bench) {
  const { table, draft, change } = bench;
  const { catalog } = table;
  const card = (group: string, name: string, note: string, chosen: boolean, choose: () => void) =>
    html`<label class="tick">
      <input type="radio" name=${group} .checked=${live(chosen)} @change=${choose} />
      <span>${name} <small>${note}</small></span>
    </label>`;
  const start = (id?: string) => () => change(draftFrom(catalog, Object.keys(draft.attributes), draft.name, id));
  const templates = Object.entries(catalog.templates).map(([id, { type = "human" }]) =>
    card(
      "template",
      table.listedName("templates", id),
      table.listedName("types", type),
      draft.template === id,
      start(id),
    ),
  );
  const types = Object.entries(catalog.types).map(([type, { attribute_dice, skill_dice, text = "" }]) => {
    const dice = t("{attribute_dice} attribute and {skill_dice} skill dice.", { attribute_dice, skill_dice });
    return card("type", table.listedName("types", type), `${dice} ${text}`, draft.type === type, () =>
      change({ ...draft, type }),
    );
  });
  return html`${fields(bench, "name")}
    <fieldset>
      <legend>${t("Start from")}</legend>
      <div class="cards">${card("template", t("Scratch"), t("Spend every die yourself"), !draft.template, start())}${templates}</div>
    </fieldset>
    <fieldset><legend>${t("Type")}</legend><div class="cards types">${types}</div></fieldset>`;
}

function attributes({ table: { catalog }, draft, change }: Bench) {
  const attribute = ([id, dice]: [string, number]) => {
    const set = (to: number) => () =>
      change(carried(catalog, draft, { ...draft, attributes: withEntry(draft.attributes, id, Math.max(to, 1)) }));
    const under = Object.values(catalog.skills).filter((skill) => skill.attribute === id && !skill.advanced);
    const examples = under.slice(0, 5).map(({ name }) => name);
    return line(title(id), examples.join(", "), stepper(title(id), `${dice}D`, set(dice - 1), set(dice + 1)));
  };
  return lines(t("Attributes"), Object.entries(draft.attributes).map(attribute));
}

function skills({ table, draft, change }: Bench) {
  const { catalog } = table;
  const skill = (id: string) => {
    const [dice, floor] = [draft.skills[id], floorOf(catalog, draft, id)];
    const name = id.includes(":") ? title(id) : table.listedName("skills", id);
    const least = id.includes(":") || !floor ? floor + 1 : floor;
    // The server adds a template's skills to whatever it is sent, so those can be lowered but not dropped.
    const lowest = catalog.templates[draft.template ?? ""]?.skills?.[id] ? least : undefined;
    const set = (to?: number) => () =>
      change(carried(catalog, draft, { ...draft, skills: withEntry(draft.skills, id, to) }));
    const lower = set(dice !== undefined && dice > least ? dice - 1 : lowest);
    const note = dice === undefined ? "" : dice > floor ? `+${dice - floor}D` : t("Known");
    return line(
      name,
      note,
      stepper(name, dice === undefined ? "" : `${dice}D`, lower, set(dice === undefined ? least : dice + 1)),
    );
  };
  const under = (attribute: string) =>
    Object.entries(catalog.skills)
      .filter(([, listing]) => listing.attribute === attribute)
      .flatMap(([id, { specialisations = [] }]) => [
        id,
        ...(id in draft.skills ? specialisations.map((each) => `${id}:${each}`) : []),
        ...Object.keys(draft.skills).filter((each) => each.startsWith(`${id}:`)),
      ]);
  const group = ([id, dice]: [string, number]) => lines(`${title(id)} ${dice}D`, [...new Set(under(id))].map(skill));
  return html`<p class="muted">${t("The first step learns a skill at its attribute, and shows its specialisations.")}</p>
    <div class="columns">${Object.entries(draft.attributes).map(group)}</div>`;
}

function traits({ table, draft, change }: Bench) {
  const group = (heading: string, wanted: boolean) =>
    lines(
      heading,
      Object.entries(table.catalog.traits)
        .filter(([, { advantage }]) => advantage === wanted)
        .map(([id, { level: first = 1, level_2, text, modifiers }]) => {
          const [name, level] = [table.listedName("traits", id), draft.traits[id]];
          const set = (to?: number) => () => change({ ...draft, traits: withEntry(draft.traits, id, to) });
          const note = describe(level === 2 && level_2 ? level_2 : { text, modifiers });
          const [lower, raise] = [set(level && level > first ? first : undefined), set(level && level_2 ? 2 : first)];
          return line(name, note, stepper(name, String(level ?? ""), lower, raise));
        }),
    );
  return html`<div class="columns">${group(t("Advantages"), true)}${group(t("Disadvantages"), false)}</div>`;
}

const kit = (bench: Bench) =>
  html`${fields(bench, "weapons", "armor", "implants")}
    ${"martial-arts" in bench.draft.skills || bench.draft.moves.length ? fields(bench, "moves") : nothing}
    ${fields(bench, "notes")}`;

export const STEPS = { concept, attributes, skills, traits, kit };
export type Step = keyof typeof STEPS;
