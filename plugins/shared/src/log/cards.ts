/** How each passage of the log is drawn. */
import { mdiArrowRightThin, mdiChevronDown } from "@mdi/js";
import { html, nothing } from "lit";
import { diceOf } from "../base/dice.ts";
import { icon } from "../base/icon.ts";
import { marksOn, modifierList, score, tag, toneOf as toneOfState } from "../base/readouts.ts";
import type { Table } from "../base/table.ts";
import { withLinks } from "../base/web-addresses.ts";
import { t, title } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { badge } from "../emblems/badge.ts";
import { attackOf, hasHit, targetsOf } from "./exchanges.ts";
import type { Offer } from "./offers.ts";
import type { Passage } from "./passages.ts";

/** The GM has something to do about these. */
const CALLS = new Set(["alert", "botch", "petition", "ruling"]);
/** An exchange's card says these in full, without being opened. */
const HEADLINES = new Set(["death", "landmate", "condition"]);

export function toneOf({ kind, effect, lost }: Entry): string {
  if (effect !== undefined) return effect < 0 ? "bad" : "good";
  if (kind === "override" || kind === "undo" || kind === "blind") return "secret";
  return lost || CALLS.has(kind) || kind === "blast" || kind === "death" ? "warn" : "";
}

export const wordsOf = ({ kind, text }: Entry) => (kind === "chat" ? withLinks(text) : text);

export const marks = (entry: Entry, undone = false) => marksOn(entry, undone).filter(Boolean);

export function verdict(entry: Entry) {
  const { effect } = entry;
  if (score(entry) === nothing) return nothing;
  const mark = effect === undefined ? "" : effect < 0 ? "✗ " : "✓ ";
  return html`<b class="verdict figure" aria-hidden="true">${mark}${score(entry)}</b>`;
}

export const buttonsFor = (table: Table, offer: Offer) =>
  html`<d6-second-chances .table=${table} .offer=${offer}></d6-second-chances>`;

const rollLine = (entry: Entry) =>
  entry.faces?.length ? html`<div class="row roll-line">${diceOf(entry)}${verdict(entry)}</div>` : nothing;

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const stamp = ({ by, at }: Entry) => `${by}, ${TIME.format(at * 1000)}`;

const sentence = (entry: Entry, undone: boolean) =>
  html`<p>${undone ? html`<s>${entry.text}</s>` : wordsOf(entry)}</p>`;

function inFull(table: Table, entry: Entry, undone: boolean, dice: unknown, buttons?: unknown) {
  const footer = [...marks(entry, undone), buttons].filter(Boolean);
  return html`${entry.label && html`<p class="caption">${entry.label}</p>`}${sentence(entry, undone)}${dice}${entry.outcome && html`<p><i>${entry.outcome}</i></p>`}${modifierList(table, entry.modifiers)}${footer.length ? html`<div class="row">${footer}</div>` : nothing}`;
}

function single(table: Table, entry: Entry, undone: boolean, buttons: unknown) {
  return html`<article data-kind=${entry.kind} class="${toneOf(entry)} ${undone ? "undone" : ""}" title=${stamp(entry)}>
    ${inFull(table, entry, undone, rollLine(entry), buttons)}
  </article>`;
}

/** The latest line shows, and the others are a press away. */
function routine(table: Table, entries: Passage["entries"], undone: boolean) {
  const [earlier, latest = entries[0]] = [entries.slice(0, -1), entries.at(-1)];
  const folded = html`<details>
    <summary>${t("{count} more", { count: earlier.length })}</summary>
    ${earlier.map((entry) => inFull(table, entry, undone, nothing))}
  </details>`;
  return html`<article class="routine ${undone ? "undone" : ""}" title=${stamp(latest)}>
    ${earlier.length ? folded : nothing}<div>${inFull(table, latest, undone, nothing)}</div>
  </article>`;
}

/** With one target, the card's verdict already tells of a miss. */
function harm(table: Table, entry: Entry, isSpray: boolean) {
  const { kind, actor, target, amount, lost, wound_state } = entry;
  if (HEADLINES.has(kind)) return html`<span class="headline">${entry.text}</span>`;
  if (kind === "miss" && isSpray) {
    return html`<span class="harm missed"><span class="grow">${table.thing(target)?.name}</span>${t("Miss")}</span>`;
  }
  const victim = table.thing(actor);
  if (kind !== "damage" || !victim) return nothing;
  const figure = lost ? `−${lost}` : amount === undefined ? nothing : t("{amount} damage", { amount });
  return html`<span class="harm">
    <span class="grow">${victim.name}</span>${wound_state && tag(title(wound_state), toneOfState(wound_state))}
    <b class="figure ${lost ? "lost" : ""}">${figure}</b>
  </span>`;
}

function exchange(table: Table, entries: Passage["entries"], undone: boolean, buttons: unknown[]) {
  const attack = attackOf(entries) ?? entries[0];
  const { effect, complication } = attack;
  const [attacker, target] = [table.thing(attack.actor), table.thing(attack.target)];
  const party = (thing: typeof target) =>
    thing ? html`${badge(table, thing)}<b>${thing.name}</b>` : html`<b>${t("A spot")}</b>`;
  const struck = targetsOf(entries);
  // A hit that reaches a pilot through their suit has still had one target.
  const others = target ? struck.filter((id) => !struck.includes(table.thing(id)?.landmate ?? "")).length - 1 : 0;
  // Someone who has left the table has no name but the one in the sentence.
  const parties =
    attacker && (target || !attack.target)
      ? html`${party(attacker)}${icon(mdiArrowRightThin)}<span class="unseen">${t("against")}</span>${party(target)}${others ? html`<small class="figure">+${others}</small>` : nothing}`
      : html`<span class="grow">${attack.text}</span>`;
  const hit = hasHit(entries);
  // Once Character Points have turned the roll, its first score would only mislead.
  const stands = hit === (effect ?? 0) >= 0;
  const result = html`<strong>${t(hit ? "Hit" : "Miss")}</strong>${stands ? html`<b class="verdict figure">${score(attack)}</b>` : nothing}`;
  const notes = [
    complication && tag(t("Complication"), "warn"),
    attack.private && tag(t("Private"), "secret"),
    undone && tag(t("Undone")),
  ].filter(Boolean);
  const detail = (entry: Entry) =>
    html`<div class=${toneOf(entry)}>${inFull(table, entry, false, entry === attack ? nothing : rollLine(entry))}</div>`;
  const tone = effect === undefined ? "warn" : hit ? "good" : "plain";
  return html`<article class="exchange ${tone} ${undone ? "undone" : ""}" title=${stamp(attack)}>
    <details>
      <summary>
        <span class="parties">${parties}<span class="opener">${icon(mdiChevronDown)}</span></span>
        ${effect === undefined ? html`<strong>${t("Taking aim")}</strong>` : html`<span class="row roll-line">${diceOf(attack)}${result}</span>`}${entries.map((entry) => harm(table, entry, others > 0))}${notes.length ? html`<span class="row">${notes}</span>` : nothing}
      </summary>
      ${entries.map(detail)}
    </details>
    ${buttons.length ? html`<div class="row">${buttons}</div>` : nothing}
  </article>`;
}

/** `buttons` has a place for each of the passage's entries. */
export function card(table: Table, { kind, entries }: Passage, undone: boolean, buttons: unknown[]) {
  if (kind === "exchange") return exchange(table, entries, undone, buttons.filter(Boolean));
  return kind === "routine" ? routine(table, entries, undone) : single(table, entries[0], undone, buttons[0]);
}
