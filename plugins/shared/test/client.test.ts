import assert from "node:assert/strict";
import { test } from "node:test";
import { Table } from "../src/base/table.ts";
import { Server, until } from "./server.ts";

test("a command's update is in the state by the time it is done", async (t) => {
  const server = await new Server(t).start();
  const gm = await server.join(server.key("gm"));
  await gm.command("landmate.create", { id: "spare", model: "combat-landmate", name: "Spare" });

  const result = await gm.command("damage", { target: "spare", amount: 45, label: undefined });

  assert.deepEqual(result, { amount: 45 });
  assert.equal(gm.state.landmates.spare?.hit_points, 45);
  assert.equal(gm.log.find(({ kind }) => kind === "damage")?.text, "Spare is hit for 45 damage.");
});

test("a refusal rejects, and one too big to send never costs the connection", async (t) => {
  const server = await new Server(t).start();
  const gm = await server.join(server.key("gm"));

  await assert.rejects(gm.command("roll", { dice: "4D8" }), { code: "invalid" });
  await assert.rejects(gm.command("content.load", { toml: "#".repeat(65_536) }), /64 KiB/);

  assert.equal(gm.status, "online");
  assert.equal(gm.unanswered, 0);
});

test("an invitation makes a seat, and its claim returns to the same one", async (t) => {
  const server = await new Server(t).start();
  const invitation = server.key("invite");

  const first = await server.join(invitation, { name: "Mina", claim: "0123456789abcdef" });
  const again = await server.join(invitation, { name: "Mina", claim: "0123456789abcdef" });
  const other = await server.join(invitation, { name: "Mina" });

  assert.equal(first.key.split(".")[1], first.seat);
  assert.equal(again.seat, first.seat);
  assert.notEqual(other.seat, first.seat);
});

test("a wrong key and a revoked one both end the client", async (t) => {
  const server = await new Server(t).start();
  const [gm, spectator] = [await server.join(server.key("gm")), await server.join(server.key("spectator"))];

  const stranger = await server.join("nonsense");
  await gm.command("seat.revoke", { seat: "spectator" });
  await until(spectator, () => spectator.ending);

  assert.equal(stranger.ending?.code, "forbidden");
  await assert.rejects(spectator.command("roll", { dice: 1 }), /revoked/);
});

test("a command sent while the server is down lands once, and everyone catches up", async (t) => {
  const server = await new Server(t).start();
  const gm = await server.join(server.key("gm"));
  const player = await server.join(server.key("invite"), { name: "Mina" });
  const { seat } = player;

  await server.kill();
  await until(gm, () => gm.status === "offline");
  const hit = gm.command("damage", { target: "guges-d", amount: 45 });
  assert.equal(gm.unanswered, 1);
  await server.start();
  await hit;
  await until(player, () => player.seq === gm.seq);

  assert.equal(player.seat, seat);
  const { hit_points = 0, max_hit_points = 0 } = player.state.landmates["guges-d"] ?? {};
  assert.ok(hit_points < max_hit_points);
  assert.equal(hit_points, gm.state.landmates["guges-d"]?.hit_points);
  assert.equal(player.log.filter(({ kind }) => kind === "damage").length, 1);
});

test("commands past the rate limit all land in the end", async (t) => {
  const server = await new Server(t, ["--rate-limit", "10"]).start();
  const gm = await server.join(server.key("gm"));

  await Promise.all(Array.from({ length: 25 }, () => gm.command("roll", { dice: "1D" })));

  assert.equal(gm.log.filter(({ kind }) => kind === "roll").length, 25);
});

test("house content goes over the rulebook's catalogue", async (t) => {
  const server = await new Server(t).start();
  const table = await Table.of(await server.join(server.key("gm")));
  assert.equal(table.catalog.weapons.handgun?.damage, "4D");

  await table.client.command("content.load", { toml: '[weapons.handgun]\ndamage = "9D"' });

  assert.equal(table.catalog.weapons.handgun?.damage, "9D");
  assert.equal(table.catalog.weapons.knife?.name, "Knife");
  assert.equal(table.thing("constructor"), undefined);
});
