"""The GM prepares a scene on a blank grid."""

import pytest
from playwright.async_api import expect

from browser.axe import findings
from browser.battle import Mouse
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def drag(hand, start, end):
    await hand.hold(start, end)
    await hand.let_go()


def shapes(table, kind):
    return sorted(each["points"] for each in table.state["map"]["walls"].values() if each["kind"] == kind)


def npcs(table):
    return [each for each in table.state["characters"].values() if each["npc"]]


async def test_drawing_casting_and_arranging(visit, server):
    link = server.link(server.create("Blank")["gm_key"])
    gm = Mouse(seat := await visit(link))
    async with Client(link) as table:
        await seat.press("Map")
        await seat.press("Draw on a blank grid")
        await seat.press("Box")
        await drag(gm, (6.1, 2.9), (17.9, 12.2))
        await table.until(lambda: shapes(table, "wall"))
        assert shapes(table, "wall") == [[[6, 3], [18, 3], [18, 12], [6, 12], [6, 3]]]

        await seat.press("Door")
        await drag(gm, (9, 3), (10.5, 3))
        await table.until(lambda: shapes(table, "door"))
        await table.command("character.create", id="scout", name="Scout", template="cop", at=[9.75, 1.5])
        (door,) = (id for id, each in table.state["map"]["walls"].items() if each["kind"] == "door")
        await table.command("door.set", door=door, open=True)
        assert (await table.query("move.path", thing="scout", to=[9.75, 6]))["metres"] == 4.5

        await seat.press("Low wall")
        await seat.press("Line")
        for corner in [(21, 3), (24, 3), (24, 6), (27, 6)]:
            await gm.tap(corner)
        await seat.page.keyboard.press("Backspace")
        await seat.press("Finish")
        await table.until(lambda: shapes(table, "low") == [[[21, 3], [24, 3], [24, 6]]])

        await seat.press("Smoke and darkness")
        await seat.press("Thick Smoke")
        await drag(gm, (27, 3), (33, 9))
        await table.until(
            lambda: [each["situation"] for each in table.state["map"]["zones"].values()] == ["thick-smoke"]
        )

        await seat.press("Add people")
        card = gm.map.get_by_role("button", name="Terrorist")
        await expect(card).to_contain_text("Firearms 5D")
        await card.drag_to(gm.surface)
        await table.until(lambda: len(npcs(table)) == 1)
        await card.click()
        await gm.tap((15, 6))
        await table.until(lambda: len(npcs(table)) == 2)
        assert await findings(seat.page) == []

        await seat.press("Select")
        await drag(gm, (13, 4.5), (22, 14))
        await expect(gm.map).to_contain_text("2 selected")
        await seat.press("Duplicate")
        await table.until(lambda: len(npcs(table)) == 4)
        await seat.press("Neutral")
        await table.until(lambda: sorted(each["side"] for each in npcs(table)) == ["foe", "foe", "neutral", "neutral"])
        await seat.press("Remove")
        await table.until(lambda: [each["side"] for each in npcs(table)] == ["foe", "foe"])

        await drag(gm, (15, 6), (12, 9))
        await table.until(lambda: [12, 9] in [each["at"] for each in npcs(table)])
        await gm.tap((22.5, 3))
        await drag(gm, (24, 6), (24, 9))
        await table.until(lambda: shapes(table, "low") == [[[21, 3], [24, 3], [24, 9]]])
        await seat.press("Window")
        await table.until(lambda: shapes(table, "window"))
        await gm.tap((30, 6))
        await seat.page.keyboard.press("Delete")
        await table.until(lambda: not table.state["map"]["zones"])
