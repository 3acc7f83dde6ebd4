"""The GM lets the tactician play the NPCs."""

import re

import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from browser.axe import findings
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

YARD = [
    ("map.set", {"width": 24, "height": 16, "grid": 1}),
    ("wall.add", {"kind": "low", "points": [[15, 5], [15, 8]]}),
    ("character.create", {"id": "kestrel", "name": "Kestrel", "template": "soldier", "at": [4, 8]}),
    ("squad.create", {"id": "gunman", "name": "Gunman", "template": "terrorist", "count": 3}),
    *(("move", {"thing": f"gunman-{n}", "to": [19, 4 * n]}) for n in (1, 2, 3)),
    *(("override", {"target": f"gunman-{n}", "field": "attributes.instincts", "value": 9 - n}) for n in (1, 2, 3)),
    ("override", {"target": "kestrel", "field": "armor_value", "value": 1000}),
    ("override", {"target": "kestrel", "field": "points_prompt", "value": "never"}),
    ("override", {"target": "kestrel", "field": "reactions", "value": "never"}),
    ("combat.start", {"combatants": ["kestrel", "gunman"]}),
]


@pytest.fixture
def links(blank_links):
    return blank_links


@fixture(loop_scope="session")
async def table(links):
    async with Client(links["gm"]) as gm:
        for op, args in YARD:
            await gm.command(op, **args)
        yield gm


def panel(seat):
    return seat.page.get_by_role("group", name="Tactician")


async def test_one_press_plays_the_proposal_and_another_all_npcs_up_to_the_player(table, gm, player):
    await expect(panel(gm)).to_contain_text(re.compile(r"Gunman 1 .*Kestrel.*: \d+% to "))
    await expect(panel(player)).to_have_count(0)
    assert await findings(gm.page) == []

    await panel(gm).get_by_role("button", name="Play it").dblclick()
    await expect(player.entry("Gunman 1 attacks")).to_have_count(1)
    await expect(panel(gm)).to_contain_text(re.compile(r"Gunman 2 .*% to "))

    await table.command("character.update", character="kestrel", reactions="ask")
    await gm.press("Play NPC turns")
    await expect(panel(gm)).to_contain_text("Waiting for Kestrel to answer. Play then goes on by itself.")
    await expect(panel(gm).get_by_role("button", name="Play it")).to_be_disabled()
    await player.press(re.compile(r"^Dodge \("))

    await expect(player.fight).to_contain_text("Your turn, Kestrel")
    await expect(player.entry("Gunman 3 ends their turn")).to_have_count(1)
    await expect(panel(gm)).to_have_count(0)


async def test_a_stance_for_one_or_for_the_squad_changes_the_proposal_on_a_phone(table, visit, links):
    gm = await visit(links["gm"], width=390, height=844, has_touch=True, is_mobile=True)
    stance = panel(gm).get_by_label("Stance")
    await expect(panel(gm).get_by_role("button", name="Play NPC turns")).to_be_in_viewport(ratio=1)

    await stance.select_option(label="Flee")
    await expect(panel(gm)).to_contain_text("Gunman 1 flees")
    assert table.state["characters"]["gunman-2"]["stance"] == "advance"

    await stance.select_option(label="Squad: Hold")
    await expect(stance).to_have_value("hold")
    await gm.press("Play it")
    await expect(panel(gm)).to_contain_text("Gunman 2")
    await expect(stance).to_have_value("hold")
