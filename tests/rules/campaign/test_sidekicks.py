import pytest

from d6table_rules.values.refusal import AgainstRules, Invalid, Unconfirmed

FOUR_TRAITS = {"lucky": 1, "egghead": 2, "clumsy": 1, "injury": 1}


@pytest.fixture
def ann(play):
    play.do("module.set", module="sidekicks")
    seat = play.join("Ann")
    play.character("ann", owners=[seat], money=0, skills={"persuasion": 5, "command": 4})
    play.set("ann", character_points=10, points_prompt="never")
    return seat


@pytest.fixture
def kid(play, ann):
    play.do("sidekick.seek", by=ann, character="ann", rolls="3 4 2 1, 3")
    id = play.do("sidekick.build", by=ann, character="ann", name="Kid", skills={"dodge": 4})["id"]
    play.set(id, character_points=0, money=0)
    return id


def award(play, points):
    play.do("session.start")
    play.do("session.end", points=points)


def test_a_sidekick_costs_ten_and_earns_two_thirds(play, kid):
    assert play["ann"].character_points == 0
    award(play, 4)
    assert play[kid].character_points == 2
    award(play, 5)
    assert (play["ann"].character_points, play[kid].character_points) == (9, 6)


def test_a_death_makes_the_next_harder_to_find_and_there_is_one_try_a_session(play, ann, kid):
    play.set(kid, wound_state="dead")
    award(play, 10)

    play.do("sidekick.seek", by=ann, character="ann", rolls="3 4 2 6, 2")

    roll = play.log("roll")[0]
    assert (roll["successes"], roll["difficulty"], play["ann"].character_points) == (3, 4, 10)
    with pytest.raises(AgainstRules, match="has looked"):
        play.do("sidekick.seek", by=ann, character="ann")
    assert "sidekick.seek" not in str(play.ask("module.panel", by=ann, module="sidekicks", character="ann"))
    award(play, 3)
    assert play[kid].character_points == 0


def test_seeking_rolls_nothing_while_a_prompt_waits_on_the_seeker(play, ann):
    """Letting the attack stand would roll its damage, and a refusal after that would let it be rolled again."""
    play.character("thug", weapons=["handgun"])
    play.set("thug", attributes__dexterity=4)
    play.set("ann", points_prompt="always", reactions="ask")
    play.do("combat.start", combatants=["thug", "ann"])
    play.do("attack", attacker="thug", target="ann", weapon="handgun", distance=5)
    play.answer("dodge", rolls="2 2, 5 5 5")
    waiting = play.prompt
    assert (waiting.kind, waiting.character) == ("defence-points", "ann")

    with pytest.raises(AgainstRules, match="A prompt is waiting on Ann"):
        play.do("sidekick.seek", by=ann, character="ann", rolls="")

    assert (play.prompt, play["ann"].body_points) == (waiting, 40)


def test_seeking_warns_of_its_price_before_any_roll(play, ann):
    with pytest.raises(Unconfirmed) as stopped:
        play.do("sidekick.seek", by=ann, character="ann", agreed=[], rolls="")

    assert "costs 10 Character Points" in stopped.value.warnings[0]


def test_the_gm_waives_the_roll(play, ann):
    assert play.do("sidekick.seek", by=ann, character="ann", waive=True) == {"waiting": True}
    (petition,) = play.state()["modules"]["petitions"]

    play.do("petition.approve", petition=petition, rolls="")

    assert (play["ann"].character_points, play.state(ann)["modules"]["mentors"]["ann"]["found"]) == (0, True)


def test_build_points_go_towards_the_price(play, ann):
    play.set("ann", character_points=9)
    with pytest.raises(AgainstRules, match="costs 10 Character Points, and Ann has 9"):
        play.do("sidekick.seek", by=ann, character="ann")
    play.do("module.set", module="backgrounds")
    play.do("creation.open", character="ann", points=4)

    play.do("sidekick.seek", character="ann", waive=True)

    assert play["ann"].character_points == 3


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        ({"skills": {"dodge": 6, "search": 6}}, "5 skill dice, not 6"),
        ({"traits": FOUR_TRAITS}, "at most 3 advantages and disadvantages"),
    ],
)
def test_a_sidekick_is_built_on_less(play, ann, build, reason):
    with pytest.raises(AgainstRules, match="found no sidekick"):
        play.do("sidekick.build", by=ann, character="ann", name="Kid")
    play.do("sidekick.seek", character="ann", waive=True)

    with pytest.raises(AgainstRules, match=reason):
        play.do("sidekick.build", by=ann, character="ann", name="Kid", **build)


def test_one_each_and_none_for_a_sidekick(play, ann, kid):
    award(play, 30)

    for id in ("ann", kid):
        with pytest.raises(AgainstRules, match="has a sidekick already, or is one"):
            play.do("sidekick.seek", by=ann, character=id)
    with pytest.raises(Invalid, match="their own sidekick"):
        play.do("override", target="mentors", field="ann.sidekick", value="ann")


def test_a_sidekick_spends_the_mentors_karma(play, ann, kid):
    play.do("roll", by=ann, character=kid, skill="strength", difficulty=3, rolls="2 3 3")

    play.do("karma.reroll", by=ann, character=kid, rolls="4")

    assert play.state()["modules"]["karma"]["ann"]["spent"] == 1


def test_the_cap_on_skills(play, ann, kid):
    play.set(kid, character_points=30)
    play.set("settings", sidekick_cap=True)

    with pytest.raises(AgainstRules, match="Command, here 4D"):
        play.do("character.advance", by=ann, character=kid, skill="dodge")
    play.set("settings", sidekick_cap=False)
    assert play.do("character.advance", by=ann, character=kid, skill="dodge")["dice"] == 5


def test_pay_is_cut_among_characters_and_cohorts(play, ann, kid):
    for id in ("bob", "cy"):
        play.character(id, owners=[play.join(id)])
    play.do("cohort.hire", character=play.character("doc"))
    play.do("sidekick.share", by=ann, character="ann", percent=20)

    paid = play.do("mission.end", pay=10_000, points=3)

    assert paid["pay"] == {"ann": 2_000, kid: 500, "bob": 2_500, "cy": 2_500, "doc": 2_500}
    assert paid["points"] == {"ann": 3, kid: 2, "bob": 3, "cy": 3, "doc": 3}


def test_a_cohort_joins_with_the_mean_and_keeps_their_sheet_to_the_gm(play, ann):
    award(play, 9)
    play.character("bob", owners=[play.join("Bob")])

    play.do("cohort.hire", character=play.character("doc"))

    assert play["doc"].character_points == 5 + 4
    assert "attributes" not in play.state(ann)["characters"]["doc"]


def test_three_dismissals_end_the_hiring(play, ann):
    play.character("doc")
    for _ in range(3):
        play.do("cohort.hire", character="doc")
        play.do("cohort.dismiss", character="doc")

    with pytest.raises(AgainstRules, match="After 3 dismissals"):
        play.do("cohort.hire", character="doc")
    play.do("cohort.hire", character="doc", insist=True)
    assert play.do("mission.end", pay=100)["pay"] == {"ann": 50, "doc": 50}


def test_a_cohort_taken_over_by_a_player_counts_once(play, ann):
    play.do("cohort.hire", character=play.character("doc"))
    play.set("doc", npc=False, owners=[play.join("Bob")])

    assert play.do("mission.end", pay=100)["pay"] == {"ann": 50, "doc": 50}
