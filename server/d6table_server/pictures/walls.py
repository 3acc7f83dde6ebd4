"""Tidies the walls of a map file: clips them to the picture, and cuts them under doors and windows.

Lengths are grid cells until the last step.
"""

from collections import defaultdict
from itertools import groupby, pairwise
from typing import NamedTuple

import shapely

from d6table_rules.model.map import Point, Wall, WallKind
from d6table_rules.space.cutting import (
    ROUNDING,
    UNDER_A_DOOR,
    Span,
    along,
    joined,
    onto_cuts,
    span_under,
    span_within,
    without,
)
from d6table_rules.values.limits import MAX_SEGMENTS
from d6table_rules.values.refusal import Invalid

MAX_NEIGHBOURS = 5 * MAX_SEGMENTS
"""Wall segments beside a door, for all doors together. Thousands of each drawn in one place would take minutes."""
DECIMALS = 3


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


def _clipped(line: Line, size: Point) -> list[Line]:
    low, high = (-ROUNDING, -ROUNDING), (size[0] + ROUNDING, size[1] + ROUNDING)
    spans = ((a, b, span_within(a, b, low, high)) for a, b in pairwise(line.points))
    parts = joined((along(a, b, span[0]), along(a, b, span[1])) for a, b, span in spans if span)
    return [Line(line.kind, points) for points in parts]


def _cut_under_openings(lines: list[Line]) -> list[Line]:
    """Some tools leave the wall whole under a door. The door's ends are moved onto the cuts, so that they meet."""
    walls = [
        (index, place, segment)
        for index, line in enumerate(lines)
        if line.kind == "wall"
        for place, segment in enumerate(pairwise(line.points))
    ]
    tree, neighbours = shapely.STRtree([shapely.LineString(segment) for *_, segment in walls]), 0
    cuts: defaultdict[int, dict[int, list[Span]]] = defaultdict(dict)
    for opening in (line for line in lines if line.is_opening):
        cut_ends: list[Point] = []
        near = tree.query(shapely.LineString(opening.points), "dwithin", UNDER_A_DOOR)
        if (neighbours := neighbours + len(near)) > MAX_NEIGHBOURS:
            raise Invalid("That map has too many doors and walls drawn on top of one another.")
        for index, place, (a, b) in (walls[each] for each in near):
            if span := span_under(opening.points, a, b):
                cuts[index].setdefault(place, []).append(span)
                cut_ends += (along(a, b, share) for share in span)
        opening.points[:] = [onto_cuts(end, cut_ends) for end in opening.points]
    return [Line(line.kind, part) for index, line in enumerate(lines) for part in without(line.points, cuts[index])]
