import assert from "node:assert/strict";
import { test } from "node:test";
import type { Entry } from "../src/client/messages.ts";
import { escaped, fullLog } from "../src/log/markdown.ts";

const logOf = (...entries: Partial<Entry>[]): Entry[] =>
  entries.map((entry, index) => ({ seq: index + 1, at: 0, by: "GM", kind: "roll", text: "", ...entry }));

test("nothing a user writes becomes markup", () => {
  assert.equal(escaped("![x](http://a.test) <b>*hi*</b>"), "\\!\\[x\\](http\\://a.test) \\<b\\>\\*hi\\*\\</b\\>");
  assert.equal(escaped("1. One\n\n# Two\n- three"), "1\\. One \\# Two - three");
  assert.equal(escaped("- @everyone `x` www.a.test"), "\\- \\@everyone \\`x\\` www\\.a.test");
});

test("the full log goes under headings, without what was undone", () => {
  const log = logOf(
    { kind: "combat", text: "A fight begins." },
    { text: "Wren rolls Search.", label: "The *door*" },
    { kind: "turn", text: "Wren ends their turn." },
    { kind: "damage", text: "Wren is hit." },
    { kind: "undo", text: "GM undoes it.", undone: 4 },
  );
  const story = "# Raid \\#2\n\n## A fight begins\n\n- **The \\*door\\*** Wren rolls Search.\n";

  assert.equal(fullLog("Raid #2", log), story);
});
