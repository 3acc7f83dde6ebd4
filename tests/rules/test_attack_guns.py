"""Shooting: every gun, range, the situation, modes of fire, two guns, reloading and special rounds."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Invalid


def arm(play, *weapons, fighting=False, **args):
    """Kim has Firearms 5D. X, Y and Z can take any punishment."""
    for id in "xyz":
        play.character(id, body_points=1000)
    args = {"attributes": {"strength": 7, "dexterity": 5}, "skills": {"firearms": 5}} | args
    play.character("kim", weapons=list(weapons), **args)
    if fighting:
        play.do("combat.start", combatants=["kim"])


def shoot(play, weapon=None, target="x", **args):
    play.do("attack", attacker="kim", target=target, weapon=weapon or next(iter(play["kim"].weapons)), **args)
    return play.log("attack")[0]


def load(play, ammunition, weapon="high-powered-handgun"):
    arm(play, weapon)
    play.set("kim", **{f"gear__{ammunition}": 50, f"weapons__{weapon}__modified": True})
    play.do("weapon.reload", character="kim", weapon=weapon, ammunition=ammunition)


GUNS = [
    # Damage dice, clip, ranges, rate of fire, Strength.
    ("holdout-pistol", 3, 6, (1, 5, 15, 25), 2, 0),
    ("handgun", 4, 12, (3, 10, 25, 50), 3, 0),
    ("revolver", 4, 6, (3, 10, 25, 50), 3, 0),
    ("high-powered-handgun", 5, 12, (3, 7, 25, 50), 2, 0),
    ("high-powered-revolver", 5, 6, (3, 7, 25, 50), 2, 0),
    ("machine-pistol", 4, 15, (3, 7, 15, 25), 3, 0),
    ("submachine-gun", 5, 30, (6, 10, 20, 50), 3, 0),
    ("automatic-rifle", 7, 50, (5, 20, 60, 90), 3, 0),
    ("pump-shotgun", 6, 5, (2, 5, 10, 20), 2, 0),
    ("sawed-off-shotgun", 7, 5, (2, 5, 10, 20), 2, 0),
    ("cyborg-pistol", 6, 15, (5, 15, 50, 80), 3, 5),
    ("heavy-cyborg-pistol", 7, 10, (5, 20, 60, 85), 3, 7),
    ("cyborg-rifle", 8, 40, (5, 30, 80, 110), 3, 6),
    ("heavy-cyborg-rifle", 9, 30, (5, 30, 80, 110), 3, 7),
]


@pytest.mark.parametrize(("gun", "damage", "clip", "ranges", "rate", "strength"), GUNS)
class TestEveryGun:
    def test_damage_and_clip(self, play, gun, damage, clip, ranges, rate, strength):
        arm(play, gun)
        shoot(play, rolls="33322" + "2" * damage)

        assert (play["x"].body_points, play["kim"].weapons[gun].ammo) == (1000 - 2 * damage, clip - 1)

    def test_ranges(self, play, gun, damage, clip, ranges, rate, strength):
        arm(play, gun)
        play.set("kim", **{f"weapons__{gun}__ammo": 20})
        ends = (*ranges[1:], ranges[3] * 1.5)
        metres = [ranges[0] - 0.5, ranges[0], *(end + past for end in ends for past in (0, 0.5)), ranges[3] * 2]

        found = [shoot(play, distance=each, rolls="22222")["difficulty"] for each in metres]

        assert found == [2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]
        with pytest.raises(AgainstRules, match="out of range"):
            shoot(play, distance=ranges[3] * 2 + 0.5)

    def test_rate_of_fire(self, play, gun, damage, clip, ranges, rate, strength):
        arm(play, gun, fighting=True)
        shoot(play, actions=5)
        play.do("combat.next")
        for _ in range(rate - 1):
            shoot(play)

        with pytest.raises(AgainstRules, match=f"rate of fire is {rate} shots"):
            shoot(play)

    def test_strength(self, play, gun, damage, clip, ranges, rate, strength):
        arm(play, gun, attributes={"strength": strength})
        shoot(play)
        if strength:
            play.set("kim", attributes__strength=strength - 1)
            with pytest.raises(AgainstRules, match=f"takes Strength {strength}D"):
                shoot(play)


@pytest.mark.parametrize(
    ("gun", "burst", "auto", "pips", "spray"),
    [
        ("machine-pistol", 5, 5, 2, 3),
        ("submachine-gun", 6, 7, 0, 4),
        ("automatic-rifle", 8, 9, 0, 6),
        ("cyborg-rifle", 9, 10, 0, 7),
        ("heavy-cyborg-rifle", 10, 11, 0, 8),
    ],
)
def test_bursts_full_auto_and_spraying(play, gun, burst, auto, pips, spray):
    arm(play, gun)
    for mode, to_hit, dice, add, left in [
        ("burst", "3332", burst, 0, 7),
        ("auto", "333222", auto, pips, 0),
        ("spray", "333222", spray, 0, 0),
    ]:
        play.set("kim", **{f"weapons__{gun}__ammo": 10})
        shoot(play, mode=mode, rolls=to_hit + "1" * dice)

        assert (play.log("damage")[0]["amount"], play["kim"].weapons[gun].ammo) == (dice + add, left)


def test_two_bursts_a_round(play):
    arm(play, "submachine-gun", fighting=True)
    shoot(play, mode="burst", actions=3)
    play.do("combat.next")
    shoot(play, mode="burst")

    with pytest.raises(AgainstRules, match="At most 2 bursts"):
        shoot(play, mode="burst")


@pytest.mark.parametrize(
    ("fields", "args", "refusal", "rule"),
    [
        ({}, {"weapon": "handgun", "mode": "burst"}, AgainstRules, "cannot fire a burst"),
        ({}, {"weapon": "handgun", "mode": "spray"}, AgainstRules, "cannot spray"),
        ({"weapons__handgun__ammo": 0}, {"weapon": "handgun"}, AgainstRules, "0 rounds left"),
        ({"weapons__machine-pistol__ammo": 2}, {"mode": "burst"}, AgainstRules, "that takes 3"),
        ({"weapons__handgun__drawn": False}, {"weapon": "handgun"}, AgainstRules, "has not drawn"),
        ({"weapons__handgun__drawn": False}, {"off_hand": True}, AgainstRules, "second gun drawn"),
        ({}, {"weapon": "sword"}, AgainstRules, "does not carry"),
        ({}, {"pulled": True}, AgainstRules, "Only a blow in melee"),
        ({}, {"target": "kim"}, AgainstRules, "Nobody attacks themselves"),
        ({}, {"mode": "spray", "also": ["kim"]}, AgainstRules, "Nobody attacks themselves"),
        ({}, {"also": ["y"]}, Invalid, "Only a spray"),
        ({}, {"at_limb": "cyber-arm"}, AgainstRules, "called shot"),
    ],
)
def test_an_illegal_shot_names_its_rule(play, fields, args, refusal, rule):
    arm(play, "machine-pistol", "handgun")
    play.set("kim", **fields)

    with pytest.raises(refusal, match=rule):
        shoot(play, **args)


@pytest.mark.parametrize(
    ("situation", "added"),
    [
        *zip(("light-smoke", "thick-smoke", "very-thick-smoke"), (1, 2, 4), strict=True),
        *zip(("poor-light", "moonlight", "darkness"), (1, 2, 4), strict=True),
        *zip(("quarter-cover", "half-cover", "three-quarters-cover"), (1, 2, 4), strict=True),
        *zip(("called-shot-large", "called-shot-small", "called-shot-tiny"), (1, 4, 8), strict=True),
        ("light-smoke moonlight half-cover", 5),
    ],
)
def test_the_situation_adds_difficulty(play, situation, added):
    arm(play, "handgun")

    assert shoot(play, situation=situation.split())["difficulty"] == 3 + added
    assert sum(play.modifiers("attack", "difficulty").values()) == added


@pytest.mark.parametrize(
    ("optic", "situation", "difficulty"),
    [
        ("light-amp", "moonlight", 3),
        ("light-amp", "darkness", 7),
        ("thermal-optics", "darkness thick-smoke", 3),
        ("thermal-optics", "darkness cold-target", 7),
    ],
)
def test_optics_see_through_some_of_it(play, optic, situation, difficulty):
    arm(play, "handgun", implants=["standard-optic", optic])

    assert shoot(play, situation=situation.split())["difficulty"] == difficulty


@pytest.mark.parametrize(("metres", "difficulty"), [(2, 2), (3, 4)])
def test_the_prone_are_harder_to_shoot_beyond_point_blank(play, metres, difficulty):
    arm(play, "handgun")
    play.do("condition.add", character="x", condition="prone")

    assert shoot(play, distance=metres)["difficulty"] == difficulty


def test_a_distance_is_remembered_for_each_pair(play):
    arm(play, "handgun")
    play.do("distance.set", first="y", second="kim", metres=20)
    shoot(play, distance=40, rolls="22222")

    assert [shoot(play, target=id, rolls="22222")["difficulty"] for id in "xyz"] == [5, 4, 3]


@pytest.mark.parametrize(("half", "dice"), [(False, 6), (True, 4)])
def test_effect_value_adds_damage_at_range_unless_halved(play, half, dice):
    arm(play, "handgun")
    play.set("options", half_effect_dice=half)
    shoot(play, rolls="33333" + "1" * dice)

    assert play["x"].body_points == 1000 - dice


def test_chi_never_doubles_a_gun(play):
    arm(play, "handgun")
    shoot(play, chi=True, rolls="333 2222222, 1111")

    assert play["x"].body_points == 996


def test_three_shots_at_three_targets(play):
    arm(play, "handgun", fighting=True)
    penalties = []
    for target in "xyz":
        shoot(play, target=target, actions=3)
        penalties.append(sum(play.modifiers("attack").values()))
        if target == "x":
            play.do("combat.next")

    assert penalties == [-2, -3, -4]


@pytest.mark.parametrize(
    ("rolls", "damage"),
    [
        pytest.param("332222", (0, 0, 0), id="a miss"),
        pytest.param("333222, 1111, 1111", (4, 0, 4), id="the nearer target and the bystander"),
        pytest.param("333332, 111111, 1111, 111111", (6, 4, 6), id="everyone, each by their own Effect Value"),
        pytest.param("333333, 1111111, 11111", (7, 5, 0), id="beaten by 3 spares the bystander"),
    ],
)
def test_a_spray_is_one_roll_against_each_difficulty(play, rolls, damage):
    arm(play, "submachine-gun", fighting=True)
    play.do("distance.set", first="kim", second="y", metres=30)

    shoot(play, mode="spray", distance=8, also=["y"], bystanders=["z"], rolls=rolls)

    assert tuple(1000 - play[id].body_points for id in "xyz") == damage


@pytest.mark.parametrize(("traits", "dice"), [({}, 3), ({"ambidextrous": 1}, 4)])
def test_two_guns_fire_in_the_first_segment_with_no_penalty_for_targets(play, traits, dice):
    arm(play, "handgun", "handgun", fighting=True, traits=traits)
    shoot(play, actions=2, rolls="2222")

    shoot(play, "handgun-2", "y", off_hand=True, rolls="2" * dice)

    assert "Another target" not in play.modifiers("attack")


@pytest.mark.parametrize("first", ["handgun", "brawling"])
def test_only_a_second_gun_shares_the_first_segment(play, first):
    arm(play, "handgun", "handgun", fighting=True)
    shoot(play, first, actions=2)

    with pytest.raises(AgainstRules, match="first segment allows one"):
        shoot(play, "handgun", off_hand=True)


@pytest.fixture
def two_guns(play):
    """The round after Kim has fired both."""
    arm(play, "handgun", "handgun", "knife", fighting=True)
    shoot(play, actions=2)
    shoot(play, "handgun-2", off_hand=True)
    play.do("combat.next")


@pytest.mark.usefixtures("two_guns")
def test_firing_one_of_two_guns_pays_for_its_targets(play):
    shoot(play, actions=2)
    play.do("combat.next")
    shoot(play, target="y")

    assert play.modifiers("attack")["Another target"] == -1


@pytest.mark.usefixtures("two_guns")
@pytest.mark.parametrize(("dropped", "left"), [(None, 1), ("knife", 1), ("handgun-2", 2)])
def test_reloading_takes_another_action_unless_a_gun_is_dropped(play, dropped, left):
    if dropped:
        play.do("weapon.drop", character="kim", weapon=dropped)

    play.do("weapon.reload", character="kim", weapon="handgun", actions=3)

    assert play.ask("sheet", character="kim")["actions_left"] == left


@pytest.mark.usefixtures("two_guns")
def test_one_action_cannot_reload_two_handed(play):
    with pytest.raises(AgainstRules, match="gun in each hand"):
        play.do("weapon.reload", character="kim", weapon="handgun", actions=1)


def test_drawing_is_an_action(play):
    arm(play, "handgun", fighting=True)
    play.do("weapon.drop", character="kim", weapon="handgun")
    play.do("weapon.draw", character="kim", weapon="handgun", actions=2)
    play.do("combat.next")

    shoot(play, rolls="2222")

    assert play.ask("sheet", character="kim")["actions_left"] == 0


def test_reloading_loses_no_rounds(play):
    arm(play, "handgun")
    play.set("kim", gear={"armor-piercing": 5}, weapons__handgun__ammo=7)

    play.do("weapon.reload", character="kim", weapon="handgun", ammunition="armor-piercing")

    assert (play["kim"].weapons["handgun"].ammo, play["kim"].gear) == (5, {"standard-rounds": 7})


@pytest.mark.parametrize(
    ("ammunition", "rule"),
    [(None, "is full"), ("hesh", "no HESH left"), ("slugs", "does not take"), ("baton-rounds", "modified gun")],
)
def test_an_illegal_reload_names_its_rule(play, ammunition, rule):
    arm(play, "handgun")
    with pytest.raises(AgainstRules, match=rule):
        play.do("weapon.reload", character="kim", weapon="handgun", ammunition=ammunition)


@pytest.mark.parametrize(("gun", "modified"), [("handgun", True), ("cyborg-pistol", False)])
def test_modifying_a_gun_is_three_plus_its_complexity(play, gun, modified):
    arm(play, gun, skills={"weapons-tech": 3})
    play.do("weapon.modify", character="kim", weapon=gun, rolls="333")

    assert play["kim"].weapons[gun].modified is modified


@pytest.mark.parametrize(
    ("metres", "to_hit", "dice"), [(1, "33222", 7), (5, "33322", 7), (6, "33332", 6), (11, "33333", 5)]
)
def test_sawed_off_shot_spreads(play, metres, to_hit, dice):
    arm(play, "sawed-off-shotgun")
    shoot(play, distance=metres, rolls=to_hit + "1" * dice)

    assert play["x"].body_points == 1000 - dice


@pytest.mark.parametrize("gun", ["pump-shotgun", "sawed-off-shotgun"])
def test_slugs_do_seven_dice_at_any_range(play, gun):
    load(play, "slugs", gun)
    shoot(play, distance=20, rolls="33333, 1111111")

    assert play["x"].body_points == 993


def test_armour_piercing_loses_a_die_and_halves_armour(play):
    load(play, "armor-piercing")
    play.set("x", armor_value=19)
    shoot(play, rolls="33322, 3333")

    assert (play["x"].body_points, play["x"].armor_value) == (997, 18)


@pytest.mark.parametrize(("strength", "falls"), [("4 4 3", True), ("4 4 4", False)])
def test_hesh_strips_armour_and_may_knock_down(play, strength, falls):
    load(play, "hesh")
    play.set("x", armor_value=18)
    shoot(play, rolls=f"33322, 4 4 4, {strength}")

    assert (play["x"].body_points, play["x"].armor_value, "prone" in play["x"].conditions) == (1000, 6, falls)


def test_hesh_is_an_ordinary_round_against_the_unarmoured(play):
    load(play, "hesh")
    shoot(play, rolls="33322, 11111")

    assert play["x"].body_points == 995


@pytest.mark.parametrize(
    ("rolls", "conditions"),
    [
        pytest.param("333222, 32, 222222, 222", {"dazed": 20}, id="two rounds a point"),
        pytest.param("322222, 32, 332222, 322", {"prone": None}, id="knocked down"),
        pytest.param("322222, 32, 322222, 322", {}, id="a tie resists"),
    ],
)
def test_a_baton_round_dazes_and_knocks_down_without_damage(play, rolls, conditions):
    load(play, "baton-rounds")
    shoot(play, rolls=f"33322, {rolls}")

    assert {id: each.until for id, each in play["x"].conditions.items()} == conditions
    assert play["x"].body_points == 1000


@pytest.mark.parametrize(
    ("ammunition", "rolls", "door"),
    [("baton-rounds", "", (15, 15)), ("hesh", "444", (3, 15)), ("armor-piercing", "3333", (14, 10))],
)
def test_special_rounds_meet_the_cover_first(play, ammunition, rolls, door):
    load(play, ammunition)
    play.do("cover.create", id="door", model="wooden-door")

    shoot(play, behind="door", rolls=f"33322, {rolls}")

    assert (play["door"].armor_value, play["door"].body_points) == door
    assert (play["x"].body_points, play["x"].conditions) == (1000, {})
