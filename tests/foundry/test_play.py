"""An evening's play on the fake, in both of Foundry's shapes."""

import re

import pytest
from playwright.async_api import expect

from foundry.world import OTHER_SYSTEM
from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")
both = pytest.mark.parametrize("generation", [13, 14])


def last(table, kind):
    return next((entry for entry in reversed(table.log) if entry["kind"] == kind), None)


def names(table):
    return [table.state["characters"][id]["name"] for id in table.state["combat"]["order"]]


@both
async def test_rolls(gm, mina, table, world):
    await mina.say("/d6 4D vs 3 # Kick the door")
    await until(lambda: last(table, "roll"))
    roll = last(table, "roll")
    regular, wild = roll["faces"][:3], roll["faces"][3:]
    for tab in (gm, mina):
        card = tab.card("Kick the door")
        spoken = f"{' '.join(map(str, regular))}, Wild Die {' '.join(map(str, wild))}"
        await expect(card.get_by_role("img")).to_have_accessible_name(spoken)
        await expect(card).to_contain_text("Success" if roll["effect"] >= 0 else "Failure")
        assert await tab.read("fake.thrown") == [[[None, regular], ["d6table-wild", *([face] for face in wild)]]]
    assert await mina.read("fake.colorsets") == ["d6table-wild"]

    await table.command("condition.add", character="kestrel", condition="stun")
    await table.command(
        "roll", character="kestrel", skill="search", difficulty=9, faces=await dull(table), label="Look"
    )
    await expect(mina.card("Look")).to_contain_text(re.compile(r"Stun.*1D"))
    points = table.state["characters"]["kestrel"]["character_points"]
    await mina.press(f"Spend CP ({points} left)", mina.card("Look"))
    await until(lambda: table.state["characters"]["kestrel"]["character_points"] == points - 1)

    await mina.set_roll_mode("gm")
    await mina.say("/d6 Stealth # Creeping")
    for tab in (gm, mina):
        await expect(tab.notices).to_contain_text("Stealth")
        await tab.shows("fake.throwers", ["Mina", "Gail", "Mina", "Mina"])
    await mina.say("/d6 4Q")
    await expect(mina.notices).to_contain_text("4Q")
    await mina.say("/d66 is not ours")
    await expect(gm.card("/d66 is not ours")).to_be_visible()
    assert "Creeping" not in str(world.heard)

    await mina.set_roll_mode("public")
    await mina.run("await fake.openSheet(fake.actor('Kestrel'))")
    await mina.press(re.compile("Tactics"), mina.window("Kestrel"))
    await expect(gm.card("Kestrel rolls Tactics")).to_be_visible()


async def dull(table):
    return [2] * (await table.query("odds.check", character="kestrel", skill="search"))["dice"]


async def test_an_attack_takes_its_target_and_distance_from_the_map(gm, mina, table):
    await gm.run("await game.scenes.contents[0].update({ grid: { distance: 5, units: 'ft' } })")
    await gm.place("Kestrel")
    await gm.place("Gunman 1", x=90_000)
    await gm.run("await game.scenes.contents[0].update({ environment: { globalLight: { enabled: true } } })")
    await mina.shows("fake.token('Gunman 1')?.isVisible", True)
    await mina.target("Gunman 1")
    await mina.run("await game.modules.get('d6table').api.attack({ weapon: 'handgun' })")
    await expect(mina.notices).to_contain_text(re.compile(r"1,?37[12]"))

    await gm.place("Cell Leader", x=600, y=800)
    await gm.place("Guges-D", actor=table.state["landmates"]["guges-d"]["name"], x=350, y=-50, elevation=15)
    await mina.target("Cell Leader")
    await mina.run("await fake.openSheet(fake.actor('Kestrel'))")
    await mina.window("Kestrel").get_by_role("button", name="Attack", exact=True).first.click()
    form = mina.page.get_by_role("dialog")
    await expect(form.get_by_label("Distance (m)")).to_have_value("16")
    await expect(form.get_by_label("Target", exact=True).locator(":checked")).to_contain_text("Cell Leader")

    # Wren has no token, but is in the landmate: 20 feet along and 15 up.
    await form.get_by_label("Target", exact=True).select_option("wren")
    await expect(form.get_by_label("Distance (m)")).to_have_value("8")
    await form.get_by_label("Distance (m)").press_sequentially("5")
    assert await mina.read("hotkeys") == []

    await form.get_by_label("Target", exact=True).select_option("leader")
    await form.locator("footer button").click()
    await expect(gm.card("Cell Leader").first).to_contain_text("Kestrel")


async def test_the_rosters_attack_button_beats_the_maps_target(gm, mina):
    for name, x in (("Kestrel", 0), ("Cell Leader", 400), ("Gunman 1", 700)):
        await gm.place(name, x=x)
    await mina.target("Gunman 1")
    await mina.open_panel()
    form = mina.page.get_by_role("dialog")
    await mina.press("Attack Cell Leader", mina.panel)
    await expect(form.get_by_label("Distance (m)")).to_have_value("4")
    await form.locator("footer button").click()
    await expect(gm.card("Cell Leader").first).to_contain_text("Kestrel")

    # Cell Leader is now also her last target, which a form opened any other way would give up for the map's.
    await mina.press("Attack Cell Leader", mina.panel)
    await expect(form.get_by_label("Distance (m)")).to_have_value("4")


async def test_a_prompt_pops_up_for_its_player_alone_and_for_the_gm_when_they_leave(gm, mina, log_in, table):
    omar = await log_in("Omar")
    await expect(omar.light).to_have_text("Watching")
    await gm.place("Kestrel")
    await gm.place("Cell Leader", x=900)
    await table.command("combat.start", combatants=["kestrel", "leader"])
    await table.command("override", target="combat", field="turn", value="leader")
    await gm.select("Cell Leader")
    await gm.target("Kestrel")
    await gm.press("Attack the target")
    attack = gm.window("Attack")
    await expect(attack.get_by_label("Distance (m)")).to_have_value("9")
    await attack.locator("footer button").click()
    await expect(attack).to_be_hidden()
    await expect(mina.prompts).to_contain_text("Kestrel, against Cell Leader")
    await omar.shows("Object.keys(game.modules.get('d6table').api.state.prompts).length", 1)
    assert (await omar.prompts.count(), await gm.prompts.count()) == (0, 0)

    await mina.page.close()
    asked = set(table.state["prompts"])
    await gm.prompts.get_by_role("button", name="to be hit").first.click()
    await until(lambda: not asked & set(table.state["prompts"]))
    while table.state["prompts"]:
        await table.command("prompt.skip", prompt=next(iter(table.state["prompts"])))
    await expect(gm.prompts).to_be_hidden()


async def test_the_gm_is_called_to_a_purchase_that_needs_approval(gm, mina, table):
    await table.command("override", target="kestrel", field="money", value=9_000_000)
    await mina.run("await game.modules.get('d6table').api.command('shop.buy', { character: 'kestrel', item: 'orc' })")
    await gm.press("Decline", gm.prompts)
    await expect(gm.prompts).to_be_hidden()
    assert await mina.prompts.count() == 0


async def test_the_tracker(gm, mina, table, world):
    for name in ("Kestrel", "Cell Leader", "Anvil"):
        await gm.place(name)
    join = """await game.combats.contents[0].createEmbeddedDocuments("Combatant", it.map(fake.token).map(
        ({ document }) => ({ tokenId: document.id, sceneId: document.parent.id, actorId: document.actorId })))"""
    combat = "const [combat] = game.combats.contents;"
    await gm.run("await Combat.createDocuments([{ active: true }])")
    await gm.make_actor("Bystander")
    await gm.place("Bystander")
    await gm.run(join, ["Bystander", "Kestrel", "Cell Leader"])
    await gm.run(f"{combat} await combat.startCombat()")
    await expect(gm.notices).to_contain_text("Bystander is not at the table yet")
    await gm.run(f"{combat} await combat.turns.find((each) => each.name === 'Bystander').delete()")
    await gm.run(f"{combat} await combat.startCombat()")
    await until(lambda: "combat" in table.state)
    await mina.shows_turn(names(table)[0])
    await mina.shows_order(names(table))
    assert all(each["tokenId"] for each in world.all("Combatant"))

    await gm.run(join, ["Anvil"])
    await until(lambda: len(names(table)) == 3)
    await gm.shows_order(names(table))
    for name, initiative in (("Anvil", 99), ("Cell Leader", 0), ("Kestrel", 99)):
        seq = table.seq
        await gm.run(
            f"{combat} await combat.turns.find((each) => each.name === it[0]).update({{ initiative: it[1] }})",
            [name, initiative],
        )
        await until(lambda seq=seq: table.seq > seq)
        await gm.shows_order(names(table))
    assert names(table) == ["Kestrel", "Anvil", "Cell Leader"]
    await expect(mina.card("overrides the combat: order")).to_have_count(3)

    await gm.run(f"{combat} await combat.turns[1].delete()")
    await mina.shows_order(["Kestrel", "Cell Leader"])
    await table.command("override", target="combat", field="turn", value="kestrel")
    await mina.shows_turn("Kestrel")
    await mina.run(f"{combat} combat.nextTurn(); combat.nextTurn()")
    await mina.go_ahead("Kestrel has not acted")
    await gm.shows_turn("Cell Leader")
    await gm.run(f"{combat} await combat.previousTurn()")
    await mina.shows_turn("Kestrel")
    assert last(table, "override")["after"] == "kestrel"

    await gm.run(f"{combat} await combat.delete()")
    await until(lambda: "combat" not in table.state and not world.all("Combat"))


async def test_a_fight_begun_elsewhere_with_someone_hidden_and_no_tokens(gm, mina, table):
    await gm.run("await Combat.createDocuments([{ active: true }])")
    await table.command("combat.start", combatants=["kestrel", "lookout", "anvil"])
    await table.command("override", target="combat", field="order", value=["kestrel", "lookout", "anvil"])
    await table.command("override", target="combat", field="turn", value="kestrel")
    await mina.shows("fake.tracker.viewed.turns.map(({ actor }) => actor?.name)", ["Kestrel", "Anvil"])

    await gm.shows("fake.tracker.viewed.turns.map(({ name }) => name)", ["Kestrel", "Anvil"])
    await gm.run("await fake.tracker.viewed.turns[1].update({ initiative: 99 })")
    await expect(mina.card("Anvil changes place in the order")).to_be_visible()
    assert table.state["combat"]["order"] == ["anvil", "kestrel", "lookout"]

    # Kestrel is last in the tracker, so Foundry asks for a new round, and yet only her turn ends.
    await gm.shows("fake.tracker.viewed.turn", 1)
    await gm.run("await fake.tracker.viewed.nextTurn()")
    await gm.shows("[fake.tracker.viewed.round, fake.tracker.viewed.turn]", [1, None])
    await gm.run("fake.tracker.viewed.nextRound(); fake.tracker.viewed.nextRound()")
    await mina.shows("[fake.tracker.viewed.round, fake.tracker.viewed.turn]", [2, 0])
    assert table.state["combat"]["round"] == 2


@both
async def test_bars_icons_overrides_and_undo(gm, mina, table, world):
    for name in ("Kestrel", "Stolen Landmate"):
        await gm.place(name)
    most = table.state["characters"]["kestrel"]["max_body_points"]
    await gm.shows_bar("Kestrel", f"{most}/{most}")
    await mina.shows("fake.actor('Kestrel')?.testUserPermission(game.user, 'OWNER')", True)

    await gm.run("await fake.actor('Kestrel').modifyTokenAttribute('points', -3, true)")
    await mina.shows_bar("Kestrel", f"{most - 3}/{most}")
    await gm.run("await fake.actor('Kestrel').toggleStatusEffect('d6table-mortally-wounded')")
    await mina.shows_icons("Kestrel", "d6table-mortally-wounded")
    await gm.press("Undo", gm.card("wound state"))
    await gm.go_ahead("wound state")
    await expect(mina.card("Undone")).to_contain_text("wound state")
    await gm.press("Undo at the table")
    await gm.go_ahead("An undo cannot be taken back")
    await mina.shows_bar("Kestrel", f"{most}/{most}")
    await mina.shows_icons("Kestrel")

    await gm.run("await fake.actor('Stolen Landmate').modifyTokenAttribute('points', 0, false)")
    await mina.shows_icons("Stolen Landmate", "d6table-disabled")
    await gm.run("await fake.actor('Stolen Landmate').toggleStatusEffect('d6table-disabled')")
    await mina.shows_icons("Stolen Landmate")

    await mina.run("await fake.actor('Kestrel').toggleStatusEffect('dead')")
    await expect(mina.notices).to_contain_text("GM")
    # Nothing that the mirror wrote came back as an edit.
    overrides = [entry["field"] for entry in table.log if entry["kind"] == "override"]
    assert overrides == ["body_points", "wound_state", "hit_points", "status"]

    await table.command("override", target="kestrel", field="body_points", value=-2)
    await gm.shows_bar("Kestrel", f"-2/{most}")
    await gm.run("await fake.actor('Kestrel').modifyTokenAttribute('points', -3, true)")
    await expect(gm.notices).to_contain_text("A bar cannot go below 0")
    assert table.state["characters"]["kestrel"]["body_points"] == -2


async def test_unlinked_tokens_are_hurt_separately_and_only_the_gm_has_their_bars(gm, mina, table, world):
    await gm.make_actor("Thug")
    for name in ("Left", "Right"):
        await gm.place(name, "Thug")
    await gm.bind(["Left", "Right"], "A new NPC for each token", "terrorist", "Create")
    await until(lambda: any(each["name"] == "Right 2" for each in table.state["characters"].values()))
    named = {each["name"]: each for each in table.state["characters"].values()}
    left, most, unhurt = named["Left 1"], named["Left 1"]["max_body_points"], named["Right 2"]["max_body_points"]

    await gm.shows_bar("Left", f"{most}/{most}")
    await gm.run("await fake.token('Left').actor.modifyTokenAttribute('points', 1 - it, true)", most)
    await until(lambda: table.state["characters"][left["id"]]["body_points"] == 1)
    await mina.shows_icons("Left", f"d6table-{table.state['characters'][left['id']]['wound_state']}")
    await mina.shows_icons("Right")
    await gm.shows_bar("Left", f"1/{most}")
    await gm.shows_bar("Right", f"{unhurt}/{unhurt}")
    await mina.shows_bar("Left", None)
    assert not [write for write in world.writes if ".Token." in str(write) and "points" in str(write)]

    await gm.run("await fake.token('Left').document.update({ hidden: true })")
    await until(lambda: table.state["characters"][left["id"]]["hidden"])
    await mina.shows_icons("Left")

    await gm.place("Copy", "Thug", flags={"d6table": {"thing": left["id"]}})
    assert world.all("Token")[-1]["flags"] == {"d6table": {"thing": None}}


@pytest.mark.parametrize("generation", [13])
async def test_under_another_system(log_in, links, table, world):
    world.system = OTHER_SYSTEM
    gm = await log_in("Gail")
    await gm.paste(links["gm"])
    await gm.run("Combat.compare = (one, other) => one.initiative - other.initiative")
    await gm.make_actor("Hero")
    await gm.place("Linked", "Hero", actorLink=True)
    await gm.make_actor("Extra")
    for name in ("Loose", "Villain"):
        await gm.place(name, "Extra")
    for token, thing in (("Linked", "kestrel"), ("Loose", "anvil"), ("Villain", "leader")):
        await gm.bind([token], "Someone at the table", thing, "Bind")
    await table.command("override", target="anvil", field="body_points", value=7)
    kestrel, anvil = (table.state["characters"][id]["max_body_points"] for id in ("kestrel", "anvil"))
    await gm.shows_bar("Linked", f"{kestrel}/{kestrel}")
    await gm.shows_bar("Loose", f"7/{anvil}")
    assert [actor["name"] for actor in world.all("Actor") if "name" in actor] == ["Hero", "Extra"]

    await gm.run("await fake.actor('Hero').update({ name: 'Renamed', 'system.attributes.hp.value': 5 })")
    await gm.shows_bar("Linked", f"5/{kestrel}")
    assert (table.state["characters"]["kestrel"]["body_points"], world.all("Actor")[0]["name"]) == (5, "Renamed")
    await gm.run("await fake.token('Villain').actor.modifyTokenAttribute('attributes.hp', -1, true)")
    await expect(gm.notices).to_contain_text("This bar does not show Cell Leader's points")

    names_on_hud = await gm.read("fake.statusesFor(fake.actor('Renamed')).map(({ name }) => name)")
    assert len(set(names_on_hud)) == len(names_on_hud)

    await table.command("override", target="anvil", field="body_points", value=-2)
    await gm.shows_bar("Loose", f"0/{anvil}")

    await table.command("override", target="kestrel", field="wound_state", value="dead")
    await gm.shows_icons("Linked", "dead")
    await gm.run("await fake.actor('Renamed').toggleStatusEffect('dead')")
    await gm.shows_icons("Linked")

    await gm.select("Loose")
    await gm.press("Sheet", gm.page.locator("#hud"))
    await expect(gm.window("Sheet").get_by_role("heading", level=2)).to_have_text("Anvil")

    # This system's tracker runs the other way, and the turn is still the right one's.
    await table.command("combat.start", combatants=["kestrel", "anvil", "leader"])
    await gm.shows_order(names(table)[::-1])
    await table.command("override", target="combat", field="turn", value="leader")
    await gm.shows_turn("Cell Leader")

    # Wren has no actor here, so the skull has no status to toggle.
    await table.command("combat.add", combatant="wren")
    await gm.shows_order(names(table)[::-1])
    await gm.run("await game.combats.contents[0].turns.find(({ actor }) => !actor).toggleDefeated()")
    await until(lambda: table.state["characters"]["wren"]["wound_state"] == "dead")
