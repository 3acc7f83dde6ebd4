"""Target-number dice: success tests, opposed and open tests, supplements and their odds."""

import icepool
import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound


@pytest.fixture
def ana(play):
    """Her Kim has Search 4D."""
    seat = play.join("Ana")
    play.do("module.set", module="harmony")
    play.character("kim", owners=[seat], skills={"search": 4})
    play.character("guard", npc=True, skills={"stealth": 5})
    return seat


def search(play, **args):
    return play.do("roll.tn", **{"character": "kim", "skill": "search"} | args)


def test_it_needs_a_module(play):
    with pytest.raises(AgainstRules, match="needs a campaign module"):
        play.do("roll.tn", dice="4D", tn=4, rolls="")


@pytest.mark.parametrize(
    ("tn", "rolls", "successes"),
    [(5, "1 4 5 63", 2), (9, "1 62 63 661", 2), (2, "1 1 1 2", 1), (7, "5 5 5 61", 1), (6, "5 5 5 5", 0)],
)
def test_each_total_that_reaches_the_number_is_a_success(play, ana, tn, rolls, successes):
    result = search(play, by=ana, tn=tn, rolls=rolls)

    assert (result["successes"], result["botch"]) == (successes, False)


def test_an_open_test_gives_the_highest_total_and_takes_no_karma(play, ana):
    assert search(play, by=ana, skill="strength", rolls="3 662 5") == {"result": 14}
    with pytest.raises(AgainstRules, match="no open roll"):
        play.do("karma.reroll", by=ana, character="kim")


def test_a_botch_is_posted_to_the_gm(play, ana):
    assert search(play, by=ana, tn=2, rolls="1111")["botch"]
    assert len(play.log("botch")) == 1
    assert not play.log("botch", ana)


def test_unskilled_is_the_attribute_at_one_higher(play, ana):
    result = search(play, skill="climbing", tn=4, rolls="4 4 5")

    assert (result["tn"], result["successes"]) == (5, 1)


def test_the_number_is_at_least_two(play, ana):
    play.do("condition.add", character="kim", condition="keen", modifiers=[{"difficulty": -5}])

    assert search(play, tn=4, rolls="1 1 2 2")["successes"] == 2


def test_harder_checks_leaves_it_alone(play, ana):
    play.set("options", harder_checks=True)

    assert search(play, tn=4, rolls="4444")["successes"] == 4


def test_wounds_take_dice_and_none_left_is_refused(play, ana):
    play.set("kim", body_points=10)

    assert search(play, tn=4, rolls="4")["successes"] == 1
    with pytest.raises(AgainstRules, match="no dice"):
        search(play, skill="strength", tn=4, rolls="")


@pytest.mark.parametrize(("rolls", "successes"), [("4111, 4 4 5 2 62", 3), ("4111, 44411", 2), ("3111, 44444", 0)])
def test_two_supplement_successes_add_one_to_a_roll_that_has_any(play, ana, rolls, successes):
    assert search(play, tn=4, supplement=5, rolls=rolls)["successes"] == successes


def test_a_legend_supplement_is_plain_dice_at_three(play, ana):
    play.do("condition.add", character="kim", condition="helped", modifiers=[{"supplement": 4}])

    assert play.do("roll", character="kim", skill="search", difficulty=1, rolls="322 2, 3 6 6 2")["successes"] == 2


@pytest.mark.parametrize("accepted", [False, True])
def test_it_takes_no_character_points(play, ana, accepted):
    search(play, by=ana, tn=4, rolls="4111")
    if accepted:
        play.do("roll.accept", by=ana, character="kim")

    with pytest.raises((AgainstRules, NotFound), match=r"not an open check" if accepted else "no Character Points"):
        play.do("roll.spend", by=ana, character="kim", check=f"id{next(play.table.chance.ids) - 1}", rolls="")


@pytest.mark.parametrize(
    ("rolls", "margin", "winner"),
    [("5 5 4 1, 4 3 3 2 1", 1, "kim"), ("5411, 41111", 0, None), ("4441, 44111", -2, "guard")],
)
def test_opposed_sides_roll_against_each_others_dice(play, ana, rolls, margin, winner):
    result = search(play, by=ana, rival="guard", rival_skill="stealth", rolls=rolls)

    assert (result["margin"], result["winner"]) == (margin, winner)


def test_the_opposed_number_ignores_the_rivals_wounds(play, ana):
    play.set("guard", body_points=20)

    search(play, rival="guard", rival_skill="stealth", rolls="2222, 222")

    assert [entry["tn"] for entry in play.log("roll")] == [5, 4]


def test_a_test_against_someone_hidden_is_secret(play, ana):
    play.set("guard", hidden=True)
    with pytest.raises(NotFound):
        search(play, by=ana, rival="guard")

    search(play, rival="guard", rival_skill="stealth")

    assert play.log("opposed")
    assert not play.log(seat=ana)


@pytest.mark.parametrize(
    ("args", "refusal"),
    [
        ({"tn": 4, "supplement": 2}, Forbidden),
        ({"tn": 4, "bonus": 1}, Forbidden),
        ({"tn": 4, "character": "guard"}, Forbidden),
        ({"rival": "guard", "rival_faces": [1, 1, 1]}, Forbidden),
        ({"tn": 4, "context": {"purposes": ["relevant-expertise"]}}, Forbidden),
        ({"tn": 4, "context": {"purposes": ["combat"]}}, NotFound),
        ({"tn": 1}, Invalid),
        ({"tn": 4, "dice": "3D"}, Invalid),
        ({"tn": 4, "rival": "guard"}, Invalid),
        ({"rival": "kim"}, Invalid),
    ],
)
def test_what_a_player_is_refused(play, ana, args, refusal):
    play.set("options", players_type_faces=True)

    with pytest.raises(refusal):
        search(play, by=ana, rolls="", **args)


def test_an_open_test_takes_no_supplement(play, ana):
    with pytest.raises(AgainstRules, match="no supplement"):
        search(play, supplement=2, rolls="")


@pytest.mark.parametrize("tn", [2, 4, 6, 7, 8, 12, 13, 15])
@pytest.mark.parametrize(("dice", "supplement"), [(1, 0), (6, 0), (3, 5)])
def test_the_odds_agree_with_icepool(play, ana, tn, dice, supplement):
    die = (icepool.d6.explode(depth=4) >= tn).if_else(1, 0)
    expected = icepool.map(lambda own, side: own and own + side // 2, dice @ die, supplement @ die)

    odds = play.ask("odds.tn", dice=dice, tn=tn, supplement=supplement)

    assert odds["at_least"] == pytest.approx({str(n): float(expected.probability(">=", n)) for n in range(1, 11)})
    assert odds["complication"] == pytest.approx(1 / 6**dice)
