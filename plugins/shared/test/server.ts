import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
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
  private readonly printed = join(this.folder, "out");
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
    const out = openSync(this.printed, "w");
    this.process = spawn(D6TABLE, args, { stdio: ["ignore", out, "pipe"] });
    closeSync(out);
    const log = this.process.stderr as Readable;
    for await (const line of createInterface(log)) {
      if (!line.includes('"listening"')) continue;
      this.port = JSON.parse(line).port;
      log.resume();
      return this;
    }
    throw new Error("The server did not start.");
  }

  async kill(): Promise<void> {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  /** From the links that it printed when it started. */
  key(who: "gm" | "invite" | "spectator"): string {
    const [key] = new RegExp(`(?<=#)\\w+\\.${who}\\.\\S+`).exec(readFileSync(this.printed, "utf8")) ?? [];
    if (!key) throw new Error(`The server printed no link for ${who}.`);
    return key;
  }

  /** A client that has been welcomed, or turned away. */
  async join(key: string, invited: Pick<Ticket, "name" | "claim"> = {}): Promise<Client> {
    const client = new Client({ address: `http://127.0.0.1:${this.port}/`, key, ...invited }, BRISK);
    this.test.after(() => client.close());
    await until(client, () => client.status === "online" || client.ending);
    return client;
  }
}
