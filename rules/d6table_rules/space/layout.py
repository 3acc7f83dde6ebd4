"""Every question about one set of walls. Touching a wall counts as being stopped by it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import pairwise
from math import dist, inf
from typing import NamedTuple

import numpy as np

from d6table_rules.model.map import LOW_WALL_COST, Point
from d6table_rules.space.barriers import LOW, OPAQUE, SOLID, Barriers
from d6table_rules.space.boxes import Box
from d6table_rules.space.caches import Cache
from d6table_rules.space.corners import BERTH, Joint, joint_at
from d6table_rules.space.gaps import GAP
from d6table_rules.space.grid import Grid, Segment, distance_to, touched
from d6table_rules.space.openings import Opening, side_glances, stations, widest
from d6table_rules.space.paths import Pathfinder, Region
from d6table_rules.space.points import Path, Size, between, clamped, is_inside, length, rounded
from d6table_rules.space.shelter import Interval, Shelter, Silhouette, joined
from d6table_rules.space.sweep import sweep
from d6table_rules.space.vectors import Floats
from d6table_rules.space.views import Body, View
from d6table_rules.values.lazy import keep

LOW_WALL_SHELTERS = 2.0
"""How near to a low wall a target must be to have its cover."""
CLEARANCE = 0.02
"""A point nearer than this to a wall is in it."""
LINES_KEPT = 4_000
"""Most people stand still, so the same lines of sight are asked about again and again."""
VIEWERS_KEPT = 200
NEIGHBOURS = (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)


class Crossing(NamedTuple):
    metres: float
    """Along the path, without what low walls cost."""
    point: Point
    low: bool


class Layout:
    """It never changes, and any thread may use it. Get one from `layouts.layout`."""

    def __init__(self, barriers: Barriers) -> None:
        self.drawing, self._levels = barriers.drawing, barriers.levels
        self.segments = len(barriers.levels)
        self._views: Cache[View] = Cache(20_000, lambda view: len(view.points) + 250)
        self._shadows_on: dict[tuple[Point, Point, float], list[Interval] | None] = {}
        self._low_walls: dict[tuple[Point, Point], bool] = {}
        self._met_on: dict[tuple[Point, Point], list[tuple[float, Segment]]] = {}
        self._seen_by: dict[Body, Point] = {}
        self._out_of_view: dict[Point, set[Body]] = {}
        self._joints: dict[Point, Joint] = {}

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.drawing.cells, self.drawing.ends, self._levels)

    def ends_in(self, box: Box, level: int) -> Floats:
        """Of the segments of this level or above that may reach into a box."""
        near = self.drawing.meeting(box)
        return self.drawing.ends.take(near[self._levels[near] >= level], axis=0)

    def joint(self, vertex: Point) -> Joint:
        joints = self._joints
        return joints.get(vertex) or keep(joints, vertex, joint_at(vertex, self.grid.along(vertex, vertex)), LINES_KEPT)

    def _met(self, a: Point, b: Point) -> list[tuple[float, Segment]]:
        """All that a line touches, in order, with the metres to each. A move asks about each leg several times."""
        if (met := self._met_on.get(line := (a, b))) is None:
            met = keep(self._met_on, line, sorted(set(touched(self.grid.along(a, b), a, b, LOW))), LINES_KEPT)
        return met

    def _is_clear(self, a: Point, b: Point, level: int) -> bool:
        return not any(touched(self.grid.along(a, b), a, b, level))

    def sees(self, a: Point, b: Point) -> bool:
        """From centre to centre. The same walls stop shots and blasts."""
        # Measured from the same end either way, so that rounding cannot make sight one-sided.
        return not any(touched(self.grid.along(a, b), *((a, b) if a < b else (b, a)), OPAQUE))

    def sees_some_of(self, viewer: Point, centre: Point, width: float) -> bool:
        """Whether any part of a body's width is in view."""
        return viewer == centre or self._shadows(viewer, centre, width) is not None

    def in_sight(self, eyes: Sequence[Point], bodies: Iterable[Body]) -> set[Body]:
        """Those of which any of the eyes sees some part."""
        seen_by, hidden, seen = self._seen_by, [(eye, self._out_of_view.get(eye, ())) for eye in eyes], set()
        for body in bodies:
            if seen_by.get(body) in eyes:
                seen.add(body)
                continue
            centre, width = body
            for _, eye in sorted([(dist(eye, centre), eye) for eye, some in hidden if body not in some]):
                if self.sees_some_of(eye, centre, width):
                    keep(seen_by, body, eye, LINES_KEPT)
                    seen.add(body)
                    break
        return seen

    def rule_out(self, view: View, bodies: Sequence[Body]) -> set[Body]:
        """The bodies that are well out of a view. They are noted, which spares `in_sight` a line to each."""
        return keep(self._out_of_view, view.viewer, view.hides(bodies), VIEWERS_KEPT)

    def view(self, viewer: Point, size: Size) -> View:
        key = viewer, size
        return self._views.get(key) or self._views.put(key, sweep(self.drawing, self._levels == OPAQUE, viewer, size))

    def openings(self, path: Path, size: Size, most: int) -> list[Opening]:
        """The places on a path that show the most which cannot be seen from its ends, in order."""
        places, ahead = stations(path)
        glances = side_glances(lambda box: self.ends_in(box, OPAQUE), places, ahead)
        new = np.asarray(((glances > 0) & (glances < size)).all(axis=2))
        for end in path[-1], path[0]:
            if not (new := new & ~self.view(end, size).holds(glances)).any():
                return []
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
        if not (met := min(touched(self.grid.along(a, end), a, end, OPAQUE), default=None)):
            return end
        return self.short_of(a, between(a, end, met[0] / (dist(a, end) or 1)), OPAQUE)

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
            for metres, (*_, level) in self._met(a, b):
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
        return Pathfinder(a, b, size, lambda box: (self, within), limit).way()

    def is_free(self, point: Point, clearance: float = CLEARANCE) -> bool:
        """Whether a point is not in a wall."""
        x, y = point
        left, top, right, bottom = x - clearance, y - clearance, x + clearance, y + clearance
        for segments in self.grid.along(point, point, clearance):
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

    def _shadows(self, viewer: Point, centre: Point, width: float) -> list[Interval] | None:
        """Those of the walls on a body, or None if they hide all of it."""
        try:
            return self._shadows_on[key := (viewer, centre, width)]
        except KeyError:
            return keep(self._shadows_on, key, self._cast(Silhouette(*key), centre), LINES_KEPT)

    def _cast(self, body: Silhouette, centre: Point) -> list[Interval] | None:
        shadows: list[Interval] = []
        for segments in self.grid.along(body.viewer, centre, body.half):
            if more := body.wall_shadows(segments, OPAQUE):
                shadows = joined(shadows + more)
                if body.quarters(shadows) == 4:
                    return None
        return shadows

    def _has_low_wall(self, attacker: Point, target: Point) -> bool:
        """One that is near the target is among the cells around it."""
        for _, segment in touched(self.grid.along(target, target, LOW_WALL_SHELTERS), attacker, target, LOW):
            if segment[-1] == LOW and distance_to(segment, target) <= LOW_WALL_SHELTERS + 1e-9:
                return True
        return False
