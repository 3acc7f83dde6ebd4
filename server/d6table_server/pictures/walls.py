"""Tidies the walls of a map file: clips them to the picture, and cuts them under doors and windows.

Lengths are grid cells until the last step.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import dist, inf
from typing import NamedTuple

import shapely

from d6table_rules.model.map import Point, Wall, WallKind
from d6table_rules.values.limits import MAX_SEGMENTS
from d6table_rules.values.refusal import Invalid

UNDER_A_DOOR = 0.1
"""A wall that runs along a door and this close to it is under it."""
ROUNDING = 1e-4
MAX_NEIGHBOURS = 5 * MAX_SEGMENTS
"""Wall segments beside a door, for all doors together. Thousands of each drawn in one place would take minutes."""
DECIMALS = 3

Span = tuple[float, float]
"""A part of a segment, which runs from 0 to 1."""


class Line(NamedTuple):
    kind: WallKind
    points: list[Point]

    @property
    def is_opening(self) -> bool:
        return self.kind in ("door", "window")


def fitted(lines: list[Line], size: Point, metres_per_cell: float) -> list[Wall]:
    lines = [part for line in lines for part in _clipped(line, size)]
    _check_count(lines)
    lines = _cut_under_openings(lines)
    lines = [part for line in lines if len((part := _in_metres(line, size, metres_per_cell)).points) > 1]
    _check_count(lines)
    return [Wall(points=tuple(line.points), kind=line.kind) for line in lines]


def _check_count(lines: list[Line]) -> None:
    if (count := sum(len(line.points) - 1 for line in lines)) > MAX_SEGMENTS:
        raise Invalid(f"That map has {count:,} wall segments, and the limit is {MAX_SEGMENTS:,}.")


def _in_metres(line: Line, size: Point, scale: float) -> Line:
    def metres(cells: float, most: float) -> float:
        return min(max(0.0, round(cells * scale, DECIMALS)), round(most * scale, 6))

    points = ((metres(x, size[0]), metres(y, size[1])) for x, y in line.points)
    return Line(line.kind, [point for point, _ in groupby(points)])


def _along(a: Point, b: Point, share: float) -> Point:
    return b if share == 1 else (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)


def _span_within(a: Point, b: Point, low: Point, high: Point) -> Span | None:
    """The part of a segment that is inside a box or on its edge."""
    start, end = 0.0, 1.0
    for axis in (0, 1):
        if step := b[axis] - a[axis]:
            enters, leaves = sorted(((low[axis] - a[axis]) / step, (high[axis] - a[axis]) / step))
            start, end = max(start, enters), min(end, leaves)
        elif not low[axis] <= a[axis] <= high[axis]:
            return None
    return (start, end) if start < end else None


def _joined(kind: WallKind, segments: Iterator[tuple[Point, Point]]) -> list[Line]:
    lines: list[Line] = []
    for a, b in segments:
        if a == b:
            continue
        if lines and lines[-1].points[-1] == a:
            lines[-1].points.append(b)
        else:
            lines.append(Line(kind, [a, b]))
    return lines


def _clipped(line: Line, size: Point) -> list[Line]:
    low, high = (-ROUNDING, -ROUNDING), (size[0] + ROUNDING, size[1] + ROUNDING)
    spans = ((a, b, _span_within(a, b, low, high)) for a, b in pairwise(line.points))
    return _joined(line.kind, ((_along(a, b, span[0]), _along(a, b, span[1])) for a, b, span in spans if span))


def _span_under(opening: Line, a: Point, b: Point) -> Span | None:
    (x0, y0), (x1, y1) = opening.points
    length = dist(*opening.points)
    cos, sin = (x1 - x0) / length, (y1 - y0) / length
    # In the opening's own frame: along it, and across it.
    p, q = (((x - x0) * cos + (y - y0) * sin, (y - y0) * cos - (x - x0) * sin) for x, y in (a, b))
    if abs(q[1] - p[1]) > abs(q[0] - p[0]) / 2:
        return None
    span = _span_within(p, q, (0, -inf), (length, inf))
    if not span or (span[1] - span[0]) * dist(a, b) <= ROUNDING:
        return None
    # One that strays from the door is another wall, and cutting a part of it would leave a hole.
    return span if all(abs(_along(p, q, share)[1]) <= UNDER_A_DOOR for share in span) else None


def _cut_under_openings(lines: list[Line]) -> list[Line]:
    """Some tools leave the wall whole under a door. The door's ends are moved onto the cuts, so that they meet."""
    walls = [
        (index, place, segment)
        for index, line in enumerate(lines)
        if line.kind == "wall"
        for place, segment in enumerate(pairwise(line.points))
    ]
    tree, neighbours = shapely.STRtree([shapely.LineString(segment) for *_, segment in walls]), 0
    cuts: defaultdict[tuple[int, int], list[Span]] = defaultdict(list)
    for opening in (line for line in lines if line.is_opening):
        cut_ends: list[Point] = []
        near = tree.query(shapely.LineString(opening.points), "dwithin", UNDER_A_DOOR)
        if (neighbours := neighbours + len(near)) > MAX_NEIGHBOURS:
            raise Invalid("That map has too many doors and walls drawn on top of one another.")
        for index, place, (a, b) in (walls[each] for each in near):
            if span := _span_under(opening, a, b):
                cuts[index, place].append(span)
                cut_ends += (_along(a, b, share) for share in span)
        for end, point in enumerate(opening.points if cut_ends else ()):
            distance, nearest = min((dist(point, each), each) for each in cut_ends)
            if distance <= UNDER_A_DOOR + ROUNDING:
                opening.points[end] = nearest

    def remaining(index: int) -> Iterator[tuple[Point, Point]]:
        for place, (a, b) in enumerate(pairwise(lines[index].points)):
            reached = 0.0
            for start, end in (*sorted(cuts.get((index, place), ())), (1.0, 1.0)):
                if start > reached:
                    yield _along(a, b, reached), _along(a, b, start)
                reached = max(reached, end)

    return [part for index, line in enumerate(lines) for part in _joined(line.kind, remaining(index))]
