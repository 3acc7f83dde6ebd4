import assert from "node:assert/strict";
import { test } from "node:test";
import { readRoll } from "../src/log/notation.ts";

for (const [line, subject, kind, against] of [
  ["4D", "4D", "vs", undefined],
  ["martial arts VS. 3", "martial arts", "vs", 3],
  ["search v", "search", "vs", undefined],
  ["4D tn5", "4D", "tn", 5],
  ["stealth tn", "stealth", "tn", undefined],
  ["tn 5", "tn 5", "vs", undefined],
] as const) {
  test(`reading “${line}”`, () => assert.deepEqual(readRoll(line), { subject, kind, against }));
}

test("where there are no tests, tn is a word like any other", () => {
  assert.equal(readRoll("4D tn 5", { tests: false }).subject, "4D tn 5");
});
