import pytest

from d6table_rules.values.refusal import AgainstRules

HOUR, DAY = 3600, 86_400


def hits(successes, dice=9):
    return "3" * successes + "2" * (dice - successes)


def patient(play, body_points, **build):
    """Of 40, so the thresholds are 30, 20 and 10. With None they have just died."""
    play.character("pat", money=0, **build)
    play.set("pat", **({"wound_state": "dead"} if body_points is None else {"body_points": body_points}))


@pytest.fixture(autouse=True)
def _healers(play):
    play.character("medic", skills={"first-aid": 9})
    play.set("medic", **{"gear__first-aid-kit": 9})
    play.character("doc", skills={"medicine": 9})


def aid(play, successes):
    play.do("heal.first_aid", character="medic", patient="pat", rolls=hits(successes))
    return play.log("roll")[0]["difficulty"]


def admit(play, successes, stay=""):
    play.do("heal.medical_bay", character="doc", patient="pat", rolls=hits(successes) + stay)
    return play.log("roll")[0]["difficulty"]


@pytest.mark.parametrize(
    ("before", "rest", "days", "faces", "after"),
    [
        pytest.param(5, "resting", 1, "3 1, 4", 15, id="5 a success, with no wound penalty"),
        pytest.param(5, "resting", 1, "3 3, 6 6 6 6 3", 30, id="25 at most"),
        pytest.param(38, "resting", 1, "3 3, 3", 40, id="no more than all"),
        pytest.param(25, "resting", 1, "3 3, 1 6", 15, id="a Complication costs 10"),
        pytest.param(5, "resting", 1, "3 3, 1 6", 1, id="but never the last"),
        pytest.param(5, "active", 1, "3, 3", 15, id="-1D if active"),
        pytest.param(5, "twice-as-long", 2, "3 3 3, 3", 25, id="+1D for twice as long"),
    ],
)
def test_rest(play, before, rest, days, faces, after):
    patient(play, before)
    play.do("character.update", character="pat", rest=rest)

    play.do("clock.advance", seconds=days * DAY - 1, rolls="")
    play.do("clock.advance", seconds=1, rolls=faces)

    assert play["pat"].body_points == after


@pytest.mark.parametrize(
    ("before", "difficulty", "after", "state"),
    [
        *((35, 1, 40, "unhurt"), (30, 2, 40, "unhurt"), (20, 3, 30, "wounded"), (10, 4, 20, "seriously-wounded")),
        *((-7, 5, 1, "mortally-wounded"), (None, 8, 0, "dying")),
    ],
)
def test_first_aid(play, before, difficulty, after, state):
    patient(play, before)

    assert aid(play, difficulty) == difficulty

    assert (play["pat"].body_points, play["pat"].wound_state, play["medic"].gear) == (
        after,
        state,
        {"first-aid-kit": 8},
    )


def test_first_aid_wakes_the_knocked_out(play):
    patient(play, 40)
    play.do("condition.add", character="pat", condition="unconscious")

    assert (aid(play, 1), play["pat"].conditions) == (1, {})


def test_a_specialisation_that_suits_the_injury_is_rolled(play):
    patient(play, 30)
    play.set("medic", **{"skills__first-aid:burns": 7})

    play.do("heal.first_aid", character="medic", patient="pat", specialisation="Burns", rolls=hits(2, 10))

    assert play["pat"].body_points == 40


@pytest.mark.parametrize(("treat", "base"), [(aid, 2), (admit, 1)])
def test_each_further_try_that_day_is_harder(play, treat, base):
    patient(play, 30)

    assert [treat(play, 0), treat(play, base)] == [base, base + 1]
    play.do("clock.advance", days=1, rolls=hits(0, 3))
    assert play["pat"].used == {}
    assert treat(play, 0) == base


def test_tries_lapse_even_if_the_patient_died_in_between(play):
    patient(play, 0)
    aid(play, 4)
    play.set("pat", wound_state="dead")
    play.do("clock.advance", days=2)
    play.set("pat", body_points=30)

    assert aid(play, 2) == 2


def test_missing_by_three_bars_first_aid_for_a_day(play):
    patient(play, 20)
    aid(play, 0)
    play.do("clock.advance", seconds=DAY - 1)

    with pytest.raises(AgainstRules, match="24 hours"):
        aid(play, 3)
    play.do("clock.advance", seconds=1, rolls=hits(0, 3))
    assert aid(play, 3) == 3


def test_first_aid_takes_a_need_a_kit_and_a_fresh_death(play):
    patient(play, None)
    with pytest.raises(AgainstRules, match="needs no first aid"):
        play.do("heal.first_aid", character="medic", patient="doc")
    with pytest.raises(AgainstRules, match="First Aid Kit"):
        play.do("heal.first_aid", character="doc", patient="pat")
    play.do("clock.advance", seconds=10)
    with pytest.raises(AgainstRules, match="next round"):
        aid(play, 8)


@pytest.mark.parametrize(
    ("before", "difficulty", "faces", "hours"),
    [(30, 1, "4", 4), (20, 2, "1 2 3 4", 10), (10, 3, "2", 48), (0, 3, "1", 24), (None, 8, "1" * 10, 240)],
)
def test_a_medical_bay(play, before, difficulty, faces, hours):
    patient(play, before)

    assert admit(play, difficulty, faces) == difficulty

    play.do("clock.advance", seconds=hours * HOUR - 1, rolls="")
    assert play["pat"].body_points == (before or 0)
    play.do("clock.advance", seconds=1, rolls="")
    assert (play["pat"].wound_state, play["pat"].money, play["pat"].conditions) == ("unhurt", -100 * hours, {})


def test_a_medical_bay_takes_medicine_and_a_doctor_who_is_awake(play):
    patient(play, 0, skills={"medicine": 9})

    with pytest.raises(AgainstRules, match="advanced skill"):
        play.do("heal.medical_bay", character="medic", patient="pat")
    with pytest.raises(AgainstRules, match="dying, and in no state for surgery"):
        play.do("heal.medical_bay", character="pat", patient="pat")


@pytest.mark.parametrize(("body_points", "wait"), [(0, 300), (10, DAY)])
def test_nature_takes_its_course_for_one_taken_out_of_a_bay(play, body_points, wait):
    patient(play, body_points)
    admit(play, 3, "6")
    play.do("clock.advance", days=1, rolls="")

    play.do("condition.remove", character="pat", condition="in-medical-bay")

    play.do("clock.advance", seconds=wait, rolls=hits(3, 3))
    assert play.log("roll")


def test_a_bay_saves_one_with_five_minutes_to_live(play):
    patient(play, 0, owners=[play.join()])
    play.set("pat", character_points=0)
    play.do("clock.advance", minutes=5, rolls=hits(0, 3))

    admit(play, 3, "1")

    assert (play.do("clock.advance", days=1, rolls="")["left"], play["pat"].wound_state) == (0, "unhurt")


@pytest.mark.parametrize(("skills", "dice"), [({}, 3), ({"endurance": 5}, 5)])
def test_the_dying_roll_every_five_minutes_and_die_five_after_a_failure(play, skills, dice):
    patient(play, 0, skills=skills)

    play.do("clock.advance", seconds=15 * 60 - 1, rolls=hits(3, dice) + hits(2, dice))
    assert play["pat"].wound_state == "dying"
    play.do("clock.advance", seconds=1, rolls="")
    assert play["pat"].wound_state == "dead"


def test_the_dying_spend_any_number_of_character_points(play):
    patient(play, 0, owners=[play.join()])
    assert play.do("clock.advance", hours=1, go_on=False, rolls=hits(2, 3)) == {"now": 300, "left": 3300}

    for face in "11113":
        play.answer("spend", rolls=face)

    assert (play["pat"].character_points, play["pat"].due) == (0, {"death-check": 600})


def test_chi_buys_ten_minutes(play):
    patient(play, 0, owners=[play.join()])
    play.set("pat", character_points=0)
    play.do("clock.advance", hours=1, rolls=hits(0, 3))
    play.do("clock.advance", hours=1, go_on=False, rolls="")

    play.answer("spend")

    play.do("clock.advance", seconds=599, rolls="")
    assert (play["pat"].wound_state, play["pat"].chi) == ("dying", 0)
    play.do("clock.advance", seconds=1, rolls="")
    assert play["pat"].wound_state == "dead"


def test_the_revived_take_up_all_that_was_timed(play):
    patient(play, None, type="bioroid", armor="gasium-armor", implants=["muscle-lacing"])

    aid(play, 8)

    assert play["pat"].due.keys() >= {"death-check", "treatment", "charge", "lacing"}
