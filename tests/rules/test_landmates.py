"""Landmates from boarding to the explosion, powered armour, vehicles and the flight rig."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden


def board(play, model="combat-landmate", **args):
    play.character("kim", **{"skills": {"pilot-landmate": 5, "jumping": 3}, "body_points": 100} | args)
    play.do("landmate.create", id="suit", model=model)
    play.do("landmate.board", character="kim", landmate="suit")


def hit(play, amount, **args):
    play.do("damage", target="suit", amount=amount, **args)


def pool(play, skill, **args):
    """The dice and the Boosts."""
    play.do("roll", character="kim", skill=skill, difficulty=1, **args)
    return play.log()[0]["regular"] + 1, sum(play.modifiers(of="boosts").values())


MODELS = {
    # Strength, jump, Dexterity dice and Boosts; then armour, Hit Points and their thresholds.
    "domestic-landmate": ((5, 1, 0, 0), (20, 45, (34, 23, 12))),
    "combat-landmate": ((7, 2, 0, 0), (30, 60, (45, 30, 15))),
    "guges": ((7, 2, 0, 0), (35, 65, (49, 33, 17))),
    "guges-p": ((7, 2, 0, 1), (35, 70, (53, 36, 19))),
    "guges-d": ((8, 3, 1, 0), (40, 75, (56, 37, 18))),
}


@pytest.mark.parametrize("model", MODELS)
def test_the_pilot_has_the_suit_s_strength_and_their_piloting_for_dexterity(play, model):
    strength, jump, dexterity, boosts = MODELS[model][0]
    board(play, model)

    assert pool(play, "strength") == (strength, 0)
    assert pool(play, "jumping") == (strength + jump, 0)
    assert pool(play, "dexterity") == pool(play, "firearms") == (5 + dexterity, boosts)
    assert pool(play, "knowledge") == (3, 0)


@pytest.mark.parametrize("concealed", [False, True])
@pytest.mark.parametrize(("lost", "told"), [(14, None), (15, "first"), (31, "second"), (59, "last"), (60, None)])
def test_passing_a_threshold_is_told_to_those_who_see_the_hit_points(play, concealed, lost, told):
    ana = play.join()
    board(play, owners=[ana])
    play.set("suit", concealed=concealed)

    hit(play, 30 + lost)

    for seat, sees in [(ana, True), ("spectator", not concealed)]:
        lines = [entry["text"] for entry in play.log(seat=seat) if "threshold" in entry["text"]]
        assert [f"its {told} threshold" in line for line in lines] == [True] * bool(told and sees)


def test_powered_armour_passing_a_threshold_is_told_to_its_wearer(play):
    ana = play.join()
    play.character("kim", owners=[ana], armor="orc")
    play.set("kim", armor_value=24)

    play.do("damage", target="kim", amount=25)

    assert "first threshold: rolls made in it are at -1D" in play.log("armor", ana)[0]["text"]
    assert not play.log("armor", "spectator")


@pytest.mark.parametrize("op", ["landmate.board", "landmate.rig"])
@pytest.mark.parametrize("status", ["exploding", "destroyed"])
def test_a_form_learns_beforehand_that_a_wreck_is_of_no_use(play, op, status):
    play.character("kim")
    play.set("kim", **{"gear__flight-rig": 1})
    play.do("landmate.create", id="suit", model="guges-d")
    play.do("damage", target="suit", amount=200, rolls="1, 11111")
    if status == "destroyed":
        play.do("clock.advance", seconds=5)

    with pytest.raises(AgainstRules, match=status):
        play.warnings(op, character="kim", landmate="suit")


@pytest.mark.parametrize("model", MODELS)
def test_from_the_first_dent_to_the_explosion(play, model):
    armor, points, thresholds = MODELS[model][1]
    board(play, model, attributes={"knowledge": 5})
    hit(play, armor, rolls="")
    assert (play["suit"].armor_value, play["suit"].hit_points) == (armor, points)

    for penalty, threshold in enumerate(thresholds):
        for left, dice in [(threshold + 1, 5 - penalty), (threshold, 4 - penalty)]:
            hit(play, armor + points - left, rolls="")
            armor, points = armor - 1, left
            assert (play["suit"].armor_value, play["suit"].hit_points) == (armor, left)
            assert pool(play, "knowledge")[0] == dice
    hit(play, armor + points + 2, rolls="2, 1, 1 2 3 4 5")
    assert (play["suit"].status, play["kim"].body_points) == ("exploding", 98)

    play.do("clock.advance", seconds=14, rolls="")
    play.do("clock.advance", seconds=1, rolls="1 2 3 4 6")
    assert (play["suit"].status, play["suit"].pilot, play["kim"].body_points) == ("destroyed", None, 50)


def test_the_book_s_example_sent_to_the_pilot(play):
    board(play)
    play.do("damage", target="kim", amount=45)

    assert (play["suit"].hit_points, play["suit"].armor_value, play["kim"].body_points) == (45, 29, 100)
    play.set("kim", wound_state="seriously-wounded")
    assert pool(play, "strength")[0] == 7 - 1 - 2


def test_a_higher_skill_of_their_own_stands(play):
    board(play, skills={"pilot-landmate": 4, "firearms": 6})

    assert pool(play, "firearms")[0] == 6


def test_piloting_the_model_counts(play):
    board(play, "guges", skills={"pilot-landmate": 4, "pilot-landmate:guges": 6})

    assert pool(play, "dodge")[0] == 6


def test_chi_adds_only_the_pilot_s_own_dice(play):
    board(play, skills={"brawling": 4})
    play.character("lee", body_points=100)

    play.do("attack", attacker="suit", target="lee", chi=True, rolls="33" + "2" * 9 + "1" * 10)

    assert play.modifiers("damage", "damage") == {"Combat Landmate": 7, "Chi": 3}


def test_the_suit_s_strength_carries_a_cyborg_gun(play):
    board(play, weapons=["heavy-cyborg-rifle"])
    play.character("lee")
    shot = {"attacker": "kim", "target": "lee", "weapon": "heavy-cyborg-rifle"}
    play.do("attack", **shot)
    play.do("landmate.leave", character="kim")

    with pytest.raises(AgainstRules, match="takes Strength 7D"):
        play.do("attack", **shot)


@pytest.mark.parametrize(
    ("before", "amount", "rolls", "suit", "pilot"),
    [
        pytest.param(16, 40, "", 6, 100, id="above the last threshold nothing leaks"),
        pytest.param(15, 40, "4", 9, 96, id="at it a die does, past worn armour"),
        pytest.param(15, 32, "6", 15, 98, id="no more than got through"),
        pytest.param(15, 30, "", 15, 100, id="nothing got through"),
        pytest.param(16, 56, "2", 0, 96, id="beyond 0 it meets worn armour"),
    ],
)
def test_what_reaches_the_pilot(play, before, amount, rolls, suit, pilot):
    board(play, armor="leather")
    play.set("suit", hit_points=before)

    hit(play, amount, rolls=rolls)

    assert (play["suit"].hit_points, play["kim"].body_points) == (suit, pilot)


def test_a_pulled_blow_spares_the_pilot_too(play):
    board(play)
    play.character("lee", attributes={"strength": 20})
    play.set("suit", hit_points=1, armor_value=0)
    play.set("kim", body_points=3)

    play.do("attack", attacker="lee", target="suit", pulled=True, faces=[3] * 20)

    assert play["kim"].body_points == 1


def test_a_stopped_suit_rolls_to_explode_once_and_can_only_be_left(play):
    board(play)
    hit(play, 90, rolls="2")
    hit(play, 32, rolls="1")
    assert play["suit"].status == "disabled"
    with pytest.raises(AgainstRules, match="landmate that is disabled"):
        play.do("combat.aim", character="kim")

    play.do("landmate.leave", character="kim")

    with pytest.raises(AgainstRules, match="is disabled"):
        play.do("landmate.board", character="kim", landmate="suit")


def test_typed_faces_run_on_into_the_explosion_roll(play):
    board(play)
    hit(play, 90, faces=[1], rolls="22222")

    assert play["suit"].explodes_at == 10


@pytest.mark.parametrize("measured", ["before boarding", "after boarding"])
def test_the_explosion_catches_those_within_two_metres_after_the_pilot_has_stepped_clear(play, measured):
    board(play)
    if measured == "before boarding":
        play.do("landmate.leave", character="kim")
    for id, metres in [("near", 2), ("far", 2.5)]:
        play.do("distance.set", first=play.character(id), second="suit", metres=metres)
    if measured == "before boarding":
        play.do("distance.set", first="kim", second="suit", metres=1)
        play.do("landmate.board", character="kim", landmate="suit")
    play.do("combat.start", combatants=["suit"])
    hit(play, 90, rolls="1, 11111")

    play.do("landmate.leave", character="kim")
    play.do("combat.next", rolls="11111")

    assert [play[id].body_points for id in ("kim", "near", "far")] == [100, 25, 40]


def test_an_explosion_is_soaked_like_any_damage(play):
    board(play)
    hit(play, 90, rolls="1, 11111")
    play.set("options", strength_soak=True)

    play.do("clock.advance", seconds=5, rolls="11111, 222")

    assert play["kim"].body_points == 91


def test_boarding_and_leaving_are_actions(play):
    board(play)
    play.do("combat.start", combatants=["kim"])
    play.do("landmate.leave", character="kim")

    with pytest.raises(AgainstRules, match="used all 1"):
        play.do("landmate.board", character="kim", landmate="suit")


def test_who_may_board(play):
    board(play)
    ana = play.join()
    play.character("lee", owners=[ana])
    play.do("landmate.create", id="other", model="guges", owners=[play.join()])

    with pytest.raises(AgainstRules, match="room for one"):
        play.do("landmate.board", by=ana, character="lee", landmate="suit")
    with pytest.raises(Forbidden, match="someone else's"):
        play.do("landmate.board", by=ana, character="lee", landmate="other")
    with pytest.raises(AgainstRules, match="in a landmate already"):
        play.do("landmate.board", character="kim", landmate="other")


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("attack", {"attacker": "suit", "target": "lee"}),
        ("combat.aim", {"character": "suit"}),
        ("landmate.fly", {"landmate": "suit", "minutes": 1}),
    ],
)
def test_a_hidden_pilot_is_refused_like_none_even_to_the_suit_s_owner(play, op, args):
    board(play, hidden=True)
    play.character("lee")
    play.set("suit", owners=[ana := play.join()], fuel=600)

    with pytest.raises(AgainstRules, match="has no pilot"):
        play.do(op, by=ana, **args)


@pytest.mark.parametrize(
    ("armor", "value", "strength", "jump", "thresholds"),
    [("civilian-powered-armor", 18, (4, 1), (5, 1), (14, 10, 6)), ("orc", 30, (5, 1), (7, 0), (23, 16, 9))],
)
def test_powered_armour_weakens_with_its_armour_value_and_locks_up(play, armor, value, strength, jump, thresholds):
    play.character("kim", armor=armor, attributes={"knowledge": 5}, skills={"jumping": 3}, body_points=1000)
    assert (play["kim"].armor_value, pool(play, "strength"), pool(play, "jumping")) == (value, strength, jump)

    for penalty, threshold in enumerate(thresholds):
        for left, dice in [(threshold + 1, 5 - penalty), (threshold, 4 - penalty)]:
            play.set("kim", armor_value=left)
            assert pool(play, "knowledge")[0] == dice
    play.set("kim", armor_value=1)
    play.do("damage", target="kim", amount=2)

    with pytest.raises(AgainstRules, match="locked up"):
        play.do("combat.aim", character="kim")


@pytest.mark.parametrize(
    ("model", "skill", "scale", "armor"),
    [
        ("car", "drive", 2, 10),
        ("van", "drive", 2, 12),
        ("helicopter", "pilot-aircraft", 2, 15),
        ("tank", "drive", 4, 40),
    ],
)
def test_a_vehicle_swerves_shields_and_lends_nothing(play, model, skill, scale, armor):
    board(play, model, skills={skill: 6}, reactions="auto")
    play.character("lee", skills={"firearms": 3}, weapons=["automatic-rifle"])
    assert pool(play, "strength") == pool(play, "dexterity") == (3, 0)

    rolls = "333222" + "333" + "2" * scale + "6" * 7 + "1" * scale
    play.do("attack", attacker="lee", target="kim", weapon="automatic-rifle", rolls=rolls)

    assert play.log("damage")[0]["lost"] == max(42 - scale - armor, 0)
    play.do("attack", attacker="lee", target="kim")
    assert not play.log("roll"), "a driver does not parry"


def test_a_tank_cannon_needs_a_vehicle_and_hits_at_its_scale(play):
    board(play, "tank", skills={"vehicle-weapons": 3}, weapons=["tank-cannon"])
    play.character("lee")
    shot = {"attacker": "kim", "target": "lee", "weapon": "tank-cannon"}
    play.do("attack", rolls="333" + "1" * 14, **shot)
    play.do("landmate.leave", character="kim")

    assert play["lee"].body_points == 26
    with pytest.raises(AgainstRules, match="from a vehicle"):
        play.do("attack", **shot)


@pytest.fixture
def rigged(play):
    board(play, "guges-d")
    play.set("kim", gear={"flight-rig": 1})
    play.do("landmate.rig", character="kim", landmate="suit")


@pytest.mark.usefixtures("rigged")
@pytest.mark.parametrize(("top_speed", "minutes", "miles"), [(False, 120, 400), (True, 60, 250)])
def test_a_flight_rig_s_range_and_refuelling(play, top_speed, minutes, miles):
    play.do("landmate.create", id="load", model="guges")
    for _ in range(2):
        flown = play.do("landmate.fly", landmate="suit", minutes=minutes, top_speed=top_speed, carrying="load")
        assert flown == {"miles": miles}
        with pytest.raises(AgainstRules, match="fuel for 0 minutes"):
            play.do("landmate.fly", landmate="suit", minutes=1)
        play.do("landmate.rig", character="kim", landmate="suit")


@pytest.mark.usefixtures("rigged")
@pytest.mark.parametrize(
    ("op", "args", "rule"),
    [
        ("landmate.rig", {"character": "kim", "landmate": "tank"}, "does not take a flight rig"),
        ("landmate.rig", {"character": "kim", "landmate": "bare"}, "Kim has 0"),
        ("landmate.fly", {"landmate": "bare", "minutes": 1}, "needs a flight rig"),
        ("landmate.fly", {"landmate": "suit", "minutes": 1, "carrying": "tank"}, "one other landmate"),
        ("landmate.fly", {"landmate": "suit", "minutes": 1, "carrying": "suit"}, "one other landmate"),
    ],
)
def test_what_a_flight_rig_cannot_do(play, op, args, rule):
    play.do("landmate.create", id="tank", model="tank")
    play.do("landmate.create", id="bare", model="guges-d")
    with pytest.raises(AgainstRules, match=rule):
        play.do(op, **args)


@pytest.mark.parametrize(("skill", "specialisation"), [(6, 4), (4, 6)])
def test_a_pilot_s_dexterity_is_the_higher_of_their_skill_and_its_specialisation(play, skill, specialisation):
    board(play, "guges", skills={"pilot-landmate": skill, "pilot-landmate:guges": specialisation})

    assert pool(play, "dexterity") == pool(play, "pilot-landmate:guges") == (6, 0)


@pytest.mark.usefixtures("rigged")
@pytest.mark.parametrize(
    ("op", "args", "rule"),
    [
        ("combat.start", {"combatants": ["kim"]}, "in a fight"),
        ("override", {"target": "kim", "field": "body_points", "value": 0}, "is dying"),
    ],
)
def test_a_player_refuels_only_between_fights_and_awake(play, op, args, rule):
    ana = play.join()
    play.set("kim", owners=[ana])
    play.do(op, **args)

    with pytest.raises(AgainstRules, match=rule):
        play.do("landmate.rig", by=ana, character="kim", landmate="suit")
