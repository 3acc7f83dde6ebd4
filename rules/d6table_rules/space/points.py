"""Geometry that needs no walls, and so no library."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, cos, degrees, dist, radians, sin

from d6table_rules.model.map import Point, Zone
from d6table_rules.space.boxes import Box

Size = tuple[float, float]
"""A map's width and height."""
Path = tuple[Point, ...]


def length(path: Sequence[Point]) -> float:
    return sum(dist(a, b) for a, b in pairwise(path))


def rounded(point: Iterable[float]) -> Point:
    """To the millimetre."""
    x, y = point
    return round(float(x), 3) + 0.0, round(float(y), 3) + 0.0


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def bearing(a: Point, b: Point) -> float:
    """In degrees from the x axis towards the y axis."""
    return degrees(atan2(b[1] - a[1], b[0] - a[0]))


def towards(origin: Point, angle: float, metres: float) -> Point:
    return origin[0] + metres * cos(radians(angle)), origin[1] + metres * sin(radians(angle))


def is_inside(point: Point, size: Size) -> bool:
    return 0 <= point[0] <= size[0] and 0 <= point[1] <= size[1]


def clamped(point: Point, size: Size) -> Point:
    return min(max(point[0], 0.0), size[0]), min(max(point[1], 0.0), size[1])


def nearest_along(line: Sequence[Point], point: Point) -> Point:
    def nearest(a: Point, b: Point) -> Point:
        along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])
        return between(a, b, min(max(along / (dist(a, b) ** 2 or 1), 0), 1))

    return min((nearest(a, b) for a, b in pairwise(line)), key=lambda each: dist(each, point))


def encloses_area(outline: Sequence[Point]) -> bool:
    return any(abs(_side(outline[0], a, b)) > 1e-9 for a, b in pairwise(outline))


def zones_crossed(zones: Mapping[str, Zone], a: Point, b: Point) -> list[str]:
    """The zones that a line starts in, ends in or passes through."""
    line = Box.around((a, b))
    return [id for id, zone in zones.items() if line.meets(_box_around(zone.points)) and _meets(zone.points, a, b)]


_box_around = lru_cache(maxsize=512)(Box.around)


def _meets(outline: Sequence[Point], a: Point, b: Point) -> bool:
    inside = False
    for p, q in pairwise((*outline, outline[0])):
        side = _side(p, q, a)
        if side * _side(p, q, b) <= 0 and _side(a, b, p) * _side(a, b, q) <= 0 and _boxes_overlap(a, b, p, q):
            return True
        inside ^= (p[1] > a[1]) != (q[1] > a[1]) and (side > 0) == (q[1] > p[1])
    return inside


def _side(a: Point, b: Point, p: Point) -> float:
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


def _boxes_overlap(a: Point, b: Point, p: Point, q: Point) -> bool:
    return all(min(a[i], b[i]) <= max(p[i], q[i]) and min(p[i], q[i]) <= max(a[i], b[i]) for i in (0, 1))
