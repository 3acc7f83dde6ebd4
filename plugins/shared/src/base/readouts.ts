/** Small drawings that several components share. */
import { html, nothing, svg } from "lit";
import type { Entry, Thing } from "../client/messages.ts";
import type { Modifier } from "../generated/schema.ts";
import "../help/term.ts";
import type { Table } from "./table.ts";
import { effectOf, t, title } from "./words.ts";

/** Wound states and landmate statuses, each from best to worst. */
const TONES: Record<string, string> = {
  unhurt: "good",
  stunned: "warn",
  wounded: "warn",
  "seriously-wounded": "bad",
  "mortally-wounded": "bad",
  dying: "bad",
  dead: "plain",
  operational: "good",
  disabled: "warn",
  exploding: "bad",
  destroyed: "plain",
};

export const STATES = Object.keys(TONES);
export const toneOf = (state = ""): string => TONES[state] ?? "plain";
export const stateOf = (thing: Thing): string | undefined => thing.wound_state ?? thing.status;
const DOWN = ["dying", "dead", "destroyed"];
export const isDown = (thing?: Thing): boolean => DOWN.includes((thing && stateOf(thing)) ?? "");

export const tag = (text: unknown, tone = "plain") => html`<span class="tag ${tone}">${text}</span>`;

/** Drawn in SVG because the page's Content-Security-Policy allows no style attributes. */
export function bar(label: string, value: number, most: number, tone: string, marks: readonly number[] = []) {
  const along = (points: number) => `${(100 * Math.max(points, 0)) / most}%`;
  return html`<svg class="bar ${tone}" role="meter" aria-label=${label}
    aria-valuemin="0" aria-valuemax=${most} aria-valuenow=${value}>
    <rect height="100%" width=${along(value)}></rect>
    ${marks.map((mark) => svg`<line x1=${along(mark)} x2=${along(mark)} y2="100%"><title>${mark}</title></line>`)}
  </svg>`;
}

export interface Points {
  field: "hit_points" | "body_points";
  label: string;
  left: number;
  most: number;
  tone: string;
}

/** A thing's Body Points or Hit Points, if this seat may know them. */
export function pointsOf(thing: Thing): Points | undefined {
  const { hit_points, max_hit_points, body_points, max_body_points, thresholds = [] } = thing;
  if (hit_points !== undefined && max_hit_points) {
    const tone = ["good", "warn"][thresholds.filter((each) => hit_points <= each).length] ?? "bad";
    return { field: "hit_points", label: t("Hit Points"), left: hit_points, most: max_hit_points, tone };
  }
  if (body_points === undefined || !max_body_points) return undefined;
  const tone = toneOf(thing.wound_state);
  return { field: "body_points", label: t("Body Points"), left: body_points, most: max_body_points, tone };
}

export const fraction = (left: unknown, most: unknown) =>
  html`<span class="figure">${left}<span class="muted">/${most}</span></span>`;

/** A row of buttons, of which one is pressed. */
export function tabs<Name extends string>(
  label: string,
  names: readonly Name[],
  now: Name,
  pick: (name: Name) => void,
) {
  const tab = (name: Name) =>
    html`<button type="button" aria-pressed=${name === now} @click=${() => pick(name)}>${title(name)}</button>`;
  return html`<div class="tabs" role="group" aria-label=${label}>${names.map(tab)}</div>`;
}

/** One line of a `lines` list: a name, a note under it, and whatever goes at its end. */
export const line = (name: string, note: unknown, ...end: unknown[]) =>
  html`<li aria-label=${name}><div class="grow"><b>${name}</b><small>${note || nothing}</small></div>${end}</li>`;

export const lines = (heading: string, items: unknown[]) =>
  items.length ? html`<section><h3 class="ruled">${heading}</h3><ul class="lines">${items}</ul></section>` : nothing;

/** With a table, each explains itself at a tap. */
export function modifierList(table: Table | undefined, modifiers: readonly Modifier[] = []) {
  const modifier = (each: Modifier) => {
    const label = html`${each.source} <b>${effectOf(each)}</b>`;
    return html`<li>${table ? html`<d6-term .table=${table} .subject=${{ source: each.source ?? "" }}>${label}</d6-term>` : label}</li>`;
  };
  return modifiers.length ? html`<ul class="modifiers">${modifiers.map(modifier)}</ul>` : nothing;
}

/** What a roll came to, and what it was against. */
export function score({ successes, difficulty, tn, amount }: Entry) {
  const result = tn === 0 ? amount : successes;
  if (result === undefined) return nothing;
  const against = tn ? t("at TN {tn}", { tn }) : difficulty && `/ ${difficulty}`;
  return html`${result}${against ? html`<small> ${against}</small>` : nothing}`;
}

export const marksOn = ({ lost, complication, tn, typed, private: secret, seen_as }: Entry, undone: boolean) => [
  lost && tag(t("{lost} lost", { lost }), "warn"),
  complication && tag(t(tn === undefined ? "Complication" : "Botch"), "warn"),
  typed && tag(t("Typed in")),
  secret && tag(t(seen_as ? "Private: true name" : "Private"), "secret"),
  undone && tag(t("Undone")),
];

export const boostMark = (boosts: number) =>
  boosts ? html`<abbr class="tag accent" title=${t("Boosts: {boosts}", { boosts })}>▲${boosts}</abbr>` : nothing;

export const presenceTag = (online: boolean) => tag(t(online ? "Online" : "Away"), online ? "good" : "plain");

export const searchBox = (label: string, search: (text: string) => void, placeholder = label) =>
  html`<input type="search" class="grow" aria-label=${label} placeholder=${placeholder}
    @input=${({ target }: Event) => search((target as HTMLInputElement).value)} />`;
