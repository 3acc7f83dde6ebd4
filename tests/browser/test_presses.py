"""Every button, pressed twice in a hurry, and pressed again and again on a link that has stalled."""

import re
from pathlib import Path

import msgpack
import pytest
from playwright.async_api import expect

from browser.campaign import furnish
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEEP = Path(__file__).with_name("deep.js").read_text()
SWEEP = Path(__file__).with_name("sweep.js").read_text()
PAGES = "Play", "Inventory", "Shop", "Cybernetics", "Advance"


async def seated(visit, link, links, role):
    """At Kestrel's sheet by way of the link, with every module in play and an open roll."""
    seat = await visit(link.to(links["invite"]))
    await seat.join("Mina")
    await seat.press("Take Kestrel")
    await expect(seat.sheet).to_be_visible()
    await furnish(links["gm"])
    if role == "gm":
        await seat.page.goto(link.to(links["gm"]))
        await seat.select("Kestrel")
    await seat.page.evaluate(DEEP + SWEEP)
    return seat


async def start_fight(gm):
    await gm.command("override", target="kestrel", field="attributes.instincts", value=9)
    await gm.command("combat.start", combatants=["kestrel", "gunman-1", "anvil"])
    await gm.command("roll", character="kestrel", skill="search", difficulty=9)
    await gm.command("roll.request", skill="search", difficulty=3, characters=["kestrel"])


async def screens(seat, gm):
    """Shows each page of the sheet, each panel and a fight. Gives a way to show it again."""
    for page in PAGES:
        yield lambda page=page: seat.page.evaluate("(page) => sweep.show('Sheet', page)", page)
    await seat.page.evaluate("sweep.show('Campaign')")
    for panel in await seat.campaign.get_by_role("group", name="Panels").get_by_role("button").all_inner_texts():
        yield lambda panel=panel: seat.page.evaluate("(panel) => sweep.show('Campaign', panel)", panel)
    await start_fight(gm)
    yield lambda: seat.page.evaluate("sweep.show('Sheet', 'Play')")


async def undo_since(gm, seq):
    if (await gm.query("undo.next"))["seq"] > seq:
        await gm.command("undo")


def applied(frames):
    return sum(msgpack.unpackb(frame)["type"] == "done" for frame in frames)


@pytest.mark.parametrize("role", ["gm", "player"])
async def test_a_double_click_on_any_button_does_one_thing(visit, link, links, role):
    seat, doubled, done = await seated(visit, link, links, role), [], 0

    async def double_click(spot):
        await seat.page.mouse.click(**spot)
        # The worst moment for the second click: the answer is in, and the screen has changed under the pointer.
        await seat.page.evaluate("sweep.answered()")
        await seat.page.mouse.click(**spot, click_count=2)
        await seat.page.evaluate("sweep.answered()")

    async with Client(links["gm"]) as gm:
        async for show in screens(seat, gm):
            await show()
            while button := await seat.page.evaluate("sweep.next()"):
                before, seq = len(seat.frames), gm.seq
                await double_click(button["spot"])
                while spot := await seat.page.evaluate("sweep.onward()"):
                    await double_click(spot)
                count = applied(seat.frames[before:])
                doubled += [button["name"]] * (count > 1)
                done += count
                await undo_since(gm, seq)
                await show()

    assert doubled == []
    assert done > 25


@pytest.mark.parametrize("role", ["gm", "player"])
async def test_on_a_stalled_link_any_button_waits_visibly_and_queues_one_command(visit, link, links, role):
    seat, presses = await seated(visit, link, links, role), []
    async with Client(links["gm"]) as gm:
        async for show in screens(seat, gm):
            await show()
            seq = gm.seq
            link.stall()
            presses += await seat.page.evaluate("sweep.insist()")
            link.restore()
            await seat.page.evaluate("sweep.answered()")
            await undo_since(gm, seq)

    assert [each for each in presses if each["queued"] != 1 or not each["busy"]] == []
    assert len(presses) > 25


async def test_a_silent_link_shows_at_once_also_in_a_dialog_and_a_press_can_be_taken_back(visit, link, links, gm):
    player = await visit(link.to(links["invite"]))
    await player.join("Mina")
    await player.press("Take Kestrel")
    await player.press(re.compile("^Roll Search"))
    spend = player.log.get_by_role("button", name="Spend CP")
    await expect(spend).to_be_visible()

    link.stall()
    for _ in range(3):
        await spend.dispatch_event("click")
    await expect(spend).to_have_attribute("aria-busy", "true")
    await player.press(re.compile("^Roll Stealth"))
    await player.press("Attack Gunman 1")
    await expect(player.dialog.get_by_role("alert")).to_contain_text("waiting to be sent: 2")
    await player.press("Do not send", player.dialog)
    await player.press("Close")
    link.restore()

    await expect(spend).to_have_text("Spend CP (4 left)")
    await player.enter("Back again")
    await expect(gm.entry("Back again")).to_be_visible()
    await expect(gm.entry("spends a Character Point")).to_have_count(1)
    await expect(gm.entry("Stealth")).to_have_count(0)


async def test_an_attack_that_arrives_after_its_turn_is_not_made(visit, link, links):
    player = await visit(link.to(links["invite"]))
    await player.join("Mina")
    await player.press("Take Kestrel")
    async with Client(links["gm"]) as gm:
        await gm.command("override", target="kestrel", field="attributes.instincts", value=9)
        await gm.command("combat.start", combatants=["kestrel", "gunman-1"])
        await player.press("Attack Gunman 1")
        await player.fill({"Distance (m)": 10})
        await expect(player.dialog).to_contain_text("to hit")

        link.cut()
        await player.dialog.locator("footer button").click()
        while gm.state["combat"]["round"] == 1:
            await gm.command("combat.next")
        assert gm.state["combat"]["turn"] == "kestrel"
        link.restore()

        await expect(player.dialog.get_by_role("alert")).to_contain_text("The turn had moved on")
        await gm.query("modules")
        assert [entry for entry in gm.log if entry["kind"] == "attack"] == []
