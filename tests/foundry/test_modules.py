"""The campaign modules inside Foundry."""

import re

import pytest
from playwright.async_api import expect

from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_player_plays_a_panel_and_the_gm_is_called_to_a_petition(gm, mina, table):
    await mina.open_panel()
    await expect(mina.panel.get_by_role("button", name="Campaign")).to_have_count(0)
    await gm.press("Modules", gm.panel)
    for name in ("Team base", "Sidekicks"):
        await gm.panel.get_by_label(name).check()
    await table.command("override", target="kestrel", field="character_points", value=10)

    await mina.press("Campaign", mina.panel)
    await mina.press("Team base", mina.panel)
    await mina.press("Pay in", mina.panel)
    await mina.panel.get_by_label("Money").fill("700")
    await mina.press("Pay in", mina.panel.get_by_role("dialog"))
    await expect(mina.panel.get_by_role("group", name="Fund")).to_contain_text("$700")
    assert table.state["modules"]["base"]["fund"] == 700

    await gm.page.keyboard.press("Escape")
    await mina.press("Sidekicks and cohorts", mina.panel)
    await mina.press("Look for one", mina.panel)
    await mina.panel.get_by_label("Waive").check()
    await mina.press("Look for one", mina.panel.get_by_role("dialog"))
    await gm.press("Approve: Kestrel", gm.prompts)
    await expect(gm.prompts).to_be_hidden()
    await expect(mina.panel.get_by_role("button", name="Build the sidekick")).to_be_visible()


async def test_a_target_number_roll_is_thrown_and_takes_karma_on_its_card(gm, mina, table):
    await table.command("module.set", module="harmony")
    await table.command("roll.tn", character="kestrel", dice="3D", tn=5, supplement=1, faces=[6, 6, 2, 1, 3, 5])
    card = mina.card("rolls 3D at TN 5")
    await expect(card.get_by_role("img")).to_have_accessible_name("14 1 3, Supplement 5")
    await mina.shows("fake.thrown", [[[None, [6, 1, 3], [6], [2]], [None, [5]]]])
    await mina.press(re.compile("^Burn 1 KP"), card)
    await mina.go_ahead("for good")
    await expect(gm.card("has a new result: 2 successes")).to_be_visible()

    await mina.open_panel()
    await mina.panel.get_by_label("Roll or say").fill("search tn 4")
    await expect(mina.panel.get_by_role("option", name="at TN 4")).to_be_visible()
    await mina.page.keyboard.press("Enter")
    await expect(gm.card("Kestrel rolls Search (4D) at TN 4")).to_be_visible()


async def test_the_chat_command_takes_a_target_number_while_a_module_is_on(gm, mina, table):
    await mina.say("/d6 4D tn 5")
    await expect(mina.notices).to_contain_text("module")

    await table.command("module.set", module="harmony")
    await mina.say("/d6 Search tn 4 # Locker #2")
    await expect(gm.card("Locker #2")).to_contain_text("Kestrel rolls Search (4D) at TN 4")
    await mina.say("/d6 3D tn # Open")
    await until(lambda: any(entry.get("label") == "Open" and entry["tn"] == 0 for entry in table.log))


async def test_an_actors_sheet_leads_to_the_build_points(gm, mina, table):
    await table.command("module.set", module="mutants")
    await table.command("creation.open", character="kestrel")
    await mina.shows("Boolean(fake.actor('Kestrel'))", True)
    await mina.run("await fake.openSheet(fake.actor('Kestrel'))")
    await mina.press("Spend them", mina.window("Kestrel"))
    await mina.press("Mutants", mina.window("Campaign"))
    await mina.press("Make a mutant (25 CP)", mina.window("Campaign"))
    await mina.go_ahead("25")
    await until(lambda: table.state["modules"]["creations"]["kestrel"]["points"] == 5)
