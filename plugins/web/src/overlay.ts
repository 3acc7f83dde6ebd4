import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { diceOf } from "../../shared/src/base/dice.ts";
import { TableElement } from "../../shared/src/base/element.ts";
import { bar, fraction, pointsOf, stateOf, tag, toneOf } from "../../shared/src/base/readouts.ts";
import { common } from "../../shared/src/base/styles.ts";
import { t, title } from "../../shared/src/base/words.ts";
import type { Thing } from "../../shared/src/client/messages.ts";
import { undoneIn } from "../../shared/src/log/readings.ts";

/** The turn order, the bars and the last roll, on nothing, to lay over a stream. */
@customElement("d6-overlay")
export class Overlay extends TableElement {
  static override styles = [
    common,
    css`
      main {
        color: var(--d6-ink);
        display: grid;
        grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
        gap: 12px;
        height: 100dvh;
        padding: 16px;
      }
      li,
      .roll,
      h2 {
        padding: 6px 12px 8px;
        background: color-mix(in srgb, var(--d6-panel) 92%, transparent);
      }
      .top {
        flex-wrap: nowrap;
        align-items: stretch;
      }
      h2 {
        flex: none;
        align-content: center;
        font: 700 15px var(--d6-mono);
        text-transform: uppercase;
      }
      /* What does not fit in one column starts another, and the columns narrow before they would leave the screen. */
      ul {
        display: grid;
        grid-row: 2;
        grid-auto-columns: minmax(0, 300px);
        grid-auto-flow: column;
        grid-template-rows: repeat(auto-fill, 50px);
        gap: 4px;
        height: 100%;
      }
      li {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        align-content: center;
        gap: 4px;
        border-left: 3px solid var(--tone);
        white-space: nowrap;
      }
      li .row {
        flex-wrap: nowrap;
      }
      li b {
        min-width: 0;
        overflow: hidden;
        text-overflow: ellipsis;
      }
      .roll {
        --d6-die-size: 38px;
        grid-row: 3;
        justify-self: end;
        width: min(480px, 100%);
        border-top: 3px solid var(--d6-accent);
        font-size: 17px;
      }
    `,
  ];

  override render() {
    const { table } = this;
    const { log, status, tableName } = table.client;
    const { combat } = table.state;
    const undone = undoneIn(log);
    const roll = log.findLast(({ successes, seq }) => successes !== undefined && !undone.has(seq));
    const heroes = table.things.filter(({ id, npc, pilot }) => pilot || (table.state.characters[id] && !npc));
    return html`<main>
      <h1 class="unseen">${tableName}</h1>
      <div class="row top">
        ${status === "online" ? nothing : html`<h2 role="alert">${t("Offline")}</h2>`}
        ${combat && html`<h2>${t("Round {round}", { round: combat.round })}</h2><d6-order .table=${table}></d6-order>`}
      </div>
      <ul>${heroes.map(vitals)}</ul>
      ${
        roll &&
        html`<div class="roll stack" role="status">
          <p>${roll.text}</p>
          ${diceOf(roll)}
        </div>`
      }
    </main>`;
  }
}

function vitals(thing: Thing) {
  const [state, points] = [stateOf(thing), pointsOf(thing)];
  return html`<li class=${toneOf(state)} aria-label=${thing.name}>
    <p class="row">
      <b class="grow">${thing.name}</b>${state && tag(title(state), toneOf(state))}
      ${points && fraction(points.left, points.most)}
    </p>
    ${points && bar(points.label, points.left, points.most, points.tone, thing.thresholds)}
  </li>`;
}
