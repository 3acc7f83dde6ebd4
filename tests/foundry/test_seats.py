"""Getting to the table, and what is said when that fails."""

import asyncio

import pytest
from playwright.async_api import expect

from foundry.world import user_id
from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")


def seats(table):
    return {seat["user"]: seat for seat in table.state["seats"].values() if "user" in seat}


async def test_a_player_is_seated_when_the_gm_connects_and_plays_on_without_one(log_in, links, table, world):
    mina = await log_in("Mina")
    assert await mina.read("isSecureContext") is False
    gm = await log_in("Gail")
    for link, complaint in (
        ("hello", "not a d6table link"),
        (links["gm"][:-2], "does not open any table"),
        (links["spectator"], "not the GM's link"),
    ):
        await gm.paste(link)
        await expect(gm.panel.get_by_role("alert")).to_contain_text(complaint)
    assert world.settings == {}
    await gm.paste(links["gm"])
    await expect(mina.light).to_have_text("Watching")

    await gm.shows("Boolean(fake.actor('Anvil'))", True)
    await gm.run("await fake.assign(it, 'Anvil')", user_id("Mina"))
    await expect(mina.light).to_have_text("Connected")

    await gm.page.close()
    await mina.page.reload()
    await expect(mina.light).to_have_text("Connected")
    await mina.open_panel()
    await mina.say("/d6 3D # All alone")
    await mina.press("Log", mina.panel)
    await expect(mina.panel.get_by_role("log")).to_contain_text("All alone")
    assert "All alone" not in str(world.heard)

    omar = await log_in("Omar")
    await expect(omar.light).to_have_text("Waiting for a GM")
    await log_in("Gail")
    await expect(omar.light).to_have_text("Watching")
    await expect(omar.card("All alone")).to_have_count(1)
    assert [seat["name"] for seat in seats(table).values()] == ["Mina", "Omar"]


async def test_nobody_is_believed_about_who_they_are(mina, log_in, links, table, world):
    omar = await log_in("Omar")
    await expect(omar.light).to_have_text("Watching")
    overheard = next(call["data"]["digest"] for call in world.heard if "digest" in call.get("data", ()))

    def granted():
        return [call["data"]["user"] for call in world.heard if call.get("data", {}).get("type") == "granted"]

    before = len(granted())
    forged = {"type": "claim", "digest": overheard, "user": user_id("Mina"), "isGm": True}
    await omar.run("game.socket.emit('module.d6table', it)", forged)
    await until(lambda: len(granted()) > before)
    assert granted()[before:] == [user_id("Omar")]

    card = {"author": user_id("Omar"), "content": "Just words", "flags": {"d6table": {"entries": [{"text": "Forged"}]}}}
    await omar.run("await ChatMessage.createDocuments([it])", card)
    await expect(mina.cards.last).to_contain_text("Just words")

    # The card of his own roll is in his name, so Foundry lets him rewrite it.
    await omar.say("/d6 2D # Honest")
    await expect(omar.card("Honest")).to_be_visible()
    await omar.run("await game.messages.contents.at(-1).update(it)", card)
    await expect(mina.cards.last.locator(".message-content")).to_have_js_property("innerHTML", "Just words")
    await expect(mina.card("Honest")).to_have_count(0)

    await table.command("seat.revoke", seat=seats(table)[user_id("Omar")]["id"])
    await expect(omar.light).to_have_text("Not connected")
    await omar.open_panel()
    await omar.paste(links["spectator"])
    await expect(omar.light).to_have_text("Watching")


async def test_a_gm_who_revokes_their_own_link_is_still_seated_after_a_reload(log_in, server):
    key = (await asyncio.to_thread(server.create, "Second"))["gm_key"]
    gm = await log_in("Gail")
    await gm.paste(f"http://d6.test:{server.port}/#{key}")
    await expect(gm.light).to_have_text("Connected")
    await gm.run("await game.modules.get('d6table').api.command('seat.revoke', { seat: 'gm' })")
    await gm.shows(f"localStorage['d6table.passes'].includes({key!r})", False)
    await gm.page.reload()
    await expect(gm.light).to_have_text("Connected")


async def test_https_loopback_and_version_mismatches_are_explained(log_in, links, server, world):
    secure = await log_in("Gail", "https")
    await secure.paste(links["gm"])
    await expect(secure.panel.get_by_role("alert")).to_contain_text("Foundry is open over https")

    await asyncio.to_thread(server.stop)
    await secure.paste(links["gm"].replace("d6.test", "127.0.0.1"))
    await expect(secure.panel.get_by_role("alert")).to_contain_text("Safari")
    await secure.page.close()

    world.module["version"] = "0.0.1"
    world.translations.append({"D6TABLE": {"Connected": "Verbunden", "Roster": "Besetzung"}})
    gm = await log_in("Gail")
    await gm.paste(links["gm"].replace("d6.test", "127.0.0.1"))
    await expect(gm.panel.get_by_role("alert")).to_contain_text("means each person's own computer")
    await asyncio.to_thread(server.start)
    await expect(gm.panel.get_by_role("alert")).to_contain_text("This module is version 0.0.1 and the server is")
    await expect(gm.light).to_have_text("Verbunden")
    await expect(gm.panel.get_by_role("button", name="Besetzung")).to_be_visible()
