"""What is seen between the ends of a walk.

A corridor runs from y = 8 to 10. A room lies north of it, behind a doorway from x = 14 to 15.
"""

import msgpack
import pytest

from d6table_rules.space.points import length
from d6table_rules.values.refusal import Refusal
from support.play import Play

ROOM = [[10, 8], [10, 0], [20, 0], [20, 8]]


def corridor():
    play = Play()
    play.ana = play.join("Ana")
    play.do("map.set", width=30, height=10)
    play.do("walls.edit", add=[{"points": each, "kind": "wall"} for each in ([[0, 8], [14, 8]], [[15, 8], [30, 8]])])
    play.do("wall.add", id="room", points=ROOM)
    play.character("hero", owners=[play.ana], weapons=["submachine-gun"], at=[10, 9], body_points=900)
    return play


def party(play):
    return play.state("spectator")


@pytest.mark.parametrize("via", [None, [[12, 9.5], [17, 8.5]]])
def test_running_past_a_doorway_explores_the_room_and_undo_forgets_it(via):
    play = corridor()
    play.character("guard", npc=True, at=[14.5, 2])
    before = party(play)
    play.do("move", by=play.ana, thing="hero", to=[19, 9], via=via)
    guard = party(play)["characters"]["guard"]
    assert (guard["unseen"], guard["last_seen"], "at" in guard) == (True, [14.5, 2], False)
    assert "room" in party(play)["map"]["walls"]
    assert "refusal" not in play.ask("move.path", by=play.ana, thing="hero", to=[14.5, 4])
    play.do("undo")
    assert party(play) == before


def test_someone_who_has_come_into_a_known_room_is_noticed_in_passing():
    play = corridor()
    play.do("fog.reveal", points=ROOM)
    play.character("guard", npc=True, at=[14.5, 2])
    play.character("sleeper", npc=True, at=[10.5, 3])
    play.character("ghost", npc=True, at=[14.5, 3], hidden=True)
    play.do("move", by=play.ana, thing="hero", to=[19, 9])
    assert set(party(play)["characters"]) == {"hero", "guard"}


def test_a_door_that_someone_is_noticed_through_is_seen_to_be_open():
    play = corridor()
    play.do("wall.add", id="inner", kind="door", points=[[14, 3], [15, 3]])
    play.do("fog.reveal", points=ROOM)
    play.do("door.set", door="inner", open=True)
    play.character("guard", npc=True, at=[14.5, 1])
    assert not party(play)["map"]["walls"]["inner"]["open"]
    play.do("move", by=play.ana, thing="hero", to=[19, 9])
    assert party(play)["characters"]["guard"]["last_seen"] == [14.5, 1]
    assert party(play)["map"]["walls"]["inner"]["open"]


def test_the_ground_under_someone_noticed_in_passing_is_explored():
    play = corridor()
    play.do("fog.reveal", points=[[10, 8], [10, 4], [20, 4], [20, 8]])
    play.character("guard", npc=True, at=[14.5, 1])
    play.do("move", by=play.ana, thing="hero", to=[19, 9])
    assert party(play)["characters"]["guard"]["last_seen"] == [14.5, 1]
    assert "refusal" not in play.ask("move.path", by=play.ana, thing="hero", to=[14.5, 1.5])


def test_a_way_turns_round_ground_that_is_not_known_where_no_wall_has_a_corner():
    play = corridor()
    play.do("fog.reveal", points=[[14, 8], [14, 1], [19, 1], [19, 2], [15, 2], [15, 8]])
    way = play.ask("move.path", by=play.ana, thing="hero", to=[18.5, 1.5])
    assert way["metres"] == pytest.approx(length([(10, 9), (14, 8), (15, 2), (18.5, 1.5)]), rel=0.03)


def test_the_gms_placing_sees_nothing_on_the_way():
    play = corridor()
    play.character("guard", npc=True, at=[14.5, 2])
    play.do("move", thing="hero", to=[19, 9])
    assert "guard" not in party(play)["characters"]


@pytest.mark.parametrize("aboard", [False, True])
def test_a_foe_who_crosses_the_partys_view_leaves_a_mark_where_they_left_it(aboard):
    play = corridor()
    play.do("move", thing="hero", to=[14.5, 9])
    play.character("guard", npc=True, at=[11, 6])
    if aboard:
        play.do("landmate.create", id="suit", model="guges", at=[11, 6])
        play.do("landmate.board", character="guard", landmate="suit")
    assert "guard" not in party(play)["characters"]
    play.do("move", thing="guard", to=[19, 6], by_the_rules=True)
    assert party(play)["characters"]["guard"]["unseen"]
    mark = party(play)["landmates"]["suit"] if aboard else party(play)["characters"]["guard"]
    assert mark["last_seen"] == pytest.approx([15.9, 6], abs=0.2)


def all_that_a_player_hears(play):
    heard, start = [], len(play.table.unstored)
    grenade = {"attacker": "hero", "weapon": "grenade", "at": [14.2, 8.2]}
    spray = {"attacker": "hero", "weapon": "submachine-gun", "target": "thug", "mode": "spray"}
    for call, op, args in [
        *((play.ask, "odds.attack", each) for each in (grenade, spray)),
        *((play.warnings, "attack", each) for each in (grenade, spray)),
        (play.ask, "odds.targets", {"attacker": "hero", "weapon": "submachine-gun"}),
        *((play.ask, "move.path", {"thing": "hero", "to": [x, 7], "via": [[14.5, 8]]}) for x in (11, 12, 13)),
        (play.do, "attack", grenade | {"nearby": {"guard": 1}}),
        (play.do, "attack", spray | {"also": ["guard"]}),
        (play.do, "door.set", {"door": "hatch", "open": True}),
        (play.do, "move", {"thing": "hero", "to": [11, 9]}),
    ]:
        try:
            heard.append(call(op, by=play.ana, **args))
        except Refusal as refusal:
            heard.append(str(refusal))
    return heard, [msgpack.unpackb(each.update_for(play.ana))["patch"] for each in play.table.unstored[start:]]


def test_a_player_hears_the_same_whatever_is_in_the_unseen_part_of_a_room():
    empty, full = corridor(), corridor()
    for play in empty, full:
        play.set("hero", gear={"grenade": 1})
        play.character("thug", npc=True, at=[25, 9])
    full.character("guard", npc=True, side="neutral", at=[14, 6])
    full.do("cover.create", model="blast-door", at=[13, 6])
    full.do("wall.add", id="hatch", kind="door", points=[[12, 5], [12, 7.5]])
    full.do("zone.add", points=[[11, 5], [14, 5], [14, 7]], situation="thick-smoke")
    assert all_that_a_player_hears(full) == all_that_a_player_hears(empty)
