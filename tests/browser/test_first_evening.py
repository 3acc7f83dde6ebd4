"""The starter raid, played step by step as docs/first-evening.md tells it. The dice fall as they will."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from browser.battle import Mouse

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.whole_raid]

GUIDE = (Path(__file__).parents[2] / "docs/first-evening.md").read_text()


async def settle_prompts(gm):
    await gm.settled()
    while await gm.prompt.count():
        await gm.press("Skip", gm.prompt.first)
        await gm.settled()


async def play_turn(gm, player, pressed):
    """Kestrel dodges, the Gunmen and the Rigger fire, and everyone else passes."""
    name = await gm.turn.inner_text()
    if "Kestrel" in name:
        await player.press("Full Dodge", player.fight)
        await expect(gm.turn).not_to_contain_text("Kestrel")
        pressed.add("Full Dodge")
        return
    if "Gunman" in name and "Squad attack" not in pressed:
        await gm.press("Sheet")
        await gm.press("Squad attack")
        await gm.submit({"Anvil": True})
        pressed.add("Squad attack")
    elif "Rigger" in name:
        await gm.press("Map")
        await (hand := Mouse(gm)).hold((22.5, 12), (22.5, 8.75))
        await hand.let_go()
        await hand.tap((4.5, 12))
        await hand.press("Fire")
        await expect(player.entry("attacks GUGES-D")).to_be_visible()
        pressed.add("Fire")
    await settle_prompts(gm)
    if name == await gm.turn.inner_text():
        await gm.press("Next turn")
        await gm.settled()


async def test_the_raid_from_the_first_roll_to_the_verified_dice(gm, player):
    await gm.press("Sessions and files")
    await gm.press("Start session")
    await gm.press("Close")
    await gm.press("Ask for a roll")
    await gm.submit({"Skill": "Search", "Difficulty": 3})
    await player.press(re.compile("^Roll"), player.prompt)
    await expect(gm.entry("Kestrel rolls Search")).to_be_visible()
    await settle_prompts(gm)

    await gm.press("Start a fight")
    await gm.submit()
    pressed = set()
    while await gm.fight.get_by_role("heading").inner_text() == "ROUND 1":
        await play_turn(gm, player, pressed)
    assert pressed == {"Fire", "Squad attack", "Full Dodge"}
    assert "Sniper" not in await player.page.locator("d6-screen").aria_snapshot()
    await gm.select("Sniper")
    await gm.press("Reveal")
    await expect(player.card("Sniper")).to_be_visible()
    await gm.press(re.compile("^Undo"))
    await gm.go_ahead("Sniper")
    await expect(player.card("Sniper")).to_be_hidden()
    await gm.press("End fight")
    await gm.press("Scenes")
    await gm.press(re.compile("^Put on stage"))
    await expect(player.card("Gunman 1")).to_be_hidden()

    await gm.press("Advance clock")
    await gm.submit({"Days": 1})
    await gm.press("Sessions and files")
    await gm.press("End session")
    await gm.submit()
    await player.press("Verify")
    await expect(player.dialog).to_contain_text("Verified")
    assert [name for name in pressed if f"**{name}**" not in GUIDE] == []
