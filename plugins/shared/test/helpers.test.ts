import assert from "node:assert/strict";
import { test } from "node:test";
import { effectOf, gameTime, percent, t, translateWith } from "../src/base/words.ts";
import type { Args, Entry } from "../src/client/messages.ts";
import { patched } from "../src/client/patch.ts";
import { openChecks } from "../src/log/readings.ts";

test("a patch merges maps, removes on nil and replaces lists, leaving the old state alone", () => {
  const before = { kept: { a: 1 }, map: { stays: 1, goes: 2 }, list: [1, 2] };

  const after = patched(before, { map: { goes: null, comes: { nil: null } }, list: [3] });

  assert.deepEqual(structuredClone(after), { kept: { a: 1 }, map: { stays: 1, comes: {} }, list: [3] });
  assert.equal(after.kept, before.kept);
  assert.equal(before.map.goes, 2);
});

test("constructor is an id like any other", () => {
  const added = patched<Args>({}, { constructor: { name: "Builder" } });

  assert.deepEqual(structuredClone(added), { constructor: { name: "Builder" } });
  assert.equal(patched(added, { constructor: null }).constructor, undefined);
});

test("only a character's latest check is open, and not once it is undone or full", () => {
  const entry = (seq: number, facts: Partial<Entry>) => ({ seq, at: 0, by: "", kind: "roll", text: "", ...facts });
  const log = [
    entry(1, { actor: "wren", successes: 1, check: "old" }),
    entry(2, { actor: "wren", successes: 0, check: "new" }),
    entry(3, { actor: "wren", lost: 4 }),
    entry(4, { actor: "anvil", successes: 1, check: "full" }),
    entry(5, { actor: "anvil", successes: 2 }),
    entry(6, { actor: "patch", successes: 1, check: "undone" }),
    entry(7, { undone: 6 }),
  ];

  assert.deepEqual([...openChecks(log)], [["wren", log[1]]]);
});

test("a chance is never rounded to a certainty", () => {
  assert.deepEqual([0, 0.001, 0.856, 0.999, 1].map(percent), ["0%", "<1%", "86%", ">99%", "100%"]);
});

test("modifiers and the clock read as words", () => {
  assert.equal(effectOf({ dice: -1, difficulty: 2, boosts: 0 }), "−1D, +2 difficulty");
  assert.equal(gameTime(86_400 + 3_725), "Day 2, 01:02:05");
});

test("a translation gets its blanks filled, and what fills them is left as it is", (context) => {
  context.after(() => translateWith((english) => english));
  translateWith((english) => english.replace("Take", "Prendre"));

  assert.equal(t("Take {name}", { name: "Take {name} $&" }), "Prendre Take {name} $&");
});
