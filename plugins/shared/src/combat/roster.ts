import { mdiCrosshairs } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { TableElement } from "../base/element.ts";
import { icon } from "../base/icon.ts";
import { bar, fraction, pointsOf, stateOf, tag, toneOf } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t, title } from "../base/words.ts";
import type { Thing } from "../client/messages.ts";
import { badge, badgeStyles } from "../emblems/badge.ts";

/** Everyone and everything in the scene, and the state each is in. */
@customElement("d6-roster")
export class Roster extends TableElement {
  static override styles = [
    common,
    badgeStyles,
    css`
      section {
        display: grid;
        gap: 2px;
      }
      ul {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(min(250px, 100%), 1fr));
        gap: 2px 8px;
      }
      li {
        position: relative;
        display: flex;
        align-items: center;
        gap: 8px;
        min-height: 44px;
        padding: 4px 8px;
        border: 1px solid transparent;
        background: var(--d6-panel);
        /* A table may have hundreds, and only those in view are worth laying out. */
        content-visibility: auto;
        contain-intrinsic-size: auto 0 auto 34px;
      }
      li:has(.name:hover) {
        background: var(--d6-raised);
      }
      li.hidden {
        border: 1px dashed var(--d6-line);
      }
      li[aria-current="true"] {
        border-color: var(--d6-accent);
        background: var(--d6-raised);
      }
      .face {
        font-size: 32px;
      }
      li.down .face {
        opacity: 0.4;
      }
      li > .grow {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 2px;
      }
      .row {
        gap: 2px 6px;
      }
      .row:first-child > .name {
        flex: 1 1 60px;
        min-width: 0;
        font-weight: 650;
        line-height: 1.2;
        overflow-wrap: anywhere;
      }
      /* The name selects, and reaches over the whole card beneath the other buttons. */
      button.name::after {
        content: "";
        position: absolute;
        inset: 0;
      }
      button:not(.name) {
        position: relative;
        flex: none;
      }
      .figure {
        font-size: 12.5px;
      }
      .bar {
        height: 4px;
      }
      .turn {
        position: absolute;
        left: 0;
        width: 7px;
        height: 18px;
        background: var(--d6-accent);
        clip-path: polygon(0 0, 100% 50%, 0 100%);
      }
      /* It keeps its place, so that a new turn does not lay out every card again. */
      .idle {
        visibility: hidden;
      }
      button.aim {
        width: 28px;
        height: 34px;
        margin-right: -4px;
        color: var(--d6-muted);
      }
      button.aim:hover {
        color: var(--d6-bad);
      }
    `,
  ];

  @property() selected?: string;

  protected override watched(): unknown[] {
    const { characters, landmates, cover, seats, clock, combat } = this.table.state;
    return [characters, landmates, cover, seats, clock, combat];
  }

  override render() {
    const { characters, state } = this.table;
    const groups: [string, Thing[]][] = [
      [t("Player characters"), characters.filter(({ npc }) => !npc)],
      [t("NPCs"), characters.filter(({ npc }) => npc)],
      [t("Landmates"), Object.values(state.landmates)],
      [t("Cover"), Object.values(state.cover)],
    ];
    const filled = groups.filter(([, things]) => things.length);
    const card = (thing: Thing) => guard(this.drawnFrom(thing), () => this.card(thing));
    const group = ([name, things]: [string, Thing[]]) => html`<section>
      <h2 class="ruled">${name}</h2>
      <ul>${repeat(things, ({ id }) => id, card)}</ul>
    </section>`;
    return html`<div class="stack">
      ${filled.map(group)}
      ${filled.length ? nothing : html`<p class="muted">${t("Nobody is in the scene yet.")}</p>`}
    </div>`;
  }

  /** All that a card depends on, so that an update redraws only the cards it touches. */
  private drawnFrom(thing: Thing): unknown[] {
    const { table } = this;
    const { seats, clock, combat } = table.state;
    const attacker = table.thing(this.selected);
    const fuse = thing.explodes_at && clock;
    const roles = [combat?.turn, attacker?.id, attacker?.landmate].map((id) => id === thing.id);
    return [table, thing, seats, fuse, table.thing(thing.pilot), attacker?.wound_state === undefined, ...roles];
  }

  private card(thing: Thing) {
    const { id, name } = thing;
    const [state, points] = [stateOf(thing), pointsOf(thing)];
    const select = () => this.request("d6-select", id);
    const heading = this.table.commands(thing)
      ? html`<button class="bare name" @click=${select}>${name}</button>`
      : html`<span class="name">${name}</span>`;
    const acting = this.table.state.combat?.turn === id;
    // A full bar says that all is well, so that only trouble catches the eye.
    const tone = points && toneOf(state) === "good" ? "unseen" : toneOf(state);
    const health = state && tag(title(state), tone);
    // Beside the points there is no room for it.
    const isNoted = points && tone !== "unseen";
    return html`<li class="${state && tone === "plain" ? "down" : ""} ${thing.hidden ? "hidden" : ""}" aria-label=${name}
      aria-current=${id === this.selected}>
      <span class="turn ${acting ? "" : "idle"}" role="img" aria-label=${t("Their turn")}></span>
      ${badge(this.table, thing)}
      <div class="grow">
        <div class="row">
          ${heading}
          ${isNoted ? nothing : health}
          ${points && fraction(this.value(id, points.field, points.left), points.most)}
        </div>
        ${points && bar(points.label, points.left, points.most, points.tone, thing.thresholds)}
        ${this.notes(thing, isNoted && health)}
      </div>
      ${this.offer(thing)}
    </li>`;
  }

  private notes({ owners = [], pilot, hidden, mask, explodes_at, conditions = {} }: Thing, health: unknown) {
    const { seats, clock } = this.table.state;
    const players = owners.flatMap((seat) => seats[seat]?.name ?? []).join(", ");
    const notes = [
      health,
      players && html`<small>${t("Played by {players}", { players })}</small>`,
      pilot && html`<small>${t("Pilot: {name}", { name: this.table.thing(pilot)?.name ?? "" })}</small>`,
      hidden && tag(t("Hidden"), "secret"),
      mask && tag(t("Seen as {mask}", { mask }), "secret"),
      explodes_at && tag(t("Explodes in {seconds} s", { seconds: explodes_at - (clock?.now ?? 0) }), "bad"),
      ...Object.values(conditions).map(({ name }) => tag(name, "warn")),
    ].filter(Boolean);
    return notes.length ? html`<div class="row">${notes}</div>` : nothing;
  }

  /** A player may take a free character, and whoever has one selected may attack anything else. */
  private offer({ id, name, npc, owners }: Thing) {
    const { client, state } = this.table;
    const attacker = state.characters[this.selected ?? ""];
    if (client.role === "player" && state.characters[id] && !npc && !owners?.length) {
      const take = async () => {
        if (!(await this.send("character.take", { character: id }))) return;
        this.request("d6-select", id);
        this.request("d6-taken", id);
      };
      return html`<button class="small ${attacker ? "" : "primary"}" aria-label=${t("Take {name}", { name })}
        @click=${take}>${t("Take")}</button>`;
    }
    if (!attacker) return nothing;
    const look = id === attacker.id || id === attacker.landmate ? "idle" : "";
    const label = t("Attack {name}", { name });
    const attack = () => this.openAttack(this.selected ?? "", { target: id });
    return html`<button class="bare aim ${look}" aria-label=${label} title=${label} @click=${attack}>${icon(mdiCrosshairs)}</button>`;
  }
}
