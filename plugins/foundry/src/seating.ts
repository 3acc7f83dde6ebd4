import { obstacle, readLink, silence, versionMismatch } from "./links.ts";
import { Pairing } from "./pairing.ts";
import type { Host, Place } from "./ports.ts";
import { FoundrySender } from "./sender.ts";
import {
  type Args,
  Client,
  type Commands,
  isInvitation,
  Refusal,
  type Sending,
  Table,
  type Ticket,
  t,
  tableOf,
} from "./shared.ts";

export type Light = "unlinked" | "waiting" | "connecting" | "online" | "offline";

/** This browser's seat at the world's table: finding it, keeping its key, and saying how that is going. */
export class Seating {
  table?: Table;
  /** What stands in the way, for a person to read. */
  problem?: string;
  /** A warning that does not stop play. */
  caution?: string;
  private client?: Client;
  private place?: Place;
  private readonly pairing: Pairing;
  private readonly watchers = new Set<() => void>();

  constructor(readonly host: Host) {
    this.pairing = new Pairing(this);
  }

  get light(): Light {
    if (!this.client) return this.pairing.waiting ? "waiting" : "unlinked";
    if (!this.table) return "connecting";
    return this.client.status === "online" ? "online" : "offline";
  }

  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Sits down at whichever table the world names, unless already there. */
  start(): void {
    const { host } = this;
    const place = host.place();
    if (this.client && JSON.stringify(place) === JSON.stringify(this.place)) return;
    this.leave(place && obstacle((host.pass(place) ?? place).address));
    if (!place || this.problem) return;
    const pass = host.pass(place);
    if (pass) this.connect(place, pass);
    else if (!host.user.isGm) this.pairing.ask(place, (ticket) => this.connect(place, ticket));
    this.announce();
  }

  /** The GM's link names the world's table. Anyone else's is a way in that needs no GM online. */
  paste(link: string): void {
    const { user } = this.host;
    const pass = readLink(link);
    const here = user.isGm ? pass && { address: pass.address, table: tableOf(pass.key) } : this.host.place();
    if (!pass) this.leave(t("That is not a d6table link. One looks like http://host:8766/#KEY."));
    else if (here?.table !== tableOf(pass.key)) this.leave(t("That link is not for this world's table."));
    else if (obstacle(pass.address)) this.leave(obstacle(pass.address));
    else this.connect(here, { ...pass, name: isInvitation(pass.key) ? user.name : undefined });
  }

  leave(problem?: string): void {
    const { client } = this;
    this.client = this.table = this.caution = undefined;
    this.problem = problem;
    this.pairing.cancel();
    client?.close();
    this.announce();
  }

  /** Sends what a user asked for, through the table's sender. There is no result if it did not take. */
  send<Op extends keyof Commands>(op: Op, args: Commands[Op], how?: Sending): Promise<Args | undefined> {
    return this.attempt(({ sender }) => sender.send(op, args, how));
  }

  /** A refusal is shown in the server's words, and gives no result. */
  async attempt<Result>(ask: (table: Table) => Promise<Result>): Promise<Result | undefined> {
    try {
      return await ask(this.seated());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.host.notify("warn", error.message);
      return undefined;
    }
  }

  seated(): Table {
    if (this.table) return this.table;
    throw new Refusal("closed", t("You are not connected to the d6table server."));
  }

  /** This seat, but sending to a view of its table, such as an encounter backstage. */
  at(table: Table): Seating {
    return Object.assign(Object.create(this), { table });
  }

  private connect(place: Place, ticket: Ticket): void {
    this.leave();
    const client = new Client(ticket);
    this.client = client;
    this.place = place;
    let keptKey: string | undefined;
    client.watch(() => {
      if (client !== this.client) return;
      if (client.status === "ended") return this.turnedAway(place, client);
      this.problem = client.status === "offline" ? silence(client.address) : undefined;
      if (client.status === "online" && client.key !== keptKey) {
        // A GM who revokes their own link is given the new key on the same connection.
        if (keptKey) this.host.keepPass(place, { address: client.address, key: client.key });
        else this.sit(place, client);
        keptKey = client.key;
      }
      this.announce();
    });
    this.announce();
  }

  private turnedAway(place: Place, { key, ending }: Client): void {
    if (ending?.code === "forbidden" && this.host.pass(place)?.key === key) this.host.keepPass(place, undefined);
    this.leave(ending?.message);
  }

  private async sit(place: Place, client: Client): Promise<void> {
    const { host } = this;
    const { address, key } = client;
    if (host.user.isGm && client.role !== "gm") {
      return this.leave(t("That is not the GM's link. The server prints it when it starts."));
    }
    await host.keepPass(place, { address, key });
    const [table, caution] = await Promise.all([
      Table.of(client).catch(() => undefined),
      versionMismatch(address, host.version),
    ]);
    if (client !== this.client) return;
    if (!table) return this.leave(t("The server's catalogue could not be read from {address}.", { address }));
    this.table = Object.assign(table, { sender: new FoundrySender(client, host) });
    this.caution = caution;
    if (caution) host.notify("warn", caution);
    this.announce();
    if (!host.user.isGm) return;
    if (JSON.stringify(place) !== JSON.stringify(host.place())) await host.setPlace(place);
    host.call({ type: "seats-open" });
  }

  announce(): void {
    for (const watcher of this.watchers) watcher();
  }
}
