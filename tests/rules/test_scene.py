import pytest

from d6table_rules.model.records import Character, Timer
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound


def test_a_squad_is_identical_npcs_each_with_their_own_clock(play):
    made = play.do("squad.create", id="guard", name=" Guard ", template="soldier", armor="gasium-armor", count=3)

    assert made == {"id": "guard", "members": ["guard-1", "guard-2", "guard-3"]}
    members = [play[id] for id in made["members"]]
    assert [each.name for each in members] == ["Guard 1", "Guard 2", "Guard 3"]
    assert {(each.npc, each.squad, each.body_points) for each in members} == {(True, "guard", members[0].body_points)}
    play.do("clock.advance", hours=8)
    assert all("unpowered" in play[id].conditions for id in made["members"])


def test_a_squad_is_made_whole_or_not_at_all(play):
    play.character("guard-2")

    with pytest.raises(Invalid, match="guard-2"):
        play.do("squad.create", id="guard", name="Guard", count=3)

    assert play["guard-1"] is None


@pytest.fixture
def ambush(play):
    play.do("squad.create", id="guard", name="Guard", template="soldier", count=2)
    play.do("landmate.create", id="suit", model="guges")
    play.do("landmate.board", character="guard-1", landmate="suit")
    play.do("cover.create", id="door", model="metal-door")
    play.do("encounter.save", id="ambush", name="Ambush", things=["guard-1", "guard-2", "door"], clear=True)


@pytest.mark.usefixtures("ambush")
def test_an_encounter_is_brought_on_afresh_as_often_as_wanted(play):
    assert [play[id] for id in ("guard-1", "suit", "door")] == [None] * 3

    first, second = (play.do("encounter.deploy", encounter="ambush")["ids"] for _ in range(2))

    assert len({*first.values(), *second.values()}) == 8
    for ids in (first, second):
        assert (play[ids["suit"]].pilot, play[ids["guard-1"]].landmate) == (ids["guard-1"], ids["suit"])
        assert play[ids["guard-1"]].squad == play[ids["guard-2"]].squad
    assert play[first["guard-1"]].squad != play[second["guard-1"]].squad


@pytest.mark.usefixtures("ambush")
def test_players_learn_nothing_of_an_encounter_saved_or_hidden(play):
    ana = play.join()
    play.do("combat.start", combatants=[play.character("ann")])

    ids = play.do("encounter.deploy", encounter="ambush", hidden=True, join=True)["ids"]

    assert set(play.state()["combat"]["order"]) == {"ann", ids["guard-1"], ids["guard-2"]}
    assert (play.log(seat=ana), play.state(ana)["encounters"], list(play.state(ana)["characters"])) == ([], {}, ["ann"])


@pytest.mark.usefixtures("ambush")
def test_joining_takes_a_fight_and_a_discarded_encounter_is_gone(play):
    with pytest.raises(AgainstRules, match="no fight"):
        play.do("encounter.deploy", encounter="ambush", join=True)

    play.do("encounter.remove", encounter="ambush")

    with pytest.raises(NotFound):
        play.do("encounter.deploy", encounter="ambush")


@pytest.mark.parametrize(
    ("build", "body_points", "event", "seconds"),
    [({}, 0, "death-check", 240), ({}, 9, "rest", 86_340), ({"armor": "gasium-armor"}, 40, "charge", 28_740)],
)
def test_time_stands_still_for_a_saved_character(play, build, body_points, event, seconds):
    play.set(play.character("ann", **build), body_points=body_points)
    play.do("clock.advance", minutes=1)
    play.do("encounter.save", id="later", name="Later", things=["ann"], clear=True)
    now = play.do("clock.advance", days=9)["now"]

    copy = play.do("encounter.deploy", encounter="later")["ids"]["ann"]

    assert play[copy].due == {event: now + seconds}
    assert play.table.state.get(Timer, copy).at == now + seconds


def test_a_character_saved_in_a_fight_comes_back_at_ease(play):
    play.do("combat.start", combatants=[play.character("ann")])
    play.do("condition.add", character="ann", condition="dazed")
    play.do("encounter.save", id="later", name="Later", things=["ann"])

    copy = play[play.do("encounter.deploy", encounter="later")["ids"]["ann"]]

    assert (copy.tally, copy.initiative, copy.conditions) == (None, (), {})


@pytest.mark.table
def test_removing_a_pilot_in_a_fight_leaves_nothing_dangling(play):
    play.character("ann", type="bioroid", attributes={"instincts": 4})
    play.do("landmate.create", id="suit", model="guges")
    play.do("landmate.board", character="ann", landmate="suit")
    play.do("combat.start", combatants=["ann", play.character("bob")])

    play.do("remove", target="ann")

    assert (play["suit"].pilot, play.state()["combat"]["turn"], play.table.state.all(Timer)) == (None, "bob", [])
    play.do("undo")
    assert play.table.state.get(Character, "ann").landmate == "suit"
