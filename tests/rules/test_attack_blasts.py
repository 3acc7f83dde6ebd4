"""Grenades, charges and mines."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Invalid, Unconfirmed


@pytest.fixture(autouse=True)
def _scene(play):
    play.character("kim", skills={"throwing": 5, "demolitions": 3}, body_points=100)
    play.set("kim", gear={"grenade": 1, "plastic-explosive": 1})
    for id in "xyz":
        play.character(id, body_points=100, skills={"dodge": 3})


def throw(play, **args):
    return play.do("attack", attacker="kim", target="x", weapon="grenade", **{"distance": 20} | args)


def lost(play, ids="xyz"):
    return [100 - play[id].body_points for id in ids]


@pytest.mark.parametrize(
    ("explosive", "bands"),
    [("grenade", {2: 7, 4: 5, 8: 3}), ("plastic-explosive", {2: 10, 4: 7, 8: 4}), ("mine", {1: 8, 3: 6, 6: 4})],
)
def test_damage_by_band(play, explosive, bands):
    targets = dict(zip("xyz", bands, strict=True)) | {"kim": max(bands) + 0.5}

    play.do("explosive.detonate", explosive=explosive, targets=targets, rolls="1" * sum(bands.values()))

    assert lost(play, targets) == [*bands.values(), 0]


@pytest.mark.parametrize(("metres", "difficulty"), [(2, 2), (7, 3), (20, 4), (40, 5)])
def test_a_grenade_is_thrown_against_the_range(play, metres, difficulty):
    throw(play, distance=metres)

    assert play.log("attack")[0]["difficulty"] == difficulty
    with pytest.raises(AgainstRules, match="Kim has 0"):
        throw(play)


@pytest.mark.parametrize(
    ("to_hit", "dice"),
    [("33333", [7, 5, 3]), ("33332", [7, 5, 3]), ("33322", [7, 3, 0]), ("33222", [5, 3, 0]), ("22222", [3, 0, 0])],
)
def test_a_miss_lands_two_metres_off_for_each_success_short(play, to_hit, dice):
    play.do("distance.set", first="x", second="z", metres=8)

    throw(play, nearby={"y": 3}, rolls=to_hit + "1" * sum(dice))

    assert lost(play) == dice


@pytest.mark.parametrize("by_player", [False, True])
@pytest.mark.parametrize(("remembered", "typed", "dice"), [(1, 20, 0), (20, 1, 7), (1, 6, 3)])
@pytest.mark.parametrize("named", ["y", "suit"])
def test_a_typed_distance_wins_over_a_remembered_one(play, by_player, remembered, typed, dice, named):
    ana = play.join()
    play.set("kim", owners=[ana])
    if named == "suit":
        play.do("landmate.create", id="suit", model="domestic-landmate")
        play.do("landmate.board", character="y", landmate="suit")
    play.do("distance.set", first="x", second="y", metres=remembered)
    play.do("distance.set", first="x", second="kim", metres=1)

    throw(play, by=ana if by_player else "gm", nearby={named: typed}, rolls="33333" + "1" * (7 + dice))

    assert [entry["amount"] for entry in play.log("damage")] == [7, dice][: 1 + bool(dice)]
    assert len(play.log("distance")) == by_player, "a player's word on two others is told, and not remembered"
    play.set("kim", gear__grenade=1)
    risks = play.ask("odds.attack", attacker="kim", target="x", weapon="grenade")["at_risk"]
    assert [each["metres"] for each in risks[1:]] == [each for each in [remembered if by_player else typed] if each < 9]


def test_a_thrower_listed_as_nearby_has_given_the_distance(play):
    with pytest.raises(Invalid, match="both 3 m and 20 m"):
        throw(play, nearby={"kim": 3})
    play.do("distance.set", first="x", second="kim", metres=1)

    throw(play, distance=None, nearby={"kim": 20}, rolls="33333" + "1" * 7)

    assert play.log("attack")[0]["difficulty"] == 4


@pytest.mark.parametrize(
    ("args", "warnings"),
    [
        ({"distance": 9, "nearby": {"z": 1, "y": 9}}, []),
        ({"distance": 8}, ["The blast can catch Kim at 8 m."]),
        ({"distance": 3, "nearby": {"y": 1.5}}, ["The blast can catch Kim at 3 m, Y at 1.5 m."]),
        ({"distance": 20, "target": "y"}, ["The blast can catch Y."]),
    ],
)
def test_a_throw_that_can_catch_the_thrower_or_a_player_character_warns(play, args, warnings):
    play.set("x", npc=True)
    play.set("z", npc=True)

    assert play.warnings("attack", **{"attacker": "kim", "target": "x", "weapon": "grenade"} | args) == warnings


def test_no_grenade_is_thrown_or_charge_set_until_its_warning_is_agreed_to(play):
    ana = play.join()
    play.set("kim", owners=[ana])
    play.do("distance.set", first="kim", second="y", metres=4)

    with pytest.raises(Unconfirmed, match="Kim at 5 m"):
        throw(play, by=ana, distance=5, agreed=[], rolls="")
    with pytest.raises(Unconfirmed, match="goes off and catches Kim, Y at 4 m"):
        play.do("explosive.set", by=ana, character="kim", explosive="plastic-explosive", agreed=[], rolls="")


@pytest.mark.parametrize(("metres", "gain"), [(1, "to take 5D in place of 7D"), (7, "to get clear")])
def test_the_prompts_say_what_a_dive_would_gain(play, metres, gain):
    play.set("y", owners=[play.join()], reactions="when-it-helps", skills__dodge=2)
    throw(play, nearby={"y": metres})
    assert gain in play.prompt.text
    assert (min(each.chance for each in play.prompt.choices) > 0.5) is (metres == 1)

    play.answer("dodge", rolls="33222, 33333")

    assert play.prompt.text == f"The blast is about to catch you. Your Dodge needs 1 more success {gain}."


def test_the_thrower_is_not_spared(play):
    throw(play, distance=4, rolls="33333" + "1" * 12)

    assert lost(play, ["x", "kim"]) == [7, 5]


@pytest.mark.parametrize(("dodge", "dice"), [("333", 5), ("332", 7)])
def test_a_dodge_of_three_moves_one_band_out_and_leaves_the_throw_alone(play, dodge, dice):
    play.set("x", owners=[play.join()], reactions="ask", points_prompt="never")
    throw(play)

    play.answer("dodge", rolls=f"{dodge}, 33332" + "1" * dice)

    assert lost(play, "x") == [dice]


def test_nobody_is_asked_about_a_blast_that_cannot_reach_them(play):
    play.set("y", owners=[play.join()], reactions="ask")
    play.set("z", owners=[play.join()], reactions="ask")
    throw(play, nearby={"y": 9, "z": 8})
    assert play.prompt.character == "z"

    play.answer("dodge", rolls="222, 33322, 1111111")

    assert not play.prompt


def test_someone_hidden_is_caught_without_being_seen(play):
    ana = play.join()
    play.set("kim", owners=[ana])
    play.set("y", hidden=True)
    play.do("distance.set", first="x", second="y", metres=1)

    throw(play, by=ana, rolls="33333" + "1" * 14)

    assert {entry["actor"] for entry in play.log(seat=ana)} == {"kim", "x"}
    assert lost(play, "y") == [7]


@pytest.mark.table
def test_a_hidden_thrower_s_miss_is_news_to_nobody(play):
    play.set("kim", hidden=True)
    throw(play, distance=40, rolls="22222")

    assert play.update("spectator") is None


def test_a_pilot_and_their_suit_are_hit_once(play):
    play.do("landmate.create", id="suit", model="domestic-landmate")
    play.do("landmate.board", character="x", landmate="suit")

    play.do("explosive.detonate", explosive="grenade", targets={"x": 1, "suit": 1}, rolls="3" * 7)

    assert play["suit"].hit_points == 44


@pytest.mark.parametrize(
    ("args", "refusal"),
    [({"mode": "burst"}, AgainstRules), ({"off_hand": True}, AgainstRules), ({"behind": "door"}, Invalid)],
)
def test_what_a_grenade_cannot_do_is_refused_and_not_ignored(play, args, refusal):
    play.do("cover.create", id="door", model="metal-door")
    with pytest.raises(refusal):
        throw(play, **args)


@pytest.mark.parametrize(("rolls", "damage"), [("333", [0, 0]), ("332" + "1" * 17, [10, 7])])
def test_a_charge_badly_set_goes_off(play, rolls, damage):
    play.do("distance.set", first="kim", second="x", metres=4)

    play.do("explosive.set", character="kim", explosive="plastic-explosive", rolls=rolls)

    assert lost(play, ["kim", "x"]) == damage
    assert "plastic-explosive" not in play["kim"].gear


def test_a_player_may_save_the_charge_with_a_point(play):
    play.set("kim", owners=[play.join()])
    play.do("explosive.set", character="kim", explosive="plastic-explosive", rolls="332")

    play.answer("spend", rolls="3")

    assert (play.prompt, lost(play, ["kim"])) == (None, [0])
