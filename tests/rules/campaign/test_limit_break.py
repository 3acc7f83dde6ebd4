"""Limit Break: entering the trance, what it does, and how it ends."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden


@pytest.fixture
def ana(play):
    """Her Kim has 4 KP and Running 4D, and has the first turn against a thug."""
    seat = play.join("Ana")
    play.do("module.set", module="limit-break")
    play.character("kim", owners=[seat], attributes={"instincts": 4}, skills={"running": 4, "dodge": 3})
    play.character("thug", npc=True)
    play.set("karma", kim__granted=3)
    play.do("combat.start", combatants=["kim", "thug"])
    return seat


@pytest.fixture
def trance(play, ana):
    """Kim is in one, at -2 Body Points."""
    hit(play, 42)
    play.answer("break", by=ana)


def hit(play, amount, **args):
    play.do("damage", target="kim", amount=amount, **args)
    return play["kim"].body_points


def pool(play):
    blocks = play.ask("module.panel", module="any", character="kim")["blocks"]
    figure = next(each for block in blocks for each in block.get("figures", ()) if each["name"] == "Karma pool")
    return figure["value"], figure["of"]


def buttons(play, seat):
    block = play.ask("module.panel", by=seat, module="limit-break", character="kim")["blocks"][0]
    return [each["op"] for each in block.get("actions", ())]


def petition(play, seat):
    assert play.do("limit.break", by=seat, character="kim") == {"waiting": True}
    (id,) = play.state()["modules"]["petitions"]
    return id


def test_the_last_stand_of_the_example(play, trance):
    assert pool(play) == (1, 1)
    assert hit(play, 41) == -7

    play.do("combat.end")

    assert play["kim"].wound_state == "dead"


def test_rolls_are_three_easier_and_the_first_reroll_is_free(play, ana, trance):
    result = play.do("roll", by=ana, character="kim", skill="running", difficulty=5, rolls="1 2 5, 4")
    assert (result["difficulty"], result["successes"]) == (2, 2)
    assert play.modifiers(of="difficulty") == {"Limit Break": -3}

    result = play.do("karma.reroll", by=ana, character="kim", rolls="3 2")

    assert (result["successes"], result["effect"], pool(play)) == (3, 1, (1, 1))
    with pytest.raises(AgainstRules, match="costs 2 KP"):
        play.do("karma.reroll", by=ana, character="kim")


def test_a_roll_with_no_difficulty_gains_three_dice_and_a_test_stops_at_two(play, ana, trance):
    assert play.ask("odds.check", by=ana, character="kim", skill="dodge")["dice"] == 6
    assert play.ask("odds.tn", by=ana, character="kim", skill="running", tn=4)["tn"] == 2


def test_they_fight_on_in_the_round_they_fell(play, ana, trance):
    play.do("attack", by=ana, attacker="kim", target="thug")

    assert play.log("attack")[0]["difficulty"] == 1
    assert "prone" not in play["kim"].conditions


def test_the_armour_follows_essence_and_does_not_stop_magic(play, trance):
    play.set("particulars", kim__bio_index=2)

    assert hit(play, 25) == -3
    assert hit(play, 5, kinds=["magic"]) == -8


def test_nothing_kills_or_fells_them(play, trance):
    play.set("options", pulping=True)
    hit(play, 100)
    play.do("stun.deal", character="kim", boxes=10, resist=False)
    play.do("clock.advance", hours=1, rolls="")

    assert (play["kim"].wound_state, list(play["kim"].conditions)) == ("dying", ["trance"])


@pytest.mark.parametrize(("choice", "state"), [("break", "dying"), ("keep", "dead")])
def test_it_is_offered_before_pulping(play, ana, choice, state):
    play.set("options", pulping=True)
    hit(play, 60)

    play.answer(choice, by=ana)

    assert play["kim"].wound_state == state


def test_without_the_karma_it_is_neither_offered_nor_had(play, ana):
    play.set("karma", kim__spent=2)
    hit(play, 42)

    assert (play.prompt, buttons(play, ana)) == (None, [])
    with pytest.raises(AgainstRules, match="burns 3 KP, and Kim has 2 KP"):
        play.do("limit.break", by=ana, character="kim")


def test_harmony_makes_up_the_burn(play, ana):
    play.do("module.set", module="harmony")
    play.do("harmony.award", character="kim", reason="gm-fiat", points=6)
    play.set("karma", kim__spent=2)
    hit(play, 42)

    play.answer("break", by=ana)

    assert (pool(play), play.state()["modules"]["harmony"]["kim"]["points"]) == ((0, 2), 1)


def test_it_is_only_for_a_fight(play, ana):
    play.do("combat.end")
    hit(play, 42)

    assert play.prompt is None
    with pytest.raises(AgainstRules, match="in a fight"):
        play.do("limit.break", by=ana, character="kim")


def test_what_a_trance_refuses(play, ana, trance):
    play.set("thug", gear={"first-aid-kit": 1})
    with pytest.raises(AgainstRules, match="only fights and moves"):
        play.do("roll", by=ana, character="kim", skill="search", rolls="")
    with pytest.raises(AgainstRules, match="second trance"):
        play.do("limit.break", by=ana, character="kim")
    with pytest.raises(AgainstRules, match="will not leave"):
        play.do("combat.remove", combatant="kim")
    with pytest.raises(Forbidden):
        play.do("trance.end", by=ana, character="kim")
    play.do("combat.next")
    with pytest.raises(AgainstRules, match="Medicine can do nothing"):
        play.do("heal.first_aid", character="thug", patient="kim")


def test_the_gm_may_ask_for_any_roll(play, ana, trance):
    play.do("roll.request", skill="knowledge", difficulty=5)

    play.answer("roll", by=ana, rolls="33 2")

    assert play.log("roll")[0]["effect"] == 0


def test_a_cranial_bomb_is_posted(play, trance):
    play.do("tag.set", character="kim", tag="cranial-bomb")

    play.do("trance.end", character="kim")

    assert "cranial bomb" in play.log("ruling")[0]["text"]


def test_an_approved_trigger_ends_in_a_days_sleep(play, ana):
    id = petition(play, ana)
    assert pool(play) == (4, 4)
    play.do("petition.approve", petition=id)
    play.set("karma", kim__granted=9)
    play.do("trance.end", character="kim")
    play.do("condition.remove", character="kim", condition="unconscious")
    assert buttons(play, ana) == []

    play.do("clock.advance", hours=23)
    with pytest.raises(AgainstRules, match="Nothing wakes Kim for 1 hour"):
        play.do("roll", character="kim", skill="running")
    play.do("clock.advance", hours=1)

    assert buttons(play, ana) == ["limit.break"]


def test_off_the_trance_waits(play, ana, trance):
    play.do("module.set", module="gambling")
    play.do("module.set", module="limit-break", on=False)

    assert hit(play, 5) == -7
    assert "death-check" in play["kim"].due
    play.do("module.set", module="limit-break")
    assert hit(play, 5) == -7


@pytest.mark.table
def test_undo_brings_them_back_from_the_end_of_the_fight(play, trance):
    play.do("combat.end")

    play.do("undo")

    assert (play["kim"].wound_state, buttons(play, "gm")) == ("dying", ["trance.end"])
