"""Verifying a session's dice in the page, on plain http as on a LAN."""

import msgpack
import pytest
from playwright.async_api import expect

from browser.seat import LAN
from d6table_protocol.client import Client
from support.sealed import closed_afresh

pytestmark = pytest.mark.asyncio(loop_scope="session")


def on_the_lan(link):
    return link.replace("127.0.0.1", LAN)


async def verdict(seat, heading):
    await seat.page.reload()
    await seat.press("Verify")
    await expect(seat.dialog.get_by_role("status").locator("b")).to_have_text(heading)


async def play_a_session(gm, player):
    await gm.command("session.start")
    await gm.until(lambda: gm.state["dice"]["contributors"])
    await player.enter("4D")
    await gm.until(lambda: "faces" in gm.log[-1])
    await gm.command("roll", dice="60D", label="The door")
    await gm.command("roll", dice="2D", faces=[3, 4])
    await gm.command("roll", dice="9D", visibility="gm")
    await gm.command("damage", target="anvil", dice="3D")
    await gm.command("undo")


@pytest.fixture
def mina(visit, links):
    async def join():
        seat = await visit(on_the_lan(links["invite"]))
        await seat.join("Mina")
        await expect(seat.card("Kestrel")).to_be_visible()
        return seat

    return join


async def test_a_session_is_checked_against_the_hash_seen_before_a_reload(visit, links, mina):
    player = await mina()
    assert await player.page.evaluate("crypto.subtle") is None
    await verdict(player, "Not sealed")
    await player.press("Close")
    async with Client(links["gm"]) as gm:
        await play_a_session(gm, player)
        await verdict(player, "Sealed")
        await expect(player.dialog).to_contain_text(gm.state["dice"]["hash"])
        await gm.command("session.end")
        await expect(player.dialog.get_by_role("status")).to_contain_text("Verified")

        await verdict(player, "Verified")
        await expect(player.dialog).to_contain_text("Rolls checked: 3. Entropy from Mina.")
        await expect(player.dialog).not_to_contain_text("secret dice")
        closing = (await gm.query("dice.record", before=gm.seq + 1))["public"][-1]["seal"]["closing"]
        await expect(player.dialog).to_contain_text(closing)
        await expect(player.dialog).to_contain_text("This browser saw it when the session ended.")
        await expect(player.dialog.get_by_role("button", name="Earlier session")).to_have_count(0)
        await player.dialog.locator("summary").click()
        await expect(player.dialog.locator(".findings .tag")).to_have_text(["Typed in", "Undone"])
        luck = player.dialog.get_by_role("list", name="Luck")
        await expect(luck.get_by_role("listitem", name="Mina")).to_contain_text("against 2.7 expected")
        await expect(luck.get_by_role("listitem", name="GM")).to_contain_text("against 40.0 expected")

        latecomer = await visit(links["gm"])
        await verdict(latecomer, "Consistent")
        await expect(latecomer.dialog).to_contain_text("Session 1, secret dice")

        await gm.command("session.start")
        await expect(player.dialog).to_contain_text("Session 2")
        await player.press("Earlier session")
        await expect(player.dialog.get_by_role("status")).to_contain_text("Verified")


async def test_a_server_that_retells_the_session_is_caught(links, mina):
    player = await mina()
    async with Client(links["gm"]) as gm:
        await play_a_session(gm, player)
        await gm.command("session.end")

    def door(updates):
        return next(each for each in updates if any("label" in entry for entry in each["log"]))

    def with_another_face(updates):
        for faces in door(updates)["log"][0]["faces"], door(updates)["draws"][0]["faces"]:
            faces[0] += 1 if faces[0] % 2 else -1

    def with_another_count(updates):
        door(updates)["log"][0]["successes"] += 1

    def out_of_order(updates):
        updates.remove(moved := door(updates))
        updates.insert(-1, moved)

    def with_another_seal(updates):
        next(each["seal"] for each in updates if "seal" in each)["hash"] = "0" * 64

    def without_her_entropy(updates):
        next(each["seal"] for each in updates if "entropy" in each.get("seal", ()))["entropy"] = "0" * 16

    def without_the_seed(updates):
        updates.remove(next(each for each in updates if "seed" in each.get("seal", ())))

    def as_an_import(updates):
        next(each for each in updates if "seed" in each.get("seal", ()))["seal"] = {"lost": True}

    def with_a_roll_left_out_of_its_change(updates):
        door(updates).update(log=[], draws=[], draw=[*door(updates)["draw"][:2], []])

    def in_other_words(updates):
        door(updates)["log"][0]["text"] = "GM rolls nothing."

    def in_other_words_and_closed_afresh(updates):
        in_other_words(updates)
        closed_afresh(updates)

    lies = []

    def between(page):
        def retell(data):
            message = msgpack.unpackb(data)
            if "frames" in message.get("result", ()):
                lies[-1](updates := list(map(msgpack.unpackb, message["result"]["frames"])))
                message["result"]["frames"] = list(map(msgpack.packb, updates))
            page.send(msgpack.packb(message))

        page.connect_to_server().on_message(retell)

    await player.page.route_web_socket("**/ws", between)
    for lie, words in [
        (with_another_face, "the seed gives"),
        (with_another_count, "does not follow from its draw"),
        (lambda updates: updates.remove(door(updates)), "A roll is missing"),
        (out_of_order, "out of its place"),
        (with_another_seal, "This browser saw the hash"),
        (without_her_entropy, "The entropy that this browser gave"),
        (without_the_seed, "should have been revealed"),
        (as_an_import, "should have been revealed"),
        (with_a_roll_left_out_of_its_change, "and its draws have 0"),
        (in_other_words, "do not give its closing hash"),
        (in_other_words_and_closed_afresh, "This browser saw the closing hash"),
    ]:
        lies.append(lie)
        await verdict(player, "The dice do not verify")
        await expect(player.dialog).to_contain_text(words)


@pytest.mark.parametrize("lie", [{"faces": [1, 1, 1]}, {"text": "GM rolls nothing."}])
async def test_a_server_that_shows_one_thing_in_play_and_another_on_record_is_caught(links, mina, lie):
    def between(page):
        def show(data):
            message = msgpack.unpackb(data)
            for entry in message["log"] if message["type"] == "update" else ():
                if entry.get("label") == "The door":
                    entry |= lie
            page.send(msgpack.packb(message))

        page.connect_to_server().on_message(show)

    player = await mina()
    await player.page.route_web_socket("**/ws", between)
    await player.page.reload()
    await expect(player.card("Kestrel")).to_be_visible()
    async with Client(links["gm"]) as gm:
        await play_a_session(gm, player)
        await gm.command("session.end")
    await expect(player.entry("Game session 1 ends")).to_be_visible()

    await verdict(player, "The dice do not verify")
    await expect(player.dialog).to_contain_text("What this browser saw of changes")


async def test_what_only_the_gm_saw_in_play_is_not_missed_on_record(links, gm):
    async with Client(links["gm"]) as table:
        await table.command("session.start")
        await table.until(lambda: table.state["dice"]["contributors"])
        await table.command("character.create", id="lurker", name="Lurker", npc=True, hidden=True)
        await table.command("roll", character="lurker", dice="4D")
        await table.command("roll", dice="4D", visibility="gm")
        await table.command("session.end")
    await expect(gm.entry("Game session 1 ends")).to_be_visible()
    await verdict(gm, "Verified")


async def test_the_recap_starts_where_the_session_did(links, gm):
    async with Client(links["gm"]) as table:
        await table.command("chat", text="Beforehand")
        await table.command("session.start")
        for number in range(210):
            await table.command("chat", text=f"Line {number}")
    await expect(gm.entry("Line 209")).to_be_visible()
    await gm.press("Recap")
    await gm.press("Full log")
    await expect(gm.dialog.get_by_role("button", name="Download")).to_be_enabled()
    text = await gm.dialog.get_by_label("Markdown").input_value()
    assert ("Beforehand" in text, "Game session 1" in text, text.count("Line ")) == (False, True, 210)
