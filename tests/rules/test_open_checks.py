"""Which checks can still be changed, and that a second chance reaches only the one it names."""

import pytest

from d6table_rules.checks.open_checks import MOST_EARLIER
from d6table_rules.values.refusal import AgainstRules, NotFound, Stale, Unconfirmed

SECOND_CHANCES = {
    "roll.spend": ("3 3 2, 4", {}),
    "karma.reroll": ("3 3 2, 4", {}),
    "karma.burn": ("3 3 2, 4", {}),
    "karma.avert": ("3 3 2, 1 6", {}),
    "roll.accept": ("3 3 2, 4", {}),
    "roll.correct": ("3 3 2, 4", {"context": {"purposes": ["lore"]}}),
}
BLIND = [
    ("roll", {}),
    ("roll.tn", {"tn": 4}),
    ("roll.tn", {}),
    ("roll.tn", {"rival": "lee"}),
]


@pytest.fixture
def seats(play):
    ana, ben = play.join("Ana"), play.join("Ben")
    for id, seat in (("kim", ana), ("lee", ben)):
        play.character(id, owners=[seat], skills={"search": 4, "first-aid": 4}, weapons=["handgun"])
    play.set("kim", gear={"first-aid-kit": 1})
    return ana, ben


@pytest.fixture
def karma(play, seats):
    play.do("module.set", module="gambling")
    play.set("karma", kim__granted=9)


def search(play, character="kim", rolls="3 3 2, 4", **args):
    """What names the roll."""
    result = play.do("roll", character=character, skill="search", rolls=rolls, **args)
    return {"character": character, "check": result["roll"], "revision": result["revision"]}


def offered(play, seat):
    checks = play.ask("roll.open", by=seat)["checks"]
    return {each["check"]: [choice["id"] for choice in each["choices"]] for each in checks}


def challenge(play, seat, rolls="333, 222"):
    play.do("roll.opposed", by=seat, character="kim", rival="lee", skill="strength", rolls=rolls)
    return play.log("roll")[0]["roll"]


@pytest.mark.usefixtures("karma")
@pytest.mark.parametrize("op", SECOND_CHANCES)
def test_a_second_chance_for_a_roll_that_has_passed_is_refused(play, op):
    rolls, args = SECOND_CHANCES[op]
    old, new = search(play, rolls=rolls), search(play, rolls=rolls)

    with pytest.raises(NotFound, match="not an open check"):
        play.do(op, **old, **args)
    play.do(op, **new, **args)


@pytest.mark.usefixtures("karma")
@pytest.mark.parametrize("op", SECOND_CHANCES)
def test_a_second_chance_sent_twice_applies_once(play, op):
    rolls, args = SECOND_CHANCES[op]
    meant = search(play, rolls=rolls)
    play.do(op, **meant, **args)

    with pytest.raises((Stale, NotFound)):
        play.do(op, **meant, **args)


@pytest.mark.usefixtures("karma")
def test_karma_for_a_check_never_goes_to_the_roll_that_a_prompt_waits_on(play):
    meant = search(play)
    play.do("attack", attacker="kim", target="lee", weapon="handgun", rolls="222")
    assert play.prompt.kind == "attack-points"

    with pytest.raises(NotFound):
        play.do("karma.reroll", **meant)


@pytest.mark.usefixtures("karma")
def test_every_choice_offered_is_taken_as_it_is_given(play, seats):
    for place, id in enumerate(("spend", "reroll", "burn")):
        search(play)
        (check,) = play.ask("roll.open", by=seats[0])["checks"]
        choice = check.pop("choices")[place]
        assert choice["id"] == id

        play.do(choice["op"], by=seats[0], **choice.get("args", {}), **check)

        assert (play.log()[-1]["roll"], play.log()[-1]["revision"]) == (check["check"], 1)


@pytest.mark.usefixtures("karma")
def test_a_roll_made_in_passing_is_never_open(play, seats):
    meant = search(play)

    play.do("stun.deal", character="kim", boxes=1)

    assert not any("roll" in entry for entry in play.log())
    assert list(offered(play, seats[0])) == [meant["check"]]
    assert offered(play, seats[1]) == {}


@pytest.mark.usefixtures("karma")
def test_burning_karma_asks_first(play, seats):
    meant = search(play)

    with pytest.raises(Unconfirmed, match="Kim's karma pool loses 1 point for good"):
        play.do("karma.burn", by=seats[0], agreed=[], **meant)
    assert play.warnings("karma.reroll", by=seats[0], **meant) == []


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("roll", {"character": "kim", "skill": "search", "visibility": "blind"}),
        ("attack", {"attacker": "kim", "target": "lee"}),
        ("heal.first_aid", {"character": "kim", "patient": "lee"}),
    ],
)
def test_rolling_again_closes_a_check_with_every_module_off(play, seats, op, args):
    play.set("lee", body_points=20)
    meant = search(play)
    assert offered(play, seats[0]) == {meant["check"]: ["spend"]}

    play.do(op, by=seats[0], **args)

    assert offered(play, seats[0]) == {}
    with pytest.raises(NotFound):
        play.do("roll.spend", by=seats[0], **meant)


@pytest.mark.usefixtures("karma")
@pytest.mark.parametrize(("op", "args"), BLIND)
@pytest.mark.table
def test_a_blind_roller_learns_only_that_the_roll_was_made(play, seats, op, args):
    search(play)

    play.do(op, by=seats[0], character="kim", skill="search", visibility="blind", **args)

    (entry,) = play.log(seat=seats[0])
    assert entry["text"] == "Kim makes a blind roll of Search: only the GM sees the result."
    assert entry.keys() == {"kind", "text", "actor", "private", "seq", "at", "by"}
    assert (play.update(seats[1]), offered(play, seats[0])) == (None, {})


@pytest.mark.parametrize("modules", [False, True])
def test_a_challenge_leaves_the_rivals_checks_open_until_they_roll_again(play, seats, modules):
    if modules:
        play.do("module.set", module="gambling")
    own = search(play, "lee")
    first, second = challenge(play, seats[0]), challenge(play, seats[0], "222, 222")
    assert list(offered(play, seats[1])) == [second, first, own["check"]]

    assert play.do("roll.spend", by=seats[1], rolls="3", **own)["successes"] == 4
    assert not play.log("opposed")
    play.do("roll.spend", by=seats[1], character="lee", check=first, rolls="3")
    assert play.log("opposed")[0]["text"] == "Kim beats Lee by 2."
    play.do("roll.spend", by=seats[1], character="lee", check=second, rolls="3")
    assert play.log("opposed")[0]["text"] == "Lee beats Kim by 1."

    latest = search(play, "lee")
    assert list(offered(play, seats[1])) == [latest["check"]]


def test_a_side_that_has_moved_on_is_compared_as_it_last_stood(play, seats):
    check = challenge(play, seats[0])
    play.do("roll.spend", by=seats[1], character="lee", check=check, rolls="3")
    search(play, "lee")

    play.do("roll.spend", by=seats[0], character="kim", check=check, rolls="3")

    assert play.log("opposed")[0]["text"] == "Kim beats Lee by 3."


def test_only_so_many_checks_stay_open(play, seats):
    checks = [challenge(play, seats[0]) for _ in range(MOST_EARLIER + 3)]

    assert list(offered(play, seats[1])) == checks[: -MOST_EARLIER - 2 : -1]


def out_of_action(play, state):
    if state in ("dying", "dead"):
        play.set("kim", body_points=0, **{"wound_state": "dead"} if state == "dead" else {})
    else:
        play.do("condition.add", character="kim", condition=state)


@pytest.mark.usefixtures("karma")
@pytest.mark.parametrize("state", ["dead", "dying", "unconscious", "dazed", "surprised"])
@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("roll", {"skill": "search"}),
        ("roll", {"dice": 4}),
        ("roll.opposed", {"skill": "search", "rival": "lee"}),
        ("roll.tn", {"skill": "search", "tn": 4}),
        ("roll.tn", {"skill": "search"}),
        ("roll.tn", {"skill": "search", "rival": "lee"}),
    ],
)
def test_one_who_cannot_act_chooses_no_roll(play, seats, state, op, args):
    out_of_action(play, state)

    with pytest.raises(AgainstRules, match=f"Kim is {state} and cannot"):
        play.do(op, by=seats[0], character="kim", **args)


@pytest.mark.parametrize("skill", ["constitution", "endurance"])
def test_the_dying_still_endure(play, seats, skill):
    out_of_action(play, "dying")

    assert "successes" in play.do("roll", by=seats[0], character="kim", skill=skill)
    play.do("roll.request", characters=["kim"], skill=skill)
    play.answer("roll", by=seats[0])
    assert play.log("roll")


@pytest.mark.parametrize(("state", "responds"), [("dying", False), ("unconscious", False), ("surprised", True)])
def test_only_the_conscious_make_a_roll_that_others_call_for(play, seats, state, responds):
    play.do("roll.request", characters=["kim"], skill="search")
    out_of_action(play, state)

    play.answer("roll", by=seats[0])
    assert bool(play.log("roll")) == responds
    play.do("roll.opposed", by=seats[1], character="lee", skill="stealth", rival="kim")
    assert bool(play.log("roll")[1]["faces"]) == responds
    play.do("roll.request", skill="search")
    assert bool(play.state(seats[0])["prompts"]) == responds
