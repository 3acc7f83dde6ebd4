"""A GM, a player and a spectator play the starter scene. Typed faces settle every roll that matters."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


def dice(entry):
    return entry.get_by_role("img")


async def override(gm, button, value):
    await gm.press(button, gm.sheet)
    await gm.submit(value)


async def test_a_check_takes_chi_before_and_a_character_point_after(player, everyone):
    await player.fill({"Difficulty": 30, "Chi": True}, player.sheet)
    await player.press(re.compile("^Roll Search 8D"))

    await everyone(lambda seat: expect(seat.entry("Kestrel rolls Search (8D)")).to_contain_text("Chi +4D"))
    await expect(dice(player.entry("rolls Search"))).to_have_accessible_name(re.compile(r"^(\d ){6}\d, Wild Die \d"))
    await expect(player.sheet.get_by_label("Chi", exact=True)).not_to_be_checked()

    for left in (5, 4, 3):
        await player.press(f"Spend CP ({left} left)")
    await everyone(lambda seat: expect(seat.entry("Kestrel spends a Character Point")).to_have_count(3))
    await expect(player.page.get_by_role("button", name="Spend CP")).to_have_count(0)


async def test_a_round_of_shooting_dodging_and_brawling(gm, player, spectator, everyone):
    await gm.allow_typed_faces()
    # Damage is the server's to roll, so this gunman is given armour that no roll gets through.
    await gm.select("Gunman 1")
    await gm.sheet.get_by_title("Override Gunman 1: armor value").click()
    await gm.submit({"Value": 1000})
    await gm.press("Settings")
    await gm.submit({"Reactions": "Never react"})
    await player.press("Settings")
    await player.submit({"Reactions": "Always ask"})
    await gm.start_fight("Kestrel", "Sniper", "Gunman 1")
    await expect(gm.order).to_contain_text(["Kestrel", "Sniper", "Gunman 1"])
    await expect(spectator.order).to_have_text([re.compile("Kestrel"), re.compile("Gunman 1")])
    await expect(player.fight).to_contain_text("Your turn, Kestrel")

    await player.press("Attack Gunman 1")
    await player.fill({"Distance (m)": 10, "Actions this round": 3})
    await expect(player.dialog.get_by_role("status")).to_contain_text(re.compile(r"\d+%\s+to hit\s+3D against 3"))
    await player.submit({"Typed faces": "4 5 6 1"})
    for seat in (gm, player, spectator):
        shot = seat.entry("Kestrel attacks Gunman 1 with Automatic Rifle (3D) at 10 m: 3 successes against 3, a hit")
        await expect(dice(shot)).to_have_accessible_name("4 5, Wild Die 6 1")
        await expect(shot).to_contain_text(re.compile("Multiple actions .2D.*Typed in", re.DOTALL))
    await player.press("End turn")

    await expect(gm.turn).to_contain_text("Sniper")
    await expect(spectator.turn).to_have_count(0)
    await gm.press("Next turn")

    await expect(gm.turn).to_contain_text("Gunman 1")
    await gm.press("Attack Kestrel")
    await gm.submit({"Typed faces": "1 1 1 4 2"})
    await expect(spectator.page.get_by_text("Waiting for Kestrel")).to_be_visible()
    await expect(player.page).to_have_title(re.compile("Answer needed"))
    await player.fill({"Typed faces": "4 5"}, player.prompt)
    await player.press(re.compile(r"^Dodge \(2D\) \d+% to be hit"))
    await everyone(lambda seat: expect(seat.entry("1 success against 2, a miss")).to_contain_text("Gunman 1 attacks"))
    await gm.press("Next turn")

    await everyone(lambda seat: expect(seat.fight).to_contain_text("Segment 2"))
    await expect(player.fight).to_contain_text("Actions left: 1 of 3")
    await player.press("Attack", player.fight)
    await player.submit({"Weapon": "Brawling", "Typed faces": "1 2 4"})
    await player.fill({"Typed faces": "5"}, player.prompt)
    await player.press(re.compile("^Spend a Character Point"))
    await everyone(lambda seat: expect(seat.entry(re.compile("Gunman 1 is hit for"))).to_have_count(2))
    await player.press("End turn")
    await everyone(lambda seat: expect(seat.fight).to_contain_text("Round 2"))

    await gm.press("End fight")
    await everyone(lambda seat: expect(seat.fight).to_be_hidden())
    assert not [frame for frame in player.frames + spectator.frames if b"Sniper" in frame or b"lookout" in frame]


async def test_a_held_turn_and_a_prompt_that_no_dialog_can_cover(gm, player, spectator):
    await gm.start_fight("Kestrel", "Gunman 1")
    await player.press("Hold")
    await expect(gm.turn).to_contain_text("Gunman 1")
    await player.press("All commands")

    await gm.press("Attack Kestrel")
    await gm.submit({"Typed faces": "1 1 1 1 2"})
    await player.press(re.compile("^Do not react"), player.page.locator("[slot=urgent]"))
    await expect(spectator.entry("0 successes against 3, a miss")).to_be_visible()

    await player.press("Close")
    await player.press("Step in: Kestrel")
    await expect(spectator.turn).to_contain_text("Kestrel")


async def test_a_landmate_is_shot_to_pieces_and_undo_puts_it_back(gm, spectator, everyone):
    def suit_shows(text):
        return everyone(lambda seat: expect(seat.card("Stolen Landmate")).to_contain_text(text))

    await gm.select("Stolen Landmate")
    await gm.press("Damage")
    await gm.submit({"Amount": 45})
    await suit_shows("45/60")
    await expect(spectator.card("Stolen Landmate").get_by_role("meter").locator("line")).to_have_count(3)

    await gm.press("Damage")
    await gm.submit({"Amount": 74, "Typed faces": "1 22222"})
    await suit_shows("Explodes in 10 s")
    await gm.press("Advance clock")
    await gm.submit({"Seconds": 10})
    await suit_shows("Destroyed")

    for change, shown in [
        ("GM advances the clock", "Exploding"),
        ("Stolen Landmate is hit for 74", "45/60"),
        ("Stolen Landmate is hit for 45", "60/60"),
    ]:
        await gm.press(re.compile(f"^Undo .*{change}"))
        await gm.go_ahead(change)
        await suit_shows(shown)
        await expect(spectator.log.locator("s").filter(has_text=change)).to_be_visible()
    await expect(spectator.card("Rigger")).to_contain_text("Unhurt")


async def test_every_screen_follows_an_override(gm, player, everyone):
    await gm.card("Kestrel").get_by_title("Override Kestrel: body points").click()
    await gm.submit({"Value": 1})

    await everyone(lambda seat: expect(seat.card("Kestrel")).to_contain_text("Mortally wounded"))
    await everyone(lambda seat: expect(seat.entry("GM overrides Kestrel: body points from")).to_contain_text("to 1."))
    await expect(player.sheet.get_by_role("button", name="Roll Search 1D")).to_be_visible()

    await gm.select("Kestrel")
    await override(gm, "Any field", {"Field": "Weapons handgun ammo", "Value": 3})
    await expect(player.sheet.get_by_role("listitem", name="Handgun")).to_contain_text("3/12")


async def test_secrets_reach_no_other_socket(gm, player, spectator):
    await gm.select("Sniper")
    await gm.press(re.compile("^Roll Stealth"))
    await gm.enter("17D", "GM")
    await player.enter("18D", "GM")
    await expect(player.entry("rolls 18D")).to_contain_text("Private")
    await player.enter("19D", "Blind")
    await expect(gm.entry(re.compile("rolls (Stealth|17D|18D|19D)"))).to_have_count(4)

    await override(gm, "Mask", {"Value": "Shadow"})
    await gm.press("Reveal")
    for seat in (player, spectator):
        await expect(seat.card("Shadow")).to_be_visible()

    def heard(seat):
        secrets = [b"Sniper", b"rolls Stealth", b"rolls 17D", b"rolls 18D", b"rolls 19D"]
        return [secret for secret in secrets if any(secret in frame for frame in seat.frames)]

    assert (len(heard(gm)), heard(player), heard(spectator)) == (5, [b"rolls 18D"], [])


async def test_a_burst_a_grenade_and_a_martial_arts_move(gm, spectator):
    await gm.select("Kestrel")
    await override(gm, "Any field", {"Field": "Moves", "Value": "Elbow Smash"})

    for attack, told in [
        ({"Mode": "Burst"}, "Burst"),
        ({"Weapon": "Grenade", "Distance (m)": 20}, "with Grenade"),
        ({"Weapon": "Martial Arts", "Move": "Elbow Smash"}, "with Elbow Smash"),
    ]:
        await gm.press("Attack Stolen Landmate")
        await gm.submit(attack)
        await expect(spectator.entry("Kestrel attacks").last).to_contain_text(told)


async def test_the_gm_asks_for_rolls_and_answers_for_an_absent_player(gm, player, spectator):
    for answerer, skill in [(player, "Search"), (gm, "Stealth")]:
        await gm.press("Ask for a roll")
        await gm.submit({"Skill": skill})
        await answerer.press(re.compile("^Roll"), answerer.prompt)
        await expect(spectator.entry(f"Kestrel rolls {skill}")).to_be_visible()
        await expect(player.prompt).to_be_hidden()
