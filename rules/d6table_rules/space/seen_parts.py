"""Which parts of the walls and zones lie in an area that is seen."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import ceil, dist

import numpy as np
import shapely

from d6table_rules.model.map import Point, Wall
from d6table_rules.space.boxes import Box
from d6table_rules.space.explored import counting
from d6table_rules.space.layouts import Cache, Contents
from d6table_rules.space.vectors import (
    Floats,
    Ints,
    as_complex,
    as_points,
    bounds_of,
    dot,
    following,
    lines,
    norm,
    segments_of,
)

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


class Segments:
    """All the walls' segments, in order."""

    def __init__(self, walls: Mapping[str, Wall]) -> None:
        self.ids = list(walls)
        self.ends, self.owners, self.numbers = segments_of([wall.points for wall in walls.values()])
        self.lengths = norm(self.ends[:, 1] - self.ends[:, 0])
        self.low, self.high = (each.T.copy() for each in bounds_of(self.ends))

    def _near(self, points: Floats) -> Ints:
        axes = np.ascontiguousarray(points.T)
        (left, top), (right, bottom) = (axes.min(axis=1) - DEPTH).tolist(), (axes.max(axis=1) + DEPTH).tolist()
        low, high = self.low, self.high
        return np.flatnonzero((high[0] >= left) & (low[0] <= right) & (high[1] >= top) & (low[1] <= bottom))

    def walls_in(self, box: Box) -> list[str]:
        """The ids of all that may reach into a box."""
        return [self.ids[each] for each in dict.fromkeys(self.owners[self._near(as_points(box))].tolist())]

    def seen_from(self, viewer: Point, outline: Floats) -> Spans:
        """The outline is a fan of triangles round the viewer. Each segment is cut to those in its own directions."""
        a = as_complex(outline) - complex(*viewer)
        b = following(a)
        areas, angles = (a.conj() * b).imag, np.arctan2(a.imag, a.real)
        wide = np.flatnonzero(areas > 1e-7)
        wide = wide[np.argsort(angles[wide])]
        # The imaginary part of one of these times a point is how far the point is to its left.
        first_side, second_side, rim = a[wide].conj(), -b[wide].conj(), (b - a)[wide].conj()
        reach = areas[wide] + DEPTH * abs(rim)

        near = self._near(outline)
        ends = as_complex(self.ends.take(near, axis=0)).T.copy() - complex(*viewer)
        triangles = np.searchsorted(angles[wide], np.arctan2(ends.imag, ends.real), side="right") - 1
        first, last = np.where((ends[0].conj() * ends[1]).imag >= 0, triangles, triangles[::-1])
        segment, step = counting((last - first) % len(wide) + 1)
        triangle = (first[segment] + step) % len(wide)

        # Each of these is how far inside one side of its triangle the two ends of a segment are.
        ends = ends.take(segment, axis=1)
        within = (rim[triangle] * ends).imag + reach[triangle]
        keep = np.flatnonzero((within[0] >= 0) | (within[1] >= 0))
        within, ends, triangle = within.take(keep, axis=1), ends.take(keep, axis=1), triangle[keep]
        sides = np.array([within, (first_side[triangle] * ends).imag, (second_side[triangle] * ends).imag]) + 1e-9
        at_start, at_end = sides[:, 0], sides[:, 1]
        share = np.divide(at_start, at_start - at_end, out=np.zeros_like(at_start), where=at_start != at_end)
        start = np.where(at_start < 0, np.where(at_end < 0, 2, share), 0).max(axis=0)
        end = np.where(at_end < 0, share, 1).min(axis=0)
        some = start < end
        return self._spans(near[segment[keep[some]]], start[some], end[some])

    def inside(self, area: shapely.Geometry) -> Spans:
        near = self._near(shapely.get_coordinates(area))
        cut = shapely.intersection(lines(self.ends[near]), shapely.buffer(area, DEPTH, join_style="bevel"))
        parts, which = shapely.get_parts(cut, return_index=True)
        long = shapely.length(parts) > 0
        parts, segment = parts[long], near[which[long]]
        a, b = self.ends[segment, 0], self.ends[segment, 1]
        tips = (shapely.get_coordinates(shapely.get_point(parts, index)) for index in (0, -1))
        start, end = np.sort([dot(tip - a, b - a) / dot(b - a, b - a) for tip in tips], axis=0)
        return self._spans(segment, start, end)

    def _spans(self, segment: Ints, start: Floats, end: Floats) -> Spans:
        """Join the fractions that meet on a segment, drop the specks, and then join those that meet on a wall."""
        if not len(segment):
            return {}
        order = np.lexsort((start, segment))
        segment, start, end = segment[order], start[order], end[order]
        speck = SPECK / self.lengths[segment]
        reached = np.maximum.accumulate(end + 2.0 * segment) - 2.0 * segment
        first, last = _groups((segment[1:] != segment[:-1]) | (start[1:] > reached[:-1] + speck[1:]))
        segment, start, end, speck = segment[first], start[first], reached[last], speck[first]
        keep = end - start >= np.minimum(speck, 0.9)
        if not keep.any():
            return {}
        segment, start, end, speck = segment[keep], start[keep], end[keep], speck[keep]
        start, end = np.where(start < speck, 0, start), np.where(end > 1 - speck, 1, end)
        wall = self.owners[segment]
        joined = (wall[1:] == wall[:-1]) & (segment[1:] == segment[:-1] + 1) & (end[:-1] == 1) & (start[1:] == 0)
        first, last = _groups(~joined)
        places = (np.stack([start, end]) + self.numbers[segment]).round(6)
        starts, ends = places[0, first].tolist(), places[1, last].tolist()
        spans: Spans = {}
        for owner, span in zip(wall[first].tolist(), zip(starts, ends, strict=True), strict=True):
            spans.setdefault(self.ids[owner], []).append(span)
        return spans


def _groups(breaks: np.ndarray) -> tuple[Ints, Ints]:
    """The first and last index of each group, given whether there is a break between each item and the next."""
    return np.flatnonzero(np.concatenate([[True], breaks])), np.flatnonzero(np.concatenate([breaks, [True]]))


_segments: Cache[Segments] = Cache(200_000, lambda segments: len(segments.ends) + 1_000)
_by_address: Cache[tuple[object, Segments]] = Cache(200_000, lambda entry: len(entry[1].ends) + 1_000)


def segments(walls: Mapping[str, Wall]) -> Segments:
    """Only the walls' points count, so opening a door changes nothing."""

    def by_points() -> Segments:
        return _segments.get(Contents({id: wall.points for id, wall in walls.items()}), lambda: Segments(walls))

    # The entry holds on to the walls, so no other object can take their address while it is cached.
    return _by_address.get(id(walls), lambda: (walls, by_points()))[1]


def stretch(points: Sequence[Point], start: float, end: float) -> tuple[Point, ...]:
    """The part of a polyline between two places along it."""
    return _at(points, start), *points[int(start) + 1 : ceil(end)], _at(points, end)


def _at(points: Sequence[Point], place: float) -> Point:
    number, share = int(place), place % 1
    if not share:
        return points[number]
    (x0, y0), (x1, y1) = points[number : number + 2]
    return round(x0 + (x1 - x0) * share, 3), round(y0 + (y1 - y0) * share, 3)


def is_speck(points: Sequence[Point], start: float, end: float) -> bool:
    return end - start < 1 and dist(_at(points, start), _at(points, end)) < SPECK


@lru_cache(maxsize=1_024)
def area_of(outline: Outline) -> shapely.Geometry:
    """An outline may cross itself."""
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
