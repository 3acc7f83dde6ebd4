/** The builder's page for weapons, armour, implants and moves. */
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { currentPress } from "../base/press.ts";
import { line, lines } from "../base/readouts.ts";
import { dollars, dotted, t, title } from "../base/words.ts";
import type { Choices, KitOffer } from "../generated/schema.ts";
import { describe, type Ware } from "../sheet/wares.ts";
import { type Page, textOf } from "./page.ts";

type Offer = Pick<KitOffer, "id" | "name"> & Partial<KitOffer>;

const option = ({ id, name, price, allowed = true }: Offer, chosen = false) =>
  html`<option value=${id} ?disabled=${!allowed} .selected=${live(chosen)}>
    ${price === undefined ? name : `${name} (${price ? dollars(price) : t("free")})`}
  </option>`;

/** A list that may hold the same thing twice, with a menu of what can be added. */
function list(page: Page, label: string, field: keyof Choices & ("weapons" | "implants" | "moves"), offers: Offer[]) {
  const { catalog } = page.table;
  const chosen = page.choices[field];
  if (!chosen.length && !offers.length) return nothing;
  const listings: Record<string, Omit<Ware, "effect">> = {
    ...catalog[field],
    ...(field === "implants" && catalog.packages),
  };
  const add = (event: Event) => {
    const id = textOf(event);
    (event.target as HTMLSelectElement).value = "";
    if (id) page.choose({ [field]: [...chosen, id] });
  };
  const item = (id: string, index: number) => {
    const name = listings[id]?.name || title(id);
    const remove = () => {
      // The next line's button moves to where this one was.
      currentPress()?.shield();
      page.choose({ [field]: chosen.toSpliced(index, 1) });
    };
    const button = html`<button class="small" aria-label=${t("Remove {name}", { name })} @click=${remove}>×</button>`;
    return line(name, describe(listings[id]), button);
  };
  return html`<section>
    <h3 class="ruled">${label}</h3>
    <ul class="lines">${chosen.map(item)}</ul>
    <select aria-label=${label} @change=${add}>
      <option value="">${t(offers.length ? "Add…" : "No more to add")}</option>${offers.map((each) => option(each))}
    </select>
  </section>`;
}

function armor({ table, choices, review, choose }: Page) {
  const wear = (event: Event) => choose({ armor: textOf(event) || undefined, no_armor: !textOf(event) });
  return html`<section>
    <h3 class="ruled">${t("Armour")}</h3>
    <select aria-label=${t("Armour")} @change=${wear}>
      ${option({ id: "", name: t("No armour") }, !choices.armor)}
      ${review.offers.armor.map((each) => option(each, each.id === choices.armor))}
    </select>
    <p><small>${describe(table.catalog.armor[choices.armor ?? ""])}</small></p>
  </section>`;
}

function finances({ table, draft, review: { money, finances } }: Page) {
  const { job, gear = {} } = table.catalog.templates[draft.template ?? ""] ?? {};
  const amount = (name: string, note: unknown, sum: number) =>
    line(name, note, html`<span class="figure">${dollars(sum)}</span>`);
  const carried = Object.entries(gear).map(([id, count]) => `${table.gearName(id)} ×${count}`);
  return lines(t("They start with"), [
    amount(
      t("In hand"),
      finances?.rolled_money ? t("At least: savings are rolled") : "",
      finances?.money ?? money.left,
    ),
    job ? line(t("Job"), table.listedName("jobs", job)) : nothing,
    finances?.debt
      ? amount(t("Debt"), finances.rolled_debt ? t("At least: it is rolled") : "", finances.debt)
      : nothing,
    ...Object.entries(finances?.monthly ?? {}).map(([name, sum]) => amount(title(name), t("Each month"), sum)),
    carried.length ? line(t("Gear"), dotted(...carried)) : nothing,
  ]);
}

export function kit(page: Page) {
  const { table, draft, review, write } = page;
  const { implants, packages, moves } = table.catalog;
  const named = (id: string) => ({ id, name: (implants[id] ?? packages[id])?.name || title(id) });
  const newMoves = review.offers.moves.map((id) => ({ id, name: moves[id]?.name || title(id) }));
  return html`<div class="columns">
      ${list(page, t("Weapons"), "weapons", review.offers.weapons)} ${armor(page)}
      ${list(page, t("Implants"), "implants", review.offers.implants.map(named))}
      ${list(page, t("Moves"), "moves", newMoves)} ${finances(page)}
    </div>
    <div class="field"><label>
      <span>${t("Notes")}</span>
      <textarea rows="3" .value=${live(draft.notes ?? "")} @input=${(event: Event) => write({ notes: textOf(event) })}></textarea>
    </label></div>`;
}
