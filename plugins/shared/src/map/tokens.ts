/** Tokens. A side has a shape as well as a colour: friends are round, foes are spiked and neutrals are square. */
import { nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { isDown, pointsOf, stateOf, toneOf } from "../base/readouts.ts";
import { t, title } from "../base/words.ts";
import { drawingOf, portraitAt } from "../emblems/badge.ts";
import { radiusOf, type Token, tokenFor } from "./scene.ts";
import { type Box, boxAround, LABEL_HEIGHT, labelWidth, overlap, pinned } from "./shapes.ts";

/** Each is drawn with this radius, and scaled to its own. */
const UNIT = 12;
const ROUND = "M-12 0a12 12 0 1 0 24 0a12 12 0 1 0-24 0z";
const SHAPES = {
  friend: ROUND,
  foe: "M0-14 4-10h6v6l4 4-4 4v6h-6l-4 4-4-4h-6v-6l-4-4 4-4v-6h6z",
  neutral: "M-11-11h22v22h-22z",
};
const SUIT = "M-7-12h14l7 12-7 12h-14l-7-12z";
const CRATE = "M-11-11h22v22h-22zM-11-11l22 22m0-22-22 22";
const BRACKETS = "M-18-10v-8h8m20 0h8v8m0 20v8h-8m-20 0h-8v-8";
/** How much of the bar is left, for someone whose points this seat may not know. */
const HEALTH: Record<string, number> = { good: 1, warn: 0.6, bad: 0.25 };
const LONGEST_NAME = 18;
const NAME_HEIGHT = 13;

const conditionsOf = ({ person }: Token) => Object.values(person.conditions ?? {}).map(({ name }) => name);

/** Side, wounds and conditions, in words. */
export function notesOn(token: Token): string[] {
  const { thing, person, side, lost } = token;
  return [
    side && title(side),
    lost ? t("Last seen here") : title(stateOf(thing) ?? ""),
    person !== thing && t("Pilot: {name}", { name: person.name }),
    ...conditionsOf(token),
    thing.hidden && t("Hidden"),
  ].flatMap((note) => note || []);
}

export const describe = (token: Token): string => [token.thing.name, ...notesOn(token)].join(", ");

/** The number that ends a name tells apart those of a squad, who share an emblem. */
function emblem({ kind, thing, portrait }: Token) {
  const number = /\d{1,2}$/.exec(thing.name)?.[0];
  return svg`${portrait ? portraitAt(portrait, 0, 10.5) : svg`<path class="emblem" transform="scale(0.72) translate(-12 -12)" d=${drawingOf(kind, thing)}></path>`}
    ${number && svg`<g class="number" transform="translate(-11,-10)"><circle r="5.5"></circle><text>${number}</text></g>`}`;
}

function healthBar({ thing }: Token) {
  const points = pointsOf(thing);
  const tone = points?.tone ?? toneOf(stateOf(thing));
  const share = points ? Math.max(points.left, 0) / points.most : (HEALTH[tone] ?? 1);
  if (share >= 1 && tone !== "warn") return nothing;
  return svg`<rect class="health" x="-12" y="13" width="24" height="4"></rect>
    <rect class="left ${tone}" x="-12" y="13" width=${24 * Math.min(share, 1)} height="4"></rect>`;
}

function conditionBadge(token: Token) {
  const [first, ...others] = conditionsOf(token);
  if (!first) return nothing;
  return svg`<g class="badge" transform="translate(12,-11)">
    <circle r="6"></circle><text>${others.length ? others.length + 1 : Array.from(first)[0]}</text>
  </g>`;
}

function figure(token: Token, pixel: number, acting: boolean, selected: boolean) {
  const { id, thing, kind, side, at, lost } = token;
  const down = !lost && isDown(thing);
  const shape = kind === "cover" ? CRATE : kind === "landmate" ? SUIT : SHAPES[side ?? "neutral"];
  const looks = [kind, side, lost && "lost", down && "down", (thing.hidden || thing.unseen || thing.unmet) && "covert"];
  return svg`<g class="standing" transform="translate(${at})"><g class="token ${looks.filter(Boolean).join(" ")}" data-id=${id} role="img" aria-label=${describe(token)}
    aria-current=${acting} transform="scale(${radiusOf(token, pixel) / UNIT})">
    ${selected ? svg`<circle class="selected" r="17"></circle>` : nothing}
    ${acting ? svg`<path class="turn" d=${BRACKETS}></path>` : nothing}
    <path class="body" d=${shape}></path>
    ${(kind === "cover" && !token.portrait) || down ? nothing : lost ? svg`<text>?</text>` : emblem(token)}
    ${down ? svg`<path class="cross" d="M-6-6 6 6M6-6-6 6"></path>` : nothing}
    ${lost || down ? nothing : [healthBar(token), conditionBadge(token)]}
  </g></g>`;
}

/** Names under tokens, but none over another name or token. The first in the list have the first claim. */
function names(tokens: readonly Token[], pixel: number, targets: Token["side"]) {
  const taken: Box[] = tokens.map((token) => {
    const box = boxAround([token.at], radiusOf(token, pixel) * 0.8);
    // The chance to hit goes above a target.
    return token.side === targets ? { ...box, top: box.top - (LABEL_HEIGHT + 4) * pixel } : box;
  });
  return tokens.map((token) => {
    const { thing, at } = token;
    if (token.kind === "cover" || isDown(thing)) return nothing;
    const letters = Array.from(thing.name);
    const name = letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : thing.name;
    const [half, top] = [((labelWidth(name) - 10) * pixel) / 2, at[1] + radiusOf(token, pixel) * 1.5];
    const box = { left: at[0] - half, right: at[0] + half, top, bottom: top + NAME_HEIGHT * pixel };
    if (taken.some((other) => overlap(box, other))) return nothing;
    taken.push(box);
    return svg`<text class="name" y=${NAME_HEIGHT / 2} transform=${pinned({ pixel }, [at[0], top])}>${name}</text>`;
  });
}

export function tokenLayer(tokens: readonly Token[], pixel: number, selection: readonly string[], turn?: string) {
  const acts = ({ person }: Token) => person.id === turn;
  const rank = (token: Token) => (acts(token) || selection.includes(token.id) ? 0 : 1);
  const drawn = (token: Token) => {
    const [acting, selected] = [acts(token), selection.includes(token.id)];
    const from = [token.thing, token.person, token.lost, token.portrait, pixel, acting, selected];
    return guard(from, () => figure(token, pixel, acting, selected));
  };
  const byRank = tokens.toSorted((a, b) => rank(a) - rank(b));
  const targets = tokenFor(tokens, selection[0])?.side === "foe" ? "friend" : "foe";
  return svg`<g aria-hidden="true">${names(byRank, pixel, targets)}</g>${repeat(tokens, ({ id }) => id, drawn)}`;
}
