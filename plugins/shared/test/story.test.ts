import assert from "node:assert/strict";
import { test } from "node:test";
import type { Entry } from "../src/client/messages.ts";
import { storyOf } from "../src/log/story.ts";

type Change = Partial<Entry>[];

/** No entry has any text, so the story can only come from their fields. */
const tell = (...changes: Change[]) =>
  storyOf(
    changes.flatMap((entries, seq) => entries.map((each) => ({ seq, at: 0, by: "", kind: "", text: "", ...each }))),
  );

const who = (name: string) => ({ actor: name, name, side: name.startsWith("Thug") ? "foe" : "friend" }) as const;
const fight = (event: Entry["event"]): Change => [{ kind: "combat", event }];
const ROUND: Change = [{ kind: "round" }];
const DYING = { wound_state: "dying", down: true };

const hit = (by: string, target: string, harm: Partial<Entry>, roll: Partial<Entry> = {}): Change => [
  { kind: "attack", ...who(by), target, successes: 3, effect: 1, ...roll },
  { kind: "damage", ...who(target), source: by, amount: 10, ...harm },
];

test("a fight is told by its turning points, and plain hits are left out", () => {
  const story = tell(
    fight("begins"),
    hit("Thug 1", "Wren", { wound_state: "stunned" }),
    hit("Thug 1", "Wren", { wound_state: "wounded" }),
    hit("Thug 2", "Wren", { wound_state: "mortally-wounded" }),
    hit("Thug 2", "Wren", DYING),
    ROUND,
    ROUND,
    hit("Anvil", "Thug 1", { ...DYING, amount: 40 }, { faces: [4, 6, 6, 5], regular: 1, successes: 4 }),
    hit("Anvil", "Thug 2", { wound_state: "dead", down: true }),
    fight("ends"),
    [{ kind: "healing", ...who("Wren"), wound_state: "wounded" }],
    [{ kind: "mission", event: "succeeds", pay: 4000, points: 1 }],
  );
  const under = (wanted: string) => story.find(({ heading }) => heading === wanted)?.paragraphs;

  assert.deepEqual(under("The fight"), [
    "Wren and Anvil faced Thug 1 and Thug 2.",
    "In round 1, Thug 1 drew first blood, leaving Wren stunned. Wren fell to Thug 2.",
    "In round 3, Anvil rode the Wild Die to 4 successes against Thug 1. Anvil brought down Thug 1. " +
      "Anvil killed Thug 2. That turned the fight.",
    "It was over in round 3. Every foe had fallen. The hardest blow was 40 damage, from Anvil to Thug 1.",
  ]);
  assert.deepEqual(under("Who fell"), [
    "Of the team: Wren (patched up).",
    "Of their foes: Thug 1 (down) and Thug 2 (dead).",
  ]);
  assert.deepEqual(under("Rewards"), [
    "The mission was a success. The team was paid $4,000. Everyone earned a Character Point.",
  ]);
});

test("a log that starts or stops in the middle of a fight still has that fight", () => {
  const story = tell(hit("Anvil", "Thug 1", DYING), fight("ends"), fight("begins"), ROUND);

  assert.deepEqual(
    story.map(({ heading }) => heading),
    ["Fight 1", "Fight 2", "Who fell"],
  );
  assert.deepEqual(story[1]?.paragraphs, ["It is round 2, and the fight goes on."]);
});

test("a fight that an older release stored is told in its own sentences", () => {
  const blow = { kind: "damage", actor: "thug", wound_state: "dying", text: "Thug is hit and is dying." };

  assert.deepEqual(tell(fight(undefined), [blow], fight(undefined)), [
    { heading: "The fight", paragraphs: [blow.text] },
  ]);
});
