"""Reading a check's faces, dice codes as people type them, and the exact odds against icepool."""

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from d6table_rules.dice import odds
from d6table_rules.dice.check import roll_check
from d6table_rules.dice.codes import damage_code, pool_code
from d6table_rules.values.refusal import Forbidden, Invalid
from support.play import ScriptedDice


@pytest.mark.parametrize(
    ("dice", "boosts", "rolls", "successes", "complication"),
    [
        pytest.param(3, 0, "2 3, 5", 2, False, id="3 to 6 succeed"),
        pytest.param(4, 0, "2 5 3, 6 6 1", 4, False, id="Wild sixes roll on, and a 1 then only stops them"),
        pytest.param(4, 0, "2 5 6, 1 2", 1, False, id="a critical failure costs a success"),
        pytest.param(3, 0, "2 3, 1 6", 1, True, id="a Complication costs none"),
        pytest.param(4, 1, "1 3 4, 5 5", 4, False, id="one Boost rolls on from one 5"),
        pytest.param(1, 2, "5 5 5", 3, False, id="two Boosts roll on from two"),
        pytest.param(1, 1, "6 5", 2, False, id="a 6 uses up a Boost"),
        pytest.param(2, 0, "1, 1 5", 0, False, id="never below nothing"),
        pytest.param(2, 0, "6, 2", 1, False, id="a regular 6 does not roll on"),
        pytest.param(1, 0, "6 3", 2, False, id="a reroll of 3 counts and stops"),
    ],
)
def test_reading_the_faces(play, dice, boosts, rolls, successes, complication):
    result = play.do("roll", dice=dice, boosts=boosts, rolls=rolls)

    assert (result["successes"], result["complication"]) == (successes, complication)
    assert result["faces"] == [int(face) for face in rolls if face.isdigit()]


@pytest.mark.parametrize("code", ["4D", "4d", "4d6", " 4 d ", "4", 4, "4 D 6", "04D", "\uff14\uff24", "\ufeff4D\xa0"])
def test_ways_to_write_a_pool(code):
    assert pool_code(code) == 4


@pytest.mark.parametrize(
    ("code", "damage"),
    [
        ("5D+2", (5, 2)),
        ("5d6 + 2", (5, 2)),
        ("3D-1", (3, -1)),
        ("3D\u22121", (3, -1)),
        ("d6", (1, 0)),
        ("0D+2", (0, 2)),
    ],
)
def test_ways_to_write_damage(code, damage):
    assert damage_code(code) == damage


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("999999D", "at most 100"),
        ("101D", "at most 100"),
        ("4D8", "six-sided"),
        ("4D+2", "whole dice"),
        ("0D", "no dice"),
        *((code, "not a dice code") for code in ("", "D", "-4D", "4.5D", "four", "4D+", "4D+1D", "NaN")),
    ],
)
def test_a_bad_pool_is_refused_with_its_cause(play, code, cause):
    with pytest.raises(Invalid, match=cause):
        play.do("roll", dice=code)


@given(st.text("0123456789dD+- 6\u0664\u00b2", max_size=32) | st.text(max_size=32))
def test_any_text_is_a_legal_pool_or_refused(text):
    try:
        dice = pool_code(text)
    except Invalid:
        return
    assert 1 <= dice <= 100


@pytest.mark.parametrize(
    ("faces", "cause"),
    [([3, 3], "Too few"), ([3, 3, 6], "Too few"), ([3, 3, 1], "Too few"), ([3, 3, 3, 3], "Too many")],
)
def test_typed_faces_must_fit_the_roll(play, faces, cause):
    with pytest.raises(Invalid, match=cause):
        play.do("roll", dice=3, faces=faces)


def test_players_type_faces_only_where_the_table_allows(play):
    ana = play.join()
    with pytest.raises(Forbidden, match="Only the GM may type"):
        play.do("roll", by=ana, dice=1, faces=[4])

    play.set("options", players_type_faces=True)
    play.do("roll", by=ana, dice=1, faces=[4], rolls="")

    assert play.log(seat="spectator")[0]["typed"]


@given(st.integers(0, 20), st.integers(0, 4), st.booleans(), st.integers())
def test_every_face_drawn_is_listed_and_a_critical_failure_costs_at_most_two(pool, boosts, lucky, seed):
    dice = ScriptedDice(seed)

    check = roll_check(dice, pool, boosts, lucky=lucky)

    good = sum(face >= 3 for face in check.faces)
    assert len(check.faces) == dice.drawn >= pool
    assert max(good - 2 * (1 + lucky), 0) <= check.successes <= good


def wild_die(boosts, clumsy, rolled=0):
    if rolled == 20:
        return icepool.Die([0])
    onward = 1 + wild_die(boosts, clumsy, rolled + 1)
    critical = icepool.d6.map(lambda face: 0 if face >= (3 if clumsy else 6) else -1)
    return icepool.Die([0 if rolled else critical, 0, 1, 1, onward if rolled < boosts else 1, onward])


@pytest.mark.parametrize("pool", [0, 1, 2, 5, 14, 40])
@pytest.mark.parametrize(("boosts", "lucky", "clumsy"), [(0, 0, 0), (1, 0, 0), (3, 0, 1), (0, 1, 0), (2, 1, 1)])
def test_the_chance_of_each_number_of_successes_matches_icepool(pool, boosts, lucky, clumsy):
    regular = max(pool - 1, 0) @ icepool.Die([0, 0, 1, 1, 1, 1])
    oracle = (regular + ((pool > 0) + lucky) @ wild_die(boosts, clumsy)).map(lambda count: max(count, 0))

    chances = odds.successes(pool, boosts, lucky, clumsy)

    for count in range(pool + 8):
        assert odds.at_least(chances, count) == pytest.approx(float(oracle.probability(">=", count)), abs=1e-12)


@pytest.mark.parametrize("dice", [1, 2, 7, 30])
def test_the_chance_of_each_damage_total_matches_icepool(dice):
    oracle = dice @ icepool.d6

    assert odds.totals(dice) == pytest.approx([float(oracle.probability(n)) for n in range(6 * dice + 1)], abs=1e-12)


@pytest.mark.parametrize(
    ("pool", "lucky", "clumsy", "chance"),
    [(0, False, False, 0), (4, False, False, 1 / 36), (4, False, True, 1 / 9), (4, True, False, 71 / 1296)],
)
def test_the_chance_of_a_complication(pool, lucky, clumsy, chance):
    assert odds.complication(pool, lucky, clumsy) == pytest.approx(chance)


@given(st.integers(0, 99), st.integers(0, 5), st.integers(1, 30))
def test_another_die_or_boost_never_hurts(pool, boosts, difficulty):
    chance = odds.at_least(odds.successes(pool, boosts), difficulty)

    assert sum(odds.successes(pool, boosts)) == pytest.approx(1)
    assert odds.at_least(odds.successes(pool + 1, boosts), difficulty) >= chance - 1e-12
    assert odds.at_least(odds.successes(pool, boosts + 1), difficulty) >= chance - 1e-12
