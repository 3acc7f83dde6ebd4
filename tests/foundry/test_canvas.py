"""The active scene is the table's map: walls, doors and tokens follow each other, and neither side loses anything."""

import asyncio
import os
import random

import pytest
from playwright.async_api import expect

from foundry.ground import SCENE, at, both, corner, drag, ends, lay_out, pixel, question, shows_at, stand, wall, walls
from foundry.world import World
from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")

MANY = 5_000 if os.environ.get("D6TABLE_TEST_LONG") else 1_200
"""Too many walls for one message."""
NORTH, DOOR = "north".ljust(16, "0"), "door".ljust(16, "0")


@pytest.fixture
def world(packages, generation, whole_raid):
    world = World(packages, generation)
    if not whole_raid:
        lay_out(
            world,
            North={"c": ends((15, 0), (15, 6))},
            Door={"c": ends((15, 6), (15, 9)), "door": 1},
            Glass={"c": ends((15, 9), (15, 12)), "sight": 30},
            Curtain={"c": ends((30, 0), (30, 3)), "move": 0},
        )
    return world


async def settled(table, world):
    """Waits until the writing tab has been through all its steps twice, and so has nothing left to do."""
    for _ in range(2):
        await table.command("chat", text="Settled?")
        await until(lambda: world.settings.get("d6table.bookmark", {}).get("seq") == table.seq)


async def test_walls_and_doors_follow_each_other_one_at_a_time(gm, log_in, links, table, world):
    gus = await log_in("Gus")
    await gus.paste(links["gm"])
    await until(lambda: walls(table))
    assert [table.state["map"][each] for each in ("width", "height", "grid")] == [60, 45, 1.5]
    assert {id.rstrip("0"): each["kind"] for id, each in walls(table).items()} == {
        "north": "wall",
        "door": "door",
        "glass": "window",
    }
    assert walls(table)[NORTH]["points"] == [[15, 0], [15, 6]]

    await settled(table, world)
    seq = table.seq
    await gus.run(f"fake.configureWall({wall('North')})")
    await gus.page.get_by_label("Low wall").check()
    await gus.press("Update Wall")
    await until(lambda: walls(table)[NORTH]["kind"] == "low")
    await gm.shows(f"[{wall('North')}.move, {wall('North')}.sight]", [0, 0])
    await settled(table, world)
    assert table.seq == seq + 3, "one command, and the two lines of chat"

    await gm.run(f"await {wall('Door')}.update({{ ds: 2 }})")
    await until(lambda: walls(table)[DOOR]["locked"])
    await table.command("undo")
    await gm.shows(f"{wall('Door')}.ds", 0)

    # A wall of two segments is two in Foundry, and is split at the table only when one of them is changed.
    await table.command("wall.add", id="bend", points=[[3, 30], [9, 30], [9, 36]])
    bend = "canvas.scene.walls.filter(({ flags }) => flags.d6table?.from)"
    await gm.shows(f"{bend}.map(({{ c }}) => c)", [ends((3, 30), (9, 30)), ends((9, 30), (9, 36))])
    await gm.run(f"await {bend}[0].delete()")
    await until(lambda: "bend" not in walls(table))
    assert walls(table)["bend_1"]["points"] == [[9, 30], [9, 36]]

    # A new scale on either side leaves the walls where they are on the picture.
    await gm.run("await canvas.scene.update({ grid: { distance: 10, units: 'ft' } })")
    await until(lambda: round(table.state["map"]["width"], 2) == 121.92)
    await settled(table, world)
    await table.command("map.scale", factor=0.5)
    await gm.shows("Math.round(canvas.scene.grid.distance)", 5)
    await settled(table, world)
    assert world.sources[f"{SCENE}.Wall.North00000000000"]["c"] == ends((15, 0), (15, 6))
    assert walls(table)[NORTH]["points"][0] == pytest.approx([15.24, 0])

    await table.command("map.set", width=20)
    await gm.press("Give it the scene's size")
    await until(lambda: round(table.state["map"]["width"]) == 61)


@both
async def test_a_player_moves_and_opens_doors_by_the_rules(gm, mina, table, world):
    await stand(gm, table, "kestrel", 6, 7.5)
    await stand(gm, table, "leader", 21, 7.5)
    await table.command("combat.start", combatants=["kestrel", "leader"])
    await table.command("override", target="combat", field="turn", value="kestrel")
    await mina.shows("fake.actor('Kestrel')?.testUserPermission(game.user, 'OWNER')", True)
    assert await mina.page.evaluate("(it) => fake.measure(...it)", [pixel(0, 0), pixel(9, 12)]) == ["15.00"] * 2

    await drag(mina, "Kestrel", (6, 30))
    await expect(mina.notices).to_contain_text("That is 22.50 m, and Kestrel has 10.00 m left")
    await shows_at(mina, "Kestrel", 6, 7.5)
    await mina.run(f"await {wall('Door')}.update({{ ds: 1 }})")
    await expect(mina.notices).to_contain_text("Kestrel is not within 2 m of that door")

    await drag(mina, "Kestrel", (9, 7.5), (13.5, 7.5))
    await shows_at(gm, "Kestrel", 13.5, 7.5)
    assert table.state["characters"]["kestrel"]["tally"]["walked"] == 7.5
    await mina.run(f"await {wall('Door')}.update({{ ds: 1 }})")
    await mina.shows(f"{wall('Door')}.ds", 1)

    # What gets past the hooks is put back, whatever it writes on the token.
    forged = corner(45, 30) | {"flags": {"d6table": {"moved": "forged"}}}
    await mina.run("await fake.token('Kestrel').document.update(it, { noHook: true })", forged)
    await shows_at(mina, "Kestrel", 13.5, 7.5)
    await mina.run(f"await {wall('Door')}.update({{ ds: 0 }}, {{ noHook: true }})")
    await mina.shows(f"{wall('Door')}.ds", 1)

    # From the browser table, through a wall; and the GM's own, anywhere.
    await table.command("move", thing="kestrel", to=[18, 1.5])
    await shows_at(mina, "Kestrel", 18, 1.5)
    await drag(gm, "Cell Leader", (45, 7.5))
    await until(lambda: at(table, "leader") == [45, 7.5])
    await table.command("move", thing="anvil", to=[3, 3])
    await shows_at(mina, "Anvil", 3, 3)
    await table.command("move", thing="anvil", to=None)
    await gm.shows("fake.token('Anvil').document.hidden", True)
    await gm.run("await fake.token('Cell Leader').document.delete()")
    await until(lambda: not at(table, "leader"))
    await settled(table, world)
    assert sorted(token["name"] for token in world.all("Token")) == ["Anvil", "Kestrel"]


@pytest.mark.parametrize("generation", [14])
async def test_what_is_out_of_sight_stays_unknown_and_another_level_is_off_the_map(gm, table, world):
    await stand(gm, table, "kestrel", 6, 1.5)
    await gm.make_actor("Lurker")
    await gm.place("Lurker", **corner(18, 1.5))
    await gm.bind(["Lurker"], "A new NPC for each token", "soldier", "Create")
    await settled(table, world)
    [id] = [id for id, each in table.state["characters"].items() if each["name"] == "Lurker"]
    assert (at(table, id), table.state["characters"][id]["unmet"]) == ([18, 1.5], True)

    await gm.run("await fake.token('Lurker').document.update({ level: 'upstairs00000000' })")
    await until(lambda: not at(table, id))
    assert table.state["characters"][id]["hidden"]
    await gm.run(f"await {wall('North')}.update({{ levels: ['upstairs00000000'] }})")
    await until(lambda: NORTH not in walls(table))


async def test_edits_made_on_both_sides_while_apart_are_all_kept(gm, log_in, server, table, world):
    await stand(gm, table, "kestrel", 6, 6)
    await stand(gm, table, "anvil", 6, 9)
    await settled(table, world)
    await asyncio.to_thread(server.stop)
    await expect(gm.light).to_have_text("Offline, reconnecting…")
    await gm.run(f"await {wall('North')}.delete()")
    await drag(gm, "Kestrel", (3, 3))
    await gm.page.close()
    await asyncio.to_thread(server.start)
    await table.command("door.set", door=DOOR, open=True)
    await table.command("move", thing="anvil", to=[9, 9])

    gm = await log_in("Gail")
    await until(lambda: NORTH not in walls(table) and at(table, "kestrel") == [3, 3])
    await shows_at(gm, "Anvil", 9, 9)
    await gm.shows(f"{wall('Door')}.ds", 1)


async def test_another_scene_shelves_the_map_and_going_back_restores_it(gm, table, world):
    await stand(gm, table, "kestrel", 6, 6)
    await stand(gm, table, "leader", 21, 6)
    await table.command("zone.add", id="smoke", points=[[0, 0], [5, 0], [5, 5]], situation="light-smoke")
    everyone = set(table.state["characters"])
    await gm.run("""const size = { width: 2000, height: 2000, padding: 0 };
        const [roof] = await Scene.createDocuments([{ name: "Roof", ...size }]);
        await roof.createEmbeddedDocuments("Wall", [{ c: [0, 500, 900, 500] }]);
        await roof.activate()""")
    await until(lambda: table.state["map"]["width"] == 20 and len(walls(table)) == 1)
    assert set(table.state["characters"]) == everyone - {"leader"}
    assert sorted(each["name"] for each in table.state["encounters"].values()) == ["Roof", "Warehouse"]
    await gm.place("Cell Leader")
    await expect(gm.notices).to_contain_text("Cell Leader is not at the table")

    # A fight is not ended unasked.
    await table.command("combat.start", combatants=["kestrel", "anvil"])
    await gm.run("await game.scenes.contents[0].activate()")
    await expect(question(gm)).to_contain_text("The fight ends.")
    assert table.state["map"]["width"] == 20
    await gm.press("Use Warehouse")
    await until(lambda: at(table, "leader") == [21, 6])
    assert (at(table, "kestrel"), at(table, "anvil"), list(table.state["map"]["zones"])) == ([6, 6], None, ["smoke"])

    await settled(table, world)
    roof = next(id for id, each in table.state["encounters"].items() if each["name"] == "Roof")
    await table.command("encounter.stage", encounter=roof)
    await gm.shows("canvas.scene.name", "Roof")


@pytest.mark.parametrize("whole_raid", [True])
async def test_a_map_that_the_table_has_already_is_left_alone_until_the_gm_chooses(gm, table, world):
    before = {id: each["points"] for id, each in walls(table).items()}
    await gm.run("await canvas.scene.createEmbeddedDocuments('Wall', [{ c: [1000, 800, 1500, 800] }])")
    await expect(question(gm)).to_contain_text("The table's map is not the active scene.")
    await gm.press("Keep them apart")
    await expect(question(gm)).to_be_hidden()
    assert "source" not in table.state["map"]

    await gm.press("Choose the table's map")
    await gm.press("Make a scene of the table's map")
    segments = sum(len(points) - 1 for points in before.values())
    await gm.shows("canvas.scene.walls.contents.length", segments)
    await gm.shows("fake.token('Kestrel')?.center", {"x": 600 + 450, "y": 400 + 650})
    await settled(table, world)
    assert {id: each["points"] for id, each in walls(table).items()} == before
    assert len(world.all("Wall")) == segments + 1

    # Those whom the party has not met are drawn for the GM, and are not in the world.
    await table.command("character.create", name="Lurker", npc=True, at=[35.5, 23.5])
    await expect(gm.page.get_by_role("img", name="Lurker")).to_be_attached()
    await settled(table, world)
    assert [name for name in ("Lurker", "Sniper") if name in str(world.heard)] == []


async def test_thousands_of_walls_are_one_command_and_an_undo_does_not_delete_them_unasked(log_in, links, table, world):
    chance = random.Random(1)
    spots = [(chance.uniform(0, 59), chance.uniform(0, 44)) for _ in range(MANY - 3)]
    lay_out(world, **{f"W{n:015}": {"c": ends((x, y), (x + 0.3, y + 0.3))} for n, (x, y) in enumerate(spots)})
    gm = await log_in("Gail")
    await gm.paste(links["gm"])
    counts, updates = set(), table.updates()
    async for _ in updates:
        counts.add(len(walls(table)))
        if walls(table):
            break
    assert counts - {0} == {MANY}

    await gm.shows("Object.keys(canvas.scene.flags.d6table.walls).length", MANY)
    await table.command("undo")
    await expect(question(gm)).to_contain_text(f"The table no longer has {MANY} walls of Warehouse.")
    await gm.press("Send them again")
    await until(lambda: len(walls(table)) == MANY)
    await expect(question(gm)).to_be_hidden()

    await gm.run("""window.sent = [];
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (data) { sent.push(data.length); send.call(this, data); };""")
    await gm.run(f"await {wall('North')}.update({{ c: it }})", ends((15, 0), (15, 3)))
    await until(lambda: walls(table)[NORTH]["points"] == [[15, 0], [15, 3]])
    assert await gm.read("Math.max(...sent)") < 1000
