"""Which parts of the walls and zones lie in an area that is seen."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil, dist

import numpy as np
import shapely

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.drawing import Drawing
from d6table_rules.space.points import between
from d6table_rules.space.vectors import Bools, Floats, Ints, dot
from d6table_rules.space.views import View

Span = tuple[float, float]
"""From one place along a wall to another. A place is the number of a segment plus a fraction of that segment."""
Spans = dict[str, list[Span]]
"""For each wall, in order."""
Outline = tuple[Point, ...]

DEPTH = 0.002
"""How far behind the rim of a view a wall still counts as on it."""
SPECK = 0.03
"""Less of a segment than this is not noticed. So a wall that only touches the far side of another stays unknown."""
SPECK_AREA = 0.01


def seen_in(drawing: Drawing, view: View) -> Spans:
    near = drawing.of_walls(view.near)
    segment, start, end = view.parts_inside(drawing.ends.take(near, axis=0), DEPTH)
    return _spans(drawing, near[segment], start, end)


def inside(drawing: Drawing, area: shapely.Geometry) -> Spans:
    near = drawing.within(Box(*shapely.bounds(area)).grown(DEPTH))
    lines = np.asarray(shapely.linestrings(drawing.ends[near]))
    cut = shapely.intersection(lines, shapely.buffer(area, DEPTH, join_style="bevel"))
    parts, which = shapely.get_parts(cut, return_index=True)
    long = shapely.length(parts) > 0
    parts, segment = parts[long], near[which[long]]
    a, b = drawing.ends[segment, 0], drawing.ends[segment, 1]
    tips = (shapely.get_coordinates(shapely.get_point(parts, index)) for index in (0, -1))
    start, end = np.sort([dot(tip - a, b - a) / dot(b - a, b - a) for tip in tips], axis=0)
    return _spans(drawing, segment, start, end)


def _spans(drawing: Drawing, segment: Ints, start: Floats, end: Floats) -> Spans:
    """Join the fractions that meet on a segment, drop the specks, and then join those that meet on a wall."""
    if not len(segment):
        return {}
    order = (start + 2 * segment).argsort()
    segment, start, end = segment[order], start[order], end[order]
    speck = SPECK / 2 / drawing.circles[2][segment]
    reached = np.maximum.accumulate(end + 2.0 * segment) - 2.0 * segment
    first, last = _groups((segment[1:] != segment[:-1]) | (start[1:] > reached[:-1] + speck[1:]))
    segment, start, end, speck = segment[first], start[first], reached[last], speck[first]
    if not len(keep := (end - start >= np.minimum(speck, 0.9)).nonzero()[0]):
        return {}
    segment, start, end, speck = segment[keep], start[keep], end[keep], speck[keep]
    start, end = np.where(start < speck, 0, start), np.where(end > 1 - speck, 1, end)
    wall, number = drawing.owners[0][segment], drawing.numbers[segment]
    joined = (wall[1:] == wall[:-1]) & (segment[1:] == segment[:-1] + 1) & (end[:-1] == 1) & (start[1:] == 0)
    first, last = _groups(~joined)
    starts, ends = np.array([(start + number)[first], (end + number)[last]]).round(6).tolist()
    spans: Spans = {}
    ids = map(drawing.ids.__getitem__, wall[first].tolist())
    for id, span in zip(ids, zip(starts, ends, strict=True), strict=True):
        spans.setdefault(id, []).append(span)
    return spans


def _groups(breaks: Bools) -> tuple[Ints, Ints]:
    """The first and last index of each group, given whether there is a break between each item and the next."""
    edges = np.ones(len(breaks) + 2, np.bool_)
    edges[1:-1] = breaks
    (places,) = edges.nonzero()
    return places[:-1], places[1:] - 1


def stretch(points: Sequence[Point], start: float, end: float) -> tuple[Point, ...]:
    """The part of a polyline between two places along it."""
    return _at(points, start), *points[int(start) + 1 : ceil(end)], _at(points, end)


def _at(points: Sequence[Point], place: float) -> Point:
    """To the millimetre, unless it is one of the points."""
    x, y = point = _exactly_at(points, place)
    return (round(x, 3), round(y, 3)) if place % 1 else point


def _exactly_at(points: Sequence[Point], place: float) -> Point:
    number, share = int(place), place % 1
    return between(points[number], points[number + 1], share) if share else points[number]


def is_speck(points: Sequence[Point], start: float, end: float) -> bool:
    return end - start < 1 and dist(_exactly_at(points, start), _exactly_at(points, end)) < SPECK


@lru_cache(maxsize=1_024)
def area_of(outline: Outline) -> shapely.Geometry:
    """An outline may cross itself. Threads share the area, so nothing may prepare it, as `intersects_xy` would."""
    return shapely.make_valid(shapely.Polygon(outline), method="structure", keep_collapsed=False)


def union_of(outlines: Iterable[Outline]) -> shapely.Geometry:
    return shapely.union_all([area_of(each) for each in outlines])


def outlines_of(area: shapely.Geometry) -> tuple[Outline, ...]:
    """To the centimetre, without specks. One with a hole is cut in two through it, since an outline has none."""
    found: list[Outline] = []
    for part in shapely.get_parts(area):
        if part.area < SPECK_AREA:
            continue
        if holes := [hole for ring in part.interiors if (hole := shapely.Polygon(ring)).area >= SPECK_AREA]:
            left, top, right, bottom = part.bounds
            middle = holes[0].representative_point().x
            for half in (shapely.box(left, top, middle, bottom), shapely.box(middle, top, right, bottom)):
                found += outlines_of(part & half)
        elif len(ring := part.exterior.simplify(0.01).coords[:-1]) >= 3:
            found.append(tuple((round(x, 2), round(y, 2)) for x, y in ring))
    return tuple(found)
