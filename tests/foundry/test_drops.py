"""Dragging from the catalogue and from a sheet."""

import re

import pytest
from playwright.async_api import expect

from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def listing(tab, name):
    catalogue = tab.window("Catalogue")
    if not await catalogue.count():
        await tab.press("Open the catalogue")
    await catalogue.get_by_label("Search the catalogue").fill(name)
    return catalogue.get_by_role("listitem", name=name, exact=True)


async def drop(tab, name, x, y):
    """At a pixel of the scene, which is first brought to a part of the screen that no window covers."""
    await tab.run("canvas.pan({ x: it.x + innerWidth / 2 - 190, y: it.y, scale: 1 })", {"x": x, "y": y})
    await (await listing(tab, name)).drag_to(tab.page.locator("#board"), target_position={"x": 190, "y": 450})


def named(table, name, kind="characters"):
    return next((each for each in table.state[kind].values() if each["name"] == name), None)


def models(table, character):
    return [weapon["model"] for weapon in table.state["characters"][character]["weapons"].values()]


async def test_templates_landmates_and_cover_go_onto_the_canvas(gm, table, world):
    await drop(gm, "Zealot", 1050, 850)
    await until(lambda: "at" in (named(table, "Zealot") or {}))
    await drop(gm, "Cop", 1260, 1130)
    await gm.shows("fake.token('Cop')?.center", {"x": 1250, "y": 1150})
    cop = named(table, "Cop")
    assert (cop["npc"], cop["side"], cop["emblem"], list(cop["at"])) == (True, "foe", "cop", [2.5, 3.5])

    await gm.window("Catalogue").get_by_label("Side").select_option("friend")
    await gm.page.keyboard.down("Alt")
    await drop(gm, "Cop", 1450, 1150)
    await gm.page.keyboard.up("Alt")
    await gm.shows("[fake.token('Cop 2')?.document].map((it) => [it?.hidden, it?.disposition])", [[True, 1]])
    assert named(table, "Cop 2")["hidden"]

    await drop(gm, "Combat Landmate", 1690, 1210)
    await gm.shows("fake.token('Combat Landmate')?.center", {"x": 1700, "y": 1200})
    await gm.press("Place", await listing(gm, "Blast Door"))
    await gm.shows("fake.token('Blast Door')?.actor.type", "cover")

    # House content may be taken away while it is being dragged.
    gone = {"type": "d6table", "listing": {"shelf": "templates", "id": "ninja", "side": "foe"}, "x": 1500, "y": 1500}
    await gm.run("Hooks.call('dropCanvasData', canvas, it)", gone)
    await expect(gm.notices).to_contain_text("template")
    await gm.shows("Boolean(fake.actor('Ninja'))", False)
    for kind in ("Actor", "Token"):
        names = [each["name"] for each in world.all(kind)]
        assert [names.count(name) for name in ("Cop", "Cop 2", "Combat Landmate", "Blast Door")] == [1] * 4


async def test_gear_is_the_gms_gift_and_a_players_purchase(gm, mina, table):
    await gm.place("Kestrel", x=1000, y=1000)
    await table.command("override", target="kestrel", field="money", value=5000)
    await drop(gm, "Sword", 1500, 1050)
    await expect(gm.notices).to_contain_text("Drop Sword on a character's token or sheet")
    await drop(gm, "Sword", 1050, 1050)
    await until(lambda: "sword" in models(table, "kestrel"))
    assert table.state["characters"]["kestrel"]["money"] == 5000

    await mina.run("await fake.openSheet(fake.actor('Kestrel'))")
    await expect(await listing(mina, "Cop")).to_have_count(0)
    await (await listing(mina, "Sword")).drag_to(mina.window("Kestrel"))
    await mina.go_ahead("Sword")
    await until(lambda: models(table, "kestrel").count("sword") == 2)
    assert table.state["characters"]["kestrel"]["money"] < 5000
    await expect(mina.question).to_be_hidden()

    await gm.run("document.querySelector('.application[aria-label=d6table]').remove()")
    await gm.make_actor("Bouncer")
    await gm.run("await fake.openSheet(fake.actor('Bouncer'))")
    await (await listing(gm, "Robot")).drag_to(gm.window("Bouncer"))
    await gm.shows("fake.actor('Bouncer').img", "modules/d6table/emblems/robot-foe.svg")
    assert named(table, "Bouncer")["emblem"] == "robot"


async def test_skills_and_weapons_go_to_the_hotbar(gm, mina, table, world):
    for name, x in (("Kestrel", 1000), ("Cell Leader", 1400)):
        await gm.place(name, x=x, y=1000)
    await mina.run("await fake.openSheet(fake.actor('Kestrel'))")
    sheet, slot = mina.window("Kestrel"), lambda tab, number: tab.page.get_by_role("button", name=f"Slot {number}")
    for number in (1, 2):
        await sheet.get_by_role("button", name=re.compile("Tactics")).drag_to(slot(mina, number))
        await mina.shows("Object.keys(game.user._source.hotbar).length", number)
    await sheet.locator("d6-kit li b").first.drag_to(slot(mina, 3))
    await mina.shows("Object.keys(game.user._source.hotbar).length", 3)
    assert len(world.all("Macro")) == 2
    await slot(mina, 2).click()
    await expect(gm.card("Kestrel rolls Tactics")).to_have_count(1)
    await mina.target("Cell Leader")
    await slot(mina, 3).click()
    await expect(gm.card("Kestrel attacks Cell Leader")).to_be_visible()

    await gm.panel.get_by_role("button", name="Sniper", exact=True).last.click()
    await gm.panel.get_by_role("button", name=re.compile("^Roll Dexterity")).drag_to(slot(gm, 1))
    await gm.shows("Object.keys(game.user._source.hotbar).length", 1)
    assert [word for word in ("Sniper", "lookout") if word in str(world.heard)] == []
    await gm.select("Cell Leader")
    await slot(gm, 1).click()
    await expect(mina.card("Cell Leader rolls Dexterity")).to_be_visible()
