/** The page's verifier against the vectors of `d6table verify`. tests/server/test_vectors.py explains them. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { encode } from "@msgpack/msgpack";
import vectors from "../../../tests/vectors/dice.json";
import { scored, summed } from "../src/audit/counting.ts";
import { type Finding, isFault } from "../src/audit/ledger.ts";
import { auditRecord } from "../src/audit/record.ts";
import type { DrawnUpdate, Scoring } from "../src/client/draws.ts";

type Tree = { [key: string | number]: Tree };

interface Case {
  name: string;
  game: keyof typeof vectors.games;
  edits: [path: (string | number)[], value?: Tree][];
  order?: number[];
}

function edited({ game, edits, order }: Case): DrawnUpdate[] {
  const updates = structuredClone(vectors.games[game]) as unknown as DrawnUpdate[];
  for (const [path, value] of edits) {
    const parent = path.slice(0, -1).reduce((tree, key) => tree[key] as Tree, updates as unknown as Tree);
    const last = path.at(-1) ?? "";
    if (value === undefined) delete parent[last];
    else parent[last] = value;
  }
  return order?.flatMap((index) => updates[index] ?? []) ?? updates;
}

const listed = (findings: Finding[]) => [...new Set(findings.map(({ kind, seq }) => `${kind} ${seq}`))].sort();

test("sums", () => {
  for (const { draw, result } of vectors.sums) assert.equal(summed({ purpose: "", result, ...draw }), result);
});

for (const { name, faces, scoring, add, count } of vectors.counts) {
  test(name, () => {
    const found = scored(faces, scoring as Scoring, add);
    assert.deepEqual(
      found ? { result: found.result, scores: found.scores, complication: found.complication } : null,
      count,
    );
  });
}

for (const vector of vectors.cases as unknown as Case[]) {
  test(vector.name, () => {
    const updates = edited(vector).map((update) => ({ ...update, frame: encode(update) }));
    const { seeds, faults, closing } = auditRecord(
      { public: updates, secret: [], luck: [] },
      { start: 0, end: Infinity },
    );
    const [seed] = seeds;
    assert.ok(seed && seeds.length === 1);
    const notes = listed(seed.findings.filter((each) => !isFault(each)));
    const found = { faults: listed(faults), notes, status: seed.status, rolls: seed.claims.length, closing };
    assert.deepEqual(
      { ...vector, ...Object.fromEntries(Object.entries(found).filter(([name]) => name in vector)) },
      vector,
    );
  });
}
