"""Every question about one set of walls. Touching a wall counts as being stopped by it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import chain, pairwise
from math import dist, inf
from typing import NamedTuple, Protocol

import numpy as np

from d6table_rules.model.map import LOW_WALL_COST, Point
from d6table_rules.space.barriers import GAP, LOW, OPAQUE, SOLID, Barriers
from d6table_rules.space.boxes import Box
from d6table_rules.space.corners import BERTH, TURN
from d6table_rules.space.grid import Grid, Segment, distance_to, touched
from d6table_rules.space.lattice import Lattice
from d6table_rules.space.layouts import Cache
from d6table_rules.space.openings import Opening, side_glances, stations, widest
from d6table_rules.space.paths import Search
from d6table_rules.space.points import Path, Size, between, clamped, is_inside, length, rounded
from d6table_rules.space.shelter import Interval, Shelter, Silhouette, joined
from d6table_rules.space.sweep import extents_of, sweep
from d6table_rules.space.vectors import (
    Bools,
    Floats,
)
from d6table_rules.space.views import View
from d6table_rules.values.lazy import keep

LOW_WALL_SHELTERS = 2.0
"""How near to a low wall a target must be to have its cover."""
CLEARANCE = 0.02
"""A point nearer than this to a wall is in it."""
FEW = 16
"""So many segments are quicker to try than to look up."""
LINES_KEPT = 4_000
"""Most people stand still, so the same lines of sight are asked about again and again."""
NEIGHBOURS = (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)


class Region(Protocol):
    """Part of the map."""

    def holds(self, points: Floats) -> Bools: ...

    def holds_line(self, start: Point, end: Point) -> bool: ...


class Crossing(NamedTuple):
    metres: float
    """Along the path, without what low walls cost."""
    point: Point
    low: bool


class Layout:
    """It never changes, and any thread may use it. Get one from `layouts.layout`."""

    def __init__(self, *barriers: Barriers) -> None:
        self.segments: int = sum(len(each.ends) for each in barriers)
        self._barriers = [each for each in barriers if len(each.ends)] or [barriers[0]]
        self._views: Cache[View] = Cache(20_000, lambda view: len(view.points) + 250)
        self._shadows_on: dict[tuple[Point, Point, float], list[Interval] | None] = {}
        self._low_walls: dict[tuple[Point, Point], bool] = {}

    @cached_property
    def _grids(self) -> list[Grid]:
        return [each.grid for each in self._barriers if len(each.ends) > FEW]

    @cached_property
    def _few(self) -> list[Segment]:
        return [segment for each in self._barriers if len(each.ends) <= FEW for segment in each.segments()]

    def _along(self, a: Point, b: Point, margin: float = 0) -> Iterator[list[Segment]]:
        yield self._few
        for grid in self._grids:
            yield from grid.along(a, b, margin)

    def _met(self, a: Point, b: Point, level: int) -> list[tuple[float, Segment]]:
        """In order, with the metres to each."""
        return sorted(set(touched(self._along(a, b), a, b, level)))

    def _is_clear(self, a: Point, b: Point, level: int) -> bool:
        return not any(touched(self._along(a, b), a, b, level))

    def sees(self, a: Point, b: Point) -> bool:
        """From centre to centre. The same walls stop shots and blasts."""
        # Measured from the same end either way, so that rounding cannot make sight one-sided.
        return not any(touched(self._along(a, b), *((a, b) if a < b else (b, a)), OPAQUE))

    def sees_some_of(self, viewer: Point, centre: Point, width: float) -> bool:
        """Whether any part of a body's width is in view."""
        return viewer == centre or self._shadows(viewer, centre, width) is not None

    def view(self, viewer: Point, size: Size) -> View:
        return self._views.get((viewer, size), lambda: View(viewer, sweep(*self._opaque, viewer, size)))

    def openings(self, path: Path, size: Size, most: int) -> list[Opening]:
        """The places on a path that show the most which cannot be seen from its ends, in order."""
        places, ahead = stations(path)
        glances = side_glances(*self._opaque, places, ahead)
        new = np.asarray(((glances > 0) & (glances < size)).all(axis=2))
        for end in path[0], path[-1]:
            new &= ~self.view(end, size).holds(glances)
        return widest(places, glances, new, most)

    def last_in_view(self, path: Path, viewers: Sequence[Point], size: Size) -> Point | None:
        """The last place on the way along a path that any of the viewers sees."""
        places = stations(path)[0]
        seen = np.flatnonzero(np.any([self.view(each, size).holds(places) for each in viewers], axis=0))
        return rounded(places[seen[-1]]) if len(seen) else None

    def cover(
        self, attacker: Point, target: Point, width: float, objects: Mapping[str, tuple[Point, float]] = {}
    ) -> Shelter:
        """`objects` gives the centre and width of each thing that can be hidden behind."""
        if attacker == target:
            return Shelter(0, None, low=False)
        if (shadows := self._shadows(attacker, target, width)) is None:
            return Shelter(4, None, low=False)
        if (low := self._low_walls.get(line := (attacker, target))) is None:
            low = keep(self._low_walls, line, self._has_low_wall(*line), LINES_KEPT)
        return Silhouette(attacker, target, width).shelter(shadows, objects, low=low)

    def stop(self, a: Point, b: Point, size: Size) -> Point:
        """Where a thing thrown from `a` towards `b` comes to rest."""
        edge = clamped(b, size)
        share = min(((edge[i] - a[i]) / (b[i] - a[i]) for i in (0, 1) if a[i] != b[i] != edge[i]), default=1.0)
        end = clamped(rounded(between(a, b, max(share, 0))), size)
        met = self._met(a, end, OPAQUE)
        return self.short_of(a, between(a, end, met[0][0] / (dist(a, end) or 1)), OPAQUE) if met else end

    def short_of(self, a: Point, wall: Point, level: int = SOLID) -> Point:
        """The last free point on the way from `a` to a point on a wall."""
        whole, back = dist(a, wall), BERTH
        while back < whole:
            point = rounded(between(wall, a, back / whole))
            if self.is_free(point) and self._is_clear(a, point, level):
                return point
            back *= 2
        return a

    def crossings(self, path: Sequence[Point]) -> list[Crossing]:
        """Every wall that a path meets, in order. A joint of low walls counts once."""
        start, found, last_low = 0.0, [], -inf
        for a, b in pairwise(path):
            whole = dist(a, b)
            for metres, (*_, level) in self._met(a, b, LOW):
                if level > LOW or start + metres - last_low > 2 * GAP:
                    found.append(Crossing(start + metres, between(a, b, metres / (whole or 1)), level == LOW))
                last_low = start + metres if level == LOW else last_low
            start += whole
        return found

    def cost(self, path: Sequence[Point]) -> float | None:
        """In metres, or None if the path cannot be walked."""
        met = self.crossings(path)
        return length(path) + LOW_WALL_COST * len(met) if all(each.low for each in met) else None

    def way(self, a: Point, b: Point, size: Size, within: Region | None = None, limit: float = inf) -> Path | None:
        """The cheapest path that stays on the map and in a region, if one can be found that costs at most `limit`."""

        # The few walls that stopped the last legs from a point stop most of its others.
        blockers: defaultdict[Point, list[Segment]] = defaultdict(list)

        def cost(start: Point, end: Point) -> float:
            lows, recent = False, blockers[start]
            for _, segment in touched(chain((recent,), self._along(start, end)), start, end, LOW):
                if segment[-1] > LOW:
                    if segment not in recent:
                        recent[:] = segment, *recent[:11]
                    return inf
                lows = True
            if within and not within.holds_line(start, end):
                return inf
            return (self.cost((start, end)) or inf) if lows else dist(start, end)

        def rough() -> list[Point] | None:
            left, top, right, bottom = Box.of_ways(a, b, limit)
            box = Box(*clamped((left, top), size), *clamped((right, bottom), size))
            lattice = Lattice(self._solid, box, within.holds if within else None)
            return lattice.route(a, b, lambda start, end: cost(start, end) < inf, limit)

        if dist(a, b) > limit or (within and not within.holds_line(b, b)):
            return None
        if a == b or cost(a, b) < dist(a, b) + LOW_WALL_COST / 2:
            return a, b
        x, y = self._corners[:, TURN].T
        corners = self._corners[(x >= 0) & (y >= 0) & (x <= size[0]) & (y <= size[1])]
        return Search(corners[within.holds(corners[:, TURN])] if within else corners, cost).cheapest(a, b, limit, rough)

    def is_free(self, point: Point, clearance: float = CLEARANCE) -> bool:
        """Whether a point is not in a wall."""
        x, y = point
        left, top, right, bottom = x - clearance, y - clearance, x + clearance, y + clearance
        for segments in self._along(point, point, clearance):
            for segment in segments:
                x0, y0, x1, y1, _ = segment
                is_far = (x0 < left > x1) or (x0 > right < x1) or (y0 < top > y1) or (y0 > bottom < y1)
                if not is_far and distance_to(segment, point) < clearance:
                    return False
        return True

    def nearest_free(self, point: Point, size: Size) -> Point:
        """The point itself, or one close by if it is in a wall or off the map."""
        point = clamped(point, size)
        if self.is_free(point):
            return point
        steps = (BERTH * 2**doubling for doubling in range(8))
        around = (rounded((point[0] + x * step, point[1] + y * step)) for step in steps for x, y in NEIGHBOURS)
        return next((each for each in around if is_inside(each, size) and self.is_free(each)), point)

    def free_spots(
        self, near: Point, count: int, size: Size, taken: Sequence[Point] = (), spacing: float = 1.0
    ) -> list[Point]:
        """Places to stand that can be walked to from `near`, nearest first. They repeat if the room is too small."""
        origin = self.nearest_free(near, size)
        spots: list[Point] = []
        queue, reached = [(0, 0, 0, origin)], {(0, 0)}
        while queue and len(spots) < count:
            _, column, row, here = heappop(queue)
            if all(dist(each, here) >= spacing * 0.75 for each in taken):
                spots.append(here)
            for x, y in ((column + right, row + down) for right, down in NEIGHBOURS):
                point = rounded((origin[0] + x * spacing, origin[1] + y * spacing))
                if (x, y) in reached or not is_inside(point, size):
                    continue
                if self._is_clear(here, point, SOLID) and self.is_free(point, spacing / 4):
                    reached.add((x, y))
                    heappush(queue, (x * x + y * y, x, y, point))
        return ((spots or [origin]) * count)[:count] if len(spots) < count else spots

    @cached_property
    def _opaque(self) -> tuple[Floats, Floats]:
        ends = np.concatenate([each.ends[each.levels == OPAQUE] for each in self._barriers])
        return ends, extents_of(ends)

    @cached_property
    def _solid(self) -> Floats:
        return np.concatenate([each.ends[each.levels >= SOLID] for each in self._barriers])

    @cached_property
    def _corners(self) -> Floats:
        return np.concatenate([each.corners for each in self._barriers])

    def _shadows(self, viewer: Point, centre: Point, width: float) -> list[Interval] | None:
        """Those of the walls on a body, or None if they hide all of it."""
        try:
            return self._shadows_on[key := (viewer, centre, width)]
        except KeyError:
            return keep(self._shadows_on, key, self._cast(Silhouette(*key), centre), LINES_KEPT)

    def _cast(self, body: Silhouette, centre: Point) -> list[Interval] | None:
        shadows: list[Interval] = []
        for segments in self._along(body.viewer, centre, body.half):
            if more := body.wall_shadows(segments, OPAQUE):
                shadows = joined(shadows + more)
                if body.quarters(shadows) == 4:
                    return None
        return shadows

    def _has_low_wall(self, attacker: Point, target: Point) -> bool:
        """One that is near the target is among the cells around it."""
        for _, segment in touched(self._along(target, target, LOW_WALL_SHELTERS), attacker, target, LOW):
            if segment[-1] == LOW and distance_to(segment, target) <= LOW_WALL_SHELTERS + 1e-9:
                return True
        return False
