"""The common things take few taps, from the screen as it stands, and what is tapped is in sight."""

import re

import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from browser.battle import Fingers, Mouse, set_scene
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

SCREENS = pytest.mark.parametrize(
    ("hand", "device"),
    [
        (Mouse, {"width": 1366, "height": 768}),
        (Fingers, {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}),
    ],
    ids=["laptop", "phone"],
)
COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps++, { capture: true })"


@pytest.fixture
def links(blank_links):
    return blank_links


@fixture(loop_scope="session")
async def table(links):
    async with Client(links["gm"]) as gm:
        await set_scene(gm)
        await gm.command("door.set", door="gate", open=True)
        await gm.command("move", thing="kestrel", to=[11.5, 8])
        yield gm


async def tap(seat, name):
    """Unlike `Seat.press`, it neither scrolls nor opens a menu."""
    button = seat.page.get_by_role("button", name=name)
    await expect(button).to_be_in_viewport(ratio=0.95)
    await seat.settled()
    await button.click()


async def taps_until(seat, table, words):
    """The taps since the last count, once the log has these words."""
    await table.until(lambda: any(words in entry["text"] for entry in table.log))
    return await seat.page.evaluate("[taps, (taps = 0)][0]")


@SCREENS
async def test_a_roll_is_one_tap_an_attack_two_a_grenade_three_and_the_npcs_one(visit, links, table, hand, device):
    mina = await visit(links["invite"], **device)
    await mina.join("Mina")
    await mina.press("Take Kestrel")
    gm = await visit(links["gm"], **device)
    for seat in (mina, gm):
        await expect(hand(seat).token("Kestrel")).to_be_visible()
        await seat.page.evaluate(COUNT_TAPS)

    await tap(mina, re.compile("^Roll Firearms"))
    assert await taps_until(mina, table, "Kestrel rolls Firearms") == 1

    for foe in ("guard", "runner"):
        await table.command("override", target=foe, field="armor_value", value=1000)
    await table.command("combat.start", combatants=["kestrel", "guard", "runner"])
    await table.command("combat.declare", character="kestrel", actions=2)
    await expect(mina.fight).to_contain_text("Actions left: 2")
    await hand(mina).tap((18, 9.5))
    await tap(mina, re.compile("^Fire$"))
    assert await taps_until(mina, table, "Kestrel attacks Guard") == 2

    await table.command("combat.next")
    await tap(gm, "Play NPC turns")
    assert await taps_until(gm, table, "Guard ends their turn") == 1

    await table.command("combat.end")
    await table.command("override", target="kestrel", field="conditions", value={})
    await expect(mina.fight).to_have_count(0)
    await tap(mina, re.compile("^Grenade"))
    await hand(mina).tap((17, 12))
    await tap(mina, re.compile("^Throw$"))
    assert await taps_until(mina, table, "Kestrel attacks a spot") == 3


@SCREENS
async def test_weapons_are_above_the_fold_of_a_sheet_in_a_fight(visit, links, table, hand, device):
    mina = await visit(links["invite"], **device)
    await mina.join("Mina")
    await mina.press("Take Kestrel")
    await table.command("combat.start", combatants=["kestrel", "guard"])
    await expect(mina.fight).to_contain_text("Your turn")

    await mina.press("Sheet")

    for weapon in ("Automatic Rifle", "Handgun", "Combat Knife"):
        await expect(mina.sheet.get_by_role("listitem", name=weapon)).to_be_in_viewport(ratio=0.95)
