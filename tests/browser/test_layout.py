"""Everything that matters stays in sight, at every size of screen and with the longest names."""

import re
from urllib.request import urlopen

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

SPILLS = """(outer, selector) => [...outer.querySelectorAll(selector)].filter((inner) => {
    const [whole, part] = [outer.getBoundingClientRect(), inner.getBoundingClientRect()];
    return part.left < whole.left - 1 || part.right > whole.right + 1 || part.bottom > whole.bottom + 1;
}).map((inner) => inner.textContent)"""


@pytest.mark.parametrize(("width", "height"), [(360, 560), (740, 340), (390, 800), (1040, 600), (1440, 900)])
async def test_a_fight_leaves_room_for_the_sheet_the_cards_and_the_command_line(visit, links, width, height):
    player = await visit(links["invite"], width=width, height=height, has_touch=width < 1040)
    await player.join("Mina")
    await player.press("Take Kestrel")
    async with Client(links["gm"]) as gm:
        await gm.command("override", target="anvil", field="name", value="W" * 200)
        await gm.command("damage", target="anvil", amount=100)
        await gm.command("override", target="kestrel", field="attributes.instincts", value=9)
        await gm.command("combat.start", combatants=list(gm.state["characters"]))
        await gm.command("roll", character="kestrel", skill="search", difficulty=3)

    async def pane(name):
        if width < 1040:
            await player.press(name, player.page.get_by_role("navigation"))

    for button in ("End turn", re.compile("^Spend CP")):
        await expect(player.page.get_by_role("button", name=button)).to_be_in_viewport(ratio=0.9)
    assert (await player.page.locator(".middle").bounding_box())["height"] >= 190
    if width >= 1040:
        assert await player.fight.get_by_role("list").evaluate(SPILLS, "li") == []

    await pane("Roster")
    await player.card("W" * 200).scroll_into_view_if_needed()
    assert await player.card("W" * 200).evaluate(SPILLS, ".tag, .figure, button") == []

    await pane("Log")
    await player.enter("4D8")
    refusal, line = await player.page.get_by_role("alert").bounding_box(), await player.line.bounding_box()
    assert refusal["y"] + refusal["height"] <= line["y"]


async def test_nothing_that_is_served_needs_light_dark(server):
    for name in ("page.css", "main.js"):
        with urlopen(server.url + name) as response:  # noqa: ASYNC210
            assert b"light-dark(" not in response.read()


@pytest.mark.parametrize(("system", "switched"), [("light", "dark"), ("dark", "light")])
async def test_the_theme_follows_the_system_until_it_is_switched(visit, links, system, switched):
    ink = {"light": "rgb(19, 30, 35)", "dark": "rgb(224, 233, 237)"}
    seat = await visit(links["spectator"], color_scheme=system)
    await expect(seat.card("Kestrel")).to_have_css("color", ink[system])

    await seat.press("Switch between light and dark")

    await expect(seat.card("Kestrel")).to_have_css("color", ink[switched])
