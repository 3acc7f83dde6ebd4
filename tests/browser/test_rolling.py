"""Who sees a roll, what goes with it, and the buttons under it."""

import re

import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")
SPEND, REROLL, BURN = re.compile("Spend CP"), re.compile("Reroll"), re.compile("Burn 1 KP")


@fixture(loop_scope="session")
async def table(links):
    async with Client(links["gm"]) as client:
        yield client


async def give_karma(table):
    await table.command("module.set", module="gambling")
    await table.command("override", target="karma", field="kestrel.granted", value=9)


async def search(table, **args):
    """Two successes and two failed dice."""
    await table.command("roll", character="kestrel", skill="search", faces=[2, 2, 3, 4], **args)


async def tap(seat, skill):
    await seat.press(re.compile(f"^Roll {skill} "), seat.sheet)


async def test_one_visibility_serves_every_way_of_rolling_and_outlives_the_page(player, spectator):
    await player.sheet.get_by_label("Visibility").select_option(label="GM")
    await player.turn_to("Inventory")
    await player.turn_to("Play")
    await tap(player, "Search")
    await expect(player.entry("rolls Search")).to_contain_text("Private")

    await player.page.reload()
    await expect(player.sheet).to_contain_text("Only you and the GM see these rolls")
    await player.press("Odds and more options")
    await expect(player.dialog.get_by_label("Visibility")).to_have_value("gm")
    await player.press("Close")
    await player.line.fill("3D")
    await expect(player.page.get_by_role("option", name="Private: Roll 3D")).to_be_visible()
    await player.line.press("Enter")
    await expect(player.entry("rolls 3D")).to_contain_text("Private")
    await expect(player.log.get_by_role("button", name=SPEND)).to_be_visible()

    await player.page.get_by_label("Who sees it").select_option(label="Blind")
    await tap(player, "Dodge")
    await expect(player.entry("Kestrel makes a blind roll of Dodge")).to_be_visible()
    await expect(player.log.get_by_role("button", name=SPEND)).to_have_count(0)

    await player.enter("Done")
    await expect(spectator.entry("Done")).to_be_visible()
    await expect(spectator.entry(re.compile("roll"))).to_have_count(0)


async def test_presses_on_a_stalled_link_spend_once(link, links, visit, table):
    await table.command("override", target="kestrel", field="chi", value=3)
    player = await visit(link.to(links["invite"]))
    await player.join("Mina")
    await player.press("Take Kestrel")
    await search(table)
    spend = player.log.get_by_role("button", name=SPEND)
    await expect(spend).to_have_text("Spend CP (5 left)")
    await expect(player.sheet.get_by_label("Chi", exact=True)).to_be_visible()
    await expect(player.sheet.locator("[inert]")).to_have_count(0)

    link.stall()
    await spend.click()
    await expect(spend).to_have_attribute("aria-busy", "true")
    await spend.dispatch_event("click")
    await player.sheet.get_by_label("Chi", exact=True).check()
    for skill in ("Search", "Dodge"):
        await tap(player, skill)
    for _ in range(2):
        await player.enter("2D")
    link.restore()

    await expect(player.entry("Mina rolls 2D")).to_have_count(2)
    await expect(player.entry("spends a Character Point")).to_have_count(1)
    await expect(player.entry("rolls Dodge")).to_be_visible()
    await expect(player.entry(re.compile(r"Chi \+"))).to_have_text([re.compile("rolls Search")])


async def test_karma_is_offered_under_its_own_roll_and_the_log_keeps_following(player, table):
    await give_karma(table)
    for _ in range(60):
        await table.command("roll", dice="30D")
    await search(table)
    await table.command("stun.deal", character="kestrel", boxes=1)
    await expect(player.entry("to resist stun")).to_be_visible()
    await expect(player.entry("rolls Search").get_by_role("button", name=REROLL)).to_be_visible()
    await expect(player.log.get_by_role("button", name=REROLL)).to_have_count(1)

    await player.press(BURN, player.log)
    await player.go_ahead("karma pool loses 1 point for good")
    await player.press(REROLL, player.entry("has a new result"))
    await expect(player.entry("to reroll")).to_be_visible()
    # The log shrinks and grows again between two frames, as it does when buttons give way to dice.
    await player.entry("to reroll").evaluate(
        """entry => {
            entry.style.display = "none";
            entry.offsetHeight;
            entry.style.cssText = "padding-top: 200px";
        }"""
    )
    await table.command("chat", text="Still here")
    await expect(player.entry("Still here")).to_be_in_viewport()

    await player.log.hover()
    await player.page.mouse.wheel(0, -50_000)
    await expect(player.log.get_by_role("button", name="Earlier")).to_be_in_viewport()
    await table.command("chat", text="One more")
    await player.press("1 new entry")
    await expect(player.entry("One more")).to_be_in_viewport()


async def test_a_phone_shows_the_latest_roll_whatever_follows_it(visit, links, table):
    player = await visit(links["invite"], width=360, height=560, has_touch=True)
    await player.join("Mina")
    await player.press("Take Kestrel")
    await give_karma(table)
    strip = player.page.get_by_role("status", name="Log")

    await search(table, difficulty=3)
    await expect(player.page.get_by_role("button", name=SPEND)).to_be_in_viewport(ratio=1)
    for part in (strip.get_by_text("rolls Search"), strip.get_by_role("img")):
        await expect(part).to_be_in_viewport(ratio=1)

    await table.command("character.create", id="dummy", name="Dummy", npc=True)
    await table.command("character.update", character="dummy", reactions="never")
    await table.command("character.update", character="kestrel", points_prompt="never")
    await table.command("attack", attacker="kestrel", target="dummy", bonus=12)
    await expect(strip).to_contain_text("damage")
    for part in (strip.get_by_text("Kestrel", exact=True), strip.get_by_role("img")):
        await expect(part).to_be_in_viewport(ratio=1)
