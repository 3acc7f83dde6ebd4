"""The printed sheet and the recap."""

import re

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client
from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.values.limits import MAX_NOTE

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x> *Boss*"


async def pages_of(gm, name):
    """How many its sheet takes on A4 and on Letter."""
    await gm.select(name)
    await gm.press("Print", gm.sheet)
    await expect(gm.page.locator("d6-paper-sheet h1")).to_have_text(name)
    pdfs = [await gm.page.pdf(format=paper) for paper in ("A4", "Letter")]
    return [len(re.findall(rb"/Type /Page\b", pdf)) for pdf in pdfs]


async def test_the_simplest_sheet_takes_one_page_and_the_fullest_two(gm, links):
    book = rulebook()
    everything = {
        "skills": dict.fromkeys(book.skills, 2),
        "traits": dict.fromkeys(book.traits, 1),
        "moves": list(book.moves),
        "weapons": {id: {"model": id} for id in book.weapons},
        "gear": dict.fromkeys((*book.gear, *book.ammunition), 2),
        "implants": {id: {"model": id} for id in book.implants},
        "notes": (f"{MARKUP} owes me for the job at the docks. " * 100)[:MAX_NOTE],
        "gm_notes": "A double agent",
    }
    async with Client(links["gm"]) as table:
        await table.command("character.create", name="Nobody")
        for field, value in everything.items():
            await table.command("override", target="anvil", field=field, value=value)

    assert await pages_of(gm, "Nobody") == [1, 1]
    assert await pages_of(gm, "Anvil") == [2, 2]
    paper = gm.page.locator("d6-paper-sheet")
    await expect(paper).to_be_hidden()
    await gm.page.emulate_media(media="print")
    await expect(gm.sheet).to_be_hidden()
    await expect(paper.get_by_text(MARKUP)).to_be_visible()
    await expect(paper).not_to_contain_text("double agent")


async def test_the_recap_tells_who_fell_by_the_names_that_spectators_knew(gm, links):
    async with Client(links["gm"]) as table:
        await table.command("session.start")
        await table.command("override", target="leader", field="mask", value=MARKUP)
        await table.command("combat.start", combatants=["kestrel", "leader", "lookout"])
        for target in ("leader", "lookout"):
            await table.command("damage", target=target, amount=500)
        await table.command("damage", target="kestrel", amount=500)
        await table.command("undo")
        await table.command("combat.end")
        await table.command("remove", target="leader")
        await table.command("session.end", points=3)
    await expect(gm.entry("session 1 ends")).to_be_visible()

    await gm.press("Recap")
    story = gm.dialog.get_by_role("article", name="Story")
    await expect(story.get_by_role("heading")).to_have_text(["The fight", "Who fell", "Rewards"])
    await expect(story).to_contain_text(f"Of their foes: {MARKUP} (")
    await expect(story).to_contain_text("Everyone earned 3 Character Points.")
    await expect(story).not_to_contain_text(re.compile("Cell Leader|Sniper|Kestrel"))
    assert r"\<img src=x\> \*Boss\*" in (await gm.download("Download")).read_text()
