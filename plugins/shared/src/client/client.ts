import { t } from "../base/words.ts";
import type { Commands, Queries } from "../generated/schema.ts";
import { Connection, type Frame, frame, type Timing } from "./connection.ts";
import { tableOf } from "./links.ts";
import type {
  Answer,
  Args,
  Entry,
  Message,
  Point,
  Pointed,
  Presence,
  Role,
  State,
  Update,
  Welcome,
} from "./messages.ts";
import { patched } from "./patch.ts";
import { randomId } from "./random.ts";
import { Witness } from "./witness.ts";

const MAX_MESSAGE = 64 * 1024;
const KEPT_ENTRIES = 500;
/** The codes of refusals that may not hold a moment later. */
export const PASSING = new Set(["unavailable", "rate-limited"]);
const TIMING: Timing = { quiet: 8000, slow: 1000, firstRetry: 400, longestRetry: 8000 };

export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** With `unconfirmed`: what the sender has yet to agree to. */
    readonly warnings: string[] = [],
  ) {
    super(message);
  }
}

/** For a `catch`: the server's words. Any other error is a bug, and goes on its way. */
export function reasonFor(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  throw error;
}

export interface Ticket {
  /** The table's address: a link, with or without its key. */
  address: string;
  key: string;
  /** For an invitation. Keep the claim to get the same seat from another client. */
  name?: string;
  claim?: string;
}

/** What ties a command to the screen it was sent from. docs/protocol.md describes both. */
export interface Guards {
  seen?: number;
  agreed?: string[];
}

/** Keeps commands until the server answers them, for a host that would send them again after a reload. */
export interface Outbox {
  keep(id: string, op: keyof Commands, args: Args, guards: Guards): void;
  drop(id: string): void;
}

interface Request {
  type: "command" | "query";
  bytes: Frame;
  /** The server may have it already. */
  sent: boolean;
  retry?: ReturnType<typeof setTimeout>;
  resolve(result: Args): void;
  reject(refusal: Refusal): void;
}

/**
 * One seat's live copy of a table. It reconnects by itself, and sends each request until it is answered.
 * Commands go one at a time, so that one which has to be sent again is never overtaken.
 */
export class Client {
  status: "connecting" | "online" | "offline" | "ended" = "connecting";
  /** It is online as far as it knows, but the server has not answered a command for a while. */
  slow = false;
  /** Why it has ended. */
  ending?: Refusal;
  role: Role = "spectator";
  seat = "";
  tableName = "";
  seq = 0;
  state: State = {
    characters: {},
    landmates: {},
    cover: {},
    prompts: {},
    seats: {},
    encounters: {},
    journal: {},
    pins: {},
  };
  log: readonly Entry[] = [];
  presence: Presence = { seats: [], spectators: 0 };
  /** An invitation gives way to the new seat's own key. */
  key: string;
  readonly address: string;
  readonly witness: Witness;
  outbox?: Outbox;

  private epoch?: Welcome["epoch"];
  private lastWord?: Refusal;
  /** The key that the current connection stands on. */
  private connectedKey?: string;
  /** The hash that this client last offered entropy for. */
  private offered?: string;
  private readonly requests = new Map<string, Request>();
  private readonly watchers = new Set<() => void>();
  private readonly pointWatchers = new Set<(pointed: Pointed) => void>();
  private readonly connection: Connection;

  constructor(
    { address, key, name, claim = randomId() }: Ticket,
    private readonly timing = TIMING,
  ) {
    this.address = new URL(".", address).href;
    this.key = key;
    this.witness = new Witness(tableOf(key));
    this.connection = new Connection(`${this.address.replace(/^http/, "ws")}ws`, timing, {
      opened: () => this.hello(this.key === key && name !== undefined ? { name, claim } : {}),
      received: (message) => this.receive(message),
      slow: () => this.setSlow(true),
      lost: () => this.lose(),
    });
  }

  /** How many commands the server has yet to answer. */
  get unanswered(): number {
    return this.commands.length;
  }

  /** How many of those have not left this client, and so can still be withdrawn. */
  get unsent(): number {
    return this.commands.filter(({ sent }) => !sent).length;
  }

  withdrawUnsent(): void {
    const unsent = [...this.requests].filter(([, { type, sent }]) => type === "command" && !sent);
    for (const [id] of unsent.reverse()) this.settle(id)?.reject(new Refusal("withdrawn", t("That was not sent.")));
    this.announce();
  }

  /** Calls the watcher after every change, until the function it returns is called. */
  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Marks a spot on everyone's map. It is not worth sending late, so offline it is dropped. */
  point(at: Point): void {
    if (this.status === "online") this.connection.send(frame({ type: "point", at }));
  }

  /** As `watch`, for each spot that anyone points at. */
  onPointing(watcher: (pointed: Pointed) => void): () => void {
    this.pointWatchers.add(watcher);
    return () => this.pointWatchers.delete(watcher);
  }

  /** Resolves once the command's update is in `state`. Rejects with a `Refusal`. An `id` is applied only once. */
  command<Op extends keyof Commands>(op: Op, args: Commands[Op], id?: string, guards?: Guards): Promise<Args> {
    return this.request("command", id ?? randomId(), op, args, guards, id !== undefined);
  }

  query<Op extends keyof Queries>(op: Op, args: Queries[Op]): Promise<Answer<Op>> {
    return this.request("query", randomId(), op, args) as Promise<Answer<Op>>;
  }

  close(why = new Refusal("closed", t("The table was closed before the server answered."))): void {
    this.connection.close();
    this.status = "ended";
    this.ending ??= why;
    for (const { retry, reject } of this.requests.values()) {
      clearTimeout(retry);
      reject(why);
    }
    this.requests.clear();
    this.announce();
  }

  private get commands(): Request[] {
    return [...this.requests.values()].filter(({ type }) => type === "command");
  }

  private async request(
    type: Request["type"],
    id: string,
    op: string,
    args: object,
    guards: Guards = {},
    sent = false,
  ): Promise<Args> {
    if (this.ending) throw this.ending;
    const bytes = frame({ type, id, op, args, ...guards });
    // The server would hang up on it, and it would be sent again for ever.
    if (bytes.length > MAX_MESSAGE) throw new Refusal("invalid", t("That is too much to send: the limit is 64 KiB."));
    if (type === "command") this.outbox?.keep(id, op as keyof Commands, args as Args, guards);
    return new Promise((resolve, reject) => {
      const request = { type, bytes, sent, resolve, reject };
      this.requests.set(id, request);
      this.transmit(request);
      if ((this.slow || this.status !== "online") && type === "command") this.announce();
    });
  }

  private transmit(request?: Request): void {
    if (!request || this.status !== "online") return;
    clearTimeout(request.retry);
    if (request.type === "command" && request !== this.commands[0]) return;
    request.sent = true;
    this.connection.send(request.bytes);
    if (request.type === "command") this.connection.expectAnswer();
  }

  private setSlow(slow: boolean): void {
    if (this.slow === slow) return;
    this.slow = slow;
    this.announce();
  }

  private hello(invited: object): void {
    this.connectedKey = this.key;
    const resume = this.epoch === undefined ? {} : { epoch: this.epoch, seq: this.seq };
    this.connection.send(frame({ type: "hello", version: 1, key: this.key, ...invited, ...resume }));
  }

  private receive(message: Message): void {
    this.lastWord = undefined;
    this.setSlow(false);
    switch (message.type) {
      case "welcome":
        this.welcome(message);
        break;
      case "update":
        this.apply(message);
        break;
      case "presence":
        this.presence = message;
        break;
      case "pointed":
        for (const watcher of this.pointWatchers) watcher(message);
        return;
      case "done":
        // Only the answer to revoking this client's own link has a key.
        if (typeof message.result.key === "string") this.key = message.result.key;
        this.settle(message.id)?.resolve(message.result);
        return;
      case "answer":
        this.settle(message.id)?.resolve(message.result);
        return;
      case "refused":
        this.refuse(message.id, new Refusal(message.code, message.message, message.warnings));
        return;
      default:
        return;
    }
    this.contribute();
    this.announce();
  }

  /** Once for each seal, and only after its hash is in hand, so that the server cannot have chosen the faces. */
  private contribute(): void {
    const { dice } = this.state;
    if (!dice || dice.hash === this.offered) return;
    this.offered = dice.hash;
    this.witness.saw(dice, this.seq);
    if (this.role === "spectator" || dice.contributors.includes(this.seat)) return;
    const [id, entropy] = [randomId(), randomId() + randomId()];
    // A refusal means that another tab of this seat was first, or that the session is over.
    const sent = this.request("command", id, "dice.contribute", { hash: dice.hash, entropy });
    sent.then(() => this.witness.gave(dice.hash, entropy), reasonFor);
    this.outbox?.drop(id);
  }

  private welcome({ role, seat, table, epoch, seq, key, state, log, missed }: Welcome): void {
    if (state) {
      this.state = patched<State>(undefined, state);
      this.log = log ?? [];
    }
    for (const update of missed ?? []) this.apply(update);
    this.role = role;
    this.seat = seat;
    this.tableName = table;
    this.epoch = epoch;
    this.seq = seq;
    this.key = this.connectedKey = key ?? this.key;
    this.status = "online";
    for (const request of this.requests.values()) this.transmit(request);
  }

  private apply(update: Update): void {
    const { seq, patch, log } = update;
    this.witness.watched(update, this.seq, this.state.dice);
    this.seq = seq;
    this.state = patched(this.state, patch);
    if (!log.length) return;
    // Whole changes only, so that paging back from the first entry misses nothing.
    const all = [...this.log, ...log];
    const oldest = all.at(-KEPT_ENTRIES)?.seq ?? 0;
    this.log = all.filter((entry) => entry.seq >= oldest);
  }

  private refuse(id: string | undefined, refusal: Refusal): void {
    // What is refused under a key that has since been replaced is tried again under the new one.
    const passing = PASSING.has(refusal.code) || this.key !== this.connectedKey;
    if (!id) this.lastWord = passing ? undefined : refusal;
    else if (!passing) this.settle(id)?.reject(refusal);
    else this.retry(this.requests.get(id));
  }

  private retry(request?: Request): void {
    if (!request) return;
    request.retry = setTimeout(() => this.transmit(request), this.timing.firstRetry * (1 + Math.random()));
  }

  private settle(id: string): Request | undefined {
    const request = this.requests.get(id);
    clearTimeout(request?.retry);
    const wasFirst = request === this.commands[0];
    this.requests.delete(id);
    if (request?.type === "command") this.outbox?.drop(id);
    if (wasFirst) this.transmit(this.commands[0]);
    return request;
  }

  /** A refusal and then a close is how a wrong or revoked key ends. */
  private lose(): void {
    if (this.lastWord) {
      this.close(this.lastWord);
    } else {
      this.status = "offline";
      this.announce();
    }
  }

  /** Calls the watchers. */
  announce(): void {
    for (const watcher of this.watchers) watcher();
  }
}
