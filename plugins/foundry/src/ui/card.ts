import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { changesIn, leadOf } from "../exchanges.ts";
import {
  badgeStyles,
  card,
  cardStyles,
  common,
  diceOf,
  diceStyles,
  type Entry,
  emblemIcon,
  kindOf,
  marksOn,
  modifierList,
  type Offer,
  offersIn,
  type Passage,
  passagesIn,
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
    badgeStyles,
    diceStyles,
    cardStyles,
    css`
      article,
      article.exchange {
        margin: 0;
        border-top: 0;
        background: var(--d6-panel);
      }
      header.row {
        padding: 6px 10px;
        border-bottom: 1px dashed var(--d6-secret);
        background: var(--d6-panel);
      }
      footer {
        padding: 0 10px 8px;
        background: var(--d6-panel);
      }
      header .emblem {
        color: var(--d6-secret);
        font-size: 20px;
      }
      article + article {
        border-top: 1px solid var(--d6-line);
      }
      .undone > p {
        color: var(--d6-muted);
        text-decoration: line-through;
      }
      .dice.grow {
        flex: 1 1 auto;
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
    const last = log.at(-1);
    const undoable = table?.isGm && entries.some(({ seq, kind }) => seq === last?.seq && UNDOABLE.has(kind));
    const isUndone = ({ seq }: Entry) => undone.has(seq);
    const draw = (passage: Passage) => {
      const [struck, open] = [isUndone(passage.entries[0]), passage.entries.map((entry) => offers?.get(entry))];
      // Without a seat there are no names or emblems for an exchange, so it is told line by line.
      return guard([table, struck, ...passage.entries, ...open], () =>
        table && passage.kind === "exchange"
          ? card(
              table,
              passage,
              struck,
              open.map((offer) => this.buttonsFor(offer)),
            )
          : passage.entries.map((entry, place) => this.entry(entry, struck, open[place])),
      );
    };
    const undo = () => this.seating.send("undo", { seq: last?.seq });
    return html`${this.headed ? this.heading() : nothing}${passagesIn(entries, isUndone).map(draw)}
      ${undoable ? html`<footer><button class="small" @click=${undo}>${t("Undo")}</button></footer>` : nothing}`;
  }

  private heading() {
    const { table } = this.seating;
    const { by, actor } = leadOf(this.entries);
    const thing = table?.thing(actor);
    const emblem = table && thing && emblemIcon(kindOf(table.state, thing.id), thing.emblem);
    return html`<header class="row">${emblem}<b class="grow">${thing?.name ?? by}</b></header>`;
  }

  private buttonsFor(offer?: Offer) {
    const { seating } = this;
    const send = seating.send.bind(seating);
    return (
      offer && html`<d6-second-chances .table=${seating.table} .offer=${offer} .sender=${send}></d6-second-chances>`
    );
  }

  private entry(entry: Entry, undone: boolean, offer?: Offer) {
    const { label, text, faces, outcome } = entry;
    const { seating } = this;
    const marks = [...marksOn(entry, undone), this.buttonsFor(offer)];
    return html`<article class=${undone ? "undone" : ""}>
      ${label && html`<p class="caption">${label}</p>`}
      <p>${text}</p>
      ${faces?.length ? html`<div class="row">${diceOf(entry)}${verdict(entry)}</div>` : nothing}
      ${outcome && html`<p><i>${outcome}</i></p>`} ${modifierList(seating.table, entry.modifiers)}
      <div class="row">${marks.filter(Boolean)}</div>
    </article>`;
  }
}
