"""A GM rehearses the starter raid."""

import re

import pytest
from playwright.async_api import expect

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.whole_raid]


def figure(gm, name):
    return gm.dialog.get_by_role("group", name=name)


def row(gm, name):
    return gm.dialog.get_by_role("row").filter(has_text=name)


async def some_fights(gm):
    await expect(gm.dialog.get_by_text(re.compile(r"Playing: [1-9]"))).to_be_visible()


async def test_the_figures_fill_in_and_a_changed_cast_shows_before_and_after(gm, player):
    await expect(player.page.get_by_role("button", name="Rehearse")).to_have_count(0)
    assert not [url for url in gm.requests if "rehearsal" in url]
    await gm.press("Rehearse")
    await some_fights(gm)
    await gm.press("Stop")
    await expect(gm.dialog).to_contain_text("Stopped after")
    await expect(figure(gm, "Friends win")).to_contain_text(re.compile(r"\d+% ±\d+"))
    await expect(row(gm, "Kestrel")).to_contain_text(re.compile(r"\d+% ±\d+"))
    await expect(gm.dialog.locator("circle.fall").first).to_be_visible()
    await expect(gm.dialog).to_contain_text("Real players fight differently")
    await gm.dialog.get_by_text("Read one fight").click()
    await expect(gm.dialog.get_by_text(re.compile(r"attacks .* with")).first).to_be_visible()

    await gm.press("One more: Rigger")
    await expect(row(gm, "Rigger (2)")).to_contain_text("%")
    await expect(figure(gm, "Friends win")).to_contain_text("was")
    await gm.press("Close")
    await expect(gm.card("Rigger (2)")).to_have_count(0)

    await gm.press("Add NPC")
    await gm.submit({"Name": "Latecomer"})
    await gm.press("Rehearse")
    await expect(row(gm, "Latecomer")).to_be_visible()
    await expect(figure(gm, "Rounds")).to_contain_text("was")


async def test_an_encounter_is_rehearsed_and_a_refusal_or_a_lost_server_is_explained(gm, server):
    await gm.press("Scenes")
    await gm.press("More")
    await gm.press("Rehearse", gm.dialog)
    for name in ("Arms Dealer", "Bodyguard", "Deckhand 1", "Deckhand 2"):
        await gm.press(f"One fewer: {name}")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("no foe in this scene is able to fight")
    await gm.press("Reset the cast")
    await some_fights(gm)
    server.stop()
    await expect(gm.dialog).to_contain_text("The connection was lost, so the rehearsal stopped")
    await expect(row(gm, "Kestrel")).to_contain_text("%")
