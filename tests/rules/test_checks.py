"""A character's checks: difficulty, skill, Character Points, Chi, result tables and conditions."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound, Refusal


def scoring(successes):
    """Typed faces of a 1D check."""
    return [6] * successes + [2]


def roll(play, skill, **args):
    return play.do("roll", character="kim", skill=skill, **args)


@pytest.mark.parametrize(
    ("difficulty", "rolls", "effect", "verdict"),
    [
        (1, "2 3, 5", 1, "2 successes against 1, a success."),
        (2, "2 3, 5", 0, "2 successes against 2, a success."),
        (2, "2 3, 1 6", -1, "1 success against 2, a failure, with a Complication."),
        (1, "2 3, 1 6", 0, "1 success against 1, a success, with a Complication."),
    ],
)
def test_meeting_the_difficulty_succeeds(play, difficulty, rolls, effect, verdict):
    assert play.do("roll", dice="3D", difficulty=difficulty, rolls=rolls)["effect"] == effect
    assert play.log()[0]["text"].endswith(verdict)


@pytest.mark.parametrize("subject", [{"dice": "3D"}, {"character": "kim", "skill": "strength"}])
def test_harder_checks_adds_one(play, subject):
    play.character("kim")
    play.set("options", harder_checks=True)

    assert play.do("roll", difficulty=2, **subject)["difficulty"] == 3


@pytest.mark.parametrize(
    ("skill", "difficulty", "dice", "final"),
    [
        pytest.param("firearms", 2, 5, 2, id="a skill"),
        pytest.param(" Firearms: Pistol", 2, 7, 2, id="a specialisation, as typed"),
        pytest.param("firearms:rifle", 2, 5, 2, id="another falls back on the skill"),
        pytest.param("dexterity", 2, 3, 2, id="an attribute is never unskilled"),
        pytest.param("climbing", 2, 3, 3, id="unskilled is 1 harder"),
        pytest.param("climbing", None, 2, None, id="or a die less, with no difficulty"),
        pytest.param("search", 2, 3, 2, id="known at the attribute"),
    ],
)
def test_dice_and_difficulty_by_training(play, skill, difficulty, dice, final):
    play.character("kim", skills={"firearms": 5, "firearms:pistol": 7, "search": 3})

    assert roll(play, skill, difficulty=difficulty, rolls="2" * dice).get("difficulty") == final


@pytest.mark.parametrize(
    ("args", "refusal", "cause"),
    [
        ({"skill": "medicine"}, AgainstRules, "advanced skill"),
        ({"skill": "firarms"}, NotFound, "Did you mean 'firearms'"),
        ({"skill": "dodge:bullets"}, AgainstRules, "no specialisations"),
        ({"skill": "dodge", "dice": 3}, Invalid, "either dice"),
        ({}, Invalid, "either dice"),
        ({"skill": "lifting", "pounds": 50, "difficulty": 2}, Invalid, "only one of"),
        ({"skill": "search", "situation": ["darkness", "moonlight"]}, Invalid, "cannot both hold"),
        ({"skill": "search", "lucky": True}, AgainstRules, "does not have the trait"),
    ],
)
def test_a_check_that_cannot_be_made(play, args, refusal, cause):
    play.character("kim")
    with pytest.raises(refusal, match=cause):
        play.do("roll", character="kim", **args)


def test_a_character_point_buys_a_die_that_rolls_on(play):
    play.character("kim", skills={"search": 5})
    first = roll(play, "search", difficulty=5, rolls="3 4 1 4, 2")

    second = play.do("roll.spend", character="kim", check=first["check"], rolls="6 3")

    assert (first["successes"], second["successes"], second["effect"]) == (3, 5, 0)
    assert play["kim"].character_points == 4


def test_bought_dice_know_no_critical_failure_and_no_boosts_and_stop_at_three(play):
    play.character("kim")
    check = roll(play, "strength", boosts=2, rolls="3 3, 2")["check"]

    results = [play.do("roll.spend", character="kim", check=check, rolls=face) for face in "152"]

    assert [(each["successes"], "check" in each) for each in results] == [(2, True), (3, True), (3, False)]
    with pytest.raises(AgainstRules, match="At most 3"):
        play.do("roll.spend", character="kim", check=check)


def test_points_go_only_on_the_latest_check_and_only_while_there_are_any(play):
    play.character("kim")
    play.set("kim", character_points=1)
    old, new = (roll(play, "strength")["check"] for _ in range(2))

    with pytest.raises(NotFound, match="not an open check"):
        play.do("roll.spend", character="kim", check=old)
    play.do("roll.spend", character="kim", check=new)
    with pytest.raises(AgainstRules, match="no Character Points"):
        play.do("roll.spend", character="kim", check=new)


def test_an_empty_pool_scores_nothing_but_takes_points(play):
    play.character("kim")
    result = roll(play, "strength", bonus=-5, rolls="")

    assert result["successes"] == 0
    assert play.do("roll.spend", character="kim", check=result["check"], rolls="4")["successes"] == 1


def test_chi_doubles_before_modifiers(play):
    play.character("kim", skills={"search": 4})
    play.set("kim", wound_state="wounded")

    roll(play, "search", chi=True, rolls="2" * 7)

    assert play.modifiers() == {"Chi": 4, "Wounded": -1}
    with pytest.raises(AgainstRules, match="no Chi left"):
        roll(play, "search", chi=True)


def test_two_chi_a_round(play):
    play.character("kim")
    play.set("kim", chi=5)
    play.do("combat.start", combatants=["kim"])
    for _ in range(2):
        roll(play, "strength", chi=True)

    with pytest.raises(AgainstRules, match="At most 2 Chi"):
        roll(play, "strength", chi=True)
    play.do("combat.next")
    roll(play, "strength", chi=True)
    assert play["kim"].chi == 2


def test_a_device_rolls_its_own_dice_which_chi_cannot_double(play):
    play.character("kim", attributes={"knowledge": 1})
    play.set("kim", gear={"portable-translator": 1})

    roll(play, "language", gear="portable-translator", rolls="222")
    with pytest.raises(AgainstRules, match="own dice"):
        roll(play, "language", gear="portable-translator", chi=True)


def test_luck_is_a_second_wild_die_once(play):
    play.character("kim", traits={"lucky": 1})

    assert roll(play, "strength", lucky=True, rolls="2 2, 6 2, 6 3")["successes"] == 3
    with pytest.raises(AgainstRules, match="no uses left"):
        roll(play, "strength", lucky=True)


@pytest.mark.parametrize("failures", [False, True])
def test_a_complication_disables_an_implant_only_by_option(play, failures):
    play.character("kim", implants=["nerve-amp"], skills={"dodge": 3})
    play.set("options", implant_failures=failures)

    roll(play, "dodge", rolls="3 3, 1 6")

    assert play["kim"].implants["nerve-amp"].disabled is failures


@pytest.mark.parametrize(
    ("successes", "across", "up"),
    [
        *[(1, 1, 1), (2, 2.5, 3), (3, 4, 4), (4, 6, 5.5), (5, 10, 6), (6, 15, 7), (7, 20, 8), (8, 25, 10)],
        *[(9, 30, 12), (10, 40, 15), (11, 75, 35), (12, 100, 50), (13, 125, 75), (15, 175, 125)],
    ],
)
def test_the_jumping_table_and_its_unaided_cap(play, successes, across, up):
    play.character("kim", skills={"jumping": 3})
    unaided = roll(play, "jumping", faces=[1, 1, *scoring(successes)])["outcome"]
    play.set("kim", armor="orc")
    aided = roll(play, "jumping", faces=[1] * 6 + scoring(successes))["outcome"]

    assert aided == f"{across} ft across or {up} ft up"
    assert unaided == (aided if successes <= 9 else "30 ft across or 12 ft up")


@pytest.mark.parametrize(
    ("pounds", "lift", "difficulty"),
    [
        *((pounds, "overhead", n) for n, pounds in enumerate((20, 50, 75, 100, 150, 200, 250, 300), 1)),
        *[
            (1, "overhead", 1),
            (21, "overhead", 2),
            (201, "overhead", 7),
            (300, "bench-press", 4),
            (300, "dead-lift", 3),
        ],
    ],
)
def test_the_lifting_table(play, pounds, lift, difficulty):
    play.character("kim", skills={"lifting": 3})

    assert roll(play, "lifting", pounds=pounds, lift=lift)["difficulty"] == difficulty


@pytest.mark.parametrize(
    ("skill", "args", "successes", "outcome"),
    [
        ("lifting", {}, 3, "75 lb overhead, 225 lb bench press, 300 lb dead lift"),
        ("running", {}, 3, "15 m beyond a walk"),
        ("jury-rig", {"task": "start-a-faulty-car"}, 5, "holds for 3 hours"),
        ("jury-rig", {"task": "start-a-faulty-car"}, 1, None),
        ("medicine", {}, 4, "enough for: basic surgery"),
        ("running", {}, 0, None),
    ],
)
def test_a_result_table_is_read_out(play, skill, args, successes, outcome):
    play.character("kim", skills={skill: 3})

    assert roll(play, skill, faces=[1, 1, *scoring(successes)], **args).get("outcome") == outcome


TASKS = {
    "electronics": "fix-an-alarm-clock 1 fit-memory 2 rewire-thermal-goggles 3 rewire-a-security-system 4 "
    "tap-a-secured-computer 5",
    "jury-rig": "start-a-faulty-car 2 cool-an-old-computer 3 free-a-stuck-elevator 4 refit-an-aircraft-wing 5 "
    "rewire-a-wrecked-cyberlimb 7",
    "medicine": "basic-aid 1 advanced-aid 2 light-surgery 3 basic-surgery 4 invasive-or-implant-surgery 5 "
    "experimental-surgery 6",
}


@pytest.mark.parametrize("skill", TASKS)
def test_a_task_sets_the_difficulty(play, skill):
    play.character("kim", skills={skill: 3})
    words = TASKS[skill].split()

    assert [str(roll(play, skill, task=task)["difficulty"]) for task in words[::2]] == words[1::2]


@pytest.mark.parametrize(
    ("situation", "difficulty"),
    [
        *[("concealed-feeling", 4), ("denied-feeling", 5), ("unconscious-feeling", 6), ("watched-one-round", 6)],
        *[("watched-three-rounds", 5), ("watched-five-rounds", 4), ("watched-an-hour", 1)],
        pytest.param("interview", 1, id="never below 1"),
    ],
)
def test_the_profile_tables(play, situation, difficulty):
    play.character("kim", skills={"profile": 3})

    assert roll(play, "profile", difficulty=3, situation=[situation])["difficulty"] == difficulty


@pytest.mark.parametrize(("visibility", "readers"), [("public", 3), ("gm", 2), ("blind", 1)])
def test_who_reads_a_roll(play, visibility, readers):
    ana, ben = play.join("Ana"), play.join("Ben")
    play.character("kim", owners=[ana])

    result = roll(play, "strength", by=ana, visibility=visibility)

    assert [seat for seat in ("gm", ana, ben) if play.log("roll", seat)] == ["gm", ana, ben][:readers]
    assert bool(result) == (visibility != "blind")


def test_a_player_rolls_only_for_their_own(play):
    play.character("kim")
    with pytest.raises(Forbidden):
        roll(play, "strength", by=play.join())


def test_an_npc_s_roll_does_not_tell_whether_they_have_points(play):
    play.character("kim", npc=True)
    fields = []
    for points in (5, 0):
        play.set("kim", character_points=points)
        roll(play, "strength", bonus=1, rolls="2222")
        fields.append(set(play.log(seat="spectator")[0]))

    assert fields[0] == fields[1]
    assert "modifiers" not in fields[0]


def test_the_gm_s_own_condition_lasts_its_rounds_and_touches_only_what_it_names(play):
    play.character("kim", skills={"dodge": 4})
    play.do("combat.start", combatants=["kim"])
    modifiers = [{"when": ["dexterity"], "dice": -1}]
    play.do("condition.add", character="kim", condition="sprain", name="Sprained", modifiers=modifiers, rounds=5)

    for _ in range(5):
        roll(play, "strength", rolls="222")
        roll(play, "dodge", rolls="222")
        assert play.modifiers() == {"Sprained": -1}
        play.do("combat.next")

    roll(play, "dodge", rolls="2222")


def test_a_condition_without_a_time_lasts_until_removed(play):
    play.character("kim")
    play.do("condition.add", character="kim", condition="afraid")
    play.do("clock.advance", days=3)
    roll(play, "strength", rolls="22")

    play.do("condition.remove", character="kim", condition="afraid")

    roll(play, "strength", rolls="222")


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("condition.add", {"condition": "aiming"}),
        ("condition.add", {"condition": "prone", "modifiers": [{"dice": 5}]}),
        pytest.param("condition.add", {"condition": "prone"}, id="nor replace the GM's"),
        ("condition.remove", {"condition": "prone"}),
    ],
)
def test_a_player_may_drop_prone_and_nothing_else(play, op, args):
    ana = play.join()
    play.character("kim", owners=[ana])
    play.do("condition.add", by=ana, character="kim", condition="prone")

    with pytest.raises(Refusal):
        play.do(op, by=ana, character="kim", **args)


def test_conditions_have_a_limit(play):
    play.character("kim")
    play.set("kim", conditions={f"c{number}": {"name": "Odd"} for number in range(200)})

    with pytest.raises(Invalid, match="200"):
        play.do("condition.add", character="kim", condition="prone")


@pytest.mark.parametrize(
    ("rolls", "scores"),
    [("2 5, 6 3", [0, 1, 1, 1]), ("3 3, 1 4", [1, 1, 0, -1]), ("3 1, 1 6", [1, 0, 0, 0])],
)
def test_the_log_says_what_each_face_scored(play, rolls, scores):
    play.do("roll", dice="3D", rolls=rolls)
    assert play.log(seat="spectator")[0]["scores"] == scores
