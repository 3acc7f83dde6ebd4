import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { Client, type Ticket } from "../src/client/client.ts";

const D6TABLE = "../.venv/bin/d6table";
const BRISK = { quiet: 5000, slow: 5000, firstRetry: 20, longestRetry: 100 };

export function until(client: Client, condition: () => unknown): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (!condition()) return;
      unwatch();
      resolve();
    };
    const unwatch = client.watch(check);
    check();
  });
}

/** A real `d6table serve` with the starter table, which lasts as long as one test. */
export class Server {
  private readonly folder = mkdtempSync(join(tmpdir(), "d6table-"));
  private readonly store = ["--store", join(this.folder, "store.db")];
  private port = 0;
  private process!: ChildProcess;

  constructor(
    private readonly test: TestContext,
    private readonly options: string[] = [],
  ) {
    test.after(async () => {
      await this.kill();
      rmSync(this.folder, { recursive: true });
    });
  }

  async start(): Promise<this> {
    const args = ["serve", ...this.store, "--port", String(this.port), ...this.options];
    const process = spawn(D6TABLE, args, { stdio: ["ignore", "ignore", "pipe"] });
    this.process = process;
    for await (const line of createInterface(process.stderr)) {
      if (!line.includes('"listening"')) continue;
      this.port = JSON.parse(line).port;
      process.stderr.resume();
      return this;
    }
    throw new Error("The server did not start.");
  }

  async kill(): Promise<void> {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  key(who: "gm" | "invite" | "spectator"): string {
    return JSON.parse(execFileSync(D6TABLE, ["table", "links", "--json", ...this.store]).toString())[`${who}_key`];
  }

  /** A client that has been welcomed, or turned away. */
  async join(key: string, invited: Pick<Ticket, "name" | "claim"> = {}): Promise<Client> {
    const client = new Client({ address: `http://127.0.0.1:${this.port}/`, key, ...invited }, BRISK);
    this.test.after(() => client.close());
    await until(client, () => client.status === "online" || client.ending);
    return client;
  }
}
