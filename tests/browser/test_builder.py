"""The character builder and the sheet, as a player in a hurry uses them."""

import re

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def open_builder(visit, links, **size):
    seat = await visit(links["invite"], **size)
    await seat.join("Mina")
    await seat.press("New character")
    return seat


def template(seat, name):
    return seat.dialog.get_by_role("group", name="Start from").get_by_role("radio", name=re.compile(f"^{name}"))


def budget(seat, name):
    return seat.dialog.get_by_role("group", name=name, exact=True)


@pytest.mark.parametrize(("width", "height"), [(360, 560), (740, 340)])
async def test_next_keeps_its_place_and_create_asks_about_unspent_dice(visit, links, width, height):
    mina = await open_builder(visit, links, width=width, height=height, has_touch=True, is_mobile=True)
    onward, create = (mina.dialog.get_by_role("button", name=name, exact=True) for name in ("Next", "Create"))
    await mina.dialog.get_by_label("Name", exact=True).fill("Vega")
    places = await onward.bounding_box(), await create.bounding_box()
    await onward.tap()
    for attribute in ("Strength", "Dexterity", "Constitution", "Knowledge", "Instincts", "Presence") * 2:
        await mina.press(f"Raise {attribute}")
    await expect(mina.dialog.get_by_role("status")).to_contain_text("A legal character")

    for _ in range(4):
        assert (await onward.bounding_box(), await create.bounding_box()) == places
        assert (await mina.dialog.locator(".page").bounding_box())["height"] > height / 2 - 30
        await mina.page.touchscreen.tap(places[0]["x"] + 20, places[0]["y"] + 15)
    await expect(onward).to_be_disabled()
    for each in (create, budget(mina, "Attribute dice"), budget(mina, "Money")):
        await expect(each).to_be_in_viewport(ratio=1)

    await create.tap()
    await mina.go_ahead("Skill dice: 8 of 8 unspent")
    await expect(mina.sheet.get_by_role("heading", level=2)).to_have_text("Vega")


async def test_a_draft_outlasts_a_reload_and_a_stray_tap_and_is_made_as_shown(visit, links):
    mina = await open_builder(visit, links)
    await mina.dialog.get_by_label("Name", exact=True).fill("Vega")
    await template(mina, "Cop").check()
    await expect(budget(mina, "Money")).to_contain_text("$1,000")
    await mina.dialog.get_by_role("radio", name=re.compile("^Light Cyborg")).check()
    await template(mina, "Crook").click()
    await expect(mina.question).to_contain_text("This replaces")
    await mina.page.keyboard.press("Escape")
    await expect(template(mina, "Cop")).to_be_checked()

    await mina.press("Skills", mina.dialog)
    await mina.press("Lower Streetwise")
    await mina.press("Traits", mina.dialog)
    await mina.press("Lower Hawkeye")
    await mina.press("Lower Contacts")
    await mina.press("Kit", mina.dialog)
    await mina.dialog.get_by_role("combobox", name="Armour").select_option(label="No armour")
    await mina.dialog.get_by_role("combobox", name="Weapons").select_option("handgun")
    implants = mina.dialog.get_by_role("combobox", name="Implants")
    await expect(implants.locator("[value=combat-arm]")).to_have_count(0)
    for _ in range(2):
        await implants.select_option("civilian-arm")

    await mina.page.reload()
    await mina.press("New character")
    await expect(budget(mina, "Money")).to_contain_text("$600")
    await mina.press("Create", mina.dialog)
    await expect(mina.sheet.get_by_role("heading", level=2)).to_have_text("Vega")
    async with Client(links["gm"]) as table:
        (vega,) = (each for each in table.state["characters"].values() if each["name"] == "Vega")
    assert (vega["money"], vega.get("armor"), len(vega["parts"])) == (600, None, 2)
    assert "streetwise" not in vega["skills"]

    await mina.press("New character")
    await expect(mina.dialog.get_by_label("Name", exact=True)).to_be_empty()


async def test_the_sheet_shows_levels_rounds_and_the_suit_and_greys_what_would_be_refused(player, links):
    rifle = player.sheet.get_by_role("listitem", name="Automatic Rifle")
    await expect(rifle.get_by_role("button", name="Reload")).to_be_disabled()

    async with Client(links["gm"]) as table:
        await table.command("landmate.create", id="suit", model="guges")
        await table.command("landmate.board", character="kestrel", landmate="suit")
        for target, field, value in [
            ("kestrel", "traits", {"contacts": 2}),
            ("kestrel", "weapons.automatic-rifle.loaded", "armor-piercing"),
            ("suit", "explodes_at", 15),
        ]:
            await table.command("override", target=target, field=field, value=value)

    await expect(player.sheet.get_by_text("Contacts 2", exact=True)).to_be_visible()
    await expect(rifle).to_contain_text("Piercing")
    for text in ("0/65", "49 / 33 / 17", "Explodes in 15 s"):
        await expect(player.sheet.get_by_role("group", name="Landmate")).to_contain_text(text)
