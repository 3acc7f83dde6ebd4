"""Tokens' art, cards, and the rows that one browser alone draws."""

import re

import pytest
from playwright.async_api import expect

from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")

API = "game.modules.get('d6table').api"
FRIENDLY, NEUTRAL, HOSTILE = 1, 0, -1


async def looks(tab, name, picture, squares, disposition):
    token = f"fake.token({name!r})?.document"
    path = picture if "/" in picture else f"modules/d6table/emblems/{picture}.svg"
    await tab.shows(
        f"[{token}].map((it) => [it?.texture.src, it?.width, it?.disposition])", [[path, squares, disposition]]
    )


async def test_tokens_follow_their_template_model_and_side_and_keep_a_chosen_picture(gm, mina, table, world):
    await table.command("landmate.create", id="van", name="Getaway", model="van")
    await table.command("cover.create", id="gate", name="Gate", model="blast-door")
    for name in ("Kestrel", "Cell Leader", "Getaway", "Gate"):
        await gm.place(name, x=1000, y=1000)
    await looks(gm, "Kestrel", "soldier-friend", 1, FRIENDLY)
    await looks(gm, "Cell Leader", "zealot-foe", 1, HOSTILE)
    await looks(gm, "Getaway", "van-neutral", 4, NEUTRAL)
    await looks(gm, "Gate", "blast-door-neutral", 1, NEUTRAL)
    assert {actor["img"].removeprefix("modules/d6table/") for actor in world.all("Actor")} <= world.files.keys()

    await table.command("override", target="leader", field="side", value="neutral")
    await table.command("override", target="leader", field="mask", value="Stranger")
    await looks(gm, "Cell Leader", "person-neutral", 1, NEUTRAL)
    await table.command("override", target="van", field="emblem", value="guges")
    await looks(gm, "Getaway", "guges-neutral", 2, NEUTRAL)
    assert await gm.read("fake.token('Getaway').center") == {"x": 1200, "y": 1200}

    await gm.select("Kestrel")
    await gm.press("Portrait")
    await gm.press("Use a picture of your own")
    await gm.run("fake.FilePicker.choose('art/kestrel.webp')")
    await looks(gm, "Kestrel", "art/kestrel.webp", 1, FRIENDLY)
    await table.command("override", target="kestrel", field="side", value="foe")
    await looks(gm, "Kestrel", "art/kestrel.webp", 1, HOSTILE)

    # A player may not browse files, but may choose an emblem, which replaces the picture.
    await mina.run("await fake.openSheet(fake.actor('Kestrel'))")
    await mina.press("Portrait", mina.window("Kestrel"))
    await expect(mina.window("Portrait").get_by_role("button", name="Soldier")).to_have_attribute(
        "aria-pressed", "true"
    )
    await expect(mina.window("Portrait")).not_to_contain_text("of your own")
    await mina.press("Robot", mina.window("Portrait"))
    await looks(gm, "Kestrel", "robot-foe", 1, HOSTILE)
    await gm.shows("fake.actor('Kestrel').img", "modules/d6table/emblems/robot-foe.svg")


async def test_an_attack_and_its_answers_are_one_card_in_the_attackers_name(gm, mina, table, world):
    await gm.place("Gunman 1")
    await table.command("override", target="wren", field="owners", value=table.state["characters"]["kestrel"]["owners"])
    for character in ("kestrel", "wren"):
        await table.command("character.update", character=character, reactions="ask", points_prompt="always")
    await table.command("combat.start", combatants=["gunman-1", "kestrel", "wren"])
    await table.command("override", target="combat", field="turn", value="gunman-1")
    weapon = next(iter(table.state["characters"]["gunman-1"]["weapons"]))
    before, spray = table.seq, {"target": "kestrel", "also": ["wren"], "mode": "spray"}
    await table.command("attack", attacker="gunman-1", weapon=weapon, distance=5, bonus=12, **spray)
    await expect(mina.card("Gunman 1 attacks")).to_have_count(1)
    await table.command("roll", character="anvil", skill="search", label="Meanwhile")
    while prompts := list(table.state["prompts"].values()):
        choices = [choice["id"] for choice in prompts[0]["choices"]]
        await table.command(
            "prompt.answer", prompt=prompts[0]["id"], choice="dodge" if "dodge" in choices else choices[-1]
        )
    exchange = [each for each in table.log if each["seq"] > before and each.get("actor") != "anvil"]
    assert len({each["seq"] for each in exchange}) > 2
    card = mina.card("Gunman 1 attacks")
    for entry in exchange:
        await expect(card).to_contain_text(entry["text"] if entry["kind"] not in ("turn", "declare") else "")
    await expect(mina.cards.last).to_contain_text("Meanwhile")
    await expect(card).not_to_contain_text("Meanwhile")
    await mina.shows("fake.thrown.length", 1 + sum("faces" in each for each in exchange))

    [message] = [each for each in world.all("ChatMessage") if "Gunman 1 attacks" in each["content"]]
    token = await gm.read(
        "[fake.token('Gunman 1').document].map(({ id, actorId, parent }) => [id, actorId, parent.id])[0]"
    )
    assert [message["speaker"][part] for part in ("alias", "token", "actor", "scene")] == ["Gunman 1", *token]


async def test_private_cards_and_hidden_combatants_are_drawn_with_nothing_sent_to_foundry(
    gm, mina, table, world, log_in
):
    omar = await log_in("Omar")
    await expect(omar.light).to_have_text("Watching")
    await table.command("combat.start", combatants=["kestrel", "lookout", "anvil"])
    await table.command("override", target="combat", field="order", value=["kestrel", "lookout", "anvil"])
    await table.command("override", target="combat", field="turn", value="lookout")
    rows = "#combat li"
    await expect(gm.page.locator(rows)).to_contain_text(["Kestrel", re.compile(r"Sniper\s+Their turn"), "Anvil"])
    await expect(mina.page.locator(rows)).to_have_text(["Kestrel", "Anvil"])
    await table.command("chat", text="Before")
    await until(lambda: "Before" in str(world.cards) and world.writes[-1]["kind"] == "setting")

    sent = len(world.heard)
    await gm.run("ui.sidebar.expanded = true; notifications.replaceChildren()")
    await mina.run(f"await {API}.roll('stealth # Creeping', {{ visibility: 'gm' }})")
    await mina.run(f"await {API}.roll('search # Peering', {{ visibility: 'blind' }})")
    await table.command("roll", character="lookout", skill="search", label="Watching")
    await expect(gm.card("Watching")).to_contain_text("Private")
    assert world.heard[sent:] == []
    await table.command("chat", text="After")
    await expect(gm.notices).to_be_empty()
    await mina.page.reload()
    for tab, secret in ((gm, ["Creeping", "Peering", "Watching"]), (mina, ["Creeping", "blind roll"]), (omar, [])):
        await expect(tab.cards).to_contain_text(["Before", *secret, "After"])
        await expect(tab.page.locator("#chat > .d6table-private")).to_have_count(len(secret))
    await expect(mina.card("blind roll").get_by_role("img")).to_have_count(0)
    assert [word for word in ("Creeping", "Peering", "Sniper", "lookout") if word in str(world.heard)] == []

    await gm.press("Reveal", gm.page.locator("#combat"))
    for tab in (gm, mina):
        await expect(tab.page.locator(rows)).to_have_text(["Kestrel", "Sniper", "Anvil"])
