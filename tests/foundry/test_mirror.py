"""The world follows the table: written once, in few writes, through any drop, and with no secret."""

import asyncio
from collections import Counter

import pytest
from playwright.async_api import expect

from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def settled(table, world, label):
    """Waits until the mirror has been all the way through what has happened so far."""
    await table.command("override", target="patch", field="name", value=label)
    await until(lambda: any(actor.get("name") == label for actor in world.all("Actor")))
    await table.command("chat", text=label)
    await until(lambda: world.settings["d6table.bookmark"]["seq"] == table.seq)


def stored_points(world, name):
    return next(actor["system"]["points"]["value"] for actor in world.all("Actor") if actor["name"] == name)


async def test_only_the_tab_with_the_lease_writes_and_another_takes_over_when_it_hangs(log_in, links, table, world):
    await table.query("lease", holder="elsewhere", seconds=60)
    for name in ("Gail", "Gus"):
        tab = await log_in(name)
        await tab.paste(links["gm"])
        await expect(tab.light).to_have_text("Connected")
    await expect((await log_in("Gail")).light).to_have_text("Connected")
    await table.command("combat.start", combatants=["kestrel", "leader"])
    await table.command("override", target="kestrel", field="wound_state", value="wounded")
    await tab.shows("game.modules.get('d6table').api.state.characters.kestrel.wound_state", "wounded")
    assert {write.get("key") for write in world.writes} == {"d6table.place"}

    await table.query("lease", holder="elsewhere", seconds=0)
    await settled(table, world, "First")
    created = Counter(uuid for write in world.writes if write.get("action") == "create" for uuid in write["changes"])
    assert set(created.values()) == {1}

    # The writer's card hangs on its way, its lease runs out, and another tab sends the same card.
    world.gate.clear()
    await table.command("roll", dice="2D", label="Twice sent")
    await until(lambda: sum("Twice sent" in str(write) for write in world.writes) > 1)
    world.gate.set()
    await settled(table, world, "Second")
    assert sum("Twice sent" in str(card) for card in world.all("ChatMessage")) == 1


async def test_a_burst_takes_a_handful_of_writes(gm, table, world):
    await table.command("override", target="anvil", field="max_body_points", value=1000)
    await settled(table, world, "Before")
    writes, cards = len(world.writes), len(world.cards)

    # Foundry is held up for the length of the burst, so the count does not depend on this machine's speed.
    world.gate.clear()
    await asyncio.gather(
        *(table.command("override", target="anvil", field="body_points", value=999 - n) for n in range(100))
    )
    await gm.shows("game.modules.get('d6table').api.state.characters.anvil.body_points", 900)
    world.gate.set()
    await until(lambda: stored_points(world, "Anvil") == 900 and world.settings["d6table.bookmark"]["seq"] == table.seq)
    assert len(world.cards) - cards == 100
    assert len(world.writes) - writes <= 8


@pytest.mark.parametrize("generation", [13])
async def test_drops_double_nothing(gm, server, table, world):
    await settled(table, world, "Before")
    await gm.run("await game.messages.contents.at(-1).delete()")

    # The GM's tab closes with a card on its way, so the bookmark is never written.
    world.gate.clear()
    await table.command("damage", target="kestrel", amount=25, label="Shrapnel")
    await until(lambda: "Shrapnel" in str(world.writes[-1]))
    await gm.page.reload()
    world.gate.set()
    await expect(gm.light).to_have_text("Connected")

    await asyncio.to_thread(server.stop)
    await expect(gm.light).to_have_text("Offline, reconnecting…")
    await gm.say("/d6 2D # While down")
    await asyncio.to_thread(server.start)
    await expect(gm.card("While down")).to_have_count(1)

    await table.command("seat.revoke", seat="spectator")
    await settled(table, world, "After")
    said = [str(card["flags"]) for card in world.all("ChatMessage")]
    assert [sum(words in card for card in said) for words in ("Shrapnel", "While down", "says: Before")] == [1, 1, 0]
    assert stored_points(world, "Kestrel") == table.state["characters"]["kestrel"]["body_points"]


async def test_no_secret_reaches_foundry_and_no_name_becomes_markup(gm, mina, table, world):
    markup = "<img src=x onerror=window.breached=1>[[1d6]]"
    await table.command("character.create", name="Hades", mask="Stranger", npc=True, body_points=7654, id="masked")
    await table.command("override", target="masked", field="gm_notes", value="a traitor")
    await table.command("landmate.create", model="guges-d", concealed=True, id="suit", name="Suit")
    await table.command("override", target="suit", field="max_hit_points", value=87654)
    await table.command("override", target="kestrel", field="name", value=markup)
    await table.command("combat.start", combatants=["lookout", "masked", "kestrel"])
    await table.command("override", target="combat", field="turn", value="lookout")
    await table.command("roll", character="lookout", skill="stealth")
    await table.command("roll", character="masked", skill="stealth", label="Masked")
    await table.command("roll", dice="3D", visibility="blind", label="Behind the screen")
    await table.command("roll", character="kestrel", skill="search", visibility="gm")
    await table.command("roll", character="kestrel", skill="search", label=markup)
    await expect(gm.notices).to_contain_text(markup)
    await expect(mina.card(markup).last).to_be_visible()
    await mina.shows(
        "game.combats.contents.map(({ turns, turn, round }) => [turns.length, turn, round])", [[2, None, 1]]
    )
    await settled(table, world, "Done")

    # The GM reads the true name on the card, which is drawn on that screen alone, and gets no notice besides.
    await expect(gm.card("Masked")).to_contain_text("Hades")
    await expect(mina.card("Masked")).to_contain_text("Stranger")
    await expect(gm.notices).not_to_contain_text("Hades rolls Stealth")
    heard = str(world.heard)
    assert "Stranger" in heard
    secrets = ("Hades", "traitor", ": 7654,", ": 7654}", " 87654", "Sniper", "lookout", "Behind the screen")
    assert [secret for secret in secrets if secret in heard] == []
    assert not any("[[" in card for card in world.cards)
    assert [await tab.read("'breached' in window || document.images.length > 0") for tab in (gm, mina)] == [
        False,
        False,
    ]
