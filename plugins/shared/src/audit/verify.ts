import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { tag } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import type { Luck } from "../client/messages.ts";
import { diceBySession } from "../log/paging.ts";
import { type Finding, isFault, type Ledger } from "./ledger.ts";
import { luckChart, luckStyles } from "./luck.ts";
import type { Audit } from "./record.ts";
import { audit } from "./session.ts";

interface Checked extends Audit {
  /** 0 for whatever came before the first game session. */
  start: number;
  luck: Luck[];
}

const isEmpty = ({ start, seeds, faults, luck }: Checked) => !start && !seeds.length && !faults.length && !luck.length;

function findingList(findings: Finding[]) {
  const headings = {
    altered: t("Altered"),
    dropped: t("Dropped"),
    reordered: t("Reordered"),
    typed: t("Typed in"),
    undone: t("Undone"),
    unlogged: t("Not in the log"),
    unchecked: t("Not from this seed"),
    unlisted: t("Unlisted faces"),
  };
  const item = (finding: Finding) => html`<li>
    ${tag(headings[finding.kind], isFault(finding) ? "bad" : "plain")} ${finding.text}
    <small>${t("Change {seq}", { seq: finding.seq })}</small>
  </li>`;
  return findings.length ? html`<ul class="findings">${findings.map(item)}</ul>` : nothing;
}

/** A game session's dice, checked in this browser against the hash that it saw, and each player's luck. */
@customElement("d6-verify")
export class Verify extends TableElement {
  static override styles = [
    common,
    luckStyles,
    css`
      .verdict {
        padding: 8px 12px;
        border-left: 3px solid var(--tone);
        background: color-mix(in srgb, var(--tone) 12%, transparent);
      }
      .verdict b {
        display: block;
      }
      section {
        display: grid;
        gap: 4px;
      }
      code {
        font: 12px / 1.5 var(--d6-mono);
        user-select: all;
      }
      code,
      .findings li {
        overflow-wrap: anywhere;
      }
      .findings li {
        padding: 3px 0;
      }
    `,
  ];

  @state() private checked?: Checked;
  /** Read ahead, so that it is offered only if there is something in it. */
  @state() private earlier?: Checked;
  private sessions?: ReturnType<typeof diceBySession>;
  /** The table when the reading began. A session that ends while this is open is read again. */
  private began: { seq: number; hash?: string } = { seq: 0 };

  protected override updated(): void {
    const { client } = this.table;
    if (this.sessions && this.began.hash === client.state.dice?.hash) return;
    this.began = { seq: client.seq, hash: client.state.dice?.hash };
    this.sessions = diceBySession(client);
    this.earlier = undefined;
    this.attempt(this.readUpTo(Infinity).then((latest) => latest && this.show(latest)));
  }

  private async show(checked: Checked): Promise<void> {
    this.checked = checked;
    this.earlier = undefined;
    const earlier = await this.readUpTo(checked.start);
    if (earlier && !isEmpty(earlier)) this.earlier = earlier;
  }

  private async readUpTo(end: number): Promise<Checked | undefined> {
    const { sessions } = this;
    const next = await sessions?.next();
    if (sessions !== this.sessions || !next || next.done) return undefined;
    const record = next.value;
    const { start, luck } = record;
    const result = audit(record, { start, end }, this.table.client.witness, this.began);
    return { ...result, start, luck: luck.filter(({ seq }) => seq < end) };
  }

  private sighting({ publicHash }: Ledger) {
    return this.table.client.witness.sightings.find(({ hash }) => hash === publicHash);
  }

  private verdict({ seeds, faults }: Checked): [tone: string, heading: string, words: string] {
    const some = (status: Ledger["status"]) => seeds.some((seed) => seed.status === status);
    if (faults.length) return ["bad", t("The dice do not verify"), t("The record differs from what was sealed.")];
    if (!seeds.length) return ["plain", t("Not sealed"), t("Dice can be verified when rolled in a game session.")];
    if (some("sealed")) return ["accent", t("Sealed"), t("The rolls can be verified when the session ends.")];
    if (some("lost")) return ["warn", t("Partly verified"), t("Some rolls were made before the table was imported.")];
    if (seeds.some(({ version }) => version === 1)) {
      const words = t("It was played with d6table 0.2.0, which recorded less. What can be checked has no fault.");
      const isWhole = seeds.every(({ findings }) => findings.every(({ kind }) => kind !== "unchecked"));
      return ["warn", isWhole ? t("Verified as far as it can be") : t("Partly verified"), words];
    }
    return seeds.every((seed) => this.sighting(seed))
      ? ["good", t("Verified"), t("Every face follows from the seed, and the record is what this browser saw.")]
      : ["warn", t("Consistent"), t("The rolls follow from the seed, but this browser did not see its hash in play.")];
  }

  private seed(seed: Ledger) {
    const { session, stream, hash, status, claims, contributions, unmixed } = seed;
    const seen = this.sighting(seed);
    const unseen = seen ? claims.filter(({ seq }) => seq <= seen.seq).length : 0;
    const [rolls, names] = [claims.length, contributions.map(({ by }) => by).join(", ")];
    const notes = seed.findings.filter((finding) => !isFault(finding));
    const facts = [
      status === "revealed" ? t("Rolls checked: {rolls}.", { rolls }) : t("Rolls not checked: {rolls}.", { rolls }),
      names ? t("Entropy from {names}.", { names }) : t("No seat gave entropy."),
      names && unmixed && t("Rolls before any entropy: {unmixed}.", { unmixed }),
      unseen && t("Rolls before this browser saw the hash: {unseen}.", { unseen }),
    ];
    const summary = t("Typed in, undone or not in the log: {count}", { count: notes.length });
    return html`<section>
      <h3 class="ruled">
        ${stream === "public" ? t("Session {session}", { session }) : t("Session {session}, secret dice", { session })}
      </h3>
      <p><small>${t("Seed's hash")}</small> <code>${hash}</code></p>
      <p>${facts.filter(Boolean).join(" ")}</p>
      ${notes.length ? html`<details><summary>${summary}</summary>${findingList(notes)}</details>` : nothing}
    </section>`;
  }

  private closing({ closing }: Checked) {
    if (!closing) return nothing;
    const wasSeen = this.table.client.witness.sightings.some((each) => each.closing === closing);
    return html`<section>
      <h3 class="ruled">${t("Closing hash")}</h3>
      <p><code>${closing}</code></p>
      <p>
        ${wasSeen ? t("This browser saw it when the session ended.") : t("This browser was away when the session ended.")}
        ${t("Keep a copy. With it, d6table verify --hash finds any edit to this session in an export.")}
      </p>
    </section>`;
  }

  override render() {
    const { checked, earlier } = this;
    if (!checked) return html`<p role="status">${t("Reading the log…")}</p>`;
    const [tone, heading, words] = this.verdict(checked);
    return html`<div class="stack">
      <p class="verdict ${tone}" role="status"><b>${heading}</b> ${words}</p>
      ${findingList(checked.faults)}
      ${checked.faults.length ? nothing : this.closing(checked)}
      ${checked.seeds.map((seed) => this.seed(seed))}
      ${luckChart(checked.luck)}
      <div class="row">
        <small class="grow">${t("Whoever runs the server can read the seed, and so foresee rolls.")}</small>
        ${earlier && html`<button @click=${() => this.attempt(this.show(earlier))}>${t("Earlier session")}</button>`}
      </div>
    </div>`;
  }
}
