"""How walls are indexed, against a plain search: their gaps, their cells, and drawing over an earlier drawing."""

import random
from itertools import pairwise, product
from math import dist, nextafter

import numpy as np
import pytest
import shapely

from d6table_rules.model.map import Wall
from d6table_rules.space import gaps
from d6table_rules.space.boxes import Box
from d6table_rules.space.drawing import IN_A_GAP, Drawing
from d6table_rules.space.grid import Cells, Grid
from d6table_rules.space.layouts import layout
from d6table_rules.space.originals import MOST_REDRAWN, Original
from d6table_rules.space.points import nearest_along

SEEDS = range(8)


def line(pick):
    """Its points are on or near whole metres, so that there are many joints and hairline gaps."""
    x, y = pick.randint(-4, 4), pick.randint(-4, 4)
    corners = [(x + pick.randint(-2, 2), y + pick.randint(-2, 2)) for _ in range(pick.choice([2, 2, 4]))]
    return tuple(tuple(each + pick.choice([0.0, 0.0, 0.021, -0.037]) for each in corner) for corner in corners)


def wall(pick):
    kind = pick.choice(["wall", "wall", "door", "window", "low"])
    return Wall(line(pick), kind, open=kind == "door" and pick.random() < 0.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_end_is_joined_to_each_segment_that_it_nearly_touches(seed, monkeypatch):
    monkeypatch.setattr(gaps, "AT_ONCE", 300)
    pick = random.Random(seed)
    lines = {str(number): line(pick) for number in range(40)}
    segments = [(a, b) for each in lines.values() for a, b in pairwise(each) if a != b]
    pairs = [(end, nearest_along(other, end)) for ends, other in product(segments, repeat=2) for end in ends]
    expected = np.array([each for each in pairs if 1e-9 < dist(*each) < gaps.GAP])
    drawing = Drawing(lines)
    found = drawing.ends[drawing.numbers == IN_A_GAP]
    apart = abs(found[:, None] - expected).max(axis=(2, 3))
    assert apart.min(axis=0).max() < 1e-9
    assert apart.min(axis=1).max() < 1e-9


def test_a_gap_of_five_centimetres_is_closed_wherever_it_is():
    for left in range(100, 400, 7):
        drawing = Drawing({"west": ((0, 0), (left / 100, 0)), "east": (((left + 5) / 100, 0), (9, 0))})
        assert IN_A_GAP in drawing.numbers


def all_in(walls):
    return {segment for x in range(-8, 9) for cell in walls.grid.along((x, -9), (x, 9), 1) for segment in cell}


@pytest.mark.parametrize("seed", SEEDS)
def test_walls_that_are_changed_bit_by_bit_are_as_if_drawn_afresh(seed):
    pick = random.Random(seed)
    walls = {str(number): wall(pick) for number in range(30)}
    for _ in range(MOST_REDRAWN):
        changes = {str(pick.randrange(1, 150)): wall(pick) for _ in range(3)}
        walls = {id: each for id, each in (walls | changes).items() if id == "0" or pick.random() > 0.03}
        assert all_in(layout(walls)) == all_in(Original(walls).changed_to(walls))
        assert set(layout(walls).drawing.walls_in(Box(-9, -9, 9, 9))) == {
            id for id, each in walls.items() if len(set(each.points)) > 1
        }


def assert_found_from_any_point_on_them(ends):
    grid = Grid(Cells(ends), ends, np.ones(len(ends), int))
    for a, b in ends:
        for point in shapely.get_coordinates(shapely.LineString([a, b]).segmentize(0.2)).tolist():
            assert any((*a, *b, 1) in cell for cell in grid.along(point, point))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_segment_is_in_every_cell_that_it_crosses(seed):
    pick = random.Random(seed)
    assert_found_from_any_point_on_them(Drawing({str(number): line(pick) for number in range(60)}).ends)


def test_an_upright_wall_a_hair_from_the_side_of_its_cells_is_in_them_all():
    specks = [((x, y), (x + 0.1, y + 0.1)) for x in range(11) for y in range(11)]
    side = Cells(np.array([*specks, ((5, 0), (5, 10))])).side
    for x in nextafter(side, 0), side, nextafter(side, 99):
        assert_found_from_any_point_on_them(np.array([*specks, ((x, 0), (x, 10))]))
