"""Buying, selling and giving on the page: what is shown first is what happens."""

import re

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")


def row(seat, name):
    return seat.sheet.get_by_role("listitem", name=name, exact=True)


async def fund(links, money):
    async with Client(links["gm"]) as table:
        await table.command("override", target="kestrel", field="money", value=money)


async def test_the_clinic_states_each_total_first_and_a_full_body_waits_for_the_gm(gm, player, links):
    await fund(links, 1_000_000)
    async with Client(links["gm"]) as table:
        await table.command("override", target="kestrel", field="attributes.strength", value=3)
    await player.turn_to("Cybernetics")
    await expect(row(player, "Muscle Lacing")).to_contain_text(re.compile(r"Upkeep \$100 a month.*\$80,000", re.DOTALL))
    await player.press("Install Muscle Lacing")
    await expect(player.dialog).to_contain_text("costs $80,000, and leaves Kestrel $920,000")
    await player.submit()

    await player.press("Build to order")
    await expect(player.dialog).to_contain_text("costs $6,000")
    await player.fill({"Dexterity": "3D · $10,000"})
    await expect(player.dialog).to_contain_text("costs $15,000")
    await expect(player.dialog).to_contain_text("Upkeep rises by $200")
    await player.submit()
    await expect(row(player, "Cyber Arm")).to_contain_text("Dexterity 3D")

    await player.press("Build to order")
    await player.fill({"Part": "Full Body"})
    await expect(player.dialog).to_contain_text("with no refund: Cyber Arm, Muscle Lacing")
    await player.submit()
    await expect(player.sheet).to_contain_text("Waiting for the GM")
    await gm.press("Approve")
    await expect(gm.dialog).to_contain_text("costs $133,500")
    await gm.submit()

    await expect(player.sheet).to_contain_text("Optic 0 of 8")
    await expect(row(player, "Standard Optic").first).not_to_contain_text("Slots")
    await player.press("Buy Dexterity 2D")
    await expect(player.dialog).to_contain_text("costs $50,000")
    await player.submit()
    await expect(row(player, "Full Body")).to_contain_text("Dexterity 2D")


async def test_the_inventory_gives_only_to_someone_and_sells_discards_and_repays(gm, player, links):
    await fund(links, 100_000)
    async with Client(links["gm"]) as table:
        await table.command("override", target="kestrel", field="debt", value=3_000)
        await table.command("shop.buy", character="kestrel", item="tent", count=3, price=0)
    await player.turn_to("Shop")
    await player.press("Buy ORC")
    await player.go_ahead("needs the GM's approval")
    await gm.press("Decline")
    await expect(player.entry("may not buy ORC")).to_be_visible()

    await player.turn_to("Inventory")
    tent = row(player, "Tent")
    await player.press("Give", tent)
    await player.dialog.locator("footer button").click()
    await expect(player.dialog.get_by_label("Recipient", exact=True)).to_have_js_property("validity.valueMissing", True)
    await player.press("Close")
    await player.press("Sell", tent)
    await expect(player.dialog).to_contain_text("sells Tent for $75")
    await player.submit()
    await player.press("Discard", tent)
    await expect(player.dialog).to_contain_text("loses Tent for good")
    await player.submit()
    await expect(tent).to_contain_text("\N{MULTIPLICATION SIGN}1")
    await player.press("Pay off")
    await expect(player.dialog).to_contain_text("costs $3,000")
    await player.submit()
    await expect(row(player, "In hand")).to_contain_text("$97,075")
    await expect(row(player, "Debt")).to_have_count(0)
