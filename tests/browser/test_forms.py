"""A form sends what it shows, and says beforehand what the server would say."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from browser.campaign import furnish, switch_on
from d6table_protocol.client import Client
from support.wording import jargon_in

pytestmark = pytest.mark.asyncio(loop_scope="session")

SWEEP = Path(__file__).with_name("forms.js").read_text("utf-8")


@pytest.mark.parametrize(("who", "least"), [("gm", 150), ("player", 100)])
async def test_every_form_opened_touched_put_back_and_sent(visit, links, player, who, least):
    await furnish(links["gm"])
    async with Client(links["gm"]) as table:
        await table.command("encounter.save", name="Later", things=["wren"])
    seat = player
    if who == "gm":
        await player.page.goto("about:blank")
        seat = await visit(links["gm"])
        await seat.select("Kestrel")
    await expect(seat.page.get_by_role("button", name="Campaign", exact=True)).to_be_visible()

    report = await seat.page.evaluate(SWEEP, "kestrel")

    assert report["changed"] == []
    assert report["refused"] == []
    assert report["typedIds"] == []
    assert [(form, text) for form, text in report["texts"] if jargon_in(text)] == []
    assert len(report["opened"]) > least
    assert len(report["accepted"]) > 10


async def test_deploys_hidden_has_three_choices(gm, links):
    async with Client(links["gm"]) as table:
        await table.command("character.create", id="lurker", name="Lurker", npc=True, hidden=True)
        await table.command("encounter.save", name="Ambush", things=["lurker"], clear=True)
        await gm.press("All commands")
        await gm.choose_command("Encounter deploy")
        await expect(gm.dialog.get_by_label("Hidden").locator("option")).to_have_text(["As saved", "Yes", "No"])
        await gm.fill({"Encounter": "Ambush", "Hidden": "Yes"})
        await gm.submit({"Hidden": "As saved"})

    async with Client(links["gm"]) as table:
        characters = table.state["characters"].values()
        assert [each.get("hidden") for each in characters if each["name"] == "Lurker"] == [True]


async def test_a_file_that_is_edited_and_chosen_again_is_read_again(gm, links, tmp_path):
    file = tmp_path / "house.toml"
    # Unlike Playwright's own way of choosing files, this goes through the browser's test for "the same file".
    session = await gm.page.context.new_cdp_session(gm.page)

    async def choose(text, encoding):
        file.write_text(text, encoding)
        await gm.dialog.get_by_label("House content file").evaluate("input => { window.chooser = input }")
        found = await session.send("Runtime.evaluate", {"expression": "chooser"})
        await session.send("DOM.setFileInputFiles", {"objectId": found["result"]["objectId"], "files": [str(file)]})

    await gm.press("House content")
    await choose("[weapons.handgun]\nammo = -1", "utf-8")
    await expect(gm.dialog).to_contain_text("Handgun (under Weapons): Ammo must be a whole number from 0 to")
    await choose("[weapons.handgun]\nammo = 15", "utf-16")
    await expect(gm.dialog).not_to_contain_text("Ammo must be")
    await gm.submit()

    async with Client(links["gm"]) as table:
        assert table.state["house"]["catalog"]["weapons"]["handgun"]["ammo"] == 15


async def test_what_would_be_refused_is_neither_suggested_nor_offered(gm, player, links):
    async with Client(links["gm"]) as table:
        await switch_on(table)
        await table.command(
            "override", target="wren", field="owners", value=table.state["characters"]["kestrel"]["owners"]
        )
        await table.command("override", target="alternates", field="wren.busy", value=True)
        await table.command("landmate.create", id="wreck", model="guges", name="Wreck")
        await table.command("override", target="wreck", field="status", value="destroyed")

    await gm.press("Start a fight")
    await expect(gm.dialog.get_by_role("checkbox", name="Wren")).to_be_disabled()
    await expect(gm.dialog.get_by_role("checkbox", name="Wren")).not_to_be_checked()
    await gm.dialog.locator("summary").click()
    for group in ("Surprised", "Combatants"):
        await gm.dialog.get_by_role("group", name=group).get_by_label("Rigger").click()
    sent = await gm.dialog.evaluate("dialog => dialog.querySelector('d6-form').args")
    assert ("surprised" in sent, "kestrel" in sent["combatants"]) == (False, True), "a tick that went out of sight"
    await gm.press("Close")

    for command, field, refused in [("Landmate board", "Landmate", "Wreck"), ("Base propose", "Lifestyle", "Street")]:
        await player.enter(f"/{command.lower()}")
        options = player.dialog.get_by_label(field, exact=True).locator("option:disabled")
        await expect(options.filter(has_text=f"{refused} (")).to_be_attached()
        await player.press("Close")


async def test_a_form_says_what_is_missing_and_what_it_costs_and_asks_only_once(gm, player):
    await gm.press("All commands")
    await gm.choose_command("Combat start")
    await gm.dialog.locator("footer button").click()
    await expect(gm.dialog).to_contain_text("Still needed: Combatants.")
    await expect(gm.dialog.get_by_role("checkbox").first).to_be_focused()
    await expect(gm.dialog.get_by_role("alert")).to_have_count(0)

    await player.enter("/shop buy")
    await player.fill({"Item": "Handgun"})
    await expect(player.dialog.locator("footer")).to_contain_text("$400")
    await player.submit()
    await expect(player.entry("Handgun").last).to_contain_text("for $400")
