"""The overlay: its parts, its exchanges and a landmate going up."""

import re

import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from browser.axe import findings
from browser.battle import set_scene
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

PARTS = {"Order": "ol", "Party": "ul", "Map": "d6-overlay-map", "Exchange": ".latest", "Landmate": ".schematic"}


@pytest.fixture
def links(blank_links):
    return blank_links


@fixture(loop_scope="session")
async def table(links):
    async with Client(links["gm"]) as gm:
        await set_scene(gm)
        await gm.command("landmate.create", id="suit", model="combat-landmate", name="<b>Suit</b>", at=[7, 4])
        await gm.command("override", target="kestrel", field="weapons", value={"handgun": {"model": "handgun"}})
        await gm.command("weapon.reload", character="kestrel", weapon="handgun")
        await gm.command("override", target="kestrel", field="skills.firearms", value=30)
        yield gm


def overlay(links, query="overlay"):
    return links["spectator"].replace("#", f"?{query}#")


async def test_it_is_the_same_picture_at_both_sizes_and_each_part_has_a_link(table, gm, visit, links):
    await table.command("combat.start", combatants=["kestrel", "anvil", "guard"])
    await table.command("roll", dice="4D")
    stream = await visit(overlay(links), width=1280, height=720)
    page = stream.page

    async def places(scale):
        await expect(page.get_by_role("img", name="Kestrel,")).to_be_in_viewport(ratio=0.99)
        boxes = [await page.locator(part).bounding_box() for part in PARTS.values()]
        return [length / scale for box in boxes for length in box.values()]

    small = await places(1)
    await page.set_viewport_size({"width": 1920, "height": 1080})
    await stream.settled()
    assert await places(1.5) == pytest.approx(small, abs=3)
    await expect(page.locator("button, input, a")).to_have_count(0)
    assert await findings(page) == []

    await gm.press("Links")
    await gm.dialog.get_by_text("The overlay in parts").click()
    for name, part in PARTS.items():
        offer = gm.dialog.get_by_role("region", name=name, exact=True)
        width, height = map(int, re.findall(r"\d+", await offer.locator("small").inner_text()))
        await page.set_viewport_size({"width": width, "height": height})
        await page.goto(await offer.get_by_label("Link").input_value())
        await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        await expect(page.locator(", ".join(PARTS.values()))).to_have_count(1)
    await page.goto(overlay(links, "overlay=mpa"))
    await expect(page.get_by_role("alert")).to_contain_text("no part called mpa")


async def test_exchanges_that_arrive_together_each_get_their_turn_and_an_undo_takes_one_back(table, visit, links):
    await table.command("character.update", character="anvil", reactions="never", points_prompt="never")
    await table.command("override", target="anvil", field="max_body_points", value=500)
    await table.command("override", target="anvil", field="body_points", value=500)
    stream = await visit(overlay(links))
    card = stream.page.get_by_role("status")
    await expect(stream.page.get_by_role("img", name="Kestrel,")).to_be_visible()
    await expect(stream.page.get_by_role("img", name="Boss,")).to_have_count(0)

    await table.command("attack", attacker="kestrel", target="anvil", weapon="handgun")
    lost = 500 - table.state["characters"]["anvil"]["body_points"]
    await table.command("attack", attacker="kestrel", target="suit", weapon="handgun")

    harm = f"\N{MINUS SIGN}{lost}" if lost else "No harm"
    first = re.compile(f"Kestrel.*Anvil.*Hit.*Anvil.*{harm}", re.DOTALL)
    await expect(card).to_contain_text(first)
    await expect(card).to_contain_text("<b>Suit</b>")
    await table.command("undo")
    await expect(card).to_contain_text(first)


async def test_a_landmate_counts_down_and_goes_up_but_not_again_on_a_reload(table, visit, links):
    stream = await visit(overlay(links))
    suit = stream.page.get_by_role("region", name="Landmate")
    for field, value in {"hit_points": 0, "status": "exploding", "explodes_at": 9}.items():
        await table.command("override", target="suit", field=field, value=value)
    await expect(suit).to_contain_text("Explodes in 9 s")

    await table.command("clock.advance", seconds=10)
    await expect(suit).to_contain_text("Blown up")
    await stream.page.reload()
    await expect(suit).to_contain_text("Destroyed")
    await expect(suit).not_to_contain_text("Blown up")


async def test_the_camera_follows_the_turn_across_a_large_map(table, visit, links):
    await table.command("map.set", width=300, height=200)
    await table.command("move", thing="anvil", to=[250, 150])
    await table.command("combat.start", combatants=["kestrel", "anvil"])
    stream = await visit(overlay(links, "overlay=map"))
    kestrel, anvil = (stream.page.get_by_role("img", name=f"{name},") for name in ("Kestrel", "Anvil"))
    await expect(kestrel).to_be_in_viewport()
    await expect(anvil).not_to_be_in_viewport()

    await table.command("combat.remove", combatant="kestrel")
    await expect(anvil).to_be_in_viewport()
