/** The turn order and the party. */
import { css, html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { bar, fraction, pointsOf, stateOf, tag, toneOf } from "../../../shared/src/base/readouts.ts";
import type { Table } from "../../../shared/src/base/table.ts";
import { t, title } from "../../../shared/src/base/words.ts";
import type { Thing } from "../../../shared/src/client/messages.ts";
import { badge } from "../../../shared/src/emblems/badge.ts";

/** More than these do not fit in one column. */
const CROWD = 8;
/** The order starts from whoever acts once it is longer than this. */
const PLACES = 12;

export function order(table: Table) {
  const { combat, characters } = table.state;
  if (!combat) return nothing;
  const first = combat.order.length > PLACES ? Math.max(combat.order.indexOf(combat.turn ?? ""), 0) : 0;
  const ids = [...combat.order.slice(first), ...combat.order.slice(0, first)].slice(0, PLACES);
  const place = (thing: Thing) =>
    html`<li class="card ${toneOf(thing.wound_state)} ${thing.wound_state}" aria-current=${thing.id === combat.turn}>
      ${badge(table, thing)}<b class="cut">${thing.name}</b>
    </li>`;
  const fighters = ids.flatMap((id) => characters[id] ?? []);
  return html`<div class="order">
    <h2 class="card"><span class="caption">${t("Round")}</span> ${combat.round}</h2>
    <ol aria-label=${t("Initiative order")}>${repeat(fighters, ({ id }) => id, place)}</ol>
  </div>`;
}

/** The players' characters, each followed by the landmate that they are in. */
export function partyOf({ characters, state }: Table): Thing[] {
  const suits = Object.values(state.landmates);
  return characters
    .filter(({ npc }) => !npc)
    .flatMap((hero) => [hero, ...suits.filter(({ pilot }) => pilot === hero.id)]);
}

export function party(table: Table) {
  const members = partyOf(table);
  return html`<ul class="party ${members.length > CROWD ? "crowd" : ""}" aria-label=${t("Party")}>
    ${repeat(
      members,
      ({ id }) => id,
      (thing) => member(table, thing),
    )}
  </ul>`;
}

function member(table: Table, thing: Thing) {
  const [state, points] = [stateOf(thing), pointsOf(thing)];
  const tone = toneOf(state);
  const isAsked = Object.values(table.state.prompts).some(({ character }) => character === thing.id);
  const note = isAsked ? tag(t("Deciding"), "accent") : state && tone !== "good" && tag(title(state), tone);
  return html`<li class="card ${tone} ${state} ${thing.pilot ? "suit" : ""}" aria-label=${thing.name}
    aria-current=${thing.id === table.state.combat?.turn}>
    ${badge(table, thing)}
    <div class="grow">
      <p><b class="cut grow">${thing.name}</b>${points && fraction(points.left, points.most)}</p>
      ${points && bar(points.label, points.left, points.most, points.tone, thing.thresholds)}${note || nothing}
    </div>
  </li>`;
}

export const peopleStyles = css`
  .order,
  .order ol {
    display: flex;
    gap: 4px;
    min-width: 0;
    height: 68px;
  }
  .order h2 {
    display: grid;
    flex: none;
    place-content: center;
    width: 84px;
    border-top: 3px solid var(--d6-accent);
    font-size: 32px;
    line-height: 1;
    text-align: center;
  }
  .order li {
    display: grid;
    flex: 0 1 112px;
    grid-template-columns: minmax(0, 1fr);
    place-items: center;
    width: 112px;
    min-width: 0;
    padding: 4px 4px 1px;
    border-bottom: 3px solid var(--tone);
    font-size: 14px;
  }
  .order b {
    max-width: 100%;
  }
  .order .face {
    font-size: 38px;
  }
  .order li[aria-current="true"] {
    flex-shrink: 0;
  }
  li[aria-current="true"] {
    outline: 2px solid var(--d6-accent);
    outline-offset: -2px;
    background: color-mix(in srgb, var(--d6-accent) 14%, var(--d6-panel));
  }
  li:is(.dying, .plain) .face {
    filter: grayscale(1);
    opacity: 0.45;
  }
  .order li.plain b {
    color: var(--d6-muted);
    text-decoration: line-through;
  }

  .party {
    display: flex;
    flex-direction: column;
    gap: 6px;
    min-height: 0;
  }
  .party li {
    display: flex;
    flex: 0 1 76px;
    align-items: center;
    gap: 10px;
    min-height: 0;
    padding: 0 12px 0 8px;
    border-left: 3px solid var(--tone);
  }
  .party .face {
    font-size: 54px;
  }
  .party .suit {
    flex-basis: 62px;
    margin: -7px 0 0 22px;
  }
  .party .suit .face {
    font-size: 36px;
  }
  .party p {
    display: flex;
    align-items: baseline;
    gap: 6px;
    margin-bottom: 2px;
  }
  .party .tag {
    display: block;
    margin-top: 2px;
    padding: 0;
    background: none;
    line-height: 1.2;
  }
  .crowd {
    display: grid;
    grid-auto-columns: minmax(0, 264px);
    grid-auto-flow: column;
    grid-template-rows: repeat(auto-fill, 44px);
    gap: 4px;
    height: 100%;
    font-size: 14px;
  }
  .party.crowd li {
    gap: 6px;
    margin: 0;
  }
  .party.crowd li .face {
    font-size: 30px;
  }
  .party.crowd .tag {
    display: none;
  }
`;
