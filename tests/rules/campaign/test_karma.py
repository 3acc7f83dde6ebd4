"""The karma pool, and what it buys on each kind of open roll."""

import pytest

from d6table_rules.model.records import LastCheck, Prompt
from d6table_rules.values.refusal import AgainstRules, Forbidden, NotFound


@pytest.fixture
def ana(play):
    """Her Kim has 4 KP, and 4D in Search, Firearms, Brawling, Dodge and First Aid."""
    seat = play.join("Ana")
    play.do("module.set", module="gambling")
    skills = dict.fromkeys(("search", "firearms", "brawling", "dodge", "first-aid"), 4)
    play.character("kim", owners=[seat], skills=skills, weapons=["handgun"])
    play.character("thug", npc=True, skills={"firearms": 3, "brawling": 3, "search": 3}, weapons=["handgun"])
    play.set("karma", kim__granted=3)
    return seat


def pool(play, character="kim"):
    blocks = play.ask("module.panel", module="any", character=character)["blocks"]
    figure = next(each for block in blocks for each in block.get("figures", ()) if each["name"] == "Karma pool")
    return figure["value"], figure["of"]


def search(play, rolls, **args):
    return play.do("roll", character="kim", skill="search", difficulty=3, rolls=rolls, **args)


def karma(play, what, rolls="", **args):
    return play.do(f"karma.{what}", character="kim", rolls=rolls, **args)


def choices(play):
    return [each.id for each in play.prompt.choices]


def award(play, points):
    play.do("session.start")
    play.do("session.end", points=points)


@pytest.mark.parametrize(("kind", "points", "most"), [("human", 9, 1), ("human", 25, 3), ("bioroid", 39, 2)])
def test_the_pool_grows_with_awards(play, ana, kind, points, most):
    play.character("lee", owners=[ana], type=kind)

    award(play, points)
    play.set("lee", character_points=0)

    assert pool(play, "lee") == (most, most)


def test_the_legend_example(play, ana):
    assert search(play, "2 4 1, 1 3")["successes"] == 0

    assert karma(play, "reroll", "5 2, 6 3", by=ana)["successes"] == 4
    assert pool(play) == (3, 4)
    assert karma(play, "reroll", "3", by=ana)["successes"] == 5
    assert pool(play) == (1, 4)
    with pytest.raises(AgainstRules, match="No die"):
        karma(play, "reroll")


def test_a_reroll_beyond_the_pool_is_refused(play, ana):
    search(play, "222 2")
    karma(play, "reroll", "222 2")
    karma(play, "reroll", "222 2")

    with pytest.raises(AgainstRules, match="costs 3 KP, and Kim has 1 KP"):
        karma(play, "reroll")


def test_a_wild_die_that_began_well_keeps_its_chain(play, ana):
    search(play, "2 3 3, 6 1")

    assert karma(play, "reroll", "3")["successes"] == 4


def test_a_rethrown_wild_die_has_its_boosts(play, ana):
    search(play, "333, 2", boosts=1)

    assert karma(play, "reroll", "5 4")["successes"] == 5


@pytest.mark.parametrize(("rolls", "successes", "complication"), [("1 2", 2, False), ("1 6", 3, True)])
def test_a_rethrown_wild_die_can_fail_critically(play, ana, rolls, successes, complication):
    search(play, "333, 2")

    result = karma(play, "reroll", rolls)

    assert (result["successes"], result["complication"]) == (successes, complication)


def test_character_points_mix_with_rerolls(play, ana):
    check = search(play, "3 3 2, 4")["check"]
    play.do("roll.spend", by=ana, character="kim", check=check, rolls="1")

    assert karma(play, "reroll", "2, 6 4")["successes"] == 5
    assert play.do("roll.spend", by=ana, character="kim", check=check, rolls="3")["successes"] == 6


def test_a_test_rerolls_what_fell_short_but_not_its_supplement(play, ana):
    play.do("roll.tn", character="kim", skill="search", tn=8, supplement=3, rolls="61 2 3 62, 63 64 1")

    assert karma(play, "reroll", "65 1 1")["successes"] == 3


def test_all_ones_on_a_reroll_is_no_botch(play, ana):
    play.do("roll.tn", character="kim", skill="search", tn=4, rolls="2111")

    assert not karma(play, "reroll", "1111")["complication"]


@pytest.mark.parametrize(
    ("op", "args", "successes"),
    [("roll", {"rolls": "332, 1 6", "difficulty": 1}, 2), ("roll.tn", {"rolls": "1111", "tn": 4}, 0)],
)
def test_a_mishap_can_only_be_averted(play, ana, op, args, successes):
    play.do(op, character="kim", skill="search", **args)
    with pytest.raises(AgainstRules, match="except to avert"):
        karma(play, "reroll")

    result = karma(play, "avert")

    assert (result["successes"], result["complication"], pool(play)) == (successes, False, (3, 4))
    for what in ("reroll", "burn", "avert"):
        with pytest.raises(AgainstRules):
            karma(play, what)


def test_averting_takes_back_what_the_complication_did(play, ana):
    play.set("kim", traits={"injury": 1})
    play.do("roll", character="kim", skill="dodge", difficulty=1, rolls="333, 1 6, 2 2")
    assert "old-injury" in play["kim"].conditions

    karma(play, "avert")

    assert "old-injury" not in play["kim"].conditions


def test_a_burn_adds_a_success_and_is_never_refilled(play, ana):
    search(play, "222 2")
    with pytest.raises(AgainstRules, match="has none"):
        karma(play, "burn")
    karma(play, "reroll", "322 2")

    assert karma(play, "burn")["successes"] == 2
    assert pool(play) == (2, 3)
    play.do("session.start")
    assert pool(play) == (3, 3)


def test_only_an_unspent_point_burns(play, ana):
    play.set("karma", kim__spent=4)
    search(play, "333 3")

    with pytest.raises(AgainstRules, match="0 KP that can be burned"):
        karma(play, "burn")


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("roll.accept", {"character": "kim"}),
        ("roll.tn", {"character": "kim", "skill": "search"}),
        ("session.start", {}),
    ],
)
def test_a_roll_that_stands_takes_nothing_more(play, ana, op, args):
    check = search(play, "222 2")["check"]

    play.do(op, **args)

    with pytest.raises(AgainstRules, match="no open roll"):
        karma(play, "reroll")
    with pytest.raises(NotFound):
        play.do("roll.spend", character="kim", check=check)
    assert play.ask("roll.chances", by=ana, character="kim") == {"choices": []}


@pytest.mark.parametrize("visibility", ["gm", "blind"])
def test_the_gms_secret_roll_leaves_the_players_open(play, ana, visibility):
    search(play, "222 3", by=ana)
    search(play, "333 3", visibility=visibility)

    assert karma(play, "reroll", "3 2 2", by=ana)["successes"] == 2


def test_a_blind_roll_takes_no_karma(play, ana):
    search(play, "222 2", by=ana, visibility="blind")

    with pytest.raises(AgainstRules, match="no open roll"):
        karma(play, "reroll", by=ana)


def test_nobody_spends_anothers_karma(play, ana):
    search(play, "222 2")

    with pytest.raises(Forbidden):
        karma(play, "reroll", by=play.join("Ben"))


def test_an_opposed_check_is_compared_again(play, ana):
    play.do("roll.opposed", character="thug", rival="kim", skill="search", rival_skill="search", rolls="33 2, 322 2")
    play.do("roll.accept", character="thug")

    karma(play, "reroll", "33 3", by=ana)

    assert play.log("opposed")[0]["text"] == "Kim beats Thug by 2."


def test_a_requested_roll_keeps_its_difficulty_secret(play, ana):
    play.do("roll.request", skill="search", difficulty=3, secret_difficulty=True)
    play.answer("roll", by=ana, rolls="322 2")

    result = karma(play, "reroll", "33 2", by=ana)

    assert result["successes"] == 3
    assert not any("difficulty" in each or "against" in each.get("text", "") for each in (result, *play.log(seat=ana)))
    assert play.log("result")[0]["effect"] == 0


@pytest.fixture
def failed_first_aid(play, ana):
    """It needed 2 successes, and has 1."""
    play.set("thug", body_points=30)
    play.set("kim", gear={"first-aid-kit": 2})
    play.do("heal.first_aid", by=ana, character="kim", patient="thug", rolls="322 2")


def test_a_trial_waits_for_points_and_karma(play, ana, failed_first_aid):
    assert choices(play) == ["spend", "reroll", "burn", "keep"]
    play.answer("spend", by=ana, rolls="1")
    assert play["thug"].body_points == 30

    play.answer("reroll", by=ana, rolls="22 2 3")

    assert (play["thug"].body_points, play.prompt, pool(play)) == (40, None, (3, 4))


def test_rolling_again_lets_a_trial_stand(play, ana, failed_first_aid):
    search(play, "333 3", by=ana)

    assert (play["thug"].body_points, play.prompt) == (30, None)


@pytest.mark.table
def test_undo_gives_back_the_karma_and_the_prompt(play, ana, failed_first_aid):
    play.answer("burn", by=ana)
    assert (play["thug"].body_points, pool(play)) == (40, (3, 3))

    play.do("undo")

    assert (play["thug"].body_points, pool(play), play.prompt.kind) == (30, (4, 4), "check-points")


def test_a_missed_attack_can_be_rerolled_into_a_hit(play, ana):
    play.do("attack", by=ana, attacker="kim", target="thug", weapon="handgun", rolls="322 2")

    play.answer("reroll", by=ana, rolls="33 2, 1111")

    assert play["thug"].body_points == 36
    with pytest.raises(AgainstRules, match="no open roll"):
        karma(play, "reroll")


@pytest.fixture
def shot_at(play, ana):
    """Kim has been asked whether she dodges, and would roll 3D."""
    play.set("kim", reactions="ask")
    play.set("thug", attributes__instincts=5)
    play.do("combat.start", combatants=["thug", "kim"])
    play.do("combat.declare", character="thug", actions=1)
    play.do("attack", attacker="thug", target="kim", weapon="handgun", rolls="")


def test_a_rerolled_dodge_stops_the_shot_and_stands_for_the_round(play, ana, shot_at):
    play.answer("dodge", by=ana, rolls="32 2, 33 2")

    play.answer("reroll", by=ana, rolls="3 3")

    assert (play["kim"].body_points, play["kim"].tally.dodge.successes, play.prompt) == (40, 3, None)


@pytest.mark.parametrize(("choice", "left"), [("avert", 3), ("keep", 4)])
def test_a_dodge_that_holds_can_still_be_rid_of_its_complication(play, ana, shot_at, choice, left):
    play.answer("dodge", by=ana, rolls="33 16, 22 2")
    assert choices(play) == ["avert", "keep"]

    play.answer(choice, by=ana, rolls="")

    assert (pool(play)[0], play.prompt) == (left, None)
    play.set("thug", tally__spent=0, tally__acted=0)
    assert play.do("attack", attacker="thug", target="kim", weapon="handgun", rolls="22 2") == {"waiting": False}


def test_each_of_two_waiting_parries_takes_its_own_karma(play, ana):
    play.set("kim", reactions="auto", skills__brawling=2)
    play.character("brute", npc=True, skills={"brawling": 3})
    play.do("attack", attacker="thug", target="kim", rolls="2222 2, 33 3")
    play.do("attack", attacker="brute", target="kim", rolls="3332 2, 33 3")
    first, second = play.table.state.all(Prompt)

    play.do("prompt.answer", by=ana, prompt=second.id, choice="reroll", rolls="3 2")

    assert (play.prompt, play["kim"].body_points) == (first, 40)


def test_the_pool_is_kept_while_off_and_seen_by_its_owner_alone(play, ana):
    search(play, "222 2")
    karma(play, "reroll", "222 2")
    play.do("module.set", module="gambling", on=False)
    with pytest.raises(AgainstRules, match="needs a campaign module"):
        karma(play, "reroll")
    play.do("module.set", module="harmony")

    assert pool(play) == (3, 4)
    assert "kim" in play.state(ana)["modules"]["karma"]
    assert not play.state(play.join("Ben"))["modules"]["karma"]


@pytest.mark.parametrize("traits", [{}, {"clumsy": 1}, {"lucky": 1}, {"clumsy": 1, "lucky": 1}])
def test_the_dice_kept_for_karma_agree_with_the_roll(play, ana, traits):
    play.set("kim", traits=traits)
    play.do("condition.add", character="kim", condition="helped", modifiers=[{"supplement": 3}])
    for turn in range(200):
        play.set("kim", used={})
        args = {"bonus": turn % 7 - 4, "boosts": turn % 3, "lucky": "lucky" in traits}
        result = play.do("roll", character="kim", skill="dodge", difficulty=2, **args)

        throw = play.table.state.get(LastCheck, "kim").throw
        assert (throw.successes, throw.complication) == (result["successes"], result["complication"])
