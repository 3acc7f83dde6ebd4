"""The command line, and reading the log."""

import re

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client
from support.server import cli

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_command_line_completes_a_skill_and_charts_it_first(player, spectator):
    await player.line.fill("sear")
    await expect(player.page.get_by_role("option", name="Roll Search (4D)")).to_have_attribute("aria-selected", "true")
    await player.line.press("Tab")
    await player.line.press_sequentially("vs 3")
    chart = player.page.get_by_role("list", name="Chance by difficulty")
    await expect(chart.locator('[aria-current="true"]')).to_have_accessible_name(re.compile(r"^\d+% against 3$"))
    await player.line.press("Enter")
    await expect(spectator.entry("Kestrel rolls Search")).to_contain_text("against 3")

    await player.line.press("ArrowUp")
    await expect(player.line).to_have_value("Search vs 3")
    await player.enter("/weapon rel")
    await expect(player.dialog.get_by_role("heading", level=2)).to_have_text("Weapon reload")


async def test_a_whisper_reaches_no_one_else_even_when_its_name_is_misspelt(gm, player, spectator, everyone):
    await player.enter("@Gn the safe is open")
    await expect(player.page.get_by_text("Nothing has that name")).to_be_visible()
    await player.enter("@g")
    await player.line.press_sequentially("the safe is open\n")
    await player.enter("and empty", "GM")
    await player.enter("Nothing in here")

    await everyone(lambda seat: expect(seat.entry("Nothing in here")).to_be_visible())
    await expect(gm.entry("Mina whispers to GM")).to_contain_text(["the safe is open", "and empty"])
    assert not [frame for frame in spectator.frames if b"safe is open" in frame or b"and empty" in frame]


async def test_the_log_pages_back_filters_and_is_exported_whole(server, links, visit):
    async with Client(links["gm"]) as table:
        await table.command("chat", text="A needle")
        for number in range(450):
            await table.command("roll", dice="2D", label=f"Straw {number}")
    gm = await visit(links["gm"])

    await expect(gm.entry("Straw 449")).to_be_in_viewport()
    for _ in range(2):
        count = await gm.entry("Straw").count()
        await gm.press("Earlier")
        await expect(gm.entry("Straw")).not_to_have_count(count)
    await expect(gm.log).to_contain_text("The campaign starts here")
    assert await gm.log.locator(".caption").all_text_contents() == [f"Straw {number}" for number in range(450)]

    await gm.page.get_by_label("Show", exact=True).select_option("Talk")
    await expect(gm.log).to_contain_text("Nothing recent matches")
    await gm.press("Earlier")
    await gm.enter("A pin")
    await expect(gm.log.get_by_role("article")).to_contain_text(["A needle", "A pin"])
    await gm.page.get_by_label("Search the log").fill("pin")
    await expect(gm.log.get_by_role("article")).to_have_count(1)

    await gm.press("Sessions and files")
    export = (await gm.download("Export the table")).read_text()
    assert export == cli("table", "export", "--store", server.store, await gm.page.locator("h1").text_content()).stdout


async def test_a_new_table_offers_nothing_earlier(links, visit):
    async with Client(links["gm"]) as table:
        await table.command("roll", dice="2D", visibility="gm")
        await table.command("chat", text="Welcome")

    for who in ("gm", "spectator"):
        seat = await visit(links[who])
        await expect(seat.log).to_contain_text("The campaign starts here")
        await expect(seat.log.get_by_role("button", name="Earlier")).to_have_count(0)
