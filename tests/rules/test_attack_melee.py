"""Fists, blades and every martial-arts move."""

import pytest

from d6table_rules.values.refusal import AgainstRules, NotFound

MOVES = "disarm elbow-smash flip flying-kick foot-sweep headbutt hold-grapple instant-knockdown instant-stand"
MOVES += " instant-stun multiple-strikes power-block spinning-kick"


@pytest.fixture(autouse=True)
def _pair(play):
    skills = {"brawling": 3, "martial-arts": 5, "melee-weapons": 3, "throwing": 4}
    weapons = ["knife", "combat-knife", "sword", "club", "broomstick", "crowbar"]
    play.character("kim", attributes={"instincts": 4}, skills=skills, moves=MOVES.split(), weapons=weapons)
    play.character("lee", body_points=100, weapons=["handgun"])


def strike(play, **args):
    play.do("attack", attacker="kim", target="lee", **args)


def move(play, id, successes, then=""):
    strike(play, move=id, rolls="3" * successes + "2" * (5 - successes) + then)


def fight(play):
    play.do("combat.start", combatants=["kim", "lee"])


def next_round(play, rolls=None):
    play.do("combat.next")
    play.do("combat.next", rolls=rolls)


def test_the_book_s_punch(play):
    strike(play, rolls="4 5, 4; 2 3 5 3")

    assert (play.log("attack")[0]["effect"], play["lee"].body_points) == (1, 87)
    assert play.modifiers("damage", "damage") == {"Strength": 3, "Effect Value": 1}


@pytest.mark.parametrize(
    ("args", "to_hit", "dice", "pips"),
    [
        ({"weapon": "brawling"}, "332", 3, 0),
        ({"weapon": "martial-arts"}, "33322", 3, 0),
        ({"weapon": "knife"}, "332", 3, 2),
        ({"weapon": "combat-knife"}, "332", 4, 1),
        ({"weapon": "sword"}, "332", 5, 0),
        ({"weapon": "club"}, "322", 4, 0),
        ({"weapon": "broomstick"}, "322", 3, 2),
        ({"weapon": "crowbar"}, "322", 5, 0),
        ({"weapon": "sword", "chi": True}, "332222", 8, 0),
        ({"weapon": "knife", "mode": "thrown", "distance": 3}, "3333", 3, 2),
        ({"move": "elbow-smash"}, "33332", 4, 0),
        ({"move": "flying-kick"}, "33333", 5, 2),
        ({"move": "spinning-kick"}, "33332", 5, 0),
    ],
    ids=str,
)
def test_a_blow_that_just_hits(play, args, to_hit, dice, pips):
    strike(play, rolls=to_hit + "1" * dice, **args)

    assert (play.log("attack")[0]["effect"], play["lee"].body_points) == (0, 100 - dice - pips)


@pytest.mark.parametrize(("metres", "difficulty"), [(3, 4), (10, 5), (15, 6)])
def test_a_thrown_knife_is_one_harder_and_leaves_the_hand(play, metres, difficulty):
    strike(play, weapon="knife", mode="thrown", distance=metres)

    assert (play.log("attack")[0]["difficulty"], play["kim"].weapons["knife"].drawn) == (difficulty, False)


@pytest.mark.parametrize(
    ("args", "refusal", "rule"),
    [
        ({"weapon": "combat-knife", "mode": "thrown"}, AgainstRules, "cannot be used that way"),
        ({"distance": 11}, AgainstRules, "too far for melee"),
        ({"move": "weapon-block"}, AgainstRules, "has not learnt"),
        ({"move": "power-block"}, AgainstRules, "not an attack"),
        ({"move": "headbutt"}, AgainstRules, "is holding"),
        ({"move": "flop"}, NotFound, "Did you mean 'flip'"),
    ],
)
def test_an_illegal_blow_names_its_rule(play, args, refusal, rule):
    with pytest.raises(refusal, match=rule):
        strike(play, **args)


def test_half_effect_dice_rounds_down(play):
    play.set("options", half_effect_dice=True)
    strike(play, rolls="33 663, 1111")

    assert play.modifiers("damage", "damage")["Effect Value"] == 1


def test_fighting_from_the_ground_costs_a_die_until_standing_up(play):
    fight(play)
    play.do("condition.add", character="kim", condition="prone")
    strike(play, actions=3, bonus=2, rolls="22")
    next_round(play)

    play.do("combat.stand", character="kim", rolls="")
    strike(play, bonus=2, rolls="222")

    assert play.ask("sheet", character="kim")["actions_left"] == 0


@pytest.mark.parametrize(("before", "after", "out"), [(19, 1, None), (18, 1, 240), (1, 1, 240), (-2, -2, None)])
def test_a_pulled_blow_is_one_harder_and_never_takes_the_last_point(play, before, after, out):
    play.set("lee", body_points=before)

    strike(play, pulled=True, rolls="333, 666" + ("4" if out else ""))

    assert play["lee"].body_points == after
    assert getattr(play["lee"].conditions.get("unconscious"), "until", None) == out


@pytest.mark.parametrize(
    ("id", "difficulty", "damage", "conditions"),
    [
        ("flip", 3, "111", {"prone", "thrown", "stun"}),
        ("foot-sweep", 2, "", {"prone", "thrown"}),
        ("instant-knockdown", 4, "", {"prone"}),
        ("instant-stun", 4, "", {"dazed"}),
    ],
)
def test_a_move_that_leaves_a_condition(play, id, difficulty, damage, conditions):
    play.set("kim", attributes__strength=6)
    move(play, id, difficulty - 1)
    assert not play["lee"].conditions

    move(play, id, difficulty, damage)

    assert (set(play["lee"].conditions), play["lee"].body_points) == (conditions, 100 - len(damage))


@pytest.mark.parametrize(("rolls", "up"), [("332", True), ("322", False)])
def test_rising_from_a_sweep_takes_dexterity_2(play, rolls, up):
    move(play, "foot-sweep", 2)
    play.do("combat.stand", character="lee", rolls=rolls)

    assert set(play["lee"].conditions) == (set() if up else {"prone", "thrown"})


def test_the_gm_standing_someone_up_leaves_no_trace_of_the_sweep(play):
    move(play, "foot-sweep", 2)
    play.do("condition.remove", character="lee", condition="prone")

    assert not play["lee"].conditions


@pytest.mark.parametrize("instincts", [1, 9])
def test_instant_stun_costs_one_turn_wherever_the_victim_is_in_the_order(play, instincts):
    play.set("lee", attributes__instincts=instincts)
    fight(play)
    if instincts > 4:
        play.do("combat.next")
    move(play, "instant-stun", 4)

    for turn in ("kim", "lee", "kim"):
        play.do("combat.next")
        assert play.state()["combat"]["turn"] == turn


def test_disarm(play):
    move(play, "disarm", 4)

    with pytest.raises(AgainstRules, match="has not drawn"):
        play.do("attack", attacker="lee", target="kim", weapon="handgun")


def test_multiple_strikes_meet_armour_one_at_a_time(play):
    play.set("lee", armor_value=6)
    move(play, "multiple-strikes", 4, "5 5, 5 5")

    assert (play["lee"].body_points, play["lee"].armor_value) == (91, 4)


def test_a_missed_flying_kick_costs_a_die_in_the_next_round_only(play):
    fight(play)
    move(play, "flying-kick", 4)

    for dice in (3, 2, 3):
        play.do("roll", character="kim", skill="strength", rolls="2" * dice)
        next_round(play)


def test_a_missed_spinning_kick_costs_a_die_on_the_next_defence_only(play):
    play.set("kim", reactions="auto")
    move(play, "spinning-kick", 3)

    for dice in (4, 5):
        play.do("attack", attacker="lee", target="kim", rolls="2" * dice + "222")
        assert len(play.log("roll")[0]["faces"]) == dice


@pytest.mark.parametrize(("rolls", "prone"), [("33322", False), ("33222", True)])
def test_instant_stand_takes_no_action_and_is_tried_once_a_round(play, rolls, prone):
    fight(play)
    play.do("condition.add", character="kim", condition="prone")

    play.do("combat.stand", character="kim", instant=True, rolls=rolls)

    assert (("prone" in play["kim"].conditions), play["kim"].tally.taken) == (prone, 0)
    with pytest.raises(AgainstRules, match="once a round" if prone else "not prone"):
        play.do("combat.stand", character="kim", instant=True)


@pytest.mark.parametrize(("strengths", "held"), [("332, 332", True), ("332, 333", False)])
def test_a_hold_takes_a_hit_and_then_strength(play, strengths, held):
    move(play, "hold-grapple", 3, strengths)

    assert ("held" in play["lee"].conditions) is held


def test_the_held_cannot_attack_can_be_headbutted_and_struggle_each_round(play):
    fight(play)
    move(play, "hold-grapple", 3, "333, 222")
    play.do("combat.next")
    with pytest.raises(AgainstRules, match="is held and cannot attack"):
        play.do("attack", attacker="lee", target="kim")
    play.do("combat.next", rolls="33222, 332")

    move(play, "headbutt", 2, "1111")
    assert play["lee"].body_points == 96

    next_round(play, rolls="32222, 33")
    assert "held" not in play["lee"].conditions


def test_letting_go(play):
    move(play, "hold-grapple", 3, "333, 222")
    play.do("combat.let_go", character="kim", target="lee")

    assert not play["lee"].conditions


@pytest.mark.parametrize(
    ("own", "theirs", "swept"), [(None, "guges", False), ("guges", "guges", True), ("guges", "car", False)]
)
def test_it_takes_a_landmate_to_sweep_a_landmate(play, own, theirs, swept):
    for id, model in [("kim", own), ("lee", theirs)]:
        if model:
            play.do("landmate.board", character=id, landmate=play.do("landmate.create", model=model)["id"])

    strike(play, move="foot-sweep", faces=[3] * (7 if theirs == "car" else 5))

    assert ("prone" in play["lee"].conditions) is swept


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("combat.remove", {"combatant": "kim"}),
        ("combat.remove", {"combatant": "lee"}),
        ("remove", {"target": "kim"}),
        ("combat.end", {}),
    ],
)
def test_a_hold_ends_when_either_is_out_of_the_fight(play, op, args):
    fight(play)
    move(play, "hold-grapple", 3, "333, 222")

    play.do(op, **args)

    assert (play["lee"].conditions, play["lee"].held_by, play["lee"].due) == ({}, None, {})


def test_an_instant_stand_in_one_fight_does_not_count_against_the_next(play):
    for _ in range(2):
        fight(play)
        play.do("condition.add", character="kim", condition="prone")

        play.do("combat.stand", character="kim", instant=True, rolls="33333")

        assert "prone" not in play["kim"].conditions
        play.do("combat.end")
