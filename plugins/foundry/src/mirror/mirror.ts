import type { World } from "../ports.ts";
import { Client, Refusal, randomId, tableOf } from "../shared.ts";
import { inTime, pause } from "../waiting.ts";
import { cards } from "./cards.ts";
import { FIGURES } from "./figures.ts";
import type { Step, View } from "./step.ts";
import { TRACKER } from "./tracker.ts";

const LEASE_SECONDS = 5;
/** In milliseconds: how long updates gather, how long before another try, and how long a write may go unanswered. */
const [GATHER, RETRY, PATIENCE] = [80, 1000, 15_000];

/**
 * Keeps the world's documents in line with the table. Every GM's tab runs one, and the server's lease picks which
 * may write. It reads the table over a spectator's connection of its own, so it knows no secret that it could leak.
 * The steps for the canvas are the exception: a scene that is the map has all its walls, and its tokens are where they are.
 */
export class Mirror {
  private spectator?: Client;
  private stale = false;
  private running = false;
  private failures = 0;
  private readonly holder = randomId();
  private readonly steps: Step[];

  constructor(
    readonly gm: Client,
    private readonly world: World,
    canvas: Step[],
  ) {
    this.steps = [cards, ...FIGURES, ...canvas, ...TRACKER];
    this.spectate();
    gm.watch(() => this.poke());
  }

  /** Says that the table or the world has changed. */
  poke(): void {
    this.stale = true;
    if (!this.running) this.run();
  }

  /** Lets another tab take over at once, without waiting for the lease to run out. */
  release(): void {
    this.lease(0);
  }

  stop(): void {
    this.spectator?.close();
  }

  private async spectate(): Promise<void> {
    const key = (await this.gm.query("links", {}).catch(() => undefined))?.keys.spectator;
    if (!key || this.gm.ending) return;
    const spectator = new Client({ address: this.gm.address, key });
    this.spectator = spectator;
    // The GM may revoke the spectators' link, and then there is a new one to ask for.
    spectator.watch(() => (spectator.ending?.code === "forbidden" ? this.spectate() : this.poke()));
  }

  private get view(): View | undefined {
    if (this.spectator?.status !== "online") return undefined;
    const { key, state, log } = this.spectator;
    return { table: tableOf(key), state, log };
  }

  private async run(): Promise<void> {
    this.running = true;
    while (this.stale && !this.gm.ending) {
      await pause(GATHER);
      this.stale = false;
      if (await this.reconcile()) continue;
      this.stale = true;
      await pause(RETRY * 2 ** Math.min(this.failures, 5));
    }
    this.running = false;
  }

  /** Says whether it finished. One write that fails does not hold up the others. */
  private async reconcile(): Promise<boolean> {
    let failed = false;
    for (const step of this.steps) {
      const writes = () => (this.view ? step(this.view, this.world) : []);
      if (!writes().length) continue;
      if (!(await this.lease())) return false;
      // They are worked out afresh, as the tab may have slept while it waited for the lease.
      for (const [place, write] of writes().entries()) {
        if (place && !(await this.lease())) return false;
        await inTime(write, PATIENCE, "Foundry did not answer a write.").catch((error) => {
          console.warn("d6table will try a write again.", error);
          failed = true;
        });
      }
    }
    this.failures = failed ? this.failures + 1 : 0;
    return !failed;
  }

  private async lease(seconds = LEASE_SECONDS): Promise<boolean> {
    try {
      return (await this.gm.query("lease", { holder: this.holder, seconds })).held === true;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }
}
