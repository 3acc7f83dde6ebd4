"""An attack that waits for answers, as the log and the map show it."""

import re

import pytest
from playwright.async_api import expect

from browser.battle import Mouse
from d6table_protocol.client import Client

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.whole_raid]

IS_CUT = "(name) => name.scrollWidth > name.clientWidth"


async def test_a_spray_has_no_result_until_it_is_answered_and_then_is_one_card(visit, links):
    async with Client(links["gm"]) as table, Client(links["invite"], name="Mina") as mina:
        for character in ("kestrel", "anvil"):
            await mina.command("character.take", character=character)
            await table.command("override", target=character, field="reactions", value="ask")
        await table.command("override", target="gunman-1", field="attributes.instincts", value=30)
        gm = await visit(links["gm"], width=1366, height=768)
        await expect(Mouse(gm).token("Kestrel")).to_be_visible()
        await table.command("combat.start", combatants=["gunman-1", "kestrel", "anvil", "wren", "patch", "rigger"])
        rifle = next(iter(table.state["characters"]["gunman-1"]["weapons"]))

        await table.command("attack", attacker="gunman-1", target="kestrel", also=["anvil"], weapon=rifle, mode="spray")

        card = gm.log.locator("article.exchange")
        await expect(card).to_contain_text("Taking aim")
        assert not await gm.page.locator(".shot").count()
        await expect(gm.fight.get_by_role("button", name="Next turn")).to_be_in_viewport(ratio=1)
        assert not await gm.fight.get_by_text("Gunman 1's turn").evaluate(IS_CUT)

        await mina.command("chat", text="Duck!")
        while prompts := list(table.state["prompts"].values()):
            choices = [each["id"] for each in prompts[0]["choices"]]
            if "dodge" in choices:
                await table.command("prompt.answer", prompt=prompts[0]["id"], choice="dodge")
            else:
                await table.command("prompt.skip", prompt=prompts[0]["id"])

    await expect(card.locator("summary").first).to_contain_text(re.compile(r"Kestrel\s*\+\d"))
    await expect(gm.entry("as a reaction")).to_have_count(1)
    await expect(gm.log.get_by_role("article").last).to_have_class(re.compile("exchange"))


async def test_a_map_that_loses_height_to_a_prompt_keeps_everyone_in_sight(visit, links):
    phone = await visit(links["spectator"], width=360, height=640)
    await expect(Mouse(phone).token("Anvil")).to_be_visible()

    await phone.page.set_viewport_size({"width": 360, "height": 300})

    for name in ("Anvil", "Gunman 2", "Hostage"):
        await expect(Mouse(phone).token(name)).to_be_in_viewport(ratio=0.9)
