"""The companion system's actors and tokens, in a world whose settings are all as Foundry leaves them."""

import pytest
from playwright.async_api import expect

from foundry.world import user_id
from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")
HOSTILE, NEUTRAL, FRIENDLY = -1, 0, 1
NONE, OBSERVER, OWNER = 0, 2, 3


def players(table, character):
    return [table.state["seats"][seat]["name"] for seat in table.state["characters"][character]["owners"]]


async def test_a_player_sees_a_new_scene_and_a_diagonal_has_its_length(gm, mina):
    await gm.place("Kestrel")
    await gm.place("Cell Leader", x=-3000, y=-3000)
    await mina.target("Cell Leader")
    assert await mina.read("fake.token('Cell Leader').isVisible")
    await mina.press("Attack the target")
    await expect(mina.window("Attack").get_by_label("Distance (m)")).to_have_value("42.4")


async def test_the_gm_gets_a_distance_that_the_selected_token_cannot_see_across(gm):
    await gm.place("Kestrel", sight={"enabled": True, "range": 1})
    await gm.place("Cell Leader", x=900)
    await gm.select("Kestrel")
    await gm.target("Cell Leader")
    await gm.press("Attack the target")
    await expect(gm.window("Attack").get_by_label("Distance (m)")).to_have_value("9")


async def test_foundrys_own_dialogs_hand_characters_over(gm, mina, log_in, table):
    picker = "fake.assignable(game.user).map(({ name }) => name).sort()"
    party = sorted(each["name"] for each in table.state["characters"].values() if not each["npc"])
    await mina.shows(picker, party)

    async def set_level(character, user, level):
        await gm.run("await fake.setOwnership(...it)", [character, {user_id(user): level}])

    # Omar has never logged in, so he has no seat yet.
    await set_level("Anvil", "Omar", OWNER)
    omar = await log_in("Omar")
    await until(lambda: players(table, "anvil") == ["Omar"])
    await set_level("Kestrel", "Omar", OWNER)
    await until(lambda: players(table, "kestrel") == ["Mina", "Omar"])
    await gm.shows("fake.actor('Kestrel').flags.d6table.players.length", 2)
    await set_level("Kestrel", "Mina", OBSERVER)
    await until(lambda: players(table, "kestrel") == ["Omar"])

    await gm.run("await fake.assign(it, 'Anvil')", user_id("Mina"))
    await expect(mina.notices).to_contain_text("Anvil has a player already")

    # A character that is given up stays given up, and stays in its last player's picker.
    await table.command("character.release", character="anvil")
    await omar.shows("fake.actor('Anvil').testUserPermission(game.user, 'OWNER')", False)
    await omar.shows(picker, party)
    assert players(table, "anvil") == []

    await omar.run("await fake.openSheet(fake.actor('Anvil'))")
    await omar.press("Play Anvil", omar.window("Anvil"))
    await until(lambda: players(table, "anvil") == ["Omar"])


async def test_a_landmate_is_on_its_pilots_side(gm, table):
    ours = table.state["landmates"]["guges-d"]["name"]
    sides = "canvas.tokens.placeables.map(({ document }) => document.disposition)"
    for name in ("Kestrel", "Cell Leader", ours, "Stolen Landmate"):
        await gm.place(name)
    await gm.shows(sides, [FRIENDLY, HOSTILE, FRIENDLY, HOSTILE])

    # The GM's own choice stands until the side changes. A hidden pilot is not given away.
    await gm.run("await fake.token('Cell Leader').document.update({ disposition: it })", NEUTRAL)
    await table.command("override", target="rigger", field="hidden", value=True)
    await gm.shows(sides, [FRIENDLY, NEUTRAL, FRIENDLY, NEUTRAL])


async def test_a_world_from_an_earlier_version_gains_sight_and_observers(log_in, links, world):
    actor, token = "Actor.kestrel000000000", "Scene.warehouse0000000.Token.kestrel000000000"
    both = {"_id": "kestrel000000000", "name": "Kestrel"}
    world.sources[actor] = both | {
        "type": "character",
        "ownership": {user_id("Mina"): NONE},
        "flags": {"d6table": {"thing": "kestrel", "players": []}},
    }
    world.sources[token] = both | {"actorId": both["_id"], "actorLink": True}
    await (await log_in("Gail")).paste(links["gm"])
    mina = await log_in("Mina")
    await mina.shows("fake.token('Kestrel').isVisible", True)


@pytest.mark.parametrize("generation", [13, 14])
async def test_the_hud_offers_each_state_once_and_the_sheet_keeps_its_name(gm):
    offered = "fake.statusesFor({{ type: '{}' }}).map(({{ name }}) => name)"
    wounds = ["Stunned", "Wounded", "Seriously wounded", "Mortally wounded", "Dying", "Dead"]
    assert await gm.read(offered.format("character")) == wounds
    assert await gm.read(offered.format("landmate")) == ["Disabled", "Exploding", "Destroyed"]
    assert await gm.read("fake.sheets.character.id") == "d6table.D6TableSheet"
