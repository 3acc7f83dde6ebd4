"""Making room in a wall for a door or a window that lies along it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import dist, inf

from d6table_rules.model.map import Point
from d6table_rules.space.points import Path, between

UNDER_A_DOOR = 0.1
"""A wall that runs along a door and this close to it is under it."""
ROUNDING = 1e-4

Span = tuple[float, float]
"""A part of a segment, which runs from 0 to 1."""


def span_within(a: Point, b: Point, low: Point, high: Point) -> Span | None:
    """The part of a segment that is inside a box or on its edge."""
    start, end = 0.0, 1.0
    for axis in (0, 1):
        if step := b[axis] - a[axis]:
            enters, leaves = sorted(((low[axis] - a[axis]) / step, (high[axis] - a[axis]) / step))
            start, end = max(start, enters), min(end, leaves)
        elif not low[axis] <= a[axis] <= high[axis]:
            return None
    return (start, end) if start < end else None


def span_under(opening: Sequence[Point], a: Point, b: Point) -> Span | None:
    """The part of a segment that is under an opening of two points."""
    (x0, y0), (x1, y1) = opening
    length = dist(*opening)
    cos, sin = (x1 - x0) / length, (y1 - y0) / length
    # In the opening's own frame: along it, and across it.
    p, q = (((x - x0) * cos + (y - y0) * sin, (y - y0) * cos - (x - x0) * sin) for x, y in (a, b))
    if abs(q[1] - p[1]) > abs(q[0] - p[0]) / 2:
        return None
    span = span_within(p, q, (0, -inf), (length, inf))
    if not span or (span[1] - span[0]) * dist(a, b) <= ROUNDING:
        return None
    # One that strays from the door is another wall, and cutting a part of it would leave a hole.
    return span if all(abs(between(p, q, share)[1]) <= UNDER_A_DOOR for share in span) else None


def along(a: Point, b: Point, share: float) -> Point:
    """An end is kept exactly, so that the next segment still joins it."""
    return b if share == 1 else between(a, b, share)


def joined(segments: Iterable[tuple[Point, Point]]) -> list[list[Point]]:
    """Polylines, of those segments that follow on from one another."""
    lines: list[list[Point]] = []
    for a, b in segments:
        if a == b:
            continue
        if lines and lines[-1][-1] == a:
            lines[-1].append(b)
        else:
            lines.append([a, b])
    return lines


def without(line: Sequence[Point], spans: Mapping[int, Sequence[Span]]) -> list[list[Point]]:
    """What is left of a polyline when these spans are taken from its segments, which count from 0."""
    left = []
    for place, (a, b) in enumerate(pairwise(line)):
        reached = 0.0
        for start, end in (*sorted(spans.get(place, ())), (1.0, 1.0)):
            if start > reached:
                left.append((along(a, b, reached), along(a, b, start)))
            reached = max(reached, end)
    return joined(left)


def cut(line: Path, opening: Path) -> tuple[list[Path], list[Point]]:
    """What is left of a line beside an opening of two points, and the points at which it was cut."""
    spans = {place: [span] for place, (a, b) in enumerate(pairwise(line)) if (span := span_under(opening, a, b))}
    cuts = [along(line[place], line[place + 1], share) for place, (span,) in spans.items() for share in span]
    return [tuple(piece) for piece in without(line, spans) if dist(min(piece), max(piece)) > ROUNDING], cuts


def onto_cuts(point: Point, cuts: Sequence[Point]) -> Point:
    """An opening's end, moved onto the cut beside it so that the two meet."""
    metres, nearest = min(((dist(point, each), each) for each in cuts), default=(inf, point))
    return nearest if 1e-9 < metres <= UNDER_A_DOOR + ROUNDING else point
