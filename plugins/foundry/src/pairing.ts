import type { Call, Host, Place, User } from "./ports.ts";
import { digest, randomId, type Table, type Ticket } from "./shared.ts";

interface Seated {
  readonly host: Host;
  readonly table?: Table;
  attempt(ask: (table: Table) => Promise<unknown>): Promise<unknown>;
}

/** Seats a player with no key passing through Foundry: only the digest of a claim does, and that opens nothing. */
export class Pairing {
  private request?: { claim: string; granted(): void };

  constructor(private readonly seating: Seated) {
    seating.host.onCall((call, sender) => this.hear(call, sender));
  }

  get waiting(): boolean {
    return this.request !== undefined;
  }

  ask({ address, table }: Place, enter: (ticket: Ticket) => void): void {
    const { id, name } = this.seating.host.user;
    const claim = `${id}:${randomId()}${randomId()}`;
    this.request = { claim, granted: () => enter({ address, key: `${table}.granted`, name, claim }) };
    this.claim();
  }

  cancel(): void {
    this.request = undefined;
  }

  private claim(): void {
    if (this.request) this.seating.host.call({ type: "claim", digest: digest(this.request.claim) });
  }

  private hear(call: Call, sender: User): void {
    if (call.type === "claim") this.grant(sender, call.digest);
    if (!sender.isGm) return;
    if (call.type === "seats-open") this.claim();
    if (call.type === "granted" && call.user === this.seating.host.user.id) this.request?.granted();
  }

  /** The seat goes to the sender that Foundry stamped, whatever the call says of itself. */
  private async grant({ id: user, name }: User, digest: string): Promise<void> {
    const { host, table } = this.seating;
    if (!host.user.isGm || !table) return;
    // Nobody pressed anything, so there is no moment to name and nobody to ask.
    const granted = await this.seating.attempt(({ client }) => client.command("seat.grant", { user, name, digest }));
    if (granted) host.call({ type: "granted", user });
  }
}
