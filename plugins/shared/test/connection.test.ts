/** What a real server cannot be made to do on cue: fall silent, lose its store, or speak a later protocol. */
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { decode, encode } from "@msgpack/msgpack";
import { Client } from "../src/client/client.ts";
import type { Args } from "../src/client/messages.ts";

const TIMING = { quiet: 1000, slow: 200, firstRetry: 100, longestRetry: 400 };
const WELCOME = { type: "welcome", role: "gm", seat: "gm", table: "Raid", epoch: "e", seq: 7 };

class FakeSocket {
  static readonly OPEN = 1;
  static dialled: FakeSocket[] = [];
  readyState = FakeSocket.OPEN;
  sent: Args[] = [];
  onopen?: () => void;
  onclose?: () => void;
  onmessage?: (event: { data: Uint8Array }) => void;

  constructor(readonly url: string) {
    FakeSocket.dialled.push(this);
  }

  send(bytes: Uint8Array): void {
    this.sent.push(decode(bytes) as Args);
  }

  close(): void {
    this.readyState = 3;
  }

  say(message: Args): void {
    this.onmessage?.({ data: encode(message) });
  }
}

const latest = () => FakeSocket.dialled.at(-1) as FakeSocket;

function welcomed(t: TestContext): Client {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  Object.assign(globalThis, { WebSocket: FakeSocket });
  FakeSocket.dialled = [];
  const client = new Client({ address: "https://example.test/games/d6/#key", key: "key" }, TIMING);
  latest().onopen?.();
  latest().say({ ...WELCOME, state: { clock: { now: 0 } }, log: [] });
  return client;
}

test("the socket is beside the link's path", (t) => {
  welcomed(t);

  assert.equal(latest().url, "wss://example.test/games/d6/ws");
});

test("a silent link is pinged, and then given up", (t) => {
  const client = welcomed(t);

  t.mock.timers.tick(TIMING.quiet);
  assert.deepEqual(latest().sent.at(-1), { type: "ping" });
  t.mock.timers.tick(TIMING.quiet);

  assert.equal(client.status, "offline");
});

test("only a command that has not left can be withdrawn", async (t) => {
  const client = welcomed(t);
  client.command("undo", {}).catch(() => {});
  const queued = client.command("roll", { dice: "4D" });

  client.withdrawUnsent();

  await assert.rejects(queued, { code: "withdrawn" });
  assert.deepEqual([client.unanswered, client.unsent, latest().sent.flatMap(({ op }) => op ?? [])], [1, 0, ["undo"]]);
});

test("a link that leaves a command unanswered is called slow, given up and resumed with it", (t) => {
  const client = welcomed(t);
  const dead = latest();
  client.command("roll", { dice: "4D" });

  t.mock.timers.tick(TIMING.slow);
  assert.deepEqual([client.status, client.slow], ["online", true]);
  t.mock.timers.tick(TIMING.quiet / 2);
  assert.equal(client.status, "offline");
  t.mock.timers.tick(TIMING.firstRetry);
  latest().onopen?.();
  latest().say({ ...WELCOME, seq: 9, missed: [{ seq: 8, patch: { clock: { now: 5 } }, log: [] }] });

  assert.deepEqual(latest().sent, [{ type: "hello", version: 1, key: "key", epoch: "e", seq: 7 }, dead.sent[1]]);
  assert.deepEqual([client.status, client.seq, client.state.clock?.now], ["online", 9, 5]);
});

test("a pong, like any type it does not know, only shows that the link is alive", (t) => {
  const client = welcomed(t);

  t.mock.timers.tick(TIMING.quiet);
  latest().say({ type: "weather", seq: 99 });
  t.mock.timers.tick(TIMING.quiet);

  assert.deepEqual([client.status, client.seq], ["online", 7]);
});

test("an unavailable store gets the same command again", async (t) => {
  const done = welcomed(t).command("undo", {});
  const command = latest().sent[1];

  latest().say({ type: "refused", id: command?.id, code: "unavailable", message: "Send it again." });
  t.mock.timers.tick(2 * TIMING.firstRetry);
  latest().say({ type: "done", id: command?.id, seq: 8, result: { undone: 7 } });

  assert.deepEqual(latest().sent.slice(1), [command, command]);
  assert.deepEqual(await done, { undone: 7 });
});

test("each failed attempt waits longer, up to a limit", (t) => {
  welcomed(t);

  for (const longest of [100, 200, 400, 400]) {
    const failed = latest();
    failed.onclose?.();
    t.mock.timers.tick(longest / 2 - 1);
    assert.equal(latest(), failed);
    t.mock.timers.tick(longest / 2 + 1);
    assert.notEqual(latest(), failed);
  }
});

test("a command that must be sent again is not overtaken by the next", (t) => {
  const client = welcomed(t);
  client.command("undo", {});
  client.command("roll", { dice: "4D" });
  const ops = () => latest().sent.flatMap(({ op }) => op ?? []);
  const id = latest().sent[1]?.id;

  latest().say({ type: "refused", id, code: "rate-limited", message: "Too many at once." });
  t.mock.timers.tick(2 * TIMING.firstRetry);
  assert.deepEqual(ops(), ["undo", "undo"]);
  latest().say({ type: "done", id, seq: 8, result: {} });

  assert.deepEqual(ops(), ["undo", "undo", "roll"]);
});

for (const code of ["rate-limited", "unavailable"]) {
  test(`a hello refused as ${code} is tried again`, (t) => {
    const client = welcomed(t);

    latest().say({ type: "refused", code, message: "Not now." });
    latest().onclose?.();
    t.mock.timers.tick(TIMING.firstRetry);

    assert.deepEqual([client.status, FakeSocket.dialled.length], ["offline", 2]);
  });
}

test("the outbox loses a command when it is answered, and not when the client closes", async (t) => {
  const client = welcomed(t);
  const kept = new Set<string>();
  client.outbox = { keep: (id) => kept.add(id), drop: (id) => kept.delete(id) };
  client.command("undo", {}, "first");
  const second = client.command("undo", {}, "second");

  latest().say({ type: "done", id: "first", seq: 8, result: {} });
  client.close();

  await assert.rejects(second, { code: "closed" });
  assert.deepEqual([...kept], ["second"]);
});

test("a long log is cut between changes, never inside one", (t) => {
  const client = welcomed(t);

  for (let seq = 8; seq < 300; seq++)
    latest().say({ type: "update", seq, patch: {}, log: [{ seq }, { seq }, { seq }] });

  assert.ok(client.log.length < 600);
  assert.equal(client.log.length % 3, 0);
});
