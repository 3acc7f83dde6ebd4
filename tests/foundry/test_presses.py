"""What a press in Foundry sends: once, for the moment it was made, and to those whom the roll mode names."""

import re

import pytest
from playwright.async_api import expect

from browser.link import Link
from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")
API = "game.modules.get('d6table').api"


def rolls(table):
    return [entry for entry in table.log if entry.get("faces")]


@pytest.mark.parametrize("generation", [13, 14])
async def test_every_way_of_rolling_follows_the_roll_mode(gm, mina, table, world):
    await mina.shows("Boolean(fake.actor('Kestrel'))", True)
    await mina.run("await fake.openSheet(fake.actor('Kestrel'))")
    await mina.open_panel()
    sheet, line = mina.window("Kestrel"), mina.panel.get_by_label("Roll or say")

    async def type_in_panel():
        await line.fill("3D")
        await line.press("Enter")

    ways = (
        lambda: mina.press(re.compile("Tactics"), sheet),
        type_in_panel,
        lambda: mina.say("/d6 search"),
        lambda: mina.run(f"await {API}.roll('2D')"),
    )
    for mode in ("gm", "blind"):
        await mina.set_roll_mode(mode)
        await expect(sheet.get_by_label("Visibility").first).to_have_value(mode)
        for way in ways:
            wanted = len(rolls(table)) + 1
            await way()
            await until(lambda wanted=wanted: len(rolls(table)) == wanted)
    assert all(entry["private"] for entry in rolls(table))
    await expect(mina.notices.locator("li").filter(has_text="blind roll")).to_have_count(len(ways))
    assert await mina.read("fake.thrown.length") == len(ways)

    await mina.set_roll_mode("self")
    for way, shown in zip(ways, (sheet, mina.panel, mina.notices, mina.notices), strict=True):
        await mina.notices.evaluate("(list) => list.replaceChildren()")
        await way()
        await expect(shown.get_by_text("choose a roll mode other than Self")).to_be_visible()
    refusal, window = await sheet.get_by_role("alert").bounding_box(), await sheet.bounding_box()
    assert window["x"] <= refusal["x"] <= refusal["x"] + refusal["width"] <= window["x"] + window["width"]

    # The sheet's own menu sets Foundry's mode, and the GM has nobody to hide a roll from.
    await sheet.get_by_label("Visibility").first.select_option("public")
    await mina.say("/d6 2D # In the open")
    await gm.set_roll_mode("self")
    await gm.say("/d6 5D")
    await expect(gm.card("In the open")).to_be_visible()
    await expect(gm.notices).to_contain_text("5D")
    assert len(rolls(table)) == 2 * len(ways) + 2
    assert sum(bool(card["rolls"]) for card in world.all("ChatMessage")) == 1


async def test_foundrys_controls_wait_and_count_once_on_a_stalled_link(log_in, links, server, table):
    await table.command("combat.start", combatants=["kestrel", "leader", "anvil"])
    async with Link(server.port) as link:
        gm = await log_in("Gail")
        await gm.paste(link.to(links["gm"]).replace("127.0.0.1", "d6.test"))
        order = table.state["combat"]["order"]
        await gm.shows("fake.tracker.viewed?.turn", 0)
        next_turn = gm.page.get_by_role("button", name="Next Turn", exact=True)

        link.stall()
        await next_turn.click()
        await expect(next_turn).to_have_css("opacity", "0.5")
        await expect(gm.light).to_have_text("Waiting for the server…")
        await next_turn.dispatch_event("click")
        link.restore()
        await gm.shows("fake.tracker.viewed.turn", 1)
        await expect(next_turn).to_have_css("opacity", "1")

        # A macro that is run twice counts once, and one that rolls twice does so.
        link.stall()
        for _ in range(2):
            await gm.run(f"{API}.roll('2D')")
        await gm.run(f"{API}.roll('3D'); {API}.roll('3D')")
        link.restore()
        await gm.run(f"await {API}.command('chat', {{ text: 'Done' }})")
        await until(lambda: table.log[-1].get("said") == "Done")
        assert [entry["regular"] + 1 for entry in rolls(table)[-3:]] == [2, 3, 3]
        assert sum(entry["kind"] == "roll" for entry in table.log) == 3
        assert table.state["combat"]["turn"] == order[1]

        link.stall()
        await gm.run(f"{API}.attack({{ attacker: 'leader', target: 'kestrel', distance: 5 }})")
        await table.command("combat.next")
        link.restore()
        await expect(gm.notices).to_contain_text("The turn had moved on")
        await gm.page.close()


async def test_the_question_takes_foundrys_theme_and_keeps_its_keys(gm, table):
    await table.command("override", target="kestrel", field="body_points", value=5)
    await gm.press("Undo at the table")
    await expect(gm.question).to_have_css("background-color", "rgb(12, 21, 30)")
    await gm.page.keyboard.press("Escape")
    await expect(gm.question).to_be_hidden()
    assert table.state["characters"]["kestrel"]["body_points"] == 5

    await gm.press("Undo at the table")
    await expect(gm.question).to_be_visible()
    for key in ("Tab", "Space"):
        await gm.page.keyboard.press(key)
    await until(lambda: table.state["characters"]["kestrel"]["body_points"] != 5)
    assert await gm.read("hotkeys") == []

    # A program is asked nothing.
    await table.command("override", target="kestrel", field="body_points", value=5)
    await gm.run(f"await {API}.command('undo', {{}})")
