"""Coming back on another device, and finding a table again."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_player_picks_their_name_and_the_gm_lets_them_in(gm, player, visit, links, server):
    phone = await visit(links["invite"], width=360, height=560)
    await phone.press("Mina")
    await gm.press("Turn away")
    await expect(phone.page.get_by_role("alert")).to_contain_text("did not let you in")
    await expect(door := gm.page.get_by_role("status", name="At the door")).to_have_count(0)

    await phone.press("Mina")
    await expect(door).to_be_visible()
    await phone.page.reload()
    await expect(waiting := phone.page.get_by_role("status")).to_contain_text("Waiting for the GM")
    code = re.search(r"\d{4}", await waiting.inner_text())[0]
    await expect(door).to_contain_text(code)
    await gm.press("Let Mina in")
    await expect(phone.page.locator("d6-screen")).to_be_attached()
    await expect(player.entry("lets Mina in on another device")).to_be_visible()

    await phone.page.goto(server.url)
    await phone.page.get_by_role("link", name="ESWAT raid as Mina").click()
    await expect(phone.page.locator("d6-screen")).to_be_attached()
    await phone.page.goto(server.url)
    await phone.press("Forget ESWAT raid")
    await expect(phone.page.get_by_role("link")).to_have_count(0)


async def test_a_player_moves_their_own_seat_to_a_phone(player, visit):
    await player.press("Move to my phone")
    await expect(player.dialog.get_by_role("img", name="QR code: your seat")).to_be_visible()

    phone = await visit(await player.dialog.get_by_label("Link", exact=True).input_value())

    await expect(phone.card("Kestrel")).to_contain_text("Played by Mina")
    await expect(phone.page.get_by_role("banner")).to_contain_text("Mina")


async def test_a_link_that_no_longer_works_does_not_cost_the_one_that_does(gm, links):
    await expect(gm.card("Kestrel")).to_be_visible()
    await gm.page.goto(f"{links['gm']}x")
    await expect(gm.page.get_by_role("alert")).to_contain_text("mistyped or revoked")

    await gm.page.get_by_role("link", name="ESWAT raid as GM").click()

    await expect(gm.page.locator("d6-screen")).to_be_attached()


async def test_an_update_does_not_write_over_a_link_that_is_being_opened(gm, player):
    # The address changes a moment before `hashchange` tells of it. This holds that moment open.
    await gm.page.evaluate("history.replaceState(null, '', '#another')")

    await player.enter("Hello")

    await expect(gm.entry("Hello")).to_be_visible()
    assert await gm.page.evaluate("location.hash") == "#another"
