"""Armour, wound states, stuns, soaking, cover and scale."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from d6table_rules.characters.wounds import QUARTERS, threshold, wound_state
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid
from support.play import Play


def hit(play, amount, target="kim", **args):
    play.do("damage", target=target, amount=amount, **args)


def penalties(play):
    play.do("roll", character="kim", skill="knowledge")
    return play.modifiers()


@pytest.mark.parametrize(("amount", "points", "armor"), [(10, 36, 5), (7, 39, 5), (6, 40, 6), (0, 40, 6)])
def test_armour_stops_its_value_and_wears_when_pierced(play, amount, points, armor):
    play.character("kim", armor_value=6)
    hit(play, amount)

    assert (play["kim"].body_points, play["kim"].armor_value) == (points, armor)


def test_layers_add_and_the_outermost_wears_first(play):
    play.character("kim", armor="leather", body_points=400)
    play.set("kim", body_armor=10)
    layers = []
    for _ in range(7):
        hit(play, 17)
        layers.append((play["kim"].armor_value - play["kim"].body_armor, play["kim"].body_armor))

    assert layers == [(5, 10), (4, 10), (3, 10), (2, 10), (1, 10), (0, 10), (0, 9)]
    assert play["kim"].body_points == 400 - (1 + 2 + 3 + 4 + 5 + 6 + 7)


def test_damage_dice_are_summed_and_none_is_wild(play):
    play.character("kim")

    assert play.do("damage", target="kim", dice="3D+2", rolls="1 6 6") == {"amount": 15}
    assert play.do("damage", target="kim", dice="1D-4", faces=[1]) == {"amount": 0}


@pytest.mark.parametrize(
    "args",
    [{}, {"amount": 1, "dice": 1}, {"amount": -1}, {"dice": 2, "faces": [1]}, {"amount": 1, "faces": [1]}],
    ids=str,
)
def test_malformed_damage(play, args):
    play.character("kim")
    with pytest.raises(Invalid):
        play.do("damage", target="kim", **args)


@pytest.mark.parametrize(("acrobatics", "lost"), [("3 3 2", 8), ("4 4 3", 5), ("6 6 6", 0)])
def test_what_acrobatics_beats_a_fall_by_comes_off_it(play, acrobatics, lost):
    play.character("kim", skills={"acrobatics": 3})
    play.do("damage", target="kim", dice="2D", fall=True, rolls=f"4 4, {acrobatics}")

    assert play["kim"].body_points == 40 - lost


def test_the_unconscious_cannot_break_a_fall(play):
    play.character("kim", skills={"acrobatics": 9})
    play.do("condition.add", character="kim", condition="unconscious")
    hit(play, 4, fall=True, rolls="")

    assert play["kim"].body_points == 36


def test_a_player_damages_only_their_own(play):
    play.character("kim")
    with pytest.raises(Forbidden):
        hit(play, 1, by=play.join())


@pytest.mark.parametrize(
    ("left", "state", "penalty"),
    [
        *[(38, "unhurt", 0), (37, "stunned", 1), (30, "stunned", 1), (29, "wounded", 1), (20, "wounded", 1)],
        *[(19, "seriously-wounded", 2), (11, "seriously-wounded", 2), (10, "mortally-wounded", 3)],
        *[(1, "mortally-wounded", 3), (0, "dying", 3), (-50, "dying", 3)],
    ],
)
def test_wound_states_of_38_body_points(play, left, state, penalty):
    play.character("kim", body_points=38)
    hit(play, 38 - left)

    assert (play["kim"].wound_state, "prone" in play["kim"].conditions) == (state, left <= 29)
    assert sum(penalties(play).values()) == -penalty


@given(st.integers(4, 1_000_000))
def test_a_state_begins_at_its_threshold(most):
    for state, quarters in QUARTERS.items():
        edge = threshold(most, state)
        assert edge - 1 < most * quarters / 4 <= edge
        assert wound_state(edge, most) == state != wound_state(edge + 1, most)


@settings(max_examples=40)
@given(st.integers(0, 30), st.lists(st.integers(0, 60), max_size=6))
def test_each_hit_costs_what_gets_through_and_one_armour(armor, hits):
    play, points = Play(), 40
    play.character("kim", armor_value=armor)
    for amount in hits:
        hit(play, amount)
        if amount > armor:
            points, armor = points - (amount - armor), max(armor - 1, 0)
        assert (play["kim"].body_points, play["kim"].armor_value) == (points, armor)


@pytest.fixture
def fighting(play):
    play.character("kim")
    play.do("combat.start", combatants=["kim"])


@pytest.mark.usefixtures("fighting")
def test_a_stun_lasts_this_round_and_the_next_without_stacking(play):
    hit(play, 1)
    hit(play, 1)

    for expected in ({"Stun": -1}, {"Stun": -1}, {}):
        assert penalties(play) == expected
        play.do("combat.next")


@pytest.mark.usefixtures("fighting")
def test_only_the_worst_penalty_counts(play):
    hit(play, 1)
    hit(play, 19)

    assert penalties(play) == {"Seriously Wounded": -2}


@pytest.mark.usefixtures("fighting")
def test_as_many_stuns_as_strength_knock_out_for_a_die_of_minutes(play):
    hit(play, 1, rolls="")
    hit(play, 1, rolls="")
    hit(play, 1, rolls="2")
    play.do("combat.end")

    for seconds, out in [(119, True), (1, False)]:
        play.do("clock.advance", seconds=seconds)
        assert ("unconscious" in play["kim"].conditions) is out


@pytest.mark.usefixtures("fighting")
def test_stuns_are_counted_by_the_fight(play):
    for _ in range(2):
        hit(play, 1)
        hit(play, 1)
        play.do("combat.end")
        play.do("combat.start", combatants=["kim"])

    assert not play["kim"].conditions


@pytest.mark.usefixtures("fighting")
def test_entering_a_worse_state_costs_the_round_and_staying_in_one_does_not(play):
    hit(play, 10)
    with pytest.raises(AgainstRules, match="to a wound"):
        play.do("combat.stand", character="kim")
    play.do("combat.next")

    hit(play, 1)
    play.do("combat.stand", character="kim")
    hit(play, 1)

    assert not play["kim"].conditions


@pytest.mark.parametrize(
    ("pulping", "amount", "state"), [(True, 49, "dying"), (True, 50, "dead"), (False, 500, "dying")]
)
def test_pulping(play, pulping, amount, state):
    play.character("kim")
    play.set("options", pulping=pulping)
    hit(play, amount)

    assert play["kim"].wound_state == state


def test_strength_soak_is_a_defence_that_takes_five_points(play):
    play.character("kim", armor_value=5, owners=[play.join()])
    play.set("kim", character_points=9)
    play.set("options", strength_soak=True)

    hit(play, 30, rolls="1 2 3")
    for rolls in ("6 2", "1", "1", "1", "1"):
        play.answer("spend", rolls=rolls)

    assert (play.prompt, play["kim"].body_points, play["kim"].character_points) == (None, 40 - (30 - 5 - 6 - 12), 4)


@pytest.mark.parametrize(("model", "rolls", "lost"), [("guges", "1111111", 7), ("car", "", 39)])
def test_a_landmate_soaks_with_its_own_strength_and_a_vehicle_not_at_all(play, model, rolls, lost):
    play.character("kim")
    play.do("landmate.create", id="it", model=model)
    play.do("landmate.board", character="kim", landmate="it")
    play.set("options", strength_soak=True)

    hit(play, 49, rolls=rolls)

    assert play.log("damage")[0]["lost"] == lost


@pytest.mark.parametrize(
    ("model", "armor", "body"),
    [
        *[("flimsy-wooden-door", 10, 10), ("wooden-door", 15, 15), ("metal-door", 20, 25)],
        *[("reinforced-door", 30, 50), ("blast-door", 45, 100)],
    ],
)
def test_cover_wears_from_damage_equal_to_its_armour(play, model, armor, body):
    play.do("cover.create", id="door", model=model)

    for amount, expected in [
        (armor - 1, (armor, body)),
        (armor, (armor - 1, body)),
        (armor + 2, (armor - 2, body - 3)),
    ]:
        hit(play, amount, "door")
        assert (play["door"].armor_value, play["door"].body_points) == expected


@pytest.fixture
def rifle(play):
    play.character("kim", body_points=400)
    play.character("gunman", skills={"firearms": 3}, weapons=["automatic-rifle"])
    return {"attacker": "gunman", "target": "kim", "weapon": "automatic-rifle"}


@pytest.mark.parametrize(
    ("body", "first", "fresh", "lost"),
    [
        pytest.param(5, "2222222", "", 0, id="below its armour"),
        pytest.param(24, "4444441", "", 0, id="the top quarter"),
        pytest.param(24, "4444442", "111", 3, id="the second"),
        pytest.param(13, "3333333", "11111", 5, id="the third"),
        pytest.param(7, "3333333", "111111", 6, id="the last"),
        pytest.param(5, "4444444", "", 3, id="destroyed: the excess"),
        pytest.param(0, "1111111", "", 7, id="no cover any more"),
    ],
)
def test_shooting_through_a_metal_door(play, rifle, body, first, fresh, lost):
    play.do("cover.create", id="door", model="metal-door")
    play.set("door", max_body_points=24)
    play.set("door", body_points=body)

    play.do("attack", behind="door", rolls=f"333, {first}, {fresh}", **rifle)

    assert play["kim"].body_points == 400 - lost


def test_cover_hides_only_the_first_target_of_a_spray_and_never_itself(play, rifle):
    play.do("cover.create", id="door", model="blast-door")
    play.character("lee")
    with pytest.raises(Invalid, match="behind itself"):
        play.do("attack", **rifle | {"target": "door", "behind": "door"})

    play.do("attack", behind="door", mode="spray", also=["lee"], rolls="3332" + "1" * 12, **rifle)

    assert (play["kim"].body_points, play["lee"].body_points) == (400, 34)


@pytest.mark.parametrize(
    ("scale", "dice"), [("car", 2), ("tank", 4), ("aircraft", 6), ("capital", 12), ("superstructure", 24)]
)
def test_the_larger_are_easier_to_hit_and_harder_to_hurt(play, rifle, scale, dice):
    play.set("kim", scale=scale)

    play.do("attack", rolls="333" + "2" * dice + "6" * 7 + "1" * dice, **rifle)

    assert play["kim"].body_points == 400 - (42 - dice)


@pytest.mark.parametrize(("scale", "dice"), [("small", 2), ("tiny", 4)])
def test_the_smaller_dodge_better_and_are_hurt_worse(play, rifle, scale, dice):
    play.set("kim", scale=scale, reactions="auto", skills__dodge=0)

    play.do("attack", rolls="333" + "2" * dice + "333" + "1" * (7 + dice), **rifle)

    assert play.modifiers("roll") == {"Scale": dice}
    assert play["kim"].body_points == 400 - 7 - dice


@pytest.mark.parametrize(("limb", "failed"), [("cyber-arm", True), ("full-body", False), ("no-such-limb", False)])
def test_a_called_shot_can_wreck_a_cyber_limb_and_otherwise_hits_the_body(play, rifle, limb, failed):
    model = "cyber-arm" if failed else "full-body"
    play.set("kim", parts={model: {"model": model, "ratings": {"armor": 5, "durability": 9}}})

    play.do("attack", at_limb=limb, situation=["called-shot-large"], rolls="33 63, 2222222", **rifle)

    assert (play["kim"].parts[model].disabled, play["kim"].body_points) == (failed, 400 if failed else 386)


def test_whoever_fell_in_a_fight_gets_up_at_its_end_if_they_can(play):
    everyone = [play.character(id) for id in ("wounded", "out", "dead", "onlooker")]
    play.do("combat.start", combatants=everyone[:3])
    play.do("condition.add", character="onlooker", condition="prone")
    for id in everyone[:3]:
        play.do("damage", target=id, amount=play[id].body_points // 3)
    play.do("condition.add", character="out", condition="unconscious")
    play.set("dead", wound_state="dead")
    assert all("prone" in play[id].conditions for id in everyone)

    play.do("combat.end")
    assert [id for id in everyone if "prone" not in play[id].conditions] == ["wounded"]


def test_a_player_is_warned_before_hurting_their_own_character(play):
    ana = play.join()
    play.character("own", owners=[ana])

    assert play.warnings("damage", by=ana, target="own", amount=40) == [
        "This hurts Own, and only the GM can take it back."
    ]
    assert play.warnings("damage", target="own", amount=40) == []
