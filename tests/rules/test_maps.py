"""Drawing a map, working its doors and moving on it."""

from math import dist

import pytest

from d6table_rules.values.limits import MAX_SEGMENTS
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound, Refusal
from support.play import RulesPlay


def two_rooms(play, **settings):
    """A wall down the middle, with a door in it. Ana, a player's, stands in the west room."""
    seat = play.join()
    play.character("ana", owners=[seat], attributes={"instincts": 5})
    play.character("thug", npc=True)
    play.do("map.set", width=40, height=20, **settings)
    play.do("wall.add", id="north", points=[[20, 0], [20, 9]])
    play.do("wall.add", id="door", points=[[20, 9], [20, 11]], kind="door")
    play.do("wall.add", id="south", points=[[20, 11], [20, 20]])
    play.do("move", thing="ana", to=[5, 10])
    play.do("move", thing="thug", to=[2, 2])
    return seat


@pytest.fixture
def seat(play):
    return two_rooms(play)


def walls(play):
    return play.state()["map"]["walls"]


def told(play, method, op, **args):
    try:
        return getattr(play, method)(op, **args)
    except Refusal as refusal:
        return refusal.code, str(refusal)


def test_resizing_keeps_what_is_drawn_and_brings_everyone_inside(play, seat):
    play.do("map.set", grid=1.5, entrance=[30, 5], fog=False)
    play.do("map.set", width=4)
    map = play.state()["map"]
    assert (map["height"], map["grid"], map["fog"], map["entrance"], len(map["walls"])) == (20, 1.5, False, [4, 5], 3)
    assert play["ana"].at == (3, 10)
    play.do("map.clear")
    assert not play.state().get("map")
    assert play["ana"].at is None


def test_those_past_a_new_edge_are_not_heaped_on_it(play, seat):
    for number in range(4):
        play.character(f"guard{number}", npc=True, at=[30 + number, 18])
    play.do("map.import", width=8, height=8, walls=[{"points": [[8, 0], [8, 8], [0, 8]], "kind": "wall"}])
    places = {play[f"guard{number}"].at for number in range(4)}
    assert len(places) == 4
    assert all(max(each) <= 7.5 for each in places)


def test_scaling_takes_everything_with_it(play, seat):
    play.do("zone.add", id="smoke", points=[[0, 0], [4, 0], [0, 4]], situation="thick-smoke")
    play.do("map.scale", factor=0.5)
    map = play.state()["map"]
    assert (map["width"], map["walls"]["door"]["points"]) == (20, [[10, 4.5], [10, 5.5]])
    assert map["zones"]["smoke"]["points"] == [[0, 0], [2, 0], [0, 2]]
    assert play["ana"].at == (2.5, 5)


LONG = [[n % 2, n / 2000] for n in range(MAX_SEGMENTS)]


@pytest.mark.parametrize(
    ("op", "args", "refusal", "words"),
    [
        ("wall.add", {"points": [[1, 1], [1, 1]]}, Invalid, "no length"),
        ("wall.add", {"points": [[1, 1], [2, 1]], "id": "door"}, Invalid, "taken"),
        ("wall.add", {"points": LONG}, Invalid, "at most 20,000"),
        ("wall.remove", {"wall": "east"}, NotFound, "no wall"),
        ("walls.edit", {"remove": ["north", "east"]}, NotFound, "no wall"),
        ("zone.add", {"points": [[0, 0], [4, 0], [0, 4]], "situation": "half-cover"}, Invalid, "smoke or light"),
        ("zone.add", {"points": [[0, 0], [4, 0], [8, 0]], "situation": "darkness"}, Invalid, "no area"),
        ("zone.remove", {"zone": "fog"}, NotFound, "no zone"),
        ("map.scale", {"factor": 1000}, Invalid, "40,000 m across"),
        ("door.set", {"door": "north", "open": True}, NotFound, "no door"),
        ("move", {"thing": "ana", "to": [41, 5]}, Invalid, "off the map"),
    ],
)
def test_bad_drawing_is_refused_by_its_cause(play, seat, op, args, refusal, words):
    with pytest.raises(refusal, match=words):
        play.do(op, **args)


def test_many_walls_change_in_one_step(play, seat):
    window = {"points": [[20, 11], [20, 20]], "kind": "window", "open": True}
    (id,) = play.do("walls.edit", remove=["north"], put={"south": window}, add=[window | {"kind": "low"}])["ids"]
    play.do("wall.set", wall="door", kind="secret-door")
    kinds = {id: (wall["kind"], bool(wall.get("open"))) for id, wall in walls(play).items()}
    assert kinds == {"door": ("secret-door", False), "south": ("window", False), id: ("low", False)}


def test_a_door_drawn_on_a_wall_cuts_it(play, seat):
    play.do("wall.add", id="hatch", points=[[20.05, 3], [20, 4.5]], kind="door", cut=True)
    ends = {id: [round(y, 2) for _, y in wall["points"]] for id, wall in walls(play).items()}
    assert (ends["north"], sorted(ends.values())) == ([0, 3], [[0, 3], [3, 4.5], [4.5, 9], [9, 11], [11, 20]])
    play.do("door.set", door="hatch", open=True)
    assert play.do("move", thing="ana", to=[22, 3], by=seat)["metres"] < 19


def test_nobody_is_left_in_a_wall(play, seat):
    play.do("wall.add", points=[[5, 9], [5, 11]])
    play.do("door.set", door="door", open=True)
    play.do("move", thing="thug", to=[20, 10])
    play.do("door.set", door="door", open=False)
    assert 0.02 < abs(play["ana"].at[0] - 5) < 0.1
    assert 0.02 < abs(play["thug"].at[0] - 20) < 0.1
    with pytest.raises(AgainstRules, match="stand in a wall"):
        play.do("move", thing="ana", to=[20, 5], by=seat)


def test_a_player_works_an_unlocked_door_from_within_two_metres(play, seat):
    play.do("move", thing="ana", to=[17.9, 10], by=seat)
    with pytest.raises(AgainstRules, match="within 2 m"):
        play.do("door.set", door="door", open=True, by=seat)
    play.do("move", thing="ana", to=[18, 10], by=seat)
    play.do("door.set", door="door", locked=True)
    assert not play.log(seat=seat)
    with pytest.raises(AgainstRules, match="locked"):
        play.do("door.set", door="door", open=True, character="ana", by=seat)
    with pytest.raises(Forbidden):
        play.do("door.set", door="door", locked=False, by=seat)
    play.do("door.set", door="door", locked=False)
    play.do("door.set", door="door", open=True, by=seat)
    assert walls(play)["door"]["open"]
    assert play.log("door", seat)


def test_a_door_is_out_of_reach_through_a_window(play, seat):
    play.do("wall.add", points=[[19, 0], [19, 20]], kind="window")
    play.do("move", thing="ana", to=[18.5, 10])
    with pytest.raises(AgainstRules, match="within 2 m"):
        play.do("door.set", door="door", open=True, by=seat)


def test_a_move_finds_its_way_through_a_door_and_is_not_logged_outside_a_fight(play, seat):
    with pytest.raises(AgainstRules, match="no known way"):
        play.do("move", thing="ana", to=[30, 10], by=seat)
    with pytest.raises(AgainstRules, match="in the way"):
        play.do("move", thing="ana", to=[30, 10], via=[[20, 9]], by=seat)
    play.do("door.set", door="door", open=True)
    play.do("move", thing="ana", to=[19, 2], by=seat)
    planned = play.ask("move.path", thing="ana", to=[30, 10], by=seat)
    assert play.do("move", thing="ana", to=[30, 10], by=seat) == planned
    assert planned["metres"] == pytest.approx(dist((19, 2), (20, 9)) + dist((20, 9), (30, 10)), abs=0.1)
    assert not play.log()


def test_a_fight_allows_ten_metres_a_round_on_ones_own_turn(play, seat):
    play.do("wall.add", points=[[7, 0], [7, 20]], kind="low")
    play.do("combat.start", combatants=["ana", "thug"])
    assert play.do("move", thing="ana", to=[9, 10], by=seat) == {"path": [[5, 10], [9, 10]], "metres": 6, "left": 4}
    assert play.ask("move.path", thing="ana", to=[14, 10], by=seat)["left"] == -1
    with pytest.raises(AgainstRules, match=r"has 4\.00 m left"):
        play.do("move", thing="ana", to=[14, 10], by=seat)
    assert play.do("move", thing="ana", to=[13, 10], by=seat)["left"] == 0
    play.do("combat.next")
    with pytest.raises(AgainstRules, match="not Ana's turn"):
        play.do("move", thing="ana", to=[13, 10], by=seat)
    with pytest.raises(AgainstRules, match="left this round"):
        play.do("move", thing="thug", to=[2, 19], by_the_rules=True)
    play.do("move", thing="thug", to=[35, 19])
    while play.state()["combat"]["round"] == 1:
        play.do("combat.next")
    assert play.ask("move.path", thing="ana", to=[13, 10], by=seat)["left"] == 10


def test_running_as_an_action_adds_five_metres_a_success_and_points_add_more(play, seat):
    def left():
        return play.ask("move.path", thing="ana", to=[5, 10], by=seat)["left"]

    play.do("combat.start", combatants=["ana", "thug"])
    play.do("roll", character="ana", skill="running", by=seat, rolls="4 4")
    assert left() == 10
    run = play.do("roll", character="ana", skill="running", action=True, by=seat, rolls="4 4")
    assert left() == 20
    play.do("roll.spend", character="ana", check=run["check"], by=seat, rolls="5")
    assert left() == 25


@pytest.mark.parametrize("condition", ["unconscious", "held", "surprised"])
def test_some_cannot_move(play, seat, condition):
    play.do("condition.add", character="ana", condition=condition)
    with pytest.raises(AgainstRules, match="cannot move"):
        play.do("move", thing="ana", to=[6, 10], by=seat)


def test_only_the_gm_moves_others_or_several_at_once(play, seat):
    for args in ({"thing": "thug"}, {"along": ["thug"]}, {"to": None}):
        with pytest.raises(Forbidden):
            play.do("move", **{"thing": "ana", "to": [6, 10]} | args, by=seat)
    play.character("late")
    play.do("move", thing="ana", to=[35, 12], along=["thug", "late", "thug"])
    assert [play[id].at for id in ("ana", "thug")] == [(35, 12), (32, 4)]
    assert dist(play["late"].at, (35, 12)) == 1
    play.do("move", thing="ana", to=None, along=["thug"])
    assert [play[id].at for id in ("ana", "thug")] == [None, None]


def test_a_player_arrives_in_the_partys_sight_or_at_the_entrance(play, seat):
    play.character("bo", owners=[seat])
    with pytest.raises(AgainstRules, match="can see"):
        play.do("move", thing="bo", to=[30, 10], by=seat)
    play.do("move", thing="bo", to=[9, 9], by=seat)
    play.do("move", thing="ana", to=None, along=["bo"])
    with pytest.raises(AgainstRules, match="no entrance"):
        play.do("move", thing="bo", to=[9, 9], by=seat)
    play.do("map.set", entrance=[1, 19])
    assert play.do("move", thing="bo", to=[30, 10], by=seat)["path"] == [[1, 19]]


def test_a_pilot_boards_from_close_by_and_moves_as_one_with_the_suit(play, seat):
    play.do("landmate.create", id="suit", model="guges", at=[12, 10])
    with pytest.raises(AgainstRules, match="within 2 m"):
        play.do("landmate.board", character="ana", landmate="suit", by=seat)
    play.do("move", thing="ana", to=[10, 10], by=seat)
    play.do("landmate.board", character="ana", landmate="suit", by=seat)
    play.do("move", thing="ana", to=[15, 10], by=seat)
    play.do("move", thing="suit", to=[19.5, 5], by=seat)
    assert (play["suit"].at, play["ana"].at) == ((19.5, 5), None)
    play.do("landmate.leave", character="ana", by=seat)
    assert 1 < dist(play["ana"].at, play["suit"].at) <= 2
    assert play["ana"].at[0] < 20


def test_an_unseen_wall_stops_a_walk_where_it_is_met(play, seat):
    play.do("door.set", door="door", open=True)
    play.do("wall.add", points=[[20, 4], [40, 4]])
    moved = play.do("move", thing="ana", to=[22, 1], via=[[22, 10]], by=seat)
    assert moved["path"] == [[5, 10], [22, 10], [22, 4.05]]


UNSEEN = {
    "walls": [("wall.add", {"id": "far", "points": [[20.1, 0], [20.1, 8], [30, 8], [22, 1]]})],
    "a low wall": [("wall.add", {"id": "far", "points": [[20, 6], [40, 6]], "kind": "low"})],
    "a locked door": [
        ("wall.add", {"id": "far", "points": [[20, 3], [25, 3]], "kind": "door"}),
        ("door.set", {"door": "far", "locked": True}),
    ],
    "a secret door": [("wall.set", {"wall": "north", "kind": "secret-door"})],
}


@pytest.mark.parametrize("unseen", UNSEEN)
def test_no_path_or_refusal_depends_on_the_unseen(unseen):
    def answers(commands):
        play = RulesPlay()
        seat = two_rooms(play)
        for op, args in commands:
            play.do(op, **args)
        play.do("door.set", door="door", open=True)
        play.do("move", thing="ana", to=[19.5, 8])
        goals = [[x, y] for x in (19, 20.1, 20.2, 22, 30) for y in (1, 3, 6, 10, 18)]
        asked = [{"thing": "ana", "to": to, "via": via} for to in goals for via in (None, [], [[19, 10], [22, 10]])]
        doors = [{"door": id, "open": True} for id in ("far", "north")]
        found = [told(play, "ask", "move.path", by=seat, **args) for args in asked]
        return found + [told(play, "do", "door.set", by=seat, **args) for args in doors]

    assert answers(UNSEEN[unseen]) == answers([])


@pytest.mark.table
def test_undo_restores_positions_doors_and_metres(play, seat):
    play.do("combat.start", combatants=["ana", "thug"])
    before = play.state()
    play.do("door.set", door="door", open=True)
    play.do("move", thing="ana", to=[14, 10], by=seat)
    play.do("map.scale", factor=2)
    for _ in range(3):
        play.do("undo")
    assert play.state() == before
