import { reasonFor } from "../client/client.ts";
import type { Answer } from "../client/messages.ts";
import type { Queries } from "../generated/schema.ts";
import type { TableElement } from "./element.ts";

/** Keeps the answer to a query current as its arguments and the table change, with one request out at a time. */
export class Question<Op extends keyof Queries> {
  answer?: Answer<Op>;
  /** The arguments that `answer` is for, which lag behind the host's. */
  answered?: Queries[Op];
  refusal?: string;
  private asked = "";
  private waiting = false;

  constructor(
    private readonly host: TableElement,
    private readonly op: Op,
    /** With no arguments there is nothing to ask. */
    private readonly args: () => Queries[Op] | undefined,
  ) {
    host.addController(this);
  }

  hostUpdate(): void {
    const args = this.args();
    const asking = JSON.stringify([args, this.host.table.client.seq]);
    if (!args) this.answer = this.refusal = undefined;
    if (this.waiting || asking === this.asked) return;
    this.asked = asking;
    if (args) this.ask(args);
  }

  private async ask(args: Queries[Op]): Promise<void> {
    this.waiting = true;
    try {
      this.answer = await this.host.table.client.query(this.op, args);
      this.answered = args;
      this.refusal = undefined;
    } catch (error) {
      this.answer = undefined;
      this.refusal = reasonFor(error);
    } finally {
      this.waiting = false;
      this.host.requestUpdate();
    }
  }
}
