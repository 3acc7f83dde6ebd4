"""Every question about one set of walls. Touching a wall counts as being stopped by it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from math import dist, inf
from threading import Lock
from typing import NamedTuple

import numpy as np
import shapely

from d6table_rules.model.map import LOW_WALL_COST, Point, Wall
from d6table_rules.space.barriers import GAP, LOW, OPAQUE, SOLID, Barriers
from d6table_rules.space.corners import BERTH, TURN
from d6table_rules.space.layouts import Cache
from d6table_rules.space.paths import cheapest
from d6table_rules.space.points import Path, Size, between, clamped, is_inside, length, rounded
from d6table_rules.space.shelter import Interval, Shelter, Silhouette
from d6table_rules.space.sweep import extents_of, sweep
from d6table_rules.space.vectors import (
    TINY,
    Bools,
    Floats,
    Ints,
    as_points,
    cross,
    dot,
    lines,
    nearest_on,
    norm,
    segments,
    unit,
)

LOW_WALL_SHELTERS = 2.0
"""How near to a low wall a target must be to have its cover."""
CLEARANCE = 0.02
"""A point nearer than this to a wall is in it."""
NEIGHBOURS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])
Region = Callable[[Floats, Floats], Bools]
"""Given the starts and ends of lines, it says which lie wholly inside it."""


class Crossing(NamedTuple):
    metres: float
    """Along the path, without what low walls cost."""
    point: Point
    low: bool


class View:
    """What can be seen from one point."""

    def __init__(self, viewer: Point, points: Floats) -> None:
        self.viewer, self.points = viewer, points
        self.reach = float(norm(points - viewer).max())
        self._outline = shapely.Polygon(points)
        shapely.prepare(self._outline)
        self._lock = Lock()

    @cached_property
    def polygon(self) -> shapely.Geometry:
        polygon = shapely.Polygon(self.points)
        return polygon if polygon.is_valid else shapely.make_valid(polygon, method="structure", keep_collapsed=False)

    def meets(self, centres: Floats, widths: Floats) -> Bools:
        """Which of these widths reach into the view, even if only by sticking through a wall."""
        across = unit(centres - self.viewer)[:, ::-1] * (1, -1) * widths[:, None] / 2
        spans = lines(segments(centres - across, centres + across))
        with self._lock:
            return np.asarray(shapely.intersects(self._outline, spans))


class Layout:
    """It never changes, and any thread may use it. Get one from `layouts.layout`."""

    def __init__(self, walls: Mapping[str, Wall], *barriers: Barriers) -> None:
        self.walls = walls
        self.segments: int = sum(len(each.ends) for each in barriers)
        self._barriers = [each for each in barriers if len(each.ends)] or [barriers[0]]
        self._views: Cache[View] = Cache(20_000, lambda view: len(view.points) + 250)

    def sees(self, a: Point, b: Point) -> bool:
        """From centre to centre. The same walls stop shots and blasts."""
        return self.sees_each(a, (b,))[0]

    def sees_each(self, a: Point, points: Sequence[Point]) -> list[bool]:
        clear: list[bool] = (~self._stopped(segments(as_points(a), as_points(points)), OPAQUE)).tolist()
        return clear

    def view(self, viewer: Point, size: Size) -> View:
        return self._views.get((viewer, size), lambda: View(viewer, sweep(*self._opaque, viewer, size)))

    def in_view(
        self, viewers: Sequence[Point], points: Sequence[Point], widths: Sequence[float], size: Size
    ) -> list[bool]:
        """For each body, whether any of the viewers sees any part of its width."""
        centres, across, seen = as_points(points), np.array(widths, dtype=np.float64), np.zeros(len(points), bool)
        for viewer in viewers:
            view = self.view(viewer, size)
            maybe = np.flatnonzero(~seen & (norm(centres - viewer) <= view.reach + across))
            if len(maybe) and len(maybe := maybe[view.meets(centres[maybe], across[maybe])]):
                seen[maybe] = ~self._stopped(segments(as_points(viewer), centres[maybe]), OPAQUE)
                for each in maybe[~seen[maybe]].tolist():
                    if points[each] != viewer:
                        body = Silhouette(viewer, points[each], widths[each])
                        seen[each] = body.quarters(self._shadows(body)) < 4
        found: list[bool] = seen.tolist()
        return found

    def cover(
        self, attacker: Point, target: Point, width: float, objects: Mapping[str, tuple[Point, float]] = {}
    ) -> Shelter:
        """`objects` gives the centre and width of each thing that can be hidden behind."""
        if attacker == target:
            return Shelter(0, None, low=False)
        body = Silhouette(attacker, target, width)
        return body.shelter(self._shadows(body), objects, low=self._has_low_wall(attacker, target))

    def stop(self, a: Point, b: Point, size: Size) -> Point:
        """Where a thing thrown from `a` towards `b` comes to rest."""
        edge = clamped(b, size)
        share = min(((edge[i] - a[i]) / (b[i] - a[i]) for i in (0, 1) if a[i] != b[i] != edge[i]), default=1.0)
        end = clamped(rounded(between(a, b, max(share, 0))), size)
        _, shares, _ = self._meetings(segments(as_points(a), as_points(end)), OPAQUE)
        return self.short_of(a, between(a, end, float(shares[0])), OPAQUE) if len(shares) else end

    def short_of(self, a: Point, wall: Point, level: int = SOLID) -> Point:
        """The last free point on the way from `a` to a point on a wall."""
        whole, back = dist(a, wall), BERTH
        while back < whole:
            point = rounded(between(wall, a, back / whole))
            if self.is_free(point) and not self._stopped(segments(as_points(a), as_points(point)), level)[0]:
                return point
            back *= 2
        return a

    def crossings(self, path: Sequence[Point]) -> list[Crossing]:
        """Every wall that a path meets, in order. A joint of low walls counts once."""
        points = as_points(path)
        legs = segments(points[:-1], points[1:])
        lengths = norm(legs[:, 1] - legs[:, 0])
        starts, found, last_low = np.cumsum(lengths) - lengths, [], -inf
        for leg, share, level in zip(*(each.tolist() for each in self._meetings(legs, LOW)), strict=True):
            metres = float(starts[leg] + share * lengths[leg])
            if level > LOW or metres - last_low > 2 * GAP:
                found.append(Crossing(metres, between(path[leg], path[leg + 1], share), level == LOW))
            last_low = metres if level == LOW else last_low
        return found

    def cost(self, path: Sequence[Point]) -> float | None:
        """In metres, or None if the path cannot be walked."""
        met = self.crossings(path)
        return length(path) + LOW_WALL_COST * len(met) if all(each.low for each in met) else None

    def way(self, a: Point, b: Point, size: Size, within: Region | None = None, limit: float = inf) -> Path | None:
        """The cheapest path that stays on the map and in a region, if one can be found that costs at most `limit`."""
        straight = as_points((a, b))[None]
        if dist(a, b) > limit or (within and not within(straight[:, 1], straight[:, 1])[0]):
            return None
        if a == b or self._costs(straight, within)[0] < dist(a, b) + LOW_WALL_COST / 2:
            return a, b
        turns = self._corners[((self._corners[:, TURN] >= 0) & (self._corners[:, TURN] <= size)).all(axis=1)]
        if within:
            turns = turns[within(turns[:, TURN], turns[:, TURN])]
        return cheapest(straight[0, 0], straight[0, 1], turns, lambda legs: self._costs(legs, within), limit)

    def is_free(self, point: Point) -> bool:
        return self.are_free((point,))[0]

    def are_free(self, points: Sequence[Point]) -> list[bool]:
        """Which points are not in a wall."""
        free: list[bool] = (~self._near(as_points(points), CLEARANCE)).tolist()
        return free

    def nearest_free(self, point: Point, size: Size) -> Point:
        """The point itself, or one close by if it is in a wall or off the map."""
        point = clamped(point, size)
        for step in (0, *(BERTH * 2**doubling for doubling in range(8))):
            around = [rounded(each) for each in NEIGHBOURS * step + point] if step else [point]
            for each, free in zip(around, self.are_free(around), strict=True):
                if free and is_inside(each, size):
                    return each
        return point

    def free_spots(
        self, near: Point, count: int, size: Size, taken: Sequence[Point] = (), spacing: float = 1.0
    ) -> list[Point]:
        """Places to stand that can be walked to from `near`, nearest first. They repeat if the room is too small."""
        origin, others = self.nearest_free(near, size), as_points(taken)
        spots: list[Point] = []
        queue, reached = [(0, 0, 0)], {(0, 0)}
        while queue and len(spots) < count:
            _, column, row = heappop(queue)
            here = np.round(as_points(origin) + np.array((column, row)) * spacing, 3)
            if not (norm(others - here) < spacing * 0.75).any():
                spots.append(clamped(rounded(here[0]), size))
            around = np.round(here + NEIGHBOURS * spacing, 3)
            closed = self._stopped(segments(here, around), SOLID) | self._near(around, spacing / 4)
            for (x, y), point in zip(
                (NEIGHBOURS + np.array((column, row)))[~closed].tolist(), around[~closed], strict=True
            ):
                if (x, y) not in reached and is_inside(rounded(point), size):
                    reached.add((x, y))
                    heappush(queue, (x * x + y * y, x, y))
        return ((spots or [origin]) * count)[:count] if len(spots) < count else spots

    @cached_property
    def _opaque(self) -> tuple[Floats, Floats]:
        ends = np.concatenate([each.ends[each.levels == OPAQUE] for each in self._barriers])
        return ends, extents_of(ends)

    @cached_property
    def _corners(self) -> Floats:
        return np.concatenate([each.corners for each in self._barriers])

    def _stopped(self, legs: Floats, level: int) -> Bools:
        shapes = lines(legs)
        stopped = self._barriers[0].stop(shapes, level)
        for barriers in self._barriers[1:]:
            stopped[~stopped] = barriers.stop(shapes[~stopped], level)
        return stopped

    def _near(self, points: Floats, metres: float) -> Bools:
        return np.asarray(np.any([each.near(points, metres) for each in self._barriers], axis=0))

    def _meetings(self, legs: Floats, level: int) -> tuple[Ints, Floats, Ints]:
        """Where legs meet segments of this level or above, in order: the leg, how far along it, and the level."""
        which = np.flatnonzero(self._stopped(legs, level))
        if not len(which):
            return which, np.empty(0), which
        shapes, found = lines(legs[which]), []
        for barriers in self._barriers:
            leg, segment = barriers.tree.query(shapes, "intersects")
            found.append((which[leg], barriers.ends[segment], barriers.levels[segment]))
        leg, ends, levels = (np.concatenate(each) for each in zip(*found, strict=True))
        start, along, wall = legs[leg, 0], legs[leg, 1] - legs[leg, 0], ends[:, 1] - ends[:, 0]
        nearer_end = dot(ends - start[:, None], along[:, None]).min(axis=1) / np.maximum(dot(along, along), TINY)
        turn = cross(along, wall)
        shares = np.divide(cross(ends[:, 0] - start, wall), turn, out=nearer_end, where=abs(turn) > TINY).clip(0, 1)
        order = np.lexsort((shares, leg))
        order = order[levels[order] >= level]
        return leg[order], shares[order], levels[order]

    def _costs(self, legs: Floats, region: Region | None) -> Floats:
        lengths, costs = norm(legs[:, 1] - legs[:, 0]), np.full(len(legs), inf)
        clear = np.flatnonzero(~self._stopped(legs, SOLID))
        if region:
            clear = clear[region(legs[clear, 0], legs[clear, 1])]
        costs[clear] = lengths[clear]
        if len(clear) and any(each.has_low for each in self._barriers):
            leg, shares, _ = self._meetings(legs[clear], LOW)
            apart = (np.diff(leg, prepend=-1) > 0) | (np.diff(shares, prepend=0) * lengths[clear[leg]] > 2 * GAP)
            costs[clear] += LOW_WALL_COST * np.bincount(leg[apart], minlength=len(clear))
        return costs

    def _shadows(self, body: Silhouette) -> list[Interval]:
        triangle, shadows = shapely.polygons(body.triangle), []
        for barriers in self._barriers:
            if len(found := barriers.tree.query(triangle, "intersects")):
                shadows += body.wall_shadows(barriers.ends[found[barriers.levels[found] == OPAQUE]].tolist())
        return shadows

    def _has_low_wall(self, attacker: Point, target: Point) -> bool:
        for barriers in self._barriers:
            if barriers.has_low and len(
                found := barriers.tree.query(shapely.linestrings((attacker, target)), "intersects")
            ):
                ends = barriers.ends[found[barriers.levels[found] == LOW]]
                if (norm(nearest_on(ends, as_points(target)) - target) <= LOW_WALL_SHELTERS + 1e-9).any():
                    return True
        return False
