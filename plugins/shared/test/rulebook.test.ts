import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "../src/help/library.ts";
import { Server } from "./server.ts";

/** By the first hit that they should get, things that a player would type in the middle of a fight. */
const ASKED = {
  "reference#cover": "cover|Cover?|covr|coevr|cov|take cover|how does cover work|line of sight",
  "situations/half-cover": "half cover",
  "reference#dodging-and-parrying": "dodge|dodging|dodeg|doge|parry|can I block|reaction|how do I dodge a bullet",
  "reference#full-dodge": "full dodge",
  "reference#movement":
    "how far can I run|how far can i move|movement|move|sprint|run away|movment|can I move and shoot",
  "skills/running": "running|run",
  "skills/first-aid": "first aid|frist aid|firstaid|first aide",
  "gear/first-aid-kit": "medkit",
  "reference#healing": "heal|healing|how do I heal someone",
  "weapons/submachine-gun": "smg|SMG|submachine|sub machine gun|smg damage|smg range",
  "weapons/pump-shotgun": "pump shotgun",
  "reference#fire-modes": "burst|full auto|spray|burts|suppressive fire|rate of fire",
  "reference#reloading-and-drawing": "reload|relaod|out of ammo|draw weapon",
  "reference#grenades": "grenade|granade|grenade radius|nade|throw grenade",
  "reference#range": "range|long range|point blank",
  "reference#aiming-and-called-shots": "aim|called shot|headshot",
  "reference#actions": "multiple actions|how many actions|can I shoot twice",
  "reference#two-guns": "dual wield|two guns",
  "reference#initiative": "initiative|initative|who goes first",
  "reference#holding-your-turn": "overwatch|hold action|delay",
  "reference#wild-die": "wild die|wild dice|crit",
  "reference#complication": "complication|fumble",
  "reference#character-points": "cp|character points|reroll",
  "reference#chi": "chi|what does chi do",
  "reference#boost": "boost",
  "reference#difficulty-ladder": "difficulty|dificulty|difficulty ladder|heroic",
  "reference#damage": "damage|damge",
  "reference#armour": "armor|armour|av",
  "ammunition/armor-piercing": "armor piercing|ap rounds",
  "reference#wounds": "wounded|stunned|wound penalty|hp",
  "reference#dying": "dying|am I dead|0 hp|stabilize",
  "conditions/prone": "prone|what does prone do",
  "reference#falling-and-getting-up": "stand up|get up|fall damage",
  "reference#smoke-and-darkness": "smoke|dark",
  "reference#melee": "punch|melee|mellee",
  "moves/hold-grapple": "grapple",
  "reference#taking-someone-alive": "knock out|non-lethal",
  "reference#surprise": "ambush|suprise",
  "reference#landmates": "landmate|mech|eject|landmate damage",
  "landmates/guges-d": "guges-d|guges d",
  "traits/hawkeye": "hawkeye|hawk eye",
  "skills/stealth": "stealth|sneak|hide",
  "setting#eswat": "eswat|what is ESWAT",
  "setting#other-powers/Poseidon": "poseidon|posiedon",
  "setting#government/Gaia": "gaia",
  "tricks/blade-flurry": "blade flurry",
};

test("the rulebook", async (context) => {
  const server = await new Server(context).start();
  const client = await server.join(server.key("gm"));
  const catalog = await (await fetch(`${client.address}catalog.json`)).json();
  const library = new Library(catalog, undefined, (await client.query("module.glossary", {})).entries);

  await context.test("puts the right answer first", () => {
    const wrong = Object.entries(ASKED).flatMap(([id, searches]) =>
      searches.split("|").flatMap((words) => {
        const first = library.search(words)[0]?.id;
        return first === id ? [] : `${words}: ${first}`;
      }),
    );
    assert.deepEqual(wrong, []);
  });

  await context.test("has every entry of the catalogue among the first three for its own name", () => {
    const entries = library.topics.filter(({ page }) => !page);
    const lost = entries.filter((topic) => !library.search(topic.name).slice(0, 3).includes(topic));
    assert.ok(entries.length > 300);
    assert.deepEqual(
      lost.map(({ id }) => id),
      [],
    );
  });

  await context.test("finds nothing for nonsense", () => {
    for (const words of ["", "?!", "xqzzyv", "z".repeat(5000)]) assert.deepEqual(library.search(words), []);
  });

  await context.test("has no link to a section that is not there", () => {
    const links = library.topics.flatMap(({ page, text }) =>
      [...text.matchAll(/\]\((?:([\w-]+)\.md)?#(.+?)\)/g)].map(([, to = page, heading]) => `${to}#${heading}`),
    );
    const inTheBook = links.filter((link) => library.topics.some(({ page }) => link.startsWith(`${page}#`)));
    assert.ok(inTheBook.length > 10);
    assert.deepEqual(
      inTheBook.filter((link) => !library.topic(link)),
      [],
    );
  });
});
