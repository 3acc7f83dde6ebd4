"""The page with the campaign modules off, and what each part of it gains when they are on."""

import re

import msgspec
import pytest
from playwright.async_api import expect

from browser.campaign import furnish, read_and_send
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")


def queries_of(seat):
    """The ops that the page asks from its next connection on, as they come."""
    asked = []

    def sent(frame):
        if (message := msgspec.msgpack.decode(frame))["type"] == "query":
            asked.append(message["op"])

    seat.page.on("websocket", lambda socket: socket.on("framesent", sent))
    return asked


async def outline(seat):
    """The sheet, the shop, the list of commands, a roll's form and the log's filters, as a screen reader has them."""
    await seat.turn_to("Shop")
    parts = [await seat.sheet.aria_snapshot(), await seat.page.get_by_label("Show", exact=True).aria_snapshot()]
    await seat.press("All commands")
    parts.append(await seat.dialog.aria_snapshot())
    await seat.choose_command("Roll")
    await seat.dialog.locator("summary").click()
    parts.append(await seat.dialog.aria_snapshot())
    await seat.press("Close")
    return "\n".join(parts)


async def test_with_every_module_off_the_page_shows_and_asks_nothing_of_them(player, links):
    asked = queries_of(player)
    await player.page.reload()
    await player.enter("search")
    await expect(player.entry("rolls Search")).to_be_visible()
    await player.enter("4D tn 5")
    await expect(player.entry("4D tn 5")).to_have_attribute("data-kind", "chat")
    before = await outline(player)

    assert not re.search("Campaign|Context|Karma|Dice contribute", before)
    assert "sheet" in asked
    assert {"modules", "module.panel", "roll.chances", "shop.prices"}.isdisjoint(asked)

    campaign = player.page.get_by_role("button", name="Campaign", exact=True)
    async with Client(links["gm"]) as table:
        await table.command("module.set", module="gambling")
        await player.open_panel("Gambling")
        await player.press("Sheet")
        during = await outline(player)
        await campaign.click()
        await table.command("module.set", module="gambling", on=False)
    await expect(campaign).to_be_hidden()

    assert all(word in during for word in ("Context", "Karma reroll", "Gamble"))
    assert "Base propose" not in during
    assert await outline(player) == before


async def test_in_a_burst_of_changes_a_panel_asks_little_and_keeps_its_focus(player, links):
    await furnish(links["gm"])
    asked = queries_of(player)
    await player.page.clock.install(time=0)
    await player.page.reload()
    await player.open_panel("Skill tricks")
    await player.block("To learn").get_by_role("heading").click()
    learn = player.campaign.get_by_role("button", name="Learn: Buying Successes")
    await learn.focus()
    # With the page's clock stopped, the whole burst falls within one pause between questions.
    await player.page.clock.pause_at(3600)
    before = asked.count("module.panel")

    async with Client(links["gm"]) as table:
        for points in range(30):
            await table.command("override", target="creations", field="kestrel.points", value=100 + points)
        await expect(player.entry("129")).to_be_attached()
        assert asked.count("module.panel") - before <= 1
        await player.page.clock.resume()
        await expect(player.figure("Creation", "Build points")).to_have_text("129")
        await table.command("creation.finish", character="kestrel")
    await expect(player.block("Creation")).to_be_hidden()

    await expect(learn).to_be_focused()
    assert asked.count("modules") == 1


async def test_the_command_line_rolls_against_a_target_number(player, links):
    await furnish(links["gm"])
    await expect(player.entry("4D at TN 5").get_by_role("img")).to_have_accessible_name("1 15 5 2, Supplement 7 5")
    await player.line.fill("1D tn 4")
    await expect(player.page.locator("d6-test-odds strong")).to_have_text("50%")
    await player.enter("search tn 6")
    await expect(player.entry("Kestrel rolls Search (4D) at TN 6")).to_be_visible()
    await player.enter("3D tn")
    await player.page.get_by_label("Show", exact=True).select_option("Rolls")
    await expect(player.entry("3D as an open test").locator(".verdict")).to_have_text(re.compile(r"\d"))
    await player.page.get_by_label("Show", exact=True).select_option("Campaign")
    await expect(player.entry("founds the faction")).to_be_visible()
    await expect(player.entry("open test")).to_be_hidden()


async def test_karma_is_offered_on_a_check_with_no_character_points_left(player, links):
    async with Client(links["gm"]) as table:
        await table.command("module.set", module="harmony")
        await table.command("override", target="kestrel", field="character_points", value=0)
        await table.command("roll", character="kestrel", skill="search", faces=[1, 2, 4, 3])
    await player.press("Reroll 2 failed dice (1 KP)", player.entry("rolls Search"))
    await expect(player.entry("has a new result")).to_be_visible()
    await expect(player.entry("rolls Search").first.get_by_role("button")).to_have_count(0)


async def test_the_shop_and_the_clinic_show_what_will_be_charged(player, links):
    async with Client(links["gm"]) as table:
        await table.command("module.set", module="harmony")
        await table.command("override", target="kestrel", field="money", value=50_000)
        await table.command("goods.set", item="standard-optic", index=3)
        await table.command("goods.set", item="handgun", index=2)
        await table.command("goods.set", item="leather", availability=30)
        price = (await table.query("shop.prices", character="kestrel"))["prices"]["handgun"]["price"]
    await player.turn_to("Cybernetics")
    await expect(player.sheet.get_by_role("listitem", name="Standard Optic")).to_contain_text("$15,000")
    await player.turn_to("Shop")
    await expect(player.sheet.get_by_role("listitem", name="Leather", exact=True)).to_contain_text("availability 30")
    handgun = player.sheet.get_by_role("listitem", name="Handgun", exact=True)
    await expect(handgun).to_contain_text(re.compile(rf"Street index 2.*\${price:,}", re.DOTALL))
    await player.press("Buy Handgun")
    await player.go_ahead("costs")
    await expect(player.sheet).to_contain_text(f"${50_000 - price:,}")


async def test_a_button_says_why_it_is_greyed_and_a_loss_asks_first(player, links):
    await furnish(links["gm"])
    await player.open_panel("Gambling")
    await expect(player.campaign.get_by_role("button", name="Play: 12D")).to_be_disabled()
    await expect(player.block("The house")).to_contain_text("The stake is $1,200,000")

    await player.open_panel("Mutants")
    await read_and_send(player, "Take: Skillful", {"Choice": "Stealth"}, "5 mutation points")
    await expect(player.block("Mutant")).to_contain_text("Skillful (Stealth)")
    await player.act("Finish creation")
    await player.go_ahead("unspent build points")
    await expect(player.block("Creation")).to_be_hidden()


async def test_the_clock_waits_for_the_dying_and_then_goes_on(gm, player, links):
    async with Client(links["gm"]) as table:
        for field, value in (("body_points", 0), ("character_points", 0), ("chi", 3), ("due", {"death": 60})):
            await table.command("override", target="kestrel", field=field, value=value)
        await table.command("clock.advance", hours=1)
    waiting = [seat.page.get_by_role("region", name="Time to go") for seat in (gm, player)]
    await expect(waiting[1]).to_have_text("The clock waits for an answer, with 59 minutes to go.")

    await player.press(re.compile("^Spend a Chi point"), player.prompt)
    await expect(waiting[0]).to_contain_text("49 minutes")
    await gm.press("Stop the clock here")
    await expect(waiting[1]).to_be_hidden()
    await expect(player.prompt).to_contain_text("Time has run out")


async def test_a_spectator_reads_the_tables_panels_and_has_no_buttons(player, spectator, links):
    await furnish(links["gm"])
    await expect(spectator.campaign).to_be_visible()
    await spectator.press("Team base")
    await expect(spectator.figure("Fund", "Fund")).to_have_text("$25,000")
    await expect(spectator.campaign.locator(".blocks").get_by_role("button")).to_have_count(0)


async def test_on_a_phone_a_refusal_leaves_the_command_line_clear(visit, links):
    gm = await visit(links["gm"], width=375, height=740, has_touch=True)
    await gm.press("Log", gm.page.get_by_role("navigation"))
    await gm.enter("9999D")
    refusal, line = await gm.page.get_by_role("alert").bounding_box(), await gm.line.bounding_box()
    assert refusal["y"] + refusal["height"] < line["y"]
