/** The steps of the self-test. They run the mirror's own code, on a world cut down to the scratch documents. */
import { documentId } from "../document-id.ts";
import { versionMismatch } from "../links.ts";
import { lookOf } from "../looks.ts";
import { speakerOf } from "../mirror/cards.ts";
import { actorFor, FIGURES } from "../mirror/figures.ts";
import type { Step } from "../mirror/step.ts";
import { TRACKER } from "../mirror/tracker.ts";
import type { Bench, World } from "../ports.ts";
import type { Seating } from "../seating.ts";
import type { Entry, State, Table } from "../shared.ts";
import { ICONS } from "../states.ts";
import { pause } from "../waiting.ts";
import { isScratch, SCRATCH_ENCOUNTER, scratchId } from "./scratch.ts";

export interface Run {
  seating: Seating;
  /** The scratch encounter, as if it were the table. */
  table: Table;
  world: World;
  bench: Bench;
  keys: string[];
}

interface Check {
  name: string;
  /** Throws if it fails. It may return a remark. */
  check(run: Run): Promise<unknown>;
  /** Those after it cannot run without it. */
  needed?: boolean;
}

const [COP, CROOK, TWIN, SUIT] = [scratchId("cop"), scratchId("crook"), scratchId("twin"), scratchId("suit")];
const POINTS = 30;

function same(what: string, found: unknown, wanted: unknown): void {
  const [one, other] = [found, wanted].map((each) => JSON.stringify(each));
  if (one !== other) throw new Error(`${what} should be ${other}, and is ${one}.`);
}

async function eventually(what: string, read: () => unknown, wanted: unknown): Promise<void> {
  for (let tries = 0; tries < 100 && read() !== wanted; tries++) await pause(50);
  same(what, read(), wanted);
}

async function mirror({ table, world, bench }: Run, steps: Step[], state: State = table.state): Promise<void> {
  const scratch: World = {
    ...world,
    ...bench.tracking,
    figures: () => world.figures().filter(({ thing }) => isScratch(thing)),
  };
  const view = { table: SCRATCH_ENCOUNTER, state, log: [] };
  for (const step of steps) for (const write of step(view, scratch)) await write();
  same("The number of writes still to make", steps.flatMap((step) => step(view, scratch)).length, 0);
}

const figure = ({ world }: Run, id: string) => world.figures().find(({ thing }) => thing === id);

const override = ({ table }: Run, target: string, field: string, value: unknown) =>
  table.client.command("override", { target, field, value });

async function populate(run: Run): Promise<void> {
  const { table, world, bench } = run;
  const { client } = table;
  await client.command("map.set", { width: 20, height: 20, grid: 1, fog: false });
  // With their points given, no die is drawn for them.
  const person = (id: string, name: string, side: "friend" | "foe", x: number, y: number) =>
    client.command("character.create", {
      id,
      name,
      template: "cop",
      weapons: ["handgun"],
      npc: true,
      side,
      at: [x, y],
      body_points: POINTS,
    });
  await person(COP, "Test cop", "friend", 1.5, 1.5);
  await person(CROOK, "Test crook", "foe", 4.5, 5.5);
  await person(TWIN, "Test twin", "foe", 8.5, 5.5);
  await client.command("landmate.create", { id: SUIT, name: "Test landmate", model: "guges", at: [12, 12] });
  await bench.createScene();
  const actors = table.things
    .filter(({ id }) => id !== TWIN)
    .map((thing) => actorFor(SCRATCH_ENCOUNTER, table.state, thing));
  await world.createActors(actors);
  for (const { id, at } of table.things) {
    // The twin is an unlinked token of the crook's actor.
    await bench.placeToken(
      documentId(SCRATCH_ENCOUNTER, id === TWIN ? CROOK : id),
      at ?? [0, 0],
      id === TWIN ? TWIN : undefined,
    );
  }
  await mirror(run, FIGURES);
  same("The number of bound tokens", table.things.filter(({ id }) => world.placement(id)).length, table.things.length);
}

async function looks(run: Run): Promise<void> {
  const { table, bench } = run;
  await override(run, CROOK, "emblem", "crook");
  await override(run, SUIT, "emblem", "van");
  await mirror(run, FIGURES);
  for (const thing of table.things) {
    const look = lookOf(table.state, thing);
    same(`The token of ${thing.name}`, bench.token(thing.id), { ...look, at: thing.at });
    await bench.loadPicture(look.picture);
  }
}

async function wounds(run: Run): Promise<void> {
  await override(run, TWIN, "wound_state", "wounded");
  await mirror(run, FIGURES);
  same(
    "The icons of the two",
    [TWIN, CROOK].map((id) => figure(run, id)?.states),
    [["wounded"], []],
  );
  await override(run, TWIN, "wound_state", "unhurt");
  await mirror(run, FIGURES);
  same("The icons once healed", figure(run, TWIN)?.states, []);
}

async function edits(run: Run): Promise<string | undefined> {
  const { table, bench } = run;
  await bench.toggleState(CROOK, "stunned");
  await eventually("The wound state at the table", () => table.thing(CROOK)?.wound_state, "stunned");
  if (figure(run, COP)?.bar.value === undefined) return "no Token bar is set, so only the icon was tried";
  await bench.typeInBar(COP, -20);
  await eventually("The points at the table", () => table.thing(COP)?.body_points, POINTS - 20);
  await mirror(run, FIGURES);
  same("The bar", figure(run, COP)?.bar, { value: POINTS - 20, max: POINTS });
  return undefined;
}

async function ruler({ table, bench }: Run): Promise<void> {
  const { distance } = await table.client.query("odds.attack", { attacker: COP, target: CROOK, weapon: "handgun" });
  same("The ruler's distance", Math.round(bench.measure(COP, CROOK) * 10) / 10, distance);
}

async function ground({ bench }: Run): Promise<void> {
  same("The wall's kind, before and after", await bench.tryWall([3, 0], [3, 4]), ["wall", "low"]);
  await bench.moveToken(COP, [6.5, 1.5]);
  same("The token's place", bench.token(COP).at, [6.5, 1.5]);
}

/** No fight can be begun backstage, so the order is made up here. */
async function tracker(run: Run): Promise<void> {
  for (const order of [
    [COP, CROOK, TWIN],
    [TWIN, COP],
  ]) {
    await mirror(run, TRACKER, { ...run.table.state, combat: { round: 1, segment: 1, order, turn: COP } });
    const { turns = [], turn } = run.bench.tracking.tracker() ?? {};
    same(
      "The order",
      turns.map(({ thing }) => thing),
      order,
    );
    same("The turn", turns[turn ?? -1]?.thing, COP);
  }
}

async function card({ table, world, bench }: Run): Promise<void> {
  const roll = { faces: [3, 4, 1, 6, 2], regular: 3, successes: 3 };
  const entry: Entry = { seq: 0, at: 0, by: "GM", kind: "roll", text: "A <b>test</b> card.", actor: COP, ...roll };
  const speaker = speakerOf(table.state, world, [entry]);
  const drawn = await bench.tryCard({ id: documentId(SCRATCH_ENCOUNTER), entries: [entry], thrown: [entry], speaker });
  same("The card", drawn, { alias: "Test cop", drawn: true, faces: roll.faces });
}

export const CHECKS: Check[] = [
  {
    name: "The module and the server are the same version",
    check: async ({ table, seating }) =>
      same("The warning", await versionMismatch(table.client.address, seating.host.version), undefined),
  },
  {
    name: "The world holds no key",
    async check({ bench, keys }) {
      const stored = bench.everythingStored();
      same("The number of keys found", keys.filter((key) => stored.includes(key)).length, 0);
    },
  },
  { name: "The roll mode can be read", check: async ({ seating }) => seating.host.rollMode() },
  {
    name: "The HUD offers every wound state",
    check: async ({ bench }) =>
      same(
        "The states missing",
        Object.keys(ICONS).filter((each) => !bench.offersState(each)),
        [],
      ),
  },
  {
    name: "Chat and the tracker have room for private rows",
    check: async ({ bench }) => same("The lists not found", bench.missingLists(), []),
  },
  { name: "A scratch scene gets its actors and tokens", check: populate, needed: true },
  { name: "Tokens have their art, size, side and place", check: looks },
  { name: "An unlinked token has wounds of its own", check: wounds },
  { name: "A toggled icon and a typed bar become commands", check: edits },
  { name: "The ruler agrees with the server on a diagonal", check: ruler },
  { name: "A wall can be made low, and a token moved", check: ground },
  { name: "The tracker follows the order and the turn", check: tracker },
  { name: "A card is stored and drawn, with the server's dice", check: card },
];

/** What one browser cannot see for itself. docs/foundry.md has the steps. */
export const BY_HAND = [
  "A player in a second browser is seated, and sees neither a blind roll nor a hidden combatant.",
  "Dice So Nice throws a roll once, with the Wild Die in amber.",
  "A template drags onto the map, and a skill onto the hotbar.",
  "A refused move goes back, and a grenade shows its bands.",
  "With two GM tabs and a restarted server, a roll makes one card.",
  "In version 14, a detached window keeps its look.",
];
