import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

STUDIED = {"sciences": 4, "first-aid": 5, "education": 4}


def learner(play, **build):
    play.character("ann", **build)
    play.set("ann", character_points=100)


@pytest.mark.parametrize(
    ("build", "skill", "dice", "cost"),
    [
        pytest.param({"skills": {"dodge": 6}}, "dodge", 7, 18, id="a skill"),
        pytest.param({"skills": {"firearms:rifle": 6}}, "firearms:rifle", 7, 12, id="a specialisation"),
        pytest.param({"skills": {"firearms": 5}}, "firearms:rifle", 6, 10, id="a new specialisation"),
        pytest.param({"attributes": {"dexterity": 4}}, "dodge", 4, 12, id="a new skill"),
        pytest.param({"skills": STUDIED}, "medicine", 1, 9, id="the first advanced die"),
        pytest.param({"skills": STUDIED | {"medicine": 2}}, "medicine", 3, 8, id="an advanced skill"),
        pytest.param({"skills": STUDIED | {"medicine": 2}, "traits": {"egghead": 2}}, "medicine", 3, 6, id="egghead"),
        pytest.param({}, "presence", 4, 45, id="an attribute"),
        pytest.param({"type": "bioroid", "attributes": {"presence": 4}}, "presence", 5, 60, id="a bioroid's 5D"),
        pytest.param({"attributes": {"dexterity": 0}}, "dodge", 0, 3, id="nothing is free"),
    ],
)
def test_prices(play, build, skill, dice, cost):
    learner(play, **build)
    quoted = play.ask("sheet", character="ann")["advance"].get(skill, cost)

    assert play.do("character.advance", character="ann", skill=skill, rolls="") == {"dice": dice, "cost": cost}

    assert (quoted, play["ann"].character_points) == (cost, 100 - cost)
    assert play.ask("sheet", character="ann")["pools"][skill]["base"] == dice


def test_a_skill_follows_its_attribute_and_a_specialisation_does_not_follow_its_skill(play):
    learner(play, skills={"firearms": 4, "firearms:rifle": 6, **STUDIED, "medicine": 1}, attributes={"knowledge": 2})

    for skill in ("firearms", "dexterity", "knowledge"):
        play.do("character.advance", character="ann", skill=skill)

    pools = play.ask("sheet", character="ann")["pools"]
    assert [pools[id]["base"] for id in ("firearms", "firearms:rifle", "medicine")] == [6, 7, 1]


@pytest.mark.parametrize(
    ("skill", "face", "gained"), [("strength", "2", 4), ("constitution", "3", 5), ("resistance", "6", 6)]
)
def test_toughening_adds_a_regular_body_points_die(play, skill, face, gained):
    learner(play, skills={"resistance": 3})

    play.do("character.advance", character="ann", skill=skill, rolls=face)

    assert (play["ann"].body_points, play["ann"].max_body_points) == (40 + gained, 40 + gained)


@pytest.mark.parametrize(
    ("build", "skill", "rule"),
    [
        ({"attributes": {"strength": 4}}, "strength", "no higher than 4D"),
        ({"type": "bioroid", "attributes": {"strength": 5, "presence": 4}}, "presence", "no higher than 4D"),
        ({"type": "full-cyborg", "attributes": {"knowledge": 4}}, "knowledge", "no higher than 4D"),
        ({}, "medicine", "Sciences 4D and First Aid 5D and Education 4D"),
        ({}, "engineering", "Mechanics 4D and Electronics 4D and Education 4D and Sciences 4D"),
        ({}, "robotics", "Sciences 4D and Electronics 4D and Mechanics 3D"),
        ({}, "cybernetics", "Engineering 3D and Medicine 3D and Education 5D"),
        ({"skills": STUDIED}, "medicine:cardiology", "a die in Medicine"),
        ({}, "own-cybernetics", "an implant"),
        ({}, "dodge:left", "no specialisations"),
        ({"skills": {"dodge": 34}}, "dodge", "costs 102 Character Points"),
    ],
)
def test_refusals_give_the_rule(play, build, skill, rule):
    learner(play, **build)

    with pytest.raises(AgainstRules, match=rule):
        play.do("character.advance", character="ann", skill=skill)


@pytest.mark.parametrize("args", [{"skill": "law:"}, {"skill": "law:a:b"}, {"skill": "law", "faces": [3]}])
def test_malformed_training_names_the_cause(play, args):
    learner(play)

    with pytest.raises(Invalid, match=r"Write the specialisation|Too many faces"):
        play.do("character.advance", character="ann", **args)


def test_laced_strength_trains_from_what_is_natural(play):
    learner(play, implants=["muscle-lacing"])

    assert play.do("character.advance", character="ann", skill="strength") == {"dice": 5, "cost": 45}


def test_a_move_costs_six_and_is_learnt_once(play):
    learner(play, skills={"martial-arts": 3})

    play.do("character.learn", character="ann", move="flip")

    assert (play["ann"].moves, play["ann"].character_points) == (("flip",), 94)
    with pytest.raises(AgainstRules):
        play.do("character.learn", character="ann", move="flip")


def test_a_player_trains_only_their_own_and_not_in_a_fight(play):
    ana, ben = play.join("Ana"), play.join("Ben")
    learner(play, owners=[ana])
    play.do("combat.start", combatants=["ann"])

    with pytest.raises(AgainstRules, match="in a fight"):
        play.do("character.advance", by=ana, character="ann", skill="dodge")
    with pytest.raises(Forbidden):
        play.ask("sheet", by=ben, character="ann")


def test_the_sheet_gives_ranks_and_thresholds(play):
    play.character("ann", body_points=38, skills={"education": 4, "news": 6, "medicine": 3})

    sheet = play.ask("sheet", character="ann")

    ranks = [sheet["pools"][id]["rank"] for id in ("education", "news", "medicine")]
    assert (ranks, sheet["thresholds"]) == (["postgraduate", "follows everything", "doctor"], [29, 19, 10])
    play.set("ann", skills__education=-50)
    assert "rank" not in play.ask("sheet", character="ann")["pools"]["education"]


@pytest.mark.parametrize(
    ("end", "chi"),
    [
        pytest.param({"chi": {"ann": {"heroic": 1}}}, 2, id="heroic"),
        pytest.param({}, 1, id="hard but not heroic"),
        pytest.param({"chi": {"ann": {"routine": 1}}}, 0, id="routine"),
        pytest.param({"chi": {"ann": {"routine": 1}}, "grant_chi": ["ann"]}, 1, id="a grant to one who has none"),
        pytest.param({"grant_chi": ["ann"]}, 1, id="no grant to one who has some"),
    ],
)
def test_chi_is_judged_when_the_session_ends(play, end, chi):
    play.character("ann")
    play.do("session.start")
    play.do("roll", character="ann", skill="dodge", chi=True)

    play.do("session.end", **end)

    assert (play["ann"].chi, play["ann"].chi_spent) == (chi, 0)


def test_awards_go_to_characters_with_players_and_are_private(play):
    ana, ben = play.join("Ana"), play.join("Ben")
    ids = play.character("ann", owners=[ana]), play.character("bob", owners=[ben]), play.character("npc", npc=True)
    play.do("session.start")
    with pytest.raises(AgainstRules, match="spent 0 Chi points"):
        play.do("session.end", chi={"ann": {"heroic": 1}})

    play.do("session.end", points=3, awards={"ann": 2})

    assert [play[id].character_points for id in ids] == [10, 8, 5]
    assert [entry.get("actor") for entry in play.log(seat=ben)] == [None, "bob"]


def test_a_specialisation_that_its_skill_has_passed_rolls_the_skill(play):
    play.character("hero", skills={"firearms": 6, "firearms:pistol": 4})
    assert play.ask("odds.check", character="hero", skill="firearms:pistol")["dice"] == 6


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("firearms:S.M.G.", "firearms:s-m-g"),
        ("Firearms: Pistol (heavy)", "firearms:pistol-heavy"),
        ("Language: Français", "language:francais"),
    ],
)
def test_a_specialisation_is_rolled_as_it_was_bought(play, typed, stored):
    learner(play)

    play.do("character.advance", character="ann", skill=typed)

    assert play["ann"].skills == {stored: 1}
    for spelling in (typed, stored):
        play.do("roll", character="ann", skill=spelling, rolls="2 2 2 2")


@pytest.mark.parametrize("typed", ["firearms:pistol--heavy", "Firearms: Pistol (heavy)"])
def test_a_specialisation_stored_with_a_double_dash_is_still_rolled_and_raised(play, typed):
    learner(play, skills={"firearms:pistol--heavy": 5})

    play.do("roll", character="ann", skill=typed, rolls="2 2 2 2 2")
    play.do("character.advance", character="ann", skill=typed)

    assert play["ann"].skills == {"firearms:pistol--heavy": 3}
