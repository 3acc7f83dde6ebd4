"""The GM's hold on the order, the seats and the files."""

import re

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_order_is_changed_by_dragging_by_keys_and_by_menu(gm, spectator):
    def handle(name):
        return gm.fight.get_by_role("button", name=f"Move {name}")

    await gm.start_fight("Kestrel", "Anvil", "Rigger")
    await handle("Kestrel").click()
    await gm.submit()
    await expect(spectator.order.last).to_contain_text("Kestrel")

    await handle("Rigger").drag_to(handle("Kestrel"))
    await expect(gm.order).to_contain_text(["Anvil", "Kestrel", "Rigger"])

    await handle("Anvil").press("ArrowRight")
    await expect(gm.order).to_contain_text(["Kestrel", "Anvil", "Rigger"])
    await gm.page.keyboard.press("ArrowRight")
    await expect(spectator.order).to_contain_text(["Kestrel", "Rigger", "Anvil"])


async def test_a_revoked_link_shuts_its_player_out_and_the_new_one_lets_them_back(gm, player):
    await gm.press("Links")
    mina = gm.dialog.get_by_role("region", name="Mina")
    await expect(mina).to_contain_text("Online")
    await gm.press("QR code", mina)
    old_code = await mina.get_by_role("img").locator("path").get_attribute("d")
    await gm.press("Revoke", mina)
    await gm.go_ahead("Mina's link")
    await expect(player.page.get_by_role("alert")).to_contain_text("revoked")

    await expect(mina).to_contain_text("Away")
    await gm.press("QR code", mina)
    await expect(mina.get_by_role("img").locator("path")).not_to_have_attribute("d", old_code)
    await player.page.goto(await mina.get_by_label("Link").input_value())
    await expect(player.sheet).to_contain_text("Kestrel")


async def test_the_overlay_is_clear_and_shows_only_what_spectators_may_see(gm, visit, links):
    await gm.press("Links")
    link = await gm.dialog.get_by_role("region", name="Overlay").get_by_label("Link").input_value()
    await gm.press("Close")
    stream = await visit(link)
    await gm.start_fight("Kestrel", "Sniper")
    await gm.enter("3D")
    await gm.enter("9D", "GM")

    await expect(gm.entry("rolls 9D")).to_be_visible()
    await expect(stream.order).to_have_text([re.compile("Kestrel")])
    await expect(stream.page.get_by_role("status")).to_contain_text("rolls 3D")
    await expect(stream.page.get_by_role("listitem", name="Kestrel").get_by_role("meter")).to_be_visible()
    await expect(stream.page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


async def test_an_overlay_fits_a_crowd_and_stays_clear_whatever_goes_wrong(visit, links):
    async def stays_clear(saying):
        await expect(stream.page.get_by_role("alert")).to_contain_text(saying)
        await expect(stream.page.locator("main, input, d6-screen")).to_have_count(0)
        await expect(stream.page.locator("body")).to_have_css("background-image", "none")
        await expect(stream.page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")

    stream = await visit(links["spectator"].replace("#", "?overlay#"), width=1280, height=720)
    async with Client(links["gm"]) as gm:
        for number in range(25):
            await gm.command("character.create", name=f"Officer {number} of the Olympus Police", template="cop")
        await gm.command("roll", dice="4D")
        await expect(stream.page.get_by_role("status")).to_contain_text("rolls 4D")
        bars = stream.page.get_by_role("listitem")
        await expect(bars).to_have_count(30)
        for bar in await bars.all():
            await expect(bar).to_be_in_viewport(ratio=0.99)
        await gm.command("seat.revoke", seat="spectator")
    await stays_clear("revoked")
    await stream.page.reload()
    await stays_clear("does not open")

    for link in (links["gm"].replace("#", "?overlay#"), f"{links['gm']}?overlay", f"{links['invite']}?overlay"):
        await stream.page.goto("about:blank")
        await stream.page.goto(link)
        await stays_clear("its own link")
    assert not any(b"Sniper" in frame for frame in stream.frames)


async def test_the_gm_who_revokes_their_own_link_plays_on_with_the_new_one(gm, visit, links, server):
    elsewhere = await visit(links["gm"])
    await expect(elsewhere.card("Sniper")).to_be_visible()
    await gm.press("Links")
    await gm.press("Revoke", gm.dialog.get_by_role("region", name="GM (keep"))
    await gm.go_ahead("bookmark")

    await expect(elsewhere.page.get_by_role("alert")).to_contain_text("revoked")
    await expect(gm.page).to_have_url(server.link(server.keys()["gm_key"]))
    await gm.press("Close")
    await gm.enter("3D")
    await gm.page.reload()
    await expect(gm.entry("rolls 3D")).to_be_visible()


async def test_a_removed_player_cannot_type_a_name_and_come_back(gm, player):
    await gm.press("Links")
    await gm.press("Remove", gm.dialog.get_by_role("region", name="Mina"))
    await expect(gm.dialog).to_contain_text("Mina loses their seat, and with it Kestrel")
    await gm.submit()

    await player.join("Mina again")
    await expect(player.page.get_by_role("alert")).to_contain_text("does not open")


async def test_the_recap_is_the_spectators_log_until_private_entries_are_asked_for(gm, links):
    async with Client(links["gm"]) as table:
        await table.command("override", target="leader", field="mask", value="Dock worker")
        for character in ("lookout", "leader", "kestrel"):
            await table.command("roll", character=character, skill="search")
    for name in ("Sniper", "Cell Leader"):
        await expect(gm.entry(f"{name} rolls")).to_contain_text("Private")
    await expect(gm.entry("Kestrel rolls")).not_to_contain_text("Private")

    await gm.press("Recap")
    await gm.press("Full log")
    public = (await gm.download("Download")).read_text()
    assert [name in public for name in ("Dock worker rolls", "Cell Leader", "Sniper")] == [True, False, False]
    await gm.dialog.get_by_label("With private entries").check()
    await expect(gm.dialog.get_by_label("Markdown")).to_have_value(re.compile("Sniper rolls.*Cell Leader", re.DOTALL))


async def test_undo_lists_what_it_reverts_and_waits_until_it_knows_the_latest_change(gm, links):
    undo = gm.page.get_by_role("button", name="Undo")
    async with Client(links["gm"]) as table:
        await table.command("squad.create", name="Guard", count=3, body_points=20)
        await expect(undo).to_contain_text("3 things")
        await undo.click()
        await gm.go_ahead(re.compile("Guard 1.*Guard 2.*Guard 3", re.DOTALL))
        await expect(gm.card("Guard 1")).to_be_hidden()

        await table.command("damage", target="kestrel", amount=1)
        await expect(undo).to_be_enabled()
        # The page hears of the next change, and its question about it goes unanswered.
        await gm.page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
        await table.command("damage", target="anvil", amount=1)
        await expect(gm.entry("Anvil is hit")).to_be_visible()
        await expect(undo).to_be_disabled()


async def test_a_character_leaves_as_a_file_and_comes_back(gm, player):
    file = await player.download("Export", player.sheet)
    await gm.press("Sessions and files")
    await gm.press("Import a character")
    await gm.dialog.get_by_label("Character file").set_input_files(file)
    await gm.submit()

    await expect(player.card("Kestrel")).to_have_count(2)


async def test_a_limb_is_built_to_order(gm):
    await gm.select("Kestrel")
    await gm.sheet.get_by_title("Override Kestrel: money").click()
    await gm.submit({"Value": 900_000})
    await gm.turn_to("Cybernetics")

    for part, ratings in [("Cyber Arm", 4), ("Cyber Leg", 5), ("Full Body", 6)]:
        await gm.press("Build to order")
        await gm.fill({"Part": part})
        menus = gm.dialog.get_by_role("combobox")
        await expect(menus).to_have_count(1 + ratings)
        for menu in (await menus.all())[1:]:
            await menu.select_option(index=1)
        await gm.submit()
        await expect(gm.sheet.get_by_role("listitem", name=part, exact=True)).to_be_visible()


async def test_an_encounter_is_put_away_and_brought_back(gm, spectator):
    await gm.press("Scenes")
    await gm.press("Save encounter")
    await gm.submit({"Name": "Ambush", "Cell Leader": True, "Clear": True})
    await expect(spectator.card("Cell Leader")).to_be_hidden()

    await gm.press("Scenes")
    await gm.press("More", gm.dialog.get_by_role("listitem", name="Ambush"))
    await gm.press("Deploy", gm.dialog.get_by_role("listitem", name="Ambush"))
    await gm.submit()
    await expect(spectator.card("Cell Leader")).to_be_visible()


async def test_chi_ticked_for_one_character_is_not_spent_by_the_next(gm):
    await gm.select("Kestrel")
    await gm.fill({"Chi": True}, gm.sheet)
    await gm.select("Anvil")

    await expect(gm.sheet.get_by_label("Chi", exact=True)).not_to_be_checked()
    await gm.press(re.compile("^Roll Search"))
    await expect(gm.entry("Anvil rolls Search")).not_to_contain_text("Chi")
