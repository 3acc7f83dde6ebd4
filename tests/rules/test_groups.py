"""The GM's commands for several things at once."""

from math import dist

import pytest

from d6table_rules.values.refusal import Forbidden, Invalid


@pytest.fixture
def scene(play):
    play.do("map.set", width=30, height=20)
    play.do("wall.add", points=[[10, 0], [10, 20]])
    play.character("kim", owners=[ana := play.join()], at=[5, 5])
    play.character("thug", npc=True, at=[10.5, 5])
    play.character("pilot", npc=True, at=[20, 5])
    play.do("landmate.create", id="suit", model="guges", at=[20, 6])
    play.do("landmate.board", character="pilot", landmate="suit")
    return ana


def test_a_copy_stands_beside_its_original_with_its_own_suit_and_unseen(play, scene):
    play.do("combat.start", combatants=["kim", "thug"])

    ids = play.do("group.duplicate", things=["thug", "suit"])["ids"]

    thug, pilot, suit = (play[ids[each]] for each in ("thug", "pilot", "suit"))
    assert (thug.tally, pilot.landmate, suit.pilot, play["suit"].pilot) == (None, suit.id, pilot.id, "pilot")
    assert thug.at[0] > 10
    assert 0.5 < dist(thug.at, play["thug"].at) < 2
    assert play.log(seat=scene) == []


def test_sides_are_set_and_things_removed_together(play, scene):
    play.do("group.set", things=["thug", "suit"], side="neutral")
    assert [play[id].side for id in ("kim", "thug", "pilot")] == ["friend", "neutral", "neutral"]

    with pytest.raises(Invalid, match="Choose a side"):
        play.do("group.set", things=["thug"])
    with pytest.raises(Forbidden):
        play.do("group.remove", by=scene, things=["kim"])
    play.do("group.remove", things=["thug", "suit"])
    assert (list(play.state()["characters"]), play.state()["landmates"]) == (["kim"], {})
