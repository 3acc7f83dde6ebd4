import type { TableElement } from "../base/element.ts";
import { reasonFor } from "../client/client.ts";
import type { CheckOdds, SheetPool } from "../client/messages.ts";
import type { Queries } from "../generated/schema.ts";

type Roll = Queries["odds.check"];

/** Keeps the odds of many skills current. It asks again only about those whose pool or settings have changed. */
export class SkillOdds {
  refusal?: string;
  private readonly known = new Map<string, { asked: string; roll: string; odds?: CheckOdds }>();
  private waiting = false;

  constructor(
    private readonly host: TableElement,
    private readonly wanted: () => [Roll, [string, SheetPool][]],
  ) {
    host.addController(this);
  }

  of(skill: string): CheckOdds | undefined {
    const { roll, odds } = this.known.get(skill) ?? {};
    // Old odds hold their place for the moment an answer takes, but not while the server is out of reach.
    const { status, slow } = this.host.table.client;
    return (status === "online" && !slow) || roll === JSON.stringify(this.wanted()[0]) ? odds : undefined;
  }

  hostUpdate(): void {
    if (this.waiting) return;
    const [roll, pools] = this.wanted();
    const stale = pools
      .map(([skill, pool]) => ({ skill, asked: JSON.stringify([roll, pool, this.host.table.state.options]) }))
      .filter(({ skill, asked }) => this.known.get(skill)?.asked !== asked);
    if (stale.length) this.ask(roll, stale);
  }

  private async ask(roll: Roll, stale: { skill: string; asked: string }[]): Promise<void> {
    this.waiting = true;
    this.refusal = undefined;
    const refused = (error: unknown) => {
      this.refusal = reasonFor(error);
      return undefined;
    };
    await Promise.all(
      stale.map(async ({ skill, asked }) => {
        const odds = await this.host.table.client.query("odds.check", { ...roll, skill }).catch(refused);
        this.known.set(skill, { asked, roll: JSON.stringify(roll), odds });
      }),
    );
    this.waiting = false;
    this.host.requestUpdate();
  }
}
