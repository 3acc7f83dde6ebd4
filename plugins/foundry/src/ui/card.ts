import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { changesIn, leadOf } from "../exchanges.ts";
import {
  common,
  diceOf,
  type Entry,
  emblemIcon,
  kindOf,
  marksOn,
  modifierList,
  type Offer,
  offersIn,
  score,
  t,
  tag,
  undoneIn,
} from "../shared.ts";
import { SeatedElement } from "./seated.ts";

const UNDOABLE = new Set(["override", "damage"]);

function verdict(entry: Entry) {
  const { effect } = entry;
  if (score(entry) === nothing) return nothing;
  const outcome = effect === undefined ? nothing : effect < 0 ? tag(t("Failure"), "bad") : tag(t("Success"), "good");
  return html`<span class="verdict row"><b class="figure">${score(entry)}</b>${outcome}</span>`;
}

/** One change or one attack, in chat. The message holds what anyone may see, and this seat's own log adds the rest. */
@customElement("d6-foundry-card")
export class ChatCard extends SeatedElement {
  static override styles = [
    common,
    css`
      article {
        display: grid;
        gap: 5px;
        padding: 8px 10px;
        background: var(--d6-panel);
      }
      header.row {
        padding: 6px 10px;
        border-bottom: 1px dashed var(--d6-secret);
        background: var(--d6-panel);
      }
      .emblem {
        color: var(--d6-secret);
        font-size: 20px;
      }
      article + article {
        border-top: 1px solid var(--d6-line);
      }
      .undone p {
        color: var(--d6-muted);
        text-decoration: line-through;
      }
      .undone d6-dice {
        opacity: 0.45;
      }
      d6-dice.grow {
        flex: 1 1 auto;
      }
      .verdict b {
        font-size: 19px;
      }
      .row:not(:has(*)) {
        display: none;
      }
    `,
  ];

  entries: Entry[] = [];
  /** A private roll's card is in no message, so it names its own speaker. */
  headed = false;

  override render() {
    const { table } = this.seating;
    const log = table?.client.log ?? [];
    const [undone, offers] = [undoneIn(log), table && offersIn(table, this)];
    const entries = changesIn(this.entries).flatMap((told) => {
      const own = log.filter(({ seq, at }) => seq === told[0]?.seq && at === told[0].at);
      return own.length ? own : told;
    });
    const articles = entries.map((entry, place) => {
      const offer = offers?.get(entry);
      const latest = entry === log.at(-1) && entries.some(({ seq, kind }) => seq === entry.seq && UNDOABLE.has(kind));
      const [struck, undoable] = [undone.has(entry.seq), latest && table?.isGm === true];
      return guard([entry, place, struck, offer, undoable], () => this.entry(entry, struck, undoable, offer));
    });
    return html`${this.headed ? this.heading() : nothing}${articles}`;
  }

  private heading() {
    const { table } = this.seating;
    const { by, actor } = leadOf(this.entries);
    const thing = table?.thing(actor);
    const emblem = table && thing && emblemIcon(kindOf(table.state, thing.id), thing.emblem);
    return html`<header class="row">${emblem}<b class="grow">${thing?.name ?? by}</b></header>`;
  }

  private entry(entry: Entry, undone: boolean, undoable: boolean, offer?: Offer) {
    const { seq, label, text, faces, outcome } = entry;
    const { seating } = this;
    const undo = () => seating.send("undo", { seq });
    const marks = [
      ...marksOn(entry, undone),
      offer &&
        html`<d6-second-chances .table=${seating.table} .offer=${offer} .sender=${seating.send.bind(seating)}></d6-second-chances>`,
      undoable && html`<button class="small" @click=${undo}>${t("Undo")}</button>`,
    ];
    return html`<article class=${undone ? "undone" : ""}>
      ${label && html`<p class="caption">${label}</p>`}
      <p>${text}</p>
      ${faces?.length ? html`<div class="row">${diceOf(entry)}${verdict(entry)}</div>` : nothing}
      ${outcome && html`<p><i>${outcome}</i></p>`} ${modifierList(seating.table, entry.modifiers)}
      <div class="row">${marks.filter(Boolean)}</div>
    </article>`;
  }
}
