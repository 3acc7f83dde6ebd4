import { type Client, type Guards, Refusal } from "../client/client.ts";
import type { Args } from "../client/messages.ts";
import type { Commands } from "../generated/schema.ts";
import { confirm } from "./confirmation.ts";
import { currentPress, type Press } from "./press.ts";

export interface Sending extends Guards {
  /** Sending the same again is meant, as with a line that is typed twice. */
  repeatable?: boolean;
  /** Of a command that an earlier page left unanswered. */
  id?: string;
}

/**
 * The one way from a screen to the server. It names the moment of the press, shows that it is waiting,
 * ignores a second press, and asks about whatever the rule warns of.
 */
export class Sender {
  private readonly unanswered = new Map<string, Promise<unknown>>();

  constructor(private readonly client: Client) {}

  /** Gives the result, or nothing if the press was a repeat or the user thought better of it. Rejects with a `Refusal`. */
  async send<Op extends keyof Commands>(op: Op, args: Commands[Op], how: Sending = {}): Promise<Args | undefined> {
    if (how.repeatable) return this.negotiate(op, args, how);
    const [key, press] = [JSON.stringify([op, args]), currentPress()];
    const first = this.unanswered.get(key);
    const answer = first?.then(ignore, ignore) ?? this.negotiate(op, args, how);
    if (!first) {
      this.unanswered.set(key, answer);
      const forget = () => this.unanswered.delete(key);
      answer.then(forget, forget);
    }
    return press ? press.waitFor(answer) : answer;
  }

  /** Asks whether to go ahead with something that the server has no part in. */
  ask(sentences: string[]): Promise<boolean> {
    return confirm(sentences, currentPress());
  }

  /** A question about one turn is not left over the next. */
  private async confirmThisTurn(warnings: string[], press?: Press): Promise<boolean> {
    const turn = () => JSON.stringify({ ...this.client.state.combat, order: undefined });
    const [asked, over] = [turn(), new AbortController()];
    const unwatch = this.client.watch(() => turn() === asked || over.abort());
    return confirm(warnings, press, over.signal).finally(unwatch);
  }

  private async negotiate<Op extends keyof Commands>(
    op: Op,
    args: Commands[Op],
    how: Sending,
  ): Promise<Args | undefined> {
    const press = currentPress();
    const { id, seen = this.client.seq } = how;
    for (let { agreed = [] } = how; ; ) {
      try {
        return await this.client.command(op, args, id, { seen, agreed });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error.code === "withdrawn") return undefined;
        if (error.code !== "unconfirmed") throw error;
        if (!(await this.confirmThisTurn(error.warnings, press))) return undefined;
        agreed = error.warnings;
      }
    }
  }
}

const ignore = () => undefined;
