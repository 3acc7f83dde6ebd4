"""Point and shoot: odds for a target, a spray at several, and a grenade placed on the canvas."""

import re

import pytest
from playwright.async_api import expect

from foundry.ground import both, lay_out, pixel, stand
from foundry.world import World

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture
def world(packages, generation):
    world = World(packages, generation)
    lay_out(world)
    return world


@both
async def test_odds_a_spray_and_a_grenade(gm, mina, table, world):
    for thing, place in {"kestrel": (15, 21), "anvil": (30, 22.5), "gunman-1": (33, 21), "leader": (33, 18)}.items():
        await stand(gm, table, thing, *place)
    await table.command("override", target="kestrel", field="gear", value={"grenade": 2})
    bar = mina.page.get_by_role("region", name="Aim")
    weapon = next(id for id, each in table.state["characters"]["kestrel"]["weapons"].items() if id != "handgun")

    await mina.target("Gunman 1")
    await bar.get_by_label("Weapon in hand").select_option(weapon)
    odds = await table.query("odds.attack", attacker="kestrel", target="gunman-1", weapon=weapon)
    await expect(bar.get_by_role("status")).to_contain_text(re.compile(rf"{odds['hit']:.0%}\s*Gunman 1\s*18 m"))

    await mina.target("Cell Leader", "Gunman 1")
    await expect(bar).to_contain_text("Spray at 2")
    await expect(bar.get_by_role("list", name="At risk")).to_contain_text("Anvil")
    await mina.press("Fire", bar)
    await expect(mina.question).to_contain_text("Anvil")
    await mina.press("Go ahead")
    await expect(gm.card("Gunman 1").first).to_contain_text("Kestrel")
    while table.state["prompts"]:
        await table.command("prompt.skip", prompt=next(iter(table.state["prompts"])))

    await mina.target()
    await mina.press("Throw a grenade")
    spot = await mina.page.evaluate("(it) => canvas.clientCoordinatesFromCanvas(it)", pixel(33, 22.5))
    await mina.page.mouse.click(**spot)
    await mina.page.mouse.move(5, 500)
    odds = await table.query("odds.attack", attacker="kestrel", at=[33, 22.5], weapon="grenade")
    await expect(bar.get_by_role("list", name="At risk")).to_contain_text("Friend: Anvil")
    rings = mina.page.locator("circle.ring")
    await expect(rings).to_have_count(len(odds["reach"]))
    box = await rings.first.bounding_box()
    assert [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2] == pytest.approx(list(spot.values()), abs=2)
    await mina.page.keyboard.press("Escape")
    await expect(bar).to_be_hidden()

    faces = [2] * odds["dice"]
    await table.command("attack", attacker="kestrel", at=[33, 22.5], weapon="grenade", faces=faces)
    while table.state["prompts"]:
        await table.command("prompt.skip", prompt=next(iter(table.state["prompts"])))
    await expect(mina.page.get_by_role("img", name=re.compile(r"Scattered \d+ m"))).to_be_visible()
    assert "grenade" not in str(world.all("Token") + world.all("Scene"))
