"""Playing the house, and games among characters."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

PURSE = 2_000_000


@pytest.fixture
def ana(play):
    """Her Kim has Gambling 4D and 1 KP, and is never asked to better a roll."""
    seat = play.join("Ana")
    play.do("module.set", module="gambling")
    play.character("kim", owners=[seat], skills={"gambling": 4}, money=PURSE)
    play.set("kim", points_prompt="never")
    return seat


def gamble(play, rating, rolls=None, **args):
    play.do("gamble", character="kim", rating=rating, rolls=rolls, **args)
    return play["kim"].money - PURSE


def on_offer(play, seat):
    rows = play.ask("module.panel", by=seat, module="gambling", character="kim")["blocks"][0]["rows"]
    return [action["args"]["rating"] for row in rows for action in row.get("actions", ()) if "refused" not in action]


def test_a_win_by_one_pays_a_fifth(play, ana):
    play.set("kim", skills__gambling=3)

    assert gamble(play, 6, "1 3 5 61 63 64, 2 4 61 62 62 63", by=ana) == 7_200 - 6_000


def test_a_reroll_with_aptitude_still_falls_short(play, ana):
    play.set("kim", skills__gambling=5, points_prompt="when-losing")
    play.do("tag.set", character="kim", tag="aptitude-gambling")
    gamble(play, 12, "1 1 3 4 5 61 62 62 63 65 661 6661, 4 61 62 63 63 65 661 663", by=ana)
    assert [(each["tn"], each["successes"]) for each in play.log("roll")] == [(8, 6), (11, 3)]
    assert [each.id for each in play.prompt.choices] == ["reroll", "burn", "keep"]

    play.answer("reroll", by=ana, rolls="4 63 64 662 664")

    assert play.log("karma")[0]["successes"] == 5
    assert (play["kim"].money, play.prompt) == (PURSE - 1_200_000, None)


@pytest.mark.parametrize(
    ("rolls", "gain"),
    [
        pytest.param("4 1, 2 3 5 1", 60, id="a win by two"),
        pytest.param("4 1, 2 1 1 1", 0, id="a tie"),
        pytest.param("4 4, 2 1 1 1", -200, id="a loss"),
        pytest.param("2 2, 1 1 1 1", -200, id="a botch, though the house has nothing"),
    ],
)
def test_what_comes_back(play, ana, rolls, gain):
    assert gamble(play, 2, rolls, by=ana) == gain


def test_an_averted_botch_can_tie(play, ana):
    play.set("kim", points_prompt="when-losing")
    gamble(play, 2, "2 2, 1111", by=ana)

    play.answer("avert", by=ana)

    assert play["kim"].money == PURSE


def test_the_lowest_target_number_comes_after_modifiers(play, ana):
    play.set("kim", skills={})

    assert gamble(play, 1, "2, 2 1 1") == 20


@pytest.mark.parametrize(
    ("rating", "stake", "availability"),
    [(1, 100, 5), (3, 300, 5), (4, 4_000, 10), (7, 70_000, 15), (9, 90_000, 15), (10, 1_000_000, 20)],
)
def test_stakes_and_availability(play, ana, rating, stake, availability):
    play.set("settings", gamble_avail=availability - 1)
    with pytest.raises(AgainstRules, match=f"availability {availability}"):
        gamble(play, rating, "")
    play.set("settings", gamble_avail=availability)

    assert gamble(play, rating, "5" * rating + "1111") == -stake


def test_once_a_month(play, ana):
    gamble(play, 1, "2, 1111", by=ana)
    play.do("clock.advance", days=29)
    with pytest.raises(AgainstRules, match="this month"):
        gamble(play, 1, "", by=ana)
    assert on_offer(play, ana) == []
    play.do("clock.advance", days=1)

    assert gamble(play, 1, "2, 1111", by=ana) == -200


def test_only_what_can_be_staked_is_offered(play, ana):
    play.set("kim", money=299)

    assert on_offer(play, ana) == [1, 2]
    with pytest.raises(AgainstRules, match=r"stake is \$300, and Kim has \$299"):
        gamble(play, 3, "")
    play.do("combat.start", combatants=["kim"])
    assert on_offer(play, ana) == []


def test_the_house_does_not_roll_for_a_refused_game(play, ana):
    play.set("kim", skills={}, body_points=5)

    with pytest.raises(AgainstRules, match="no dice"):
        gamble(play, 2, "", by=ana)


def test_a_player_does_not_type_the_houses_faces(play, ana):
    play.set("options", players_type_faces=True)

    with pytest.raises(Forbidden):
        gamble(play, 1, "", by=ana, house_faces=[1])


@pytest.fixture
def invited(play, ana):
    """Kim has been asked to join two NPCs, for $100 each."""
    for id in ("ace", "duke"):
        play.character(id, npc=True, skills={"gambling": 3}, money=100)
    play.do("gamble.table", characters=["ace", "duke", "kim"], stake=100, rolls="")


def purses(play):
    return play["ace"].money, play["duke"].money, play["kim"].money - PURSE


@pytest.mark.parametrize(
    ("choice", "rolls", "after"),
    [
        ("join", "32 2, 33 2, 333 2", (0, 0, 200)),
        ("join", "32 2, 33 2, 332 2", (0, 150, 50)),
        ("keep", "33 2, 32 2", (200, 0, 0)),
    ],
)
def test_the_best_of_those_who_consent_takes_the_pot(play, ana, invited, choice, rolls, after):
    play.answer(choice, by=ana, rolls=rolls)

    assert purses(play) == after


def test_the_pot_waits_for_karma(play, ana, invited):
    play.set("kim", points_prompt="when-losing", character_points=0)
    play.answer("join", by=ana, rolls="32 2, 33 2, 222 2")
    with pytest.raises(AgainstRules, match="not over"):
        play.do("gamble.table", characters=["ace", "duke"], stake=0)

    play.answer("reroll", by=ana, rolls="333 2")

    assert purses(play) == (0, 0, 200)


def test_switching_off_mid_game_loses_no_stake(play, ana, invited):
    play.set("kim", points_prompt="when-losing")
    play.answer("join", by=ana, rolls="32 2, 33 2, 222 2")

    play.do("module.set", module="gambling", on=False)

    assert (purses(play), play.prompt) == ((0, 300, -100), None)


def test_one_who_can_no_longer_pay_can_only_sit_out(play, ana, invited):
    play.set("kim", money=0)
    play.do("remove", target="duke")
    with pytest.raises(AgainstRules, match="stake is"):
        play.answer("join", by=ana)

    play.answer("keep", by=ana, rolls="")

    assert (play["ace"].money, play.prompt) == (100, None)


def test_a_game_takes_two_in_the_open(play, ana):
    play.character("spy", npc=True, hidden=True)

    for characters in (["kim", "kim"], ["kim", "spy"]):
        with pytest.raises(Invalid):
            play.do("gamble.table", characters=characters, stake=1)


def test_a_game_that_is_out_of_reach_says_why(play, ana):
    play.set("kim", money=150)
    rows = play.ask("module.panel", by=ana, module="gambling", character="kim")["blocks"][0]["rows"]

    assert [row["actions"][0].get("refused") for row in rows[:2]] == [None, "The stake is $200, and Kim has $150."]
