"""The log's cards, the landmate's schematic, the menus and the next step."""

import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")


@fixture(loop_scope="session")
async def table(links):
    async with Client(links["gm"]) as gm:
        yield gm


async def test_an_exchange_is_one_card_that_opens_for_detail(gm, table):
    await table.command("character.update", character="gunman-1", reactions="never")
    await table.command("character.update", character="kestrel", points_prompt="never")
    await table.command("attack", attacker="kestrel", target="gunman-1", bonus=25)
    blow = next(entry for entry in table.log if entry["kind"] == "damage")
    card = gm.entry("Kestrel attacks Gunman 1")
    harm = f"\N{MINUS SIGN}{blow['lost']}" if blow["lost"] else f"{blow['amount']} damage"

    await expect(card.locator("summary").get_by_text(harm)).to_be_visible()
    await expect(card.get_by_role("img")).to_have_count(1)
    await expect(card.get_by_text(blow["text"])).to_be_hidden()

    await card.locator("summary").press("Enter")

    await expect(card.get_by_text(blow["text"])).to_be_visible()


async def test_the_schematic_follows_the_damage_and_the_fuse(gm, table):
    suit = table.state["landmates"]["stolen-landmate"]
    await gm.select("Stolen Landmate")
    schematic = gm.sheet.get_by_role("img", name="Schematic")

    for passed, threshold in enumerate(suit["thresholds"]):
        for hit_points, broken in [(threshold + 1, passed), (threshold, passed + 1)]:
            await table.command("override", target=suit["id"], field="hit_points", value=hit_points)
            await expect(schematic.locator(".plate.broken")).to_have_count(broken)

    await table.command("override", target=suit["id"], field="explodes_at", value=table.state["clock"]["now"] + 9)
    await expect(schematic).to_have_accessible_name(
        f"Schematic of Stolen Landmate · 3 of 3 thresholds passed · Armour {suit['armor_value']} · Pilot: Rigger"
        " · Fuse: 9 s"
    )


async def test_the_arrow_keys_reach_every_item_of_a_menu(gm):
    await gm.select("Kestrel")
    for within, name in ((gm.sheet, "More"), (gm.page, "My settings")):
        await within.get_by_role("button", name=name, exact=True).first.press("Enter")
        # XPath leaves out the menu's own button, which is in its shadow root.
        items = await within.locator("d6-menu:has(dialog[open])").locator("xpath=*[not(@disabled)]").all()
        for item in [*items[1:], items[0]]:
            await gm.page.keyboard.press("ArrowDown")
            await expect(item).to_be_focused()
        await gm.page.keyboard.press("Escape")


async def test_a_menu_works_by_keyboard_and_gets_the_focus_back(gm):
    menu = gm.page.get_by_role("button", name="Table", exact=True)
    await menu.press("Enter")
    for key in ("ArrowDown", "Enter"):
        await gm.page.keyboard.press(key)
    await expect(gm.dialog.get_by_role("heading", level=2)).to_have_text("Advance clock")

    await gm.page.keyboard.press("Escape")

    await expect(gm.dialog).to_be_hidden()
    await expect(menu).to_be_focused()


async def test_the_next_step_follows_the_evening(gm, player, table):
    large = gm.page.get_by_role("region", name="Next step").locator("button.large")
    await expect(large).to_have_text("Start a fight")
    await gm.press("Begin session 1")
    await gm.press("Wrap up")
    await gm.submit()

    await expect(large).to_have_text("Begin session 2")
    await player.press("Last session")
    await expect(player.dialog.get_by_role("heading", name="Recap")).to_be_visible()
