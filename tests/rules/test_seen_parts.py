"""What the party learns from one view, against a plain test of each point."""

import random
from itertools import pairwise

import numpy as np
import pytest
import shapely

from d6table_rules.model.map import Wall
from d6table_rules.space.explored import Explored, as_text, blocks_inside
from d6table_rules.space.layouts import layout
from d6table_rules.space.seen_parts import area_of, inside, outlines_of, seen_in, stretch, union_of

SIZE = 30, 20


def scene(seed):
    """With even seeds everything is on a coarse grid, so that walls meet, overlap and line up with the viewer."""
    pick = random.Random(seed)

    def point():
        return tuple(float(pick.randint(0, side // 2) * 2) if seed % 2 == 0 else pick.uniform(0, side) for side in SIZE)

    kinds = "wall", "wall", "window", "low"
    walls = {f"w{n}": Wall(tuple(point() for _ in range(pick.choice([2, 2, 4]))), pick.choice(kinds)) for n in range(9)}
    while not layout(walls).is_free(viewer := point()):
        pass
    return walls, layout(walls).view(viewer, SIZE), tuple(point() for _ in range(5))


def assert_cut_to(area, walls, spans):
    found = {id: [shapely.LineString(stretch(walls[id].points, *each)) for each in some] for id, some in spans.items()}
    for lines in found.values():
        assert all(area.buffer(0.04).covers(line) for line in lines)
    for id, wall in walls.items():
        for a, b in pairwise(wall.points):
            for part in shapely.get_parts(shapely.LineString([a, b]) & area.buffer(1e-6)):
                # A wall that is seen exactly edge on has no face to show.
                if (
                    part.length > 0.1
                    and part.buffer(0.02, cap_style="flat").intersection(area).area > part.length / 100
                ):
                    assert shapely.MultiLineString(found.get(id)).distance(part.centroid) < 0.01


@pytest.mark.parametrize("seed", range(40))
def test_walls_are_cut_to_what_is_seen(seed):
    walls, view, outline = scene(seed)
    assert_cut_to(view.polygon, walls, seen_in(layout(walls).drawing, view))
    if not (area := area_of(outline)).is_empty:
        assert_cut_to(area, walls, inside(layout(walls).drawing, area))


@pytest.mark.parametrize("seed", range(20))
def test_a_cell_is_explored_when_its_centre_is_seen(seed):
    _, view, _ = scene(seed)
    blocks = {id: as_text(bits) for id, bits in blocks_inside(view.points, 0.25, SIZE).items()}
    mask = Explored(blocks.get, 0.25, SIZE).cells
    y, x = (np.indices(mask.shape) + 0.5) * 0.25
    assert shapely.contains_xy(view.polygon.buffer(1e-4), x, y)[mask].all()
    assert mask[shapely.contains_xy(view.polygon.buffer(-1e-4), x, y)].all()


def test_an_area_with_a_hole_is_given_as_outlines_that_leave_the_hole_out():
    area = shapely.box(0, 0, 10, 10) - shapely.box(2, 2, 4, 4) - shapely.box(6, 6, 8, 8)
    assert union_of(outlines_of(area)).equals(area)
