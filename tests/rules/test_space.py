"""The geometry of walls, against an oracle that tries every segment in exact arithmetic."""

import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import pairwise, product
from math import cos, dist, inf, sin, tau
from types import SimpleNamespace

import pytest
import shapely

from d6table_rules.model.map import Wall, Zone
from d6table_rules.space import lattice, paths
from d6table_rules.space.boxes import Box
from d6table_rules.space.caches import Cache
from d6table_rules.space.layouts import layout
from d6table_rules.space.originals import Original
from d6table_rules.space.points import length, towards, zones_crossed

SIZE = 20.0, 20.0
SEEDS = range(200 if os.environ.get("D6TABLE_TEST_LONG") else 6)
KINDS = ["wall"] * 4 + ["door", "secret-door", "window", "low"]
OPAQUE = {"wall", "door", "secret-door"}
SOLID = OPAQUE | {"window"}


def ground(*lines, kind="wall"):
    return layout({str(number): Wall(tuple(line), kind) for number, line in enumerate(lines)})


def sees_each(ground, viewer, points):
    return [ground.sees(viewer, each) for each in points]


def random_walls(rng, count=30):
    """Short walls between whole metres: they join, cross and overlap often, and leave no hairline gap."""
    walls = {}
    while len(walls) < count:
        points = [(rng.randint(0, 20), rng.randint(0, 20))]
        for _ in range(rng.randint(1, 3)):
            points.append((points[-1][0] + rng.randint(-3, 3), points[-1][1] + rng.randint(-3, 3)))
        kind = rng.choice(KINDS)
        walls[str(len(walls))] = Wall(tuple(points), kind, open="door" in kind and rng.random() < 0.5)
    return walls


def segments(walls, kinds):
    shut = [wall for wall in walls.values() if wall.kind in kinds and not wall.open]
    return [(a, b) for wall in shut for a, b in pairwise(wall.points) if a != b]


def touches(a, b, p, q):
    if any(max(a[i], b[i]) < min(p[i], q[i]) or max(p[i], q[i]) < min(a[i], b[i]) for i in (0, 1)):
        return False

    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    if min(abs(side(*each)) for each in ((a, b, p), (a, b, q), (p, q, a), (p, q, b))) < 1e-9:
        a, b, p, q = ((Fraction(x), Fraction(y)) for x, y in (a, b, p, q))
    return side(a, b, p) * side(a, b, q) <= 0 and side(p, q, a) * side(p, q, b) <= 0


def is_clear(lines, a, b):
    return not any(touches(a, b, p, q) for p, q in lines)


def places(rng, walls, count):
    return [layout(walls).nearest_free((rng.uniform(0, 20), rng.uniform(0, 20)), SIZE) for _ in range(count)]


@pytest.mark.parametrize("seed", SEEDS)
def test_sight_is_mutual_and_as_the_oracle_has_it(seed):
    rng = random.Random(seed)
    walls = random_walls(rng)
    lines = segments(walls, OPAQUE)
    # Lines between half metres often run through a joint, past an end or along a wall.
    points = [(rng.randint(0, 40) / 2, rng.randint(0, 40) / 2) for _ in range(14)] + places(rng, walls, 6)
    table = [sees_each(layout(walls), a, points) for a in points]
    assert table == [list(column) for column in zip(*table, strict=True)]
    assert table == [[is_clear(lines, a, b) for b in points] for a in points]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_view_holds_just_the_points_that_are_seen(seed):
    rng = random.Random(seed)
    # Enough small walls for several batches, and long ones that cross.
    starts = [(rng.uniform(-2, 22), rng.uniform(-2, 22), rng.choice([0.3] * 30 + [6])) for _ in range(400)]
    scattered = {
        str(id): Wall(((x, y), (x + rng.uniform(-most, most), y + rng.uniform(-most, most))), "wall")
        for id, (x, y, most) in enumerate(starts)
    }
    for walls in (random_walls(rng), scattered):
        for viewer in [*places(rng, walls, 3), layout(walls).nearest_free((0.0, 20.0), SIZE)]:
            polygon = layout(walls).view(viewer, SIZE).polygon
            points = [(rng.uniform(0, 20), rng.uniform(0, 20)) for _ in range(300)]
            assert polygon.is_valid
            assert shapely.contains_xy(polygon, points).tolist() == sees_each(layout(walls), viewer, points)


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-6, 0.001, 0.04])
@pytest.mark.parametrize("kind", ["wall", "door"])
def test_nothing_passes_a_joint_or_a_hairline_gap(gap, kind):
    rng = random.Random(gap)
    corners = [(10 + 5 * cos(angle), 10 + 5 * sin(angle)) for angle in (0.1 + tau * n / 7 for n in range(7))]
    walls, joints = {}, []
    for id, (a, b) in enumerate(pairwise([*corners, corners[0]])):
        angle = rng.uniform(0, tau)
        end = b[0] + gap * cos(angle), b[1] + gap * sin(angle)
        walls[str(id)] = Wall((a, end), kind if id % 2 else "wall")
        joints += [b, end, ((b[0] + end[0]) / 2, (b[1] + end[1]) / 2)]
    room, inside = layout(walls), (10.3, 9.9)
    outside = [(x + (x - inside[0]) / 2, y + (y - inside[1]) / 2) for x, y in joints]
    assert not any(sees_each(room, inside, outside))
    assert not any(room.sees_some_of(inside, each, 0.6) for each in outside)
    assert all(dist(inside, each) < 5.5 for each in room.view(inside, SIZE).points)
    assert all(room.cost((inside, each)) is None for each in outside)
    assert all(dist(room.stop(inside, each, SIZE), (10, 10)) < 5 for each in outside)
    assert room.way(inside, outside[0], SIZE) is None


def test_nothing_passes_along_a_wall_or_its_end_but_a_slit_is_open():
    assert not ground([(3, 1), (6, 2)]).sees((0, 0), (9, 3))
    assert not ground([(1, 0.1), (1, 5)]).sees((0, 0), (3, 0.3))
    assert ground([(5, 0), (5, 4.9)], [(5, 5.1), (5, 9)]).sees((0, 5), (9, 5))


def test_open_double_doors_leave_nothing_between_them():
    halves = {"a": ((5, 4), (5, 4.99)), "b": ((5, 5.01), (5, 6))}
    for is_open in (False, True):
        doors = layout({id: Wall(points, "door", open=is_open) for id, points in halves.items()})
        assert doors.sees((0, 5), (9, 5)) == is_open


@pytest.mark.parametrize("seed", SEEDS)
def test_cover_is_the_share_of_the_width_that_rays_do_not_reach(seed):
    rng = random.Random(seed)
    walls = random_walls(rng, 15)
    lines, viewer, targets = segments(walls, OPAQUE), *places(rng, walls, 1), places(rng, walls, 12)
    seen = [layout(walls).sees_some_of(viewer, each, 3) for each in targets]
    for (x, y), in_view in zip(targets, seen, strict=True):
        across = [(n + 0.5 - 20) / 40 * 3 / dist(viewer, (x, y)) for n in range(40)]
        parts = [(x + (viewer[1] - y) * each, y - (viewer[0] - x) * each) for each in across]
        hidden = sum(not is_clear(lines, viewer, each) or not is_clear(lines, (x, y), each) for each in parts) / 10
        shelter = layout(walls).cover(viewer, (x, y), 3)
        assert shelter.visible or hidden == 4
        assert abs(min(shelter.quarters, 3) - min(hidden, 3)) <= 0.7
        assert in_view == shelter.visible


@pytest.mark.parametrize(("end", "quarters"), [(4.7, 0), (4.875, 1), (5, 2), (5.125, 3), (5.24, 3), (5.3, 4)])
def test_cover_goes_by_quarters_and_is_whole_only_when_nothing_shows(end, quarters):
    assert ground([(5, 0), (5, end)]).cover((0, 5), (10, 5), 1).quarters == quarters


def test_a_body_does_not_show_through_the_wall_it_stands_by():
    wall = ground([(0, 5), (20, 5)])
    assert not wall.sees_some_of((1, 4), (15, 5.1), 1.6)


@pytest.mark.parametrize("seed", SEEDS)
def test_who_is_in_sight_does_not_depend_on_the_views_that_were_taken_before(seed):
    """Other tables share a layout, and their maps may be smaller."""
    rng = random.Random(seed)
    walls = random_walls(rng)
    bodies = [(each, rng.choice([0.6, 4])) for each in places(rng, walls, 60)]
    for eye, size in product(places(rng, walls, 4), (SIZE, (9.0, 9.0))):
        shared = Original(walls).changed_to(walls)
        shared.rule_out(shared.view(eye, size), bodies)
        assert shared.in_sight([eye], bodies) == {each for each in bodies if shared.sees_some_of(eye, *each)}


def test_objects_and_low_walls_shelter():
    crate, behind = {"crate": ((9, 5), 1.0)}, {"crate": ((11, 5), 1.0)}
    assert ground().cover((0, 5), (10, 5), 0.6, crate) == (4, "crate", False)
    assert ground().cover((0, 5), (10, 5), 0.6, {"crate": ((9, 5.5), 1.0)}) == (2, None, False)
    assert ground().cover((0, 5), (10, 5), 0.6, behind) == (0, None, False)
    assert ground([(3, 0), (3, 9)]).cover((0, 5), (10, 5), 0.6, crate) == (4, None, False)
    low = ground([(8, 0), (8, 9)], kind="low")
    assert [low.cover((0, 5), (x, 5), 0.6).low for x in (7, 9, 10, 10.1)] == [False, True, True, False]


def cheapest_by_brute_force(walls, a, b):
    """Dijkstra over five points round every vertex, with no pruning."""
    vertices = {point for line in segments(walls, SOLID | {"low"}) for point in line}
    around = [
        (x + 0.03 * cos(n), y + 0.03 * sin(n)) for x, y in vertices for n in (0.3 + tau * k / 5 for k in range(5))
    ]
    solid, low = segments(walls, SOLID), segments(walls, {"low"})
    waiting = {each: inf for each in [*around, b] if 0 <= min(each) <= max(each) <= 20} | {a: 0}
    while (here := min(waiting, key=lambda each: waiting[each] + dist(each, b))) != b and waiting[here] < inf:
        so_far = waiting.pop(here)
        for each, best in waiting.items():
            if (cost := so_far + dist(here, each)) < best and is_clear(solid, here, each):
                waiting[each] = min(best, cost + 2 * sum(touches(here, each, *line) for line in low))
    return waiting[b]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_way_crosses_no_wall_and_none_is_shorter(seed):
    rng = random.Random(seed)
    walls = random_walls(rng, 8) | {"long": Wall(((10, rng.randint(-2, 4)), (10, rng.randint(14, 22))), "wall")}
    for a, b in pairwise(places(rng, walls, 4)):
        way, best = layout(walls).way(a, b, SIZE), cheapest_by_brute_force(walls, a, b)
        assert bool(way) == (best < inf)
        if way:
            assert (way[0], way[-1]) == (a, b)
            assert all(is_clear(segments(walls, SOLID), *leg) for leg in pairwise(way))
            assert all(0 <= min(each) <= max(each) <= 20 for each in way)
            assert layout(walls).cost(way) <= best + 0.1 * len(way)
            assert layout(walls).way(a, b, SIZE, limit=layout(walls).cost(way) - 0.01) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rough_search_finds_a_way_wherever_there_is_one_and_it_is_nearly_the_shortest(seed, monkeypatch):
    rng = random.Random(seed)
    walls = random_walls(rng, 40)
    ground, trips = layout(walls), list(pairwise(places(rng, walls, 7)))
    monkeypatch.setattr(paths, "WORK", inf)
    exact = [ground.way(a, b, SIZE) for a, b in trips]
    monkeypatch.setattr(paths, "WORK", 0)
    monkeypatch.setattr(lattice, "SPACING", 0.1)
    rough = [ground.way(a, b, SIZE) for a, b in trips]
    assert [way and (way[0], way[-1]) for way in rough] == [way and (way[0], way[-1]) for way in exact]
    assert all(is_clear(segments(walls, SOLID), *leg) for way in rough for leg in pairwise(way or ()))
    assert all(length(way) <= ground.cost(best) * 1.15 for way, best in zip(rough, exact, strict=True) if way)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_way_through_a_crowded_map_is_found_and_one_into_a_shut_room_is_not(seed):
    rng = random.Random(seed)
    starts = [(rng.uniform(0, 20), rng.uniform(0, 20)) for _ in range(250)]
    rubble = [(each, towards(each, rng.uniform(0, 360), 0.4)) for each in starts]
    bends = [(5, -1), (5, 17)], [(12, 3), (12, 21)]
    map = ground(*rubble, *bends, [(16, 16), (19, 16), (19, 19), (16, 19), (16, 16)])
    start, goal, shut_in = (map.nearest_free(each, SIZE) for each in ((1, 1), (14, 18), (17.5, 17.5)))
    assert map.cost(map.way(start, goal, SIZE)) < length([start, (5, 17), (12, 3), goal]) * 1.04
    assert map.way(start, shut_in, SIZE) is None
    assert map.way(shut_in, start, SIZE) is None


def test_a_way_may_run_along_a_wall_from_end_to_end():
    hook = ground([(10, 16), (11, 13), (10, 14), (10, 0)])
    assert hook.cost(hook.way((11, 11), (9, 15), SIZE)) < 7


def test_a_way_keeps_to_its_region_and_climbs_only_when_that_is_shorter():
    below = SimpleNamespace(holds=lambda x, y: y + 0 * x > 8, holds_line=lambda a, b: min(a[1], b[1]) > 8)
    wall = ground([(10, 7), (10, 16)])
    assert [round(wall.way((5, 10), (15, 10), SIZE, region)[1][1]) for region in (None, below)] == [7, 16]
    short, long = (ground([(10, 10 - half), (10, 10), (10, 10 + half)], kind="low") for half in (1, 8))
    assert 10 < short.cost(short.way((5, 10), (15, 10), SIZE)) < 10.3
    assert long.cost(long.way((5, 10), (15, 10), SIZE)) == 12
    assert long.cost([(5, 10), (10, 10), (15, 10), (5, 10)]) == 24


@pytest.mark.parametrize("seed", SEEDS)
def test_thrown_things_and_arrivals_end_up_on_their_side_of_the_walls(seed):
    rng = random.Random(seed)
    walls = random_walls(rng)
    map, lines = layout(walls), segments(walls, OPAQUE)
    for a in places(rng, walls, 10):
        b = round(rng.uniform(-5, 25), 3), round(rng.uniform(-5, 25), 3)
        rest = map.stop(a, b, SIZE)
        assert is_clear(lines, a, rest)
        assert 0 <= min(rest) <= max(rest) <= 20
        assert (rest == b) == (is_clear(lines, a, b) and 0 <= min(b) <= max(b) <= 20)
    spots = map.free_spots(a, 5, SIZE)
    assert len(spots) == 5
    assert all(map.is_free(each) and map.way(a, each, SIZE) for each in spots)


def test_free_spots_avoid_the_taken_and_stay_in_a_small_room():
    assert (5, 5) not in ground().free_spots((5, 5), 8, SIZE, taken=[(5.1, 5)])
    cupboard = ground([(4, 4), (6, 4), (6, 6), (4, 6), (4, 4)])
    assert cupboard.free_spots((5, 5), 3, SIZE) == [(5, 5)] * 3


@pytest.mark.parametrize("seed", SEEDS)
def test_zones_are_crossed_as_shapely_has_it(seed):
    rng = random.Random(seed)

    def points(count):
        return tuple((rng.randint(0, 8), rng.randint(0, 8)) for _ in range(count))

    zones = {str(id): Zone(each, "darkness") for id in range(20) if shapely.Polygon(each := points(4)).is_valid}
    for a, b in pairwise(points(20)):
        line = shapely.LineString([a, b]) if a != b else shapely.Point(a)
        assert zones_crossed(zones, a, b) == [id for id in zones if line.intersects(shapely.Polygon(zones[id].points))]


def test_opening_a_door_leaves_the_other_walls_as_they_were_indexed():
    walls = {"wall": Wall(((5, 0), (5, 4)), "wall"), "door": Wall(((5, 4), (5, 6)), "door")}
    shut, opened = layout(walls), layout(walls | {"door": Wall(((5, 4), (5, 6)), "door", open=True)})
    assert shut is layout(walls)
    assert shut.drawing is opened.drawing
    assert [each.sees((0, 5), (9, 5)) for each in (shut, opened)] == [False, True]


@pytest.mark.parametrize("order", [("left", "right"), ("right", "left")])
def test_the_gaps_beside_a_door_open_and_shut_with_that_door(order):
    points = {"left": ((2.02, 5), (4, 5)), "right": ((6, 5), (7.98, 5))}
    sides = {"west": Wall(((0, 5), (2, 5)), "wall"), "east": Wall(((8, 5), (10, 5)), "wall")}
    for opened in (), ("left",), ("right",), order, ():
        found = layout(sides | {id: Wall(points[id], "door", open=id in opened) for id in order})
        assert [found.sees((x, 1), (x, 9)) for x in (2.01, 7.99)] == ["left" in opened, "right" in opened]


def test_the_box_of_ways_holds_every_turning_point_within_the_limit():
    rng = random.Random(1)
    for _ in range(2_000):
        a, turn, b = ((rng.uniform(0, 20), rng.uniform(0, 20)) for _ in range(3))
        assert Box.of_ways(a, b, length((a, turn, b))).is_near(turn, 1e-6)


def test_a_cache_forgets_what_was_used_longest_ago():
    cache, made = Cache(4, len), []
    for key in ("aa", "bb", "aa", "cc", "aa", "bb"):
        if not cache.get(key):
            made.append(cache.put(key, key))
    assert made == ["aa", "bb", "cc", "bb"]


def test_threads_that_share_a_layout_get_the_same_answers():
    rng = random.Random(1)
    walls = random_walls(rng)
    points = [(rng.uniform(0, 20), rng.uniform(0, 20)) for _ in range(50)]

    def look(viewer):
        return sees_each(layout(walls), viewer, points), layout(walls).openings((viewer, points[-1]), SIZE, 3)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(look, points[:6] * 4)) == list(map(look, points[:6])) * 4


def test_loading_the_rules_loads_no_geometry():
    script = "import sys, d6table_rules.registry; print({'numpy', 'shapely'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
