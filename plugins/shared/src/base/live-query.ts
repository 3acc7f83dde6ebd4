import { type Client, Refusal, reasonFor } from "../client/client.ts";
import type { Answer } from "../client/messages.ts";
import type { Queries } from "../generated/schema.ts";
import type { TableElement } from "./element.ts";

const PACE = 250;

interface Manner {
  /** The part of the answer that is wanted does not change with the table. */
  once?: boolean;
  /** However fast the table changes, the same question is asked only a few times a second. */
  paced?: boolean;
  /** As `paced`, however fast the arguments change too. */
  throttled?: boolean;
  /** The milliseconds between two such questions. */
  pace?: number;
}

/** The questions that each client has out, by their words and the change at which they were asked. */
const pending = new WeakMap<Client, Map<string, Promise<unknown>>>();

/** Several components show one character's sheet, and the server need only be asked once. */
function sharedQuery<Op extends keyof Queries>(client: Client, op: Op, args: Queries[Op]): Promise<Answer<Op>> {
  const questions = pending.get(client) ?? new Map();
  const key = JSON.stringify([client.seq, op, args]);
  const answer = questions.get(key) ?? client.query(op, args).finally(() => questions.delete(key));
  pending.set(client, questions.set(key, answer));
  return answer;
}

/** Keeps the answer to a query current as its arguments and the table change, with one request out at a time. */
export class LiveQuery<Op extends keyof Queries> {
  answer?: Answer<Op>;
  /** The arguments that `answer` is for, which lag behind the host's. */
  answered?: Queries[Op];
  refusal?: string;
  code?: string;
  private asked?: string;
  private askedAt = 0;
  private waiting = false;
  private resting?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly host: TableElement,
    private readonly op: Op,
    /** With no arguments there is nothing to ask. */
    private readonly args: () => Queries[Op] | undefined,
    private readonly manner: Manner = {},
  ) {
    host.addController(this);
  }

  /** Whether the answer or refusal is for the host's present arguments. */
  get isCurrent(): boolean {
    return !this.waiting && this.asked === JSON.stringify(this.args());
  }

  hostUpdate(): void {
    const args = this.args();
    const [asking, { seq }] = [JSON.stringify(args), this.host.table.client];
    if (!args) this.answer = this.refusal = undefined;
    if (this.waiting || (args && this.manner.throttled && this.resting)) return;
    if (asking === this.asked && (seq === this.askedAt || this.manner.once || this.resting)) return;
    this.asked = asking;
    this.askedAt = seq;
    if (args) this.ask(args);
  }

  private async ask(args: Queries[Op]): Promise<void> {
    this.waiting = true;
    if (this.manner.paced || this.manner.throttled) this.rest();
    try {
      const answer = await sharedQuery(this.host.table.client, this.op, args);
      // An answer that has not changed stays the same object, so that what is drawn from it is left alone.
      if (JSON.stringify(answer) !== JSON.stringify(this.answer)) this.answer = answer;
      this.answered = args;
      this.refusal = undefined;
    } catch (error) {
      this.answer = undefined;
      this.refusal = reasonFor(error);
      this.code = error instanceof Refusal ? error.code : undefined;
    } finally {
      this.waiting = false;
      this.host.requestUpdate();
      // A form need not repeat a refusal that the odds inside it already show.
      this.host.dispatchEvent(new CustomEvent("d6-answered", { detail: this.refusal, bubbles: true }));
    }
  }

  private rest(): void {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.resting = undefined;
      if (this.host.isConnected) this.hostUpdate();
    }, this.manner.pace ?? PACE);
  }
}
