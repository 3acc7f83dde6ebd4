"""Two characters to a player."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden


@pytest.fixture
def ana(play):
    """Her Kim is active and her Lee is busy, in a game session."""
    seat = play.join("Ana")
    play.do("module.set", module="alternates")
    play.character("kim", owners=[seat], money=7_000)
    play.character("lee", owners=[seat], money=4_000)
    play.do("session.start")
    return seat


def rows(play, seat="gm"):
    return play.ask("module.panel", by=seat, module="alternates")["blocks"][0].get("rows", [])


def active(play):
    return [row["cells"][0] for row in rows(play) if row["cells"][1] == "Active"]


def buttons(play, seat):
    return [action["op"] for row in rows(play, seat) for action in row.get("actions", ()) if "refused" not in action]


def roll(play, character="kim", **args):
    play.do("roll", character=character, skill="strength", **args)


@pytest.mark.parametrize(("percent", "points"), [(0, 0), (50, 3)])
def test_the_busy_one_gets_no_pay_and_a_share_of_points(play, ana, percent, points):
    play.set("settings", idle_cp=percent)

    play.do("mission.end", pay=6_000, points=7)

    assert (play["kim"].money, play["kim"].character_points) == (13_000, 5 + 7)
    assert (play["lee"].money, play["lee"].character_points) == (4_000, 5 + points)
    play.do("session.end", points=7)
    assert play["lee"].character_points == 5 + 2 * points


def test_each_pays_for_their_own_lifestyle(play, ana):
    play.do("lifestyle.set", by=ana, character="kim", lifestyle="low")
    play.do("lifestyle.set", by=ana, character="lee", lifestyle="middle")

    play.do("clock.advance", days=30)

    assert (play["kim"].money, play["lee"].money) == (6_000, 4_000)
    assert [play.state(ana)["modules"]["living"][id]["lifestyle"] for id in ("kim", "lee")] == ["low", "street"]


def test_a_third_waits_for_a_death(play, ana):
    play.character("max")
    with pytest.raises(AgainstRules, match="at most two"):
        play.do("character.take", by=ana, character="max")
    play.set("lee", wound_state="dead")

    play.do("character.take", by=ana, character="max")

    assert active(play) == ["Kim"]


def test_the_pick_is_free_until_the_first_roll(play, ana):
    play.do("alt.pick", by=ana, character="lee")
    roll(play, "lee", by=ana)

    with pytest.raises(AgainstRules, match="Lee is in play"):
        play.do("alt.pick", by=ana, character="kim")
    assert (active(play), buttons(play, ana)) == (["Lee"], ["downtime.set"])
    play.do("session.end")
    play.do("session.start")
    play.do("alt.pick", by=ana, character="kim")
    assert active(play) == ["Kim"]


def test_a_roll_counts_even_before_there_was_a_second_character(play, ana):
    ben = play.join("Ben")
    play.character("max", owners=[ben])
    roll(play, "max", by=ben)
    play.character("ned", owners=[ben])

    with pytest.raises(AgainstRules, match="Max is in play"):
        play.do("alt.pick", by=ben, character="ned")


def test_the_gms_secret_roll_leaves_no_trace(play, ana):
    roll(play, visibility="blind")
    assert not play.log(seat=ana)

    play.do("alt.pick", by=ana, character="lee")

    assert active(play) == ["Lee"]


def test_the_gm_swaps_at_any_time(play, ana):
    play.character("thug", npc=True)
    play.do("combat.start", combatants=["kim", "thug"])
    with pytest.raises(AgainstRules, match="in play"):
        play.do("alt.pick", by=ana, character="lee")
    with pytest.raises(Forbidden):
        play.do("alt.swap", by=ana, character="lee")

    play.do("alt.swap", character="lee")

    assert (active(play), play["kim"].tally) == (["Lee"], None)


def test_a_death_does_not_free_the_pick(play, ana):
    roll(play, by=ana)
    play.set("kim", wound_state="dead")
    with pytest.raises(AgainstRules, match="Only the GM"):
        play.do("alt.pick", by=ana, character="lee")

    play.do("alt.swap", character="lee")

    assert active(play) == ["Lee"]


def test_only_the_gm_releases_one_of_a_pair(play, ana):
    with pytest.raises(Forbidden, match="asks the GM"):
        play.do("character.release", by=ana, character="kim")

    play.do("character.release", character="lee")

    play.do("combat.start", combatants=["lee"])
    assert play["lee"].tally


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("roll", {"character": "lee", "skill": "strength"}),
        ("roll.tn", {"character": "lee", "skill": "strength", "tn": 4}),
        ("roll.request", {"characters": ["lee"], "skill": "strength"}),
        ("attack", {"attacker": "lee", "target": "kim"}),
        ("combat.start", {"combatants": ["lee"]}),
        ("gamble.table", {"characters": ["kim", "lee"], "stake": 1}),
    ],
)
def test_the_busy_one_neither_rolls_nor_fights(play, ana, op, args):
    play.do("module.set", module="gambling")

    with pytest.raises(AgainstRules, match="busy elsewhere"):
        play.do(op, rolls="", **args)


def test_a_swap_on_their_turn_settles_everyones_prompts_first(play, ana):
    play.character("bo", owners=[play.join("Bo")], attributes={"instincts": 1})
    play.do("combat.start", combatants=["kim", "bo"])
    play.do("combat.tumble", character="bo", helps="dodge", rolls="222")
    assert (play.prompt.character, play.state()["combat"]["turn"]) == ("bo", "kim")

    play.do("alt.swap", character="lee")

    assert (play.prompt, play.state()["combat"]["order"]) == (None, ["bo"])


def test_a_request_for_everyone_passes_them_over(play, ana):
    play.do("roll.request", skill="strength")

    assert play.prompt.character == "kim"


def test_the_busy_one_shops_and_advances(play, ana):
    play.set("lee", character_points=9)

    play.do("shop.buy", by=ana, character="lee", item="handgun")
    play.do("character.advance", by=ana, character="lee", skill="search")

    assert (play["lee"].money, play["lee"].character_points) == (3_600, 0)


def test_transfers_between_the_pair_are_the_gms(play, ana):
    with pytest.raises(Forbidden, match="Ask the GM"):
        play.do("gear.give", by=ana, character="kim", to="lee", money=1_000)

    play.do("gear.give", character="kim", to="lee", money=1_000)

    assert play["lee"].money == 5_000


def test_a_captive_cannot_be_picked(play, ana):
    play.do("tag.set", character="lee", tag="captured")

    with pytest.raises(AgainstRules, match="captured"):
        play.do("alt.pick", by=ana, character="lee")


@pytest.fixture
def studying(play, ana):
    play.do("downtime.set", by=ana, character="lee", activity="Study", days=3)


def test_finished_downtime_is_posted_for_the_gm(play, ana, studying):
    play.do("clock.advance", days=2)
    assert rows(play, ana)[1]["cells"] == ["Lee", "Busy", "Study, 1 day to go"]
    with pytest.raises(AgainstRules, match="middle of something"):
        play.do("alt.pick", by=ana, character="lee")
    ben = play.join("Ben")

    play.do("clock.advance", days=1)

    assert "Study" in play.log("ruling")[0]["text"]
    assert not play.log("ruling", ben)
    assert buttons(play, ana) == ["downtime.set", "alt.pick"]


def test_cancelling_loses_the_progress(play, ana, studying):
    play.do("clock.advance", days=2)
    play.do("downtime.cancel", by=ana, character="lee")
    play.do("downtime.set", by=ana, character="lee", activity="Study", days=3)

    play.do("clock.advance", days=2)

    assert not play.log("ruling")


def test_the_gm_can_move_the_end_of_downtime(play, ana, studying):
    play.set("alternates", lee__until=60)

    play.do("clock.advance", minutes=1)

    assert play.log("ruling")


def test_downtime_is_for_the_busy_one(play, ana):
    with pytest.raises(AgainstRules, match="is active"):
        play.do("downtime.set", by=ana, character="kim", activity="Study")


def test_off_both_play_and_downtime_is_posted_later(play, ana, studying):
    play.do("module.set", module="alternates", on=False)
    roll(play, "lee", by=ana)
    play.do("clock.advance", days=5)
    assert not play.log("ruling")

    play.do("module.set", module="alternates")

    assert play.log("ruling")
    assert active(play) == ["Kim"]


def test_switching_on_pairs_those_already_there(play):
    seat = play.join("Ana")
    for id in ("kim", "lee"):
        play.character(id, owners=[seat])
    play.do("combat.start", combatants=["lee"])

    play.do("module.set", module="alternates")

    assert active(play) == ["Lee"]
    assert rows(play, play.join("Ben")) == []
