import type { Bench, World } from "../ports.ts";
import type { Seating } from "../seating.ts";
import { Backstage, Refusal, Table, t, tableOf } from "../shared.ts";
import { inTime, pause } from "../waiting.ts";
import { BY_HAND, CHECKS, type Run } from "./checks.ts";
import { SCRATCH_ENCOUNTER, SCRATCH_NAME } from "./scratch.ts";

/** In milliseconds, for any one step. */
const PATIENCE = 15_000;

/**
 * Plays the licence holder's checklist. Its people live in an encounter backstage, of which players are told nothing, and
 * its scene is never shown. The report is for the project's makers, and so is not translated.
 */
export class SelfTest {
  /** While it runs, the seat that its own tokens answer to. */
  seating?: Seating;
  report = "";
  private running?: Promise<string>;
  private keys: string[] = [];

  constructor(
    private readonly live: Seating,
    private readonly world: World,
    private readonly bench: Bench,
  ) {}

  get busy(): boolean {
    return this.running !== undefined;
  }

  /** Asked again meanwhile, it gives the same report. */
  run(): Promise<string> {
    this.running ??= this.play().finally(() => {
      this.running = undefined;
      this.live.announce();
    });
    this.live.announce();
    return this.running;
  }

  private async play(): Promise<string> {
    const { table, host } = this.live;
    this.report = "";
    this.keys = table ? [table.client.key] : [];
    this.write([`d6table ${host.version} self-test`, ...this.bench.surroundings(), ""].join("\n"));
    if (!host.user.isGm) return this.write(t("Only a GM can run the self-test."));
    if (!table || this.live.light !== "online") return this.write(t("You are not connected to the d6table server."));

    const since = table.client.seq;
    const results = [await this.step("A scratch encounter is made backstage", () => this.prepare(table))];
    const { seating, world, bench, keys } = this;
    let ready = seating !== undefined;
    for (const { name, check, needed } of CHECKS) {
      const run = ready && seating && ({ seating, table: seating.seated(), world, bench, keys } satisfies Run);
      if (!run) this.write(`SKIP  ${name}`);
      else results.push(await this.step(name, () => check(run)));
      if (needed && !results.at(-1)) ready = false;
    }
    results.push(await this.step("The world is left as it was", () => bench.sweep()));
    this.seating = undefined;
    results.push(await this.step("The table is left as it was", () => this.clearTable(table, since)));

    const failed = results.filter((passed) => !passed).length;
    this.write(`\n${results.length - failed} passed, ${failed} failed.\n\nStill to check by hand:`);
    return this.write(BY_HAND.map((each) => `- ${each}`).join("\n"));
  }

  /** It first clears away whatever is left of a run whose tab was closed. */
  private async prepare({ client, catalog, schema }: Table): Promise<void> {
    this.keys.push(...Object.values((await client.query("links", {})).keys));
    await this.bench.sweep();
    if (client.state.encounters[SCRATCH_ENCOUNTER])
      await client.command("encounter.remove", { encounter: SCRATCH_ENCOUNTER });
    await client.command("encounter.save", { id: SCRATCH_ENCOUNTER, name: SCRATCH_NAME });
    const backstage = new Backstage(client, schema, SCRATCH_ENCOUNTER);
    await backstage.refresh();
    this.seating = this.live.at(new Table(backstage.client, catalog, schema));
  }

  /** By undoing, so that the GM's next Undo reverts what it would have before. Nobody else's change is ever undone. */
  private async clearTable({ client }: Table, since: number): Promise<string | undefined> {
    const remains = () => SCRATCH_ENCOUNTER in client.state.encounters;
    // Commands are answered in order, so this waits for any that a failed step left on its way.
    while (client.unanswered && !client.ending) await pause(50);
    try {
      while (remains()) {
        const { seq, text } = await client.query("undo.next", {});
        if (seq <= since || !text.includes(SCRATCH_NAME)) break;
        await client.command("undo", { seq });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    if (!remains()) return undefined;
    await client.command("encounter.remove", { encounter: SCRATCH_ENCOUNTER });
    return "play went on meanwhile, so the encounter was discarded, and Undo offers to bring it back";
  }

  private async step(name: string, work: () => Promise<unknown>): Promise<boolean> {
    try {
      const note = await inTime(work, PATIENCE, `No answer in ${PATIENCE / 1000} seconds.`);
      this.write(`PASS  ${name}${typeof note === "string" ? ` (${note})` : ""}`);
      return true;
    } catch (error) {
      this.write(`FAIL  ${name}: ${error instanceof Error ? error.message : error}`);
      return false;
    }
  }

  /** An error's words may come from any module, so whatever would lead to the table is struck out. */
  private write(text: string): string {
    const { address } = this.live.table?.client ?? {};
    const secrets = [
      ...this.keys,
      ...this.keys.flatMap(proofOf),
      ...this.keys.map(tableOf),
      ...(address ? [new URL(address).host] : []),
    ];
    this.report += `${secrets.reduce((rest, secret) => rest.replaceAll(secret, "[removed]"), text)}\n`;
    this.live.announce();
    return this.report;
  }
}

const proofOf = (key: string) => key.split(".").slice(-1);
