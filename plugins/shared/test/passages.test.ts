import assert from "node:assert/strict";
import { test } from "node:test";
import type { Entry } from "../src/client/messages.ts";
import { hasHit, targetsOf } from "../src/log/exchanges.ts";
import { passagesIn } from "../src/log/passages.ts";

const entry = (seq: number, kind: string, actor: string, facts: Partial<Entry> = {}): Entry => ({
  ...{ seq, kind, actor, at: 0, by: "GM", text: "" },
  ...facts,
});
const shot = (seq: number, actor: string, target: string) => entry(seq, "attack", actor, { target, successes: 3 });
const dodge = (seq: number, actor: string) => entry(seq, "roll", actor, { reaction: true });

const shapeOf = (log: Entry[], undone: number[] = []) =>
  passagesIn(log, ({ seq }) => undone.includes(seq)).map(
    ({ kind, entries }) => `${kind}: ${entries.map((each) => each.kind).join(" ")}`,
  );

test("a Dodge, the attack and its damage are one exchange, and the moves round it are folded", () => {
  const log = [
    entry(1, "turn", "anvil"),
    entry(2, "move", "kestrel"),
    dodge(2, "gunman"),
    shot(2, "kestrel", "gunman"),
    entry(2, "damage", "gunman"),
    shot(2, "kestrel", "rigger"),
    entry(2, "turn", "kestrel"),
  ];
  assert.deepEqual(shapeOf(log), [
    "routine: turn move",
    "exchange: roll attack damage",
    "exchange: attack",
    "routine: turn",
  ]);
});

test("an exchange that waits for answers is still one, but for any part that was undone", () => {
  const log = [
    entry(1, "attack", "gunman", { target: "kestrel" }),
    dodge(2, "kestrel"),
    shot(2, "gunman", "kestrel"),
    entry(3, "points", "kestrel"),
    entry(3, "damage", "kestrel"),
  ];
  assert.deepEqual(shapeOf(log), ["exchange: attack roll attack points damage"]);
  assert.deepEqual(shapeOf(log, [3]), ["exchange: attack roll attack", "single: points", "single: damage"]);
});

test("a spray is one exchange, however many answer it and whatever is said meanwhile", () => {
  const log = [
    entry(1, "attack", "gunman", { target: "kestrel" }),
    entry(2, "chat", "patch"),
    dodge(3, "kestrel"),
    entry(4, "roll", "patch"),
    dodge(5, "wren"),
    shot(5, "gunman", "kestrel"),
    entry(5, "miss", "gunman", { target: "kestrel" }),
    entry(5, "damage", "anvil"),
    entry(5, "miss", "gunman", { target: "guges" }),
  ];
  assert.deepEqual(shapeOf(log), [
    "single: chat",
    "single: roll",
    "exchange: attack roll roll attack miss damage miss",
  ]);
  const { entries = [] } = passagesIn(log, () => false).at(-1) ?? {};
  assert.deepEqual([targetsOf(entries), hasHit(entries)], [["kestrel", "anvil", "guges"], true]);
});

test("a Dodge against someone else's shot is no part of an attack that waits", () => {
  const log = [entry(1, "attack", "gunman", { target: "kestrel" }), dodge(2, "rigger"), shot(2, "wren", "rigger")];
  assert.deepEqual(shapeOf(log), ["exchange: attack", "exchange: roll attack"]);
});

test("a pilot's Dodge belongs to the attack on their landmate", () => {
  assert.deepEqual(shapeOf([dodge(1, "rigger"), shot(1, "kestrel", "suit")]), ["exchange: roll attack"]);
});

test("a later roll, or later damage, is no part of an exchange that is over", () => {
  const miss = { ...shot(1, "kestrel", "gunman"), effect: -1 };
  assert.deepEqual(shapeOf([miss, entry(2, "roll", "kestrel")]), ["exchange: attack", "single: roll"]);
  assert.deepEqual(shapeOf([miss, entry(2, "damage", "gunman")]), ["exchange: attack", "single: damage"]);
});

test("Character Points turn a miss into a hit, and a hit into a miss", () => {
  const by = (effect: number) => ({ ...shot(1, "kestrel", "gunman"), effect });
  const [points, damage] = [entry(2, "points", "kestrel"), entry(2, "damage", "gunman")];
  const miss = entry(2, "miss", "kestrel", { target: "gunman" });
  const exchanges = [[by(0)], [by(-1)], [by(-1), points], [by(-1), points, damage], [by(0), points, miss]];
  assert.deepEqual(exchanges.map(hasHit), [true, false, false, true, false]);
});

test("any log keeps every entry, once, and each passage in order", () => {
  const kinds = ["attack", "roll", "damage", "points", "turn", "move", "chat"];
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  let seq = 0;
  const log = Array.from({ length: 3000 }, () => {
    seq += below(2);
    const facts = { target: `c${below(2)}`, successes: below(2) || undefined };
    return entry(seq, kinds[below(kinds.length)] ?? "", `c${below(2)}`, facts);
  });
  const passages = passagesIn(log, (each) => each.seq % 7 === 0);
  const byPlace = (a: Entry, b: Entry) => log.indexOf(a) - log.indexOf(b);
  assert.deepEqual(passages.flatMap(({ entries }) => entries).sort(byPlace), log);
  for (const { entries } of passages) {
    assert.deepEqual(entries.toSorted(byPlace), entries);
    assert.equal(new Set(entries.map((each) => each.seq % 7 === 0)).size, 1);
  }
});
