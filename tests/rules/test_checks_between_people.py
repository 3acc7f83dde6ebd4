"""Opposed checks, and rolls the GM asks for."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound


@pytest.fixture
def seats(play):
    ana, ben = play.join("Ana"), play.join("Ben")
    skills = {"bargain": 3, "search": 3, "profile": 3}
    play.character("kim", owners=[ana], skills=skills)
    play.character("lee", owners=[ben], skills=skills)
    play.character("boss", npc=True, mask="Stranger", skills=skills)
    return ana, ben


def oppose(play, skill, **args):
    return play.do("roll.opposed", character="kim", rival="boss", skill=skill, **args)


@pytest.mark.parametrize(
    ("rolls", "margin", "winner", "text"),
    [
        ("333, 322", 2, "kim", "Kim beats Stranger by 2."),
        ("222, 322", -1, "boss", "Stranger beats Kim by 1."),
        ("322, 322", 0, None, "Kim ties with Stranger."),
    ],
)
def test_more_successes_wins(play, seats, rolls, margin, winner, text):
    result = oppose(play, "strength", by=seats[0], rolls=rolls)

    assert (result["margin"], result["winner"]) == (margin, winner)
    assert play.log("opposed", seats[0])[0]["text"] == text


def test_the_unskilled_side_loses_a_die_and_harder_checks_touches_neither(play, seats):
    play.set("options", harder_checks=True)

    assert oppose(play, "search", rival_skill="stealth", rolls="333, 33")["margin"] == 1


def test_added_difficulty_comes_off_the_successes(play, seats):
    assert oppose(play, "profile", situation=["denied-feeling"], rolls="333, 32")["margin"] == 0


def test_a_rival_without_an_advanced_skill_rolls_nothing_rather_than_be_found_out_by_a_refusal(play, seats):
    assert oppose(play, "search", by=seats[0], rival_skill="medicine", rolls="322")["margin"] == 1


def test_points_can_turn_an_opposed_check(play, seats):
    play.do("roll.opposed", character="kim", rival="lee", skill="strength", rolls="332, 322")

    play.do("roll.spend", by=seats[1], character="lee", check=play.log("roll")[1]["check"], rolls="6 4")

    assert play.log("opposed")[0]["text"] == "Lee beats Kim by 1."


@pytest.mark.parametrize(
    ("margin", "bought", "sold"),
    [(0, 420, 420), (1, 280, 630), (2, 240, 735), (3, 210, 840), (4, 140, 1260), (5, 105, 1680), (7, 84, 2100)],
)
def test_the_bargain_table(play, seats, margin, bought, sold):
    winning = f"22{'6' * margin}2"

    assert oppose(play, "bargain", price=420, rolls=f"{winning}, 222")["outcome"] == f"the price is ${bought:,}"
    assert oppose(play, "bargain", price=420, rolls=f"222, {winning}")["outcome"] == f"the price is ${sold:,}"


@pytest.mark.table
def test_a_hidden_rival_stays_hidden(play, seats):
    play.set("boss", hidden=True)
    with pytest.raises(NotFound):
        oppose(play, "search", by=seats[0])

    oppose(play, "search")

    assert play.update(seats[0]) is None


def test_nobody_opposes_themselves(play, seats):
    with pytest.raises(Invalid, match="two different"):
        play.do("roll.opposed", character="kim", rival="kim", skill="search")


def test_asking_everyone_prompts_each_living_player_s_character(play, seats):
    play.character("ghost", owners=[seats[0]])
    play.set("ghost", wound_state="dead")

    play.do("roll.request", skill="search", difficulty=3, rolls="")

    assert [[each["character"] for each in play.state(seat)["prompts"].values()] for seat in seats] == [
        ["kim"],
        ["lee"],
    ]


def test_an_open_difficulty_comes_with_the_chance(play, seats):
    play.do("roll.request", characters=["kim"], skill="search", difficulty=3)

    assert play.prompt.text == "The GM asks for Search (3D) against 3."
    # Two regular successes and a Wild one, one and a Wild two, or a Wild three.
    assert play.prompt.choices[0].chance == pytest.approx(4 / 9 * 2 / 3 + 4 / 9 * 1 / 9 + 1 / 9 * 1 / 54)
    with pytest.raises(Forbidden):
        play.answer("roll", by=seats[1])
    play.answer("roll", by=seats[0], chi=True, rolls="333322")
    assert play.log("roll", "spectator")[0]["effect"] == 1


def test_a_secret_difficulty_reaches_only_the_gm(play, seats):
    play.do("roll.request", characters=["kim"], skill="search", difficulty=7, secret_difficulty=True)
    assert (play.prompt.text, play.prompt.choices[0].chance) == ("The GM asks for Search (3D).", None)

    play.answer("roll", by=seats[0], rolls="333")
    rolled = play.log(seat=seats[0])[0]
    result = play.do("roll.spend", by=seats[0], character="kim", check=rolled["check"], rolls="3")

    for told in (rolled, result, play.log(seat=seats[0])[0]):
        assert not {"difficulty", "effect"} & told.keys()
        assert "against" not in told.get("text", "")
    assert play.log()[0]["effect"] == -3


@pytest.mark.parametrize("op", ["prompt.answer", "prompt.skip"])
def test_a_blind_request_tells_the_player_only_that_it_was_rolled(play, seats, op):
    play.do("roll.request", characters=["kim"], skill="search", visibility="blind")

    result = play.do(op, by=seats[0], prompt=play.prompt.id, **({"choice": "roll"} if op == "prompt.answer" else {}))

    assert (result, [each["kind"] for each in play.log(seat=seats[0])]) == ({}, ["blind"])
    assert play.log("roll")


def test_an_npc_rolls_at_once(play, seats):
    play.do("roll.request", characters=["boss"], skill="search", difficulty=2, rolls="333")

    assert (play.prompt, play.log("roll")[0]["effect"]) == (None, 1)


def test_a_request_outlasts_turns_and_goes_with_its_character(play, seats):
    play.do("roll.request", characters=["kim"], skill="search")
    play.do("combat.start", combatants=["kim"])
    play.do("combat.next")
    assert play.prompt

    play.do("remove", target="kim")

    assert not play.prompt


def test_asking_for_a_skill_nobody_can_try(play, seats):
    with pytest.raises(AgainstRules, match="No player has a character who can roll Medicine"):
        play.do("roll.request", skill="medicine")


@pytest.mark.usefixtures("seats")
@pytest.mark.parametrize(("op", "args"), [("roll", {}), ("roll.opposed", {"rival": "boss"})])
def test_the_dead_begin_no_check(play, op, args):
    play.set("kim", wound_state="dead")

    with pytest.raises(AgainstRules, match="Kim is dead"):
        play.do(op, character="kim", skill="bargain", **args)
