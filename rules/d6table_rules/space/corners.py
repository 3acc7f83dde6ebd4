"""The points at which a shortest path may turn."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import atan2, cos, dist, pi, radians, sin, tau
from typing import NamedTuple

from d6table_rules.model.map import Point
from d6table_rules.space.barriers import LOW
from d6table_rules.space.grid import Segment

BERTH = 0.05
"""How far outside a corner a path turns."""
SHARP = radians(300)
"""The free angle round a corner, above which a path turns twice."""

Corner = tuple[Point, float, float, float, float, float, float]
"""Where to turn. Then the x and y of the vertex, and of the direction of each of the two sides that meet there."""


class Joint(NamedTuple):
    """A point at which segments end."""

    corners: list[Corner]
    neighbours: list[Point]
    """The segments' other ends."""


def joint_at(vertex: Point, cells: Iterable[list[Segment]]) -> Joint:
    """A path may turn round low walls even where it could not round the others that meet them."""
    (x, y), lows, others = vertex, set[Point](), set[Point]()
    for segments in cells:
        for x0, y0, x1, y1, level in segments:
            if x0 == x and y0 == y:
                (lows if level == LOW else others).add((x1, y1))
            elif x1 == x and y1 == y:
                (lows if level == LOW else others).add((x0, y0))
    return Joint([corner for ends in (others, lows) if ends for corner in _corners(x, y, ends)], [*others, *lows])


def _corners(x: float, y: float, ends: Iterable[Point]) -> Iterator[Corner]:
    """There is a corner if more than half a circle is free."""
    angles = sorted([atan2(end[1] - y, end[0] - x) for end in ends])
    for start, end in pairwise((*angles, angles[0] + tau)):
        if end - start > pi + 1e-6:
            # A path along a side of a sharp corner would cut it on the way to a single point, so each side has its own.
            for out in (start + 0.75 * pi, end - 0.75 * pi) if end - start > SHARP else ((start + end) / 2,):
                turn = round((x + BERTH * cos(out)) * 1000) / 1000, round((y + BERTH * sin(out)) * 1000) / 1000
                yield turn, x, y, cos(start), sin(start), cos(end), sin(end)


def plain_corner(point: Point) -> Corner:
    """A path's start or end, which may be left in any direction."""
    return point, *point, 0.0, 0.0, 0.0, 0.0


def inwards(start: Point, corner: Corner) -> Point:
    """Square to a leg that ends at a corner, on the side of its vertex. It is zero if that is on neither side."""
    (x, y), vertex_x, vertex_y = corner[:3]
    across, down, length = start[1] - y, x - start[0], dist(start, (x, y))
    side = (vertex_x - x) * across + (vertex_y - y) * down
    return (0.0, 0.0) if abs(side) <= length * BERTH / 5 else (across, down) if side > 0 else (-across, -down)


def tangent_to(corner: Corner, others: Iterable[Corner]) -> Iterator[Corner]:
    """Those to which the line from a corner passes both rather than heads into either. No other is of use."""
    _, x, y, first_x, first_y, second_x, second_y = corner
    left, right = 2 * BERTH, -2 * BERTH
    for other in others:
        dx, dy = other[1] - x, other[2] - y
        first, second = first_x * dy - first_y * dx, second_x * dy - second_y * dx
        if (first > right and second > right) or (first < left and second < left):
            first, second = other[3] * dy - other[4] * dx, other[5] * dy - other[6] * dx
            if (first > right and second > right) or (first < left and second < left):
                yield other
