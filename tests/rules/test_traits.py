import pytest

from d6table_rules.values.refusal import AgainstRules

BOOST, DAY = (0, 1), 86_400
# A trait, a roll (the skill, then its situations), and the dice and Boosts that the trait adds.
EFFECTS = [
    ("acute-senses", "search, tracking", BOOST),
    ("appeal", "bargain, command, con, perform, persuasion", BOOST),
    ("cat-footed", "stealth, acrobatics", BOOST),
    ("flexible", "dodge, martial-arts, brawling, running", BOOST),
    ("gearhead", "value technology, streetwise technology, bargain technology", (1, 0)),
    ("gearhead", "mechanics, electronics, computer-ops", BOOST),
    ("gearhead", "value, bargain", (0, 0)),
    ("hawkeye", "archaic-weapons, firearms, light-artillery, heavy-artillery, vehicle-weapons", BOOST),
    ("hawkeye", "remote-weapons, throwing, firearms:pistol", BOOST),
    ("intuitive", "profile, con, persuasion, bargain, perform", BOOST),
    ("iron-will", "willpower", (1, 0)),
    ("iron-will", "persuasion, perform:oratory, bargain, command", BOOST),
    ("iron-will", "perform:music", (0, 0)),
    ("stout", "lifting, endurance, resistance", BOOST),
    ("tree-hugger", "survival, tracking, climbing, sciences:biology", BOOST),
    ("tree-hugger", "sciences:physics", (0, 0)),
    ("wily", "tactics planning, persuasion extracting-information, con extracting-information", (1, 0)),
    ("wily", "tactics, con", (0, 0)),
    ("criminal-past", "streetwise", BOOST),
    ("criminal-past 2", "streetwise", (1, 0)),
    ("disorganized", "business, tactics", (-1, 0)),
    ("dumb", "knowledge problem-solving, sciences, mechanics, electronics, jury-rig, first-aid", (-1, 0)),
    ("grouch", "persuasion, bargain", (-1, 0)),
    ("injury 2", "dexterity, dodge", (-1, 0)),
    ("naive", "profile", (-2, 0)),
    ("naive", "bargain", (-1, 0)),
    ("technophobe", "computer-ops, pilot-landmate, drive, sciences advanced-technology", (-1, 0)),
]


@pytest.mark.parametrize(("trait", "rolls", "effect"), EFFECTS)
def test_a_trait_changes_its_rolls_and_no_others(play, trait, rolls, effect):
    id, _, level = trait.partition(" ")
    play.character("ann", traits={id: int(level or 1)})

    for skill, *situation in map(str.split, [*rolls.split(", "), "swimming"]):
        play.do("roll", character="ann", skill=skill, situation=situation, difficulty=2)

        added = tuple(sum(play.modifiers("roll", of).values()) for of in ("dice", "boosts"))
        assert added == ((0, 0) if skill == "swimming" else effect), skill


@pytest.mark.parametrize(("traits", "off_hand"), [({}, -1), ({"ambidextrous": 1}, None)])
def test_ambidextrous_has_no_off_hand(play, traits, off_hand):
    play.character("ann", traits=traits, weapons=["handgun", "handgun"])

    play.do("attack", attacker="ann", target=play.character("bob"), weapon="handgun-2", off_hand=True)

    assert play.modifiers("attack").get("Off hand") == off_hand


@pytest.mark.parametrize(("skill", "complication"), [("dexterity", True), ("strength", False)])
def test_clumsy_complicates_on_three_with_dexterity_alone(play, skill, complication):
    play.character("ann", traits={"clumsy": 2})

    assert play.do("roll", character="ann", skill=skill, rolls="3 3, 1 3")["complication"] is complication


def test_an_old_injury_flares_for_2d6_hours_or_until_treated(play):
    play.character("ann", traits={"injury": 1}, template="medtech")
    play.do("roll", character="ann", skill="dexterity", rolls="3 3, 1 6, 2 3")

    assert play["ann"].conditions["old-injury"].until == 5 * 3600
    assert play.ask("sheet", character="ann")["pools"]["dexterity"]["dice"] == 2
    play.do("heal.first_aid", character="ann", patient="ann", rolls="3333333 3")
    assert not play["ann"].conditions


def test_a_full_body_cures_a_disabling_injury(play):
    play.character("ann", traits={"injury": 2}, type="full-cyborg")

    assert play.ask("sheet", character="ann")["pools"]["dexterity"]["dice"] == 3


@pytest.mark.parametrize(
    ("trait", "op", "args"),
    [("lucky", "roll", {"skill": "strength", "lucky": True}), ("contacts", "trait.use", {"trait": "contacts"})],
)
def test_once_a_game_session(play, trait, op, args):
    play.character("ann", traits={trait: 1})
    play.do(op, character="ann", **args)

    with pytest.raises(AgainstRules, match="no uses left"):
        play.do(op, character="ann", **args)
    play.do("session.start")
    play.do(op, character="ann", **args)


@pytest.mark.parametrize(
    ("traits", "face", "at_first", "a_month_on"),
    [
        ({"resources": 1}, "4", (50_000, 0), (50_000, 0)),
        ({"resources": 2}, "", (0, 0), (5_000, 0)),
        ({"debt": 1}, "3", (0, 30_000), (-1_000, 29_000)),
        ({"dependent": 1}, "", (0, 0), (-500, 0)),
        ({"disorganized": 1}, "1", (0, 1_000), (-1_000, 0)),
    ],
)
def test_money_and_debt(play, traits, face, at_first, a_month_on):
    play.do("character.create", id="ann", name="Ann", body_points=9, money=0, traits=traits, rolls=face)
    assert (play["ann"].money, play["ann"].debt) == at_first

    play.do("clock.advance", months=1)

    assert (play["ann"].money, play["ann"].debt) == a_month_on


def test_savings_never_take_money_past_its_limit(play):
    assert play[play.character("ann", money=10**12, traits={"resources": 1})].money == 10**12


@pytest.mark.parametrize(
    ("trait", "level", "trigger", "difficulty"),
    [
        *(("addiction", 1, "common", 2), ("phobia", 1, "common", 2), ("phobia", 1, "rare", 4)),
        *(("phobia", 2, "common", 4), ("phobia", 2, "rare", 6)),
    ],
)
def test_resisting_is_willpower(play, trait, level, trigger, difficulty):
    play.character("ann", traits={trait: level}, skills={"willpower": 3})

    play.do("trait.resist", character="ann", trait=trait, trigger=trigger, rolls="1 1, 3")

    assert play.log("roll")[0]["difficulty"] == difficulty
    play.do("roll", character="ann", skill="strength")
    assert play.modifiers() == ({"Afraid": -1} if trait == "phobia" else {})


def test_a_craving_hardens_by_the_day_until_it_is_beaten_at_seven(play):
    play.character("ann", traits={"addiction": 2}, skills={"willpower": 7})
    holds, gives_in, difficulties = "333333 3", "111111 2", []

    for faces in (holds, holds, gives_in, *[holds] * 8, gives_in, holds):
        play.do("clock.advance", days=1, rolls=faces)
        difficulties.append(play.log("roll")[0]["difficulty"])

    assert difficulties == [1, 2, 3, 1, 2, 3, 4, 5, 6, 7, 2, 2, 2]


def test_the_days_craving_can_be_met_early_with_chi_but_once(play):
    play.character("ann", traits={"addiction": 2}, skills={"willpower": 3})

    play.do("trait.resist", character="ann", trait="addiction", chi=True, rolls="33333 3")

    with pytest.raises(AgainstRules, match="today's roll"):
        play.do("trait.resist", character="ann", trait="addiction")
    play.do("clock.advance", days=1, rolls="")


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("clock.advance", {"days": 14}),
        ("trait.resist", {"character": "ann", "trait": "phobia"}),
        ("trait.use", {"character": "ann", "trait": "contacts"}),
        ("character.treat", {"character": "ann"}),
    ],
)
def test_other_players_do_not_learn_of_a_trait(play, op, args):
    ben = play.join("Ben")
    play.character("ann", npc=True, type="bioroid", traits={"addiction": 2, "phobia": 1, "contacts": 1})

    play.do(op, **args)

    assert "ann" in [entry.get("actor") for entry in play.log()]
    assert "ann" not in [entry.get("actor") for entry in play.log(seat=ben)]


def test_a_bioroid_cut_off_loses_a_die_a_fortnight_and_dies_with_constitution(play):
    play.character("ann", type="bioroid")
    play.do("clock.advance", days=14)
    play.do("condition.add", character="ann", condition="cut-off")
    seen = []

    for _ in range(3):
        seen.append(play.ask("sheet", character="ann")["pools"]["knowledge"]["dice"])
        play.do("clock.advance", days=14)

    assert (seen, play["ann"].wound_state) == ([3, 2, 1], "dead")


def test_a_treatment_restores_a_bioroid(play):
    ana = play.join("Ana")
    play.character("ann", type="bioroid", owners=[ana])
    play.do("condition.add", character="ann", condition="cut-off")
    play.do("clock.advance", days=28)
    with pytest.raises(AgainstRules, match="cut off"):
        play.do("character.treat", by=ana, character="ann")

    play.do("character.treat", character="ann")

    assert play.ask("sheet", character="ann")["pools"]["knowledge"]["dice"] == 3
    assert play["ann"].due == {"treatment": 42 * DAY}


def test_a_point_spent_on_a_private_roll_is_private_too(play):
    seat = play.join()
    play.character("hero", owners=[seat], traits={"phobia": 1})
    play.do("trait.resist", character="hero", trait="phobia", rolls="3 3 2")
    play.answer("spend", rolls="5")
    assert ([entry["kind"] for entry in play.log(seat=seat)], play.log(seat="spectator")) == (["points", "trait"], [])
