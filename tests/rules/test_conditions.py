"""How long conditions last, and getting up."""

import pytest

ORDER = "first", "middle", "last"


@pytest.fixture
def fight(play):
    for id, instincts in zip(ORDER, (5, 4, 3), strict=True):
        play.character(id, attributes={"instincts": instincts})
    play.do("combat.start", combatants=ORDER)


def turn(play):
    return play.state()["combat"]["turn"]


@pytest.mark.parametrize("rounds", [1, 2, 3])
@pytest.mark.parametrize("bearer", ORDER)
@pytest.mark.parametrize("turns_gone", range(3))
def test_a_condition_of_n_rounds_lasts_n_of_its_bearers_turns(play, fight, turns_gone, bearer, rounds):
    for _ in range(turns_gone):
        play.do("combat.next")
    play.do("condition.add", character=bearer, condition="shaken", rounds=rounds)

    borne = 0
    for _ in range(15):
        borne += turn(play) == bearer and "shaken" in play[bearer].conditions
        play.do("combat.next")

    assert borne == rounds


def test_one_who_was_passed_over_has_had_their_turn(play, fight):
    play.do("condition.add", character="middle", condition="dazed")
    play.do("combat.next")
    play.do("condition.add", character="middle", condition="dazed")

    turns = []
    for _ in range(5):
        turns.append(turn(play))
        play.do("combat.next")

    assert turns == ["last", "first", "last", "first", "middle"]


@pytest.mark.parametrize("in_a_fight", [False, True])
@pytest.mark.parametrize(
    "steps",
    [
        pytest.param([("damage", {"amount": 25})], id="wounded"),
        pytest.param([("condition.add", {"condition": "prone"})], id="unhurt"),
        pytest.param(
            [
                ("condition.add", {"condition": "prone"}),
                ("condition.add", {"condition": "unconscious", "seconds": 10**6}),
            ],
            id="asleep for days",
        ),
    ],
)
def test_nobody_is_still_prone_after_a_month(play, steps, in_a_fight):
    play.character("kim")
    if in_a_fight:
        play.do("combat.start", combatants=["kim"])
    for op, args in steps:
        play.do(op, **{"target" if op == "damage" else "character": "kim"}, **args)
    if in_a_fight:
        play.do("combat.remove", combatant="kim")
    play.do("clock.advance", hours=2)
    assert "prone" in play["kim"].conditions

    play.do("clock.advance", months=1)

    assert play["kim"].conditions == {}
