/** The latest exchange or roll, large, beside the few before it. */
import { mdiChevronTripleRight } from "@mdi/js";
import { css, html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { diceOf } from "../../../shared/src/base/dice.ts";
import { icon } from "../../../shared/src/base/icon.ts";
import { score, tag, toneOf } from "../../../shared/src/base/readouts.ts";
import type { Table } from "../../../shared/src/base/table.ts";
import { t, title } from "../../../shared/src/base/words.ts";
import type { Entry, Thing } from "../../../shared/src/client/messages.ts";
import { badge } from "../../../shared/src/emblems/badge.ts";
import { attackOf, hasHit } from "../../../shared/src/log/exchanges.ts";
import type { Passage } from "../../../shared/src/log/passages.ts";

const EARLIER = 4;
const VICTIMS = 4;

interface Harm {
  name: string;
  amount: number;
  /** Unknown for an NPC. */
  lost?: number;
  state?: string;
}

/** By victim, since a burst strikes several times. */
function harmsIn(table: Table, entries: readonly Entry[]): Harm[] {
  const harms = new Map<string, Harm>();
  for (const { kind, actor = "", name, amount = 0, lost, wound_state, status } of entries) {
    if (kind !== "damage" && kind !== "death") continue;
    const harm = harms.get(actor) ?? { name: name ?? table.thing(actor)?.name ?? "", amount: 0 };
    harm.amount += amount;
    harm.state = wound_state ?? status;
    if (lost !== undefined) harm.lost = (harm.lost ?? 0) + lost;
    harms.set(actor, harm);
  }
  return [...harms.values()];
}

function figureOf({ amount, lost }: Harm): string {
  if (lost === undefined) return amount ? t("{amount} damage", { amount }) : "";
  return lost ? `−${lost}` : t("No harm");
}

function verdictOf({ kind, entries }: Passage): [words: string, tone: string] {
  const { effect, target } = attackOf(entries) ?? entries[0];
  if (kind !== "exchange") {
    if (entries[0].status === "destroyed") return [t("Blast"), "bad"];
    if (effect === undefined) return ["", entries[0].kind === "damage" ? "warn" : "accent"];
    return effect < 0 ? [t("Failure"), "bad"] : [t("Success"), "good"];
  }
  if (effect === undefined) return [t("Taking aim"), "accent"];
  if (!target || entries.some((entry) => entry.kind === "blast")) return [t("Blast"), "warn"];
  return hasHit(entries) ? [t("Hit"), "warn"] : [t("Miss"), "plain"];
}

function sides(table: Table, { kind, entries }: Passage): [lead: Entry, by?: Thing, at?: Thing] {
  const lead = attackOf(entries) ?? entries[0];
  return [lead, table.thing(lead.actor), kind === "exchange" ? table.thing(lead.target) : undefined];
}

function harmLine(harm: Harm) {
  const { name, state, lost } = harm;
  return html`<p class="harm">
    <span class="cut">${name}</span>${state && toneOf(state) !== "good" ? tag(title(state), toneOf(state)) : nothing}
    <b class="figure ${lost === 0 ? "muted" : ""}">${figureOf(harm)}</b>
  </p>`;
}

function latest(table: Table, passage: Passage) {
  const [lead, by, at] = sides(table, passage);
  const [verdict, tone] = verdictOf(passage);
  const harms = harmsIn(table, passage.entries);
  const bought = passage.entries.findLast(({ kind, actor }) => kind === "points" && actor === lead.actor);
  const heading =
    by && at
      ? html`<b class="cut">${by.name}</b>${icon(mdiChevronTripleRight)}<span class="unseen">${t("against")}</span>
          <b class="cut">${at.name}</b>`
      : html`<span class="sentence">${lead.label ? `${lead.label}: ` : ""}${lead.text}</span>`;
  const more = harms.length > VICTIMS ? harms.splice(VICTIMS - 1).length : 0;
  return html`<div class="latest card ${tone}">
    ${by && badge(table, by)}
    <div class="grow">
      <p class="heading">${heading}</p>
      <div class="roll">
        ${lead.faces?.length ? diceOf(lead) : html`<span class="grow"></span>`}
        ${lead.complication ? tag(t("Complication"), "warn") : nothing}
        ${lead.successes === undefined ? nothing : html`<b class="figure">${score({ ...lead, successes: bought?.successes ?? lead.successes })}</b>`}
        ${verdict ? html`<strong>${verdict}</strong>` : nothing}
      </div>
      <div class="harms ${harms.length > 2 ? "many" : ""}">
        ${harms.map(harmLine)}${more ? html`<p class="muted">${t("and {more} more", { more })}</p>` : nothing}
      </div>
    </div>
    ${at && badge(table, at)}
  </div>`;
}

function earlier(table: Table, passage: Passage) {
  const [lead, by, at] = sides(table, passage);
  const [verdict, tone] = verdictOf(passage);
  const [harm] = harmsIn(table, passage.entries);
  return html`<p class="card ${tone}">
    <span class="cut grow">${by && at ? `${by.name} › ${harm?.name || at.name}` : lead.kind === "damage" ? harm?.name : lead.text}</span>
    <b class="figure">${(harm && figureOf(harm)) || verdict}</b>
  </p>`;
}

export function exchanges(table: Table, shown: readonly Passage[]) {
  const now = shown.at(-1);
  const before = shown.slice(-1 - EARLIER, -1).reverse();
  return html`<div class="exchanges ${table.state.combat ? "" : "passing"}">
    <div role="status">${now && keyed(now.entries[0], latest(table, now))}</div>
    ${table.state.combat ? html`<div class="earlier">${before.map((each) => earlier(table, each))}</div>` : nothing}
  </div>`;
}

export const exchangeStyles = css`
  .exchanges {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 300px;
    align-content: end;
    align-items: end;
    gap: 10px;
    min-height: 0;
  }
  .together:has(d6-overlay-map) .exchanges {
    align-content: safe start;
    align-items: start;
  }
  .alone .exchanges,
  .together:has(.crowd) .exchanges {
    grid-template-columns: minmax(0, 1fr);
  }
  .alone .earlier,
  .together:has(.crowd) .earlier {
    display: none;
  }
  .latest {
    --d6-die-size: 32px;
    --d6-dice-wrap: nowrap;
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 10px 12px;
    border-top: 3px solid var(--tone);
  }
  .latest > .face {
    font-size: 64px;
  }
  .heading,
  .roll,
  .harm,
  .earlier p {
    display: flex;
    align-items: center;
    gap: 10px;
  }
  .heading {
    font-size: 22px;
  }
  .heading .icon {
    color: var(--tone);
  }
  .sentence {
    max-height: 2.5em;
    overflow: hidden;
    font-size: 18px;
  }
  .roll {
    margin-top: 6px;
  }
  .roll .figure {
    font-size: 24px;
  }
  .roll small {
    font-size: 16px;
  }
  .roll strong {
    padding: 5px 16px 1px 12px;
    background: var(--tone);
    color: var(--d6-ground);
    font-size: 22px;
    font-weight: 800;
    letter-spacing: 0.06em;
    text-transform: uppercase;
    white-space: nowrap;
    clip-path: polygon(0 0, 100% 0, 100% calc(100% - 9px), calc(100% - 9px) 100%, 0 100%);
  }
  .harms:has(p) {
    margin-top: 6px;
    padding-top: 5px;
    border-top: 1px solid var(--d6-line);
  }
  .harm b {
    margin-left: auto;
    color: var(--d6-bad);
    font-size: 1.35em;
    line-height: 1.1;
  }
  .harm b.muted {
    color: var(--d6-muted);
  }
  .harms.many {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0 16px;
    font-size: 14px;
  }
  .many .tag {
    padding: 0;
    background: none;
    font-size: 11px;
    text-transform: none;
  }
  .earlier {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    font-size: 14px;
  }
  .earlier p {
    padding: 8px 10px 6px;
  }
  .earlier b {
    color: var(--tone);
  }
  /* Outside a fight, an old roll would hang over the stream for minutes. */
  .passing .latest {
    animation: leave 0s 30s forwards;
  }
  @keyframes leave {
    to {
      visibility: hidden;
    }
  }
  @media (prefers-reduced-motion: no-preference) {
    .roll strong {
      animation: arrive 0.2s 0.35s backwards;
    }
    .harm {
      animation: arrive 0.25s 0.6s backwards;
    }
  }
`;
