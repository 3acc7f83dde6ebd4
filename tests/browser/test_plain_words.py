"""What a newcomer reads on the page is whole, true, and meant for them."""

import re

import pytest
from playwright.async_api import expect

from browser.campaign import furnish

pytestmark = pytest.mark.asyncio(loop_scope="session")

FITS = """input => {
    const pen = document.createElement("canvas").getContext("2d"), style = getComputedStyle(input);
    pen.font = `${style.fontSize} ${style.fontFamily}`;
    const room = input.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    return pen.measureText(input.placeholder).width <= room;
}"""


async def test_a_grenades_form_gives_its_range_and_leaves_out_nobody_who_is_named(player, spectator):
    await player.press("Attack Gunman 1")
    await player.fill({"Distance (m)": 15})
    odds = player.dialog.get_by_role("status")
    await expect(odds).to_contain_text(re.compile("to hit.*15 m", re.DOTALL))
    await player.fill({"Weapon": "Grenade"})
    await expect(odds).to_contain_text(re.compile("to catch them in the blast.*15 m", re.DOTALL))

    await player.dialog.get_by_role("combobox", name="Nearby (m from the target)").select_option(label="Gunman 2")
    await player.press("Attack", player.dialog)
    await expect(player.dialog.get_by_role("spinbutton", name="Gunman 2")).to_be_focused()
    await player.submit({"Gunman 2": 0})
    await expect(spectator.entry("Gunman 2").first).to_be_visible()


async def test_a_turn_that_is_lost_to_a_wound_says_so(gm, player):
    await gm.select("Kestrel")
    for field in ("max body points", "body points"):
        await gm.sheet.get_by_title(f"Override Kestrel: {field}").click()
        await gm.submit({"Value": 60})
    await gm.start_fight("Kestrel", "Gunman 1")
    await gm.press("Damage")
    await gm.submit({"Amount": 38})
    await expect(player.fight).to_contain_text("Kestrel lost the rest of this round's actions to a wound.")


async def test_no_form_shows_the_notes_for_writers_of_clients(gm):
    await gm.press("All commands")
    await expect(gm.dialog).to_contain_text("Make identical NPCs")
    await expect(gm.dialog).to_contain_text("is passed over and keeps their turn")
    await expect(gm.dialog).not_to_contain_text(re.compile("id-1|The result"))


@pytest.mark.parametrize("width", [390, 1100, 1280])
async def test_the_logs_hints_fit_their_boxes(visit, links, width):
    gm = await visit(links["gm"], width=width)
    if width < 600:
        await gm.press("Log", gm.page.get_by_role("navigation"))
    for box in (gm.page.get_by_role("searchbox", name="Search the log"), gm.line):
        await expect(box).to_be_visible()
        assert await box.evaluate(FITS), await box.get_attribute("placeholder")


async def test_a_forms_button_says_what_it_does(gm, player, links):
    await furnish(links["gm"])
    button = gm.dialog.locator("footer button")
    for panel, opener, verb in [
        ("Team base", "Grant points", "Grant points"),
        ("Player factions", "New faction", "Add"),
    ]:
        await gm.open_panel(panel)
        await gm.act(opener)
        await expect(button).to_have_text(verb)
        await gm.press("Close")

    await gm.enter("/weapon rel")
    await expect(button).to_have_text("Weapon reload")
