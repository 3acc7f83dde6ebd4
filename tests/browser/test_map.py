"""Playing on the map, by mouse, by touch and by keyboard."""

import asyncio
import re
from math import dist

import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from browser.axe import findings
from browser.battle import Fingers, Mouse, set_scene
from browser.seat import PATIENCE
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}
HANDS = pytest.mark.parametrize(("hand", "device"), [(Mouse, {}), (Fingers, PHONE)], ids=["mouse", "touch"])


@pytest.fixture
def links(blank_links):
    return blank_links


@fixture(loop_scope="session")
async def table(links):
    async with Client(links["gm"]) as gm:
        await set_scene(gm)
        yield gm


async def mina(visit, links, hand=Mouse, **device):
    seat = await visit(links["invite"], **device)
    await seat.join("Mina")
    await seat.press("Take Kestrel")
    player = hand(seat)
    await expect(player.token("Kestrel")).to_be_visible()
    await seat.settled()
    return player


def place_of(table, id):
    return table.state["characters"][id]["at"]


async def arrives(table, id, at):
    await asyncio.wait_for(table.until(lambda: dist(place_of(table, id), at) < 0.2), PATIENCE / 1000)


@HANDS
async def test_a_whole_fight(visit, links, table, hand, device):
    player = await mina(visit, links, hand, **device)
    spectator = Mouse(await visit(links["spectator"]))
    await expect(spectator.token("Kestrel")).to_be_visible()
    await expect(spectator.token("Guard")).to_have_count(0)

    await player.hold((4, 8), (8.5, 8))
    await expect(player.status).to_contain_text(re.compile(r"4\.\d m"))
    await player.let_go()
    await arrives(table, "kestrel", (8.5, 8))
    await player.tap((10, 8.4))
    await expect(spectator.token("Guard")).to_have_accessible_name("Guard, Foe, Unhurt")
    await expect(spectator.token("Boss")).to_have_count(0)

    await table.command("combat.start", combatants=["kestrel", "guard", "runner"])
    await table.command("combat.declare", character="kestrel", actions=2)
    await expect(spectator.token("Kestrel")).to_have_attribute("aria-current", "true")
    await player.press("Fit the map")
    await player.tap((11.5, 8))
    await expect(player.status).to_contain_text(re.compile(r"[23][.\d]* m · [67][.\d]* m left"))
    await player.press("Move here")
    await arrives(table, "kestrel", (11.5, 8))

    await player.map.get_by_label("Fire mode").select_option(label="Burst")
    odds = await table.query("odds.attack", attacker="kestrel", target="guard", weapon="automatic-rifle", mode="burst")
    await expect(player.surface.locator(".chance")).to_have_count(2)
    await player.tap((18, 9.5))
    await expect(player.status).to_contain_text(re.compile(f"{round(odds['hit'] * 100)}%.*Half Cover", re.DOTALL))
    await player.press("Fire")
    await expect(spectator.surface.locator(".shot")).to_be_attached()
    await expect(spectator.seat.entry("Kestrel attacks Guard")).to_contain_text(re.compile("burst", re.IGNORECASE))

    await player.seat.press("End turn")
    gm = hand(await visit(links["gm"], **device))
    await expect(gm.token("Runner")).to_have_attribute("aria-current", "true")
    await gm.hold((16, 6), (14, 5))
    await gm.let_go()
    await arrives(table, "runner", (14, 5))
    await expect(gm.status).to_contain_text(re.compile(r"7\.\d m left"))
    await gm.tap((11.5, 8))
    await gm.press("Fire")
    await expect(spectator.seat.entry("Runner attacks Kestrel")).to_be_visible()
    await gm.seat.press("End fight")

    await player.press(re.compile("^Grenade"))
    await player.tap((15, 11))
    await player.hold((15, 11), (19, 7))
    await player.let_go()
    await expect(player.map.get_by_role("list", name="At risk")).to_contain_text(re.compile(r"! Neutral:\s+Clerk"))
    assert await findings(player.page) == []
    await player.seat.settled()
    await player.press("Throw")
    await expect(spectator.surface.locator(".blast").first).to_be_attached()

    await player.page.reload()
    await expect(player.map.get_by_label("Fire mode")).to_have_value("burst")


@HANDS
async def test_panning_and_zooming_keep_the_map_under_the_hand_and_move_nobody(visit, links, table, hand, device):
    player = await mina(visit, links, hand, **device)
    goal = await player.on_screen((7, 7))
    await player.hold((6, 4), (7, 7))
    await player.let_go()
    assert dist(await player.on_screen((6, 4)), goal) < 2

    kestrel, metre = await player.on_screen((4, 8)), await player.metre()
    await player.zoom_in((4, 8))
    assert dist(await player.on_screen((4, 8)), kestrel) < 2
    assert await player.metre() == pytest.approx(2 * metre, rel=0.02)
    assert list(place_of(table, "kestrel")) == [4, 8]


async def test_a_double_tap_opens_a_door_once_and_a_prompt_leaves_the_scale_alone(visit, links, table):
    await table.command("move", thing="kestrel", to=[9, 8])
    await table.command("override", target="kestrel", field="reactions", value="ask")
    player = await mina(visit, links, Fingers, **PHONE | {"width": 360, "height": 560})
    await player.page.mouse.dblclick(*await player.reach((10, 8.6)), delay=60)
    await expect(player.token("Runner")).to_be_visible()
    await player.seat.settled()
    await expect(player.surface.get_by_role("img", name="Door, open")).to_be_attached()
    await expect(player.status).to_contain_text("Kestrel")

    metre = await player.metre()
    await table.command("attack", attacker="runner", target="kestrel", weapon="submachine-gun")
    await player.seat.press(re.compile("^Do not react"))
    await expect(player.seat.prompt).to_have_count(0)
    assert await player.metre() == pytest.approx(metre, rel=0.1)


async def test_a_move_that_is_too_far_waits_and_offers_running(visit, links, table):
    await table.command("combat.start", combatants=["kestrel", "anvil"])
    await table.command("move", thing="kestrel", to=[1, 3])
    player = await mina(visit, links)
    await player.hold((1, 3), (8, 13))
    await expect(player.surface).to_contain_text(re.compile(r"2\.\d m too far"))
    await player.let_go()
    await expect(player.map.get_by_role("button", name="Move here")).to_be_disabled()
    await player.press("Roll Running")
    await expect(player.seat.entry("Kestrel rolls Running")).to_be_visible()
    assert list(place_of(table, "kestrel")) == [1, 3]


async def test_moving_doors_and_attacks_by_keyboard(visit, links, table):
    player = await mina(visit, links)

    async def keys(*names):
        for name in names:
            await player.page.keyboard.press(name)

    await player.surface.focus()
    await keys("Space", *["ArrowRight"] * 5, "Space")
    await arrives(table, "kestrel", (9, 8))
    await keys("n")
    await expect(player.map).to_contain_text("Door, shut")
    await keys("Enter")
    await expect(player.token("Runner")).to_be_visible()
    await keys("n", "n", "Enter")
    await expect(player.status).to_contain_text("Runner")
    await keys("Tab", "Enter")
    await expect(player.seat.entry("Kestrel attacks Runner")).to_be_visible()
    await expect(player.surface).to_be_focused()


async def test_anyone_measures_and_points_and_the_gm_looks_through_the_partys_eyes(visit, links, table):
    gm, spectator = Mouse(await visit(links["gm"])), Mouse(await visit(links["spectator"]))
    await spectator.press("Measure")
    await spectator.hold((4, 8), (7, 4))
    await spectator.let_go()
    await expect(spectator.status).to_have_text("5 m")
    await spectator.press("Point")
    await spectator.tap((7, 4))
    await expect(gm.map).to_contain_text("points at 7 m across, 4 m down")

    await table.command("door.set", door="gate", open=True)
    await table.command("door.set", door="gate", open=False)
    await expect(gm.token("Boss")).to_be_visible()
    await gm.press("Party's eyes")
    for seat in (gm, spectator):
        await expect(seat.token("Guard")).to_have_accessible_name("Guard, Foe, Last seen here")
        await expect(seat.token("Boss")).to_have_count(0)
    assert await findings(gm.page) == []

    await gm.tap((3, 12))
    await gm.seat.press("Sheet")
    await expect(gm.seat.sheet.get_by_role("heading", level=2)).to_have_text("Anvil")

    await gm.seat.press("Start a fight")
    for name, ticked in {"Kestrel": True, "Guard": True, "Clerk": False}.items():
        await expect(gm.seat.dialog.get_by_role("checkbox", name=name)).to_be_checked(checked=ticked)


async def test_the_form_of_an_attack_asks_for_no_metres(visit, links, table):
    await table.command("door.set", door="gate", open=True)
    player = await mina(visit, links)
    await player.seat.press("Attack Guard")
    await expect(player.seat.dialog.get_by_role("status")).to_contain_text(re.compile(r"range of 14[.\d]* m"))
    await expect(player.seat.dialog.get_by_label("Distance (m)")).to_have_count(0)


async def test_the_maps_script_is_fetched_only_once_there_is_a_map(visit, links):
    gm = await visit(links["gm"])
    await gm.settled()
    await expect(gm.page.get_by_role("button", name="Map", exact=True)).to_be_visible()
    assert not any("/map-" in url for url in gm.requests)
    async with Client(links["gm"]) as table:
        await table.command("map.set", width=10, height=10)
    await expect(Mouse(gm).surface).to_be_visible()
    assert any("/map-" in url for url in gm.requests)
