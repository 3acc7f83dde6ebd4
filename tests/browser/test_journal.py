"""Writing, showing and pinning pages, and portraits."""

import pytest
from playwright.async_api import expect

from support.map_files import encoded, halves

pytestmark = pytest.mark.asyncio(loop_scope="session")

PICTURE = {"name": "the-traitor.png", "mimeType": "image/png", "buffer": encoded(halves())}
MARKUP = "<img src=x onerror=alert(1)> <script>alert(2)</script> ![away](https://example.org/a.png) [go](javascript:1)"


async def open_journal(seat):
    await seat.page.get_by_role("button", name="Journal", exact=True).click()
    return seat.page.get_by_role("region", name="Journal")


async def choose_picture(seat, button):
    async with seat.page.expect_file_chooser() as chooser:
        await seat.press(button)
    await (await chooser.value).set_files(PICTURE)


async def write(seat, title, text):
    await seat.press("New page")
    await seat.page.get_by_label("Title", exact=True).fill(title)
    await (box := seat.page.get_by_label("Text", exact=True)).fill(text)
    return box


async def test_a_handout_opens_once_stays_text_and_can_be_pinned_and_taken_back(gm, player, visit, links):
    journal = await open_journal(gm)
    await write(gm, "Wanted", f"# Reward\n\n{MARKUP}\n\n" + "A long story. " * 200)
    await choose_picture(gm, "Add a picture")
    await gm.press("Preview")
    await expect(journal.get_by_role("img", name="Picture")).to_be_attached()
    await gm.press("Save")
    await expect(journal.get_by_role("article", name="Wanted")).to_contain_text("Reward")
    assert b"Wanted" not in b"".join(player.frames)

    await gm.press("Show everyone")
    late = await visit(links["spectator"], width=360, height=640)
    for seat in (player, late):
        await expect(seat.dialog).to_contain_text("<script>alert(2)</script>")
        await (picture := seat.dialog.get_by_role("img")).scroll_into_view_if_needed()
        await expect(picture).to_have_js_property("naturalWidth", 600)
        assert not [url for url in seat.requests if "example.org" in url]
    await player.page.reload()
    await expect(player.entry("shows everyone")).to_be_visible()
    await player.settled()
    await expect(player.dialog).to_be_hidden()

    await gm.page.evaluate(
        """() => document.querySelector("d6-door").client.command("map.set", {width: 30, height: 20, fog: false})"""
    )
    await open_journal(gm)
    await gm.press("Pin to the map")
    await expect(gm.page.get_by_text("Tap where")).to_be_visible()
    await gm.page.get_by_role("application").click()
    await player.page.get_by_role("img", name="Page: Wanted").click()
    await expect(player.dialog).to_contain_text("Reward")

    await open_journal(gm)
    await gm.press("Take back from all")
    await expect(player.dialog).to_contain_text("taken back")
    await expect(player.page.get_by_role("img", name="Page: Wanted")).to_have_count(0)


async def test_no_words_are_lost_to_a_reload_a_dropped_link_or_a_second_editor(gm, visit, links, link):
    player = await visit(link.to(links["invite"]))
    await player.join("Mina")
    journal = await open_journal(player)
    box = await write(player, "Diary", "Day one.")
    await player.page.reload()
    await open_journal(player)
    await expect(box).to_have_value("Day one.")
    link.cut()
    await expect(player.offline).to_be_visible()
    await player.press("Save")
    link.restore()

    await player.press("Edit")
    await box.fill("Day two.")
    theirs = await open_journal(gm)
    await theirs.get_by_role("button", name="Diary").click()
    await gm.press("Edit")
    await gm.page.get_by_label("Text", exact=True).fill("The GM was here.")
    await gm.press("Save")
    await expect(journal.get_by_role("alert")).to_contain_text("changed while you were writing")
    await player.press("Save as a new page")
    await expect(journal.get_by_role("article")).to_have_text("Day two.")
    await expect(theirs.get_by_role("article")).to_have_text("The GM was here.")
    await expect(theirs.get_by_role("button", name="Diary")).to_have_count(2)


async def test_a_players_portrait_is_on_the_gms_sheet_and_the_gms_notes_are_not_on_theirs(gm, player):
    await player.select("Kestrel")
    await player.press("Portrait")
    await choose_picture(player, "Choose a picture")
    await gm.select("Kestrel")
    await expect(gm.sheet.locator("image.portrait")).to_be_visible()
    await player.press("Remove the portrait")
    await expect(gm.sheet.locator("image.portrait")).to_have_count(0)

    notes = gm.sheet.get_by_role("group", name="GM's notes")
    await notes.get_by_role("button").click()
    await gm.submit({"Value": "Owes the mob."})
    await expect(notes).to_contain_text("Owes the mob.")
    assert b"Owes the mob" not in b"".join(player.frames)
