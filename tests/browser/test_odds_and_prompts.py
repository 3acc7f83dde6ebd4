"""What the attack form and the prompts say before a press is what the press then does."""

import re

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Presses a button in the same task as the change that drew it, as a thumb already on its way down would.
PRESS_WHATEVER_COMES = """region => new Promise(done => {
    const root = region.getRootNode();
    new MutationObserver((_, watcher) => {
        if (region.isConnected) return;
        watcher.disconnect();
        root.querySelector(".choices button").click();
        done();
    }).observe(root, { childList: true, subtree: true });
    region.querySelector(".choices button").click();
})"""


async def test_the_attack_form_shows_who_a_grenade_reaches_and_what_gets_through_a_suit(links, gm, player):
    async with Client(links["gm"]) as table:
        for near in ("patch", "lookout"):
            await table.command("distance.set", first="leader", second=near, metres=1)
        await table.command("override", target="kestrel", field="points_prompt", value="never")

    await player.press("Attack Cell Leader")
    await player.fill({"Weapon": "Grenade", "Distance (m)": 5})
    in_reach = player.dialog.get_by_role("rowheader")
    await expect(in_reach).to_have_text([re.compile(each) for each in ("Cell Leader", r"Kestrel\s+Thrower", "Patch")])
    await expect(player.dialog).to_contain_text("The blast can catch Kestrel at 5 m, Patch at 1 m.")
    await expect(player.dialog).to_contain_text(re.compile(r"D against 3.*at a range of 5 m", re.DOTALL))
    await expect(player.dialog.get_by_label("Guess their full points")).to_be_visible()
    await player.dialog.get_by_role("combobox", name="Nearby").select_option(label="Patch")
    await player.fill({"Distance (m)": 20, "Patch": 20})
    await expect(in_reach).to_have_text(["Cell Leader"])
    await expect(player.dialog).not_to_contain_text("can catch")
    await player.submit()
    await expect(gm.entry("Patch is taken to be 20 m from Cell Leader")).to_be_visible()
    await expect(gm.entry(re.compile("Cell Leader is (hit|clear)"))).to_be_visible()
    await expect(gm.card("Patch")).to_contain_text("Unhurt")

    await gm.select("Anvil")
    await gm.press("Attack Stolen Landmate")
    odds = gm.dialog.get_by_role("status").filter(has_text="to hit")
    await expect(odds).to_contain_text(re.compile(r"\d%\s+to get through, and then Hit Points fall by about \d"))
    await expect(odds).not_to_contain_text(re.compile("Operational|Pilot"))


async def test_a_prompt_prices_its_choices_and_takes_only_what_was_meant_for_it(links, player):
    async with Client(links["gm"]) as table:
        await table.command("override", target="kestrel", field="chi", value=2)
        for skill in ("search", "stealth"):
            await table.command("roll.request", skill=skill, characters=["kestrel"])
        await expect(player.prompt).to_have_count(2)
        first = player.prompt.first
        await player.fill({"Chi": True}, first)
        await expect(first.get_by_role("button", name="Roll")).to_be_enabled()

        await first.evaluate(PRESS_WHATEVER_COMES)

        await player.enter("ready")
        await expect(player.entry("ready")).to_be_visible()
        await expect(player.entry("rolls Search")).to_contain_text("Chi")
        await expect(player.entry("rolls Stealth")).to_have_count(0)
        await player.press(re.compile("^Roll"), player.prompt)
        await expect(player.entry("rolls Stealth")).to_be_visible()
        await expect(player.entry("rolls Stealth")).not_to_contain_text("Chi")

        await table.command("override", target="gunman-1", field="attributes.instincts", value=9)
        await table.command("combat.start", combatants=["gunman-1", "kestrel"])
        gun = next(iter(table.state["characters"]["gunman-1"]["weapons"]))
        await table.command("attack", attacker="gunman-1", target="kestrel", weapon=gun)
        await expect(player.prompt.get_by_role("button")).to_have_text(
            [
                re.compile(r"Full Dodge.*to be hit\s+Takes all your actions", re.DOTALL),
                re.compile(r"Do not react.*Takes no action", re.DOTALL),
                re.compile(r"Dodge.*Takes 1 action, and leaves 1 at -1D", re.DOTALL),
            ]
        )
