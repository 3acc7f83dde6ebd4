"""Preparing a scene backstage, on the same screen as the live table."""

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")


def bar(gm):
    return gm.page.get_by_role("region", name="Backstage")


def scene(gm, name):
    return gm.dialog.get_by_role("listitem", name=name, exact=True)


async def test_a_scene_is_prepared_unseen_and_goes_on_stage(gm, spectator):
    await gm.press("Scenes")
    await gm.dialog.get_by_label("Name of a new scene").fill("Rooftop")
    await gm.press("New scene")
    await expect(bar(gm)).to_contain_text("Backstage: Rooftop")
    await expect(gm.card("Kestrel")).to_be_hidden()

    await gm.press("Add squad")
    await gm.submit({"Template": "Soldier", "Name": "Zzguard", "Count": 8})
    await gm.select("Zzguard 8")
    await gm.press("Attributes", gm.sheet)
    await gm.submit({"Instincts": 6})
    await gm.press("Add cover")
    await gm.submit({"Model": "Metal Door", "Name": "Zzhatch"})
    await expect(gm.card("Zzhatch")).to_be_visible()
    await gm.page.get_by_role("button", name="Undo").click()
    await gm.go_ahead("Backstage in Rooftop")
    await expect(gm.card("Zzhatch")).to_be_hidden()

    await gm.press("Back to the table")
    await expect(gm.card("Kestrel")).to_be_visible()
    await expect(gm.card("Zzguard 1")).to_be_hidden()
    await spectator.settled()
    assert not any(word in frame for frame in spectator.frames for word in (b"Zz", b"Rooftop"))

    await gm.press("Scenes")
    await gm.press("Put on stage", scene(gm, "Rooftop"))
    await expect(spectator.card("Zzguard 8")).to_be_visible()
    await expect(spectator.card("Cell Leader")).to_be_hidden()
    await expect(spectator.card("Kestrel")).to_be_visible()


async def test_an_open_scene_follows_another_tab_and_travels_as_a_file(gm, links):
    async with Client(links["gm"]) as other:
        await other.command("encounter.save", id="roof", name="Rooftop")
        await gm.press("Scenes")
        await gm.press("Open", scene(gm, "Rooftop"))
        await other.command("character.create", encounter="roof", name="Spotter", npc=True)
        await expect(gm.card("Spotter")).to_be_visible()

        await gm.press("Scenes")
        await gm.press("More", scene(gm, "Rooftop"))
        file = await gm.download("Export", gm.dialog)
        await gm.press("Discard", gm.dialog)
        await expect(scene(gm, "Rooftop")).to_be_hidden()
        await expect(gm.page.locator("d6-backstage-bar")).to_have_count(0)

        await gm.dialog.locator("[type=file]").set_input_files(file)
        await expect(scene(gm, "Rooftop")).to_contain_text("1: Spotter")
