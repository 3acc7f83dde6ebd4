"""Finding a way. If the search for the very cheapest takes too long, a rough route is found and then pulled tight."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from math import dist, inf
from typing import TYPE_CHECKING, Protocol

from d6table_rules.model.map import LOW_WALL_COST, Point
from d6table_rules.space.barriers import LOW, SOLID
from d6table_rules.space.boxes import Box
from d6table_rules.space.corners import BERTH, Joint
from d6table_rules.space.grid import Segment, touched
from d6table_rules.space.lattice import Lattice
from d6table_rules.space.points import Path, Size, clamped
from d6table_rules.space.search import Search
from d6table_rules.space.vectors import Bools, Floats

if TYPE_CHECKING:
    from d6table_rules.space.layout import Layout

DETOURS = (1.1, 1), (1.4, 8), (2, 20), (1, inf)
"""Ways are sought within each of these in turn: so many times the straight distance, and so many metres more."""
WORK, WORK_A_BEND = 10_000, 5_000
"""What a search may spend on a whole way, and on pulling a few legs tight."""
NEARLY = 1.02
"""A way within this much of the least that any could cost is not worth trying to better."""
BLOCKERS_KEPT = 12


class Region(Protocol):
    """Part of the map."""

    def holds(self, x: Floats, y: Floats) -> Bools: ...

    def holds_line(self, start: Point, end: Point) -> bool: ...


Surroundings = Callable[[Box], tuple["Layout", Region | None]]
"""The walls in a box, and the ground to keep to. Most ways stay near their ends, and a small box is quick to gather."""


class Pathfinder:
    """Finds the cheapest path from `a` to `b` that stays on the map and costs no more than `most` metres."""

    def __init__(self, a: Point, b: Point, size: Size, surroundings: Surroundings, most: float = inf) -> None:
        self.a, self.b, self._size, self._surroundings = a, b, size, surroundings
        self._limits = list(dict.fromkeys([min(dist(a, b) * times + more, most) for times, more in DETOURS]))
        self.area = self._area(self._limits[0])
        """The latest that was searched. It holds both ends, and the way once that is found."""

    def _area(self, limit: float) -> "Area":
        # The search looks at a vertex a little early, and turns a little beyond it.
        left, top, right, bottom = Box.of_ways(self.a, self.b, limit + 4 * BERTH)
        box = Box(*clamped((left, top), self._size), *clamped((right, bottom), self._size))
        return Area(box, *self._surroundings(box))

    def way(self) -> Path | None:
        a, b, straight = self.a, self.b, dist(self.a, self.b)
        if straight > self._limits[-1] or not self.area.allows(b):
            return None
        if a == b or self.area.cost((a, b)) < straight + LOW_WALL_COST / 2:
            return a, b
        search = Search(a, b)
        for limit in self._limits:
            area = self.area = self.area if limit == self._limits[0] else self._area(limit)
            path = search.run(area, limit, WORK)
            cost = area.cost(path) if path and search.least_missed < inf else limit
            if search.least_missed * (NEARLY if path else 1) < cost:
                lattice = area.lattice()
                route = lattice.route(a, b, area.is_clear, cost)
                if route and area.cost(rough := area.tightened(route)) <= cost:
                    return rough
                if lattice.is_shut_in and search.is_over:
                    return path
            if path or (search.is_over and search.least_missed == inf):
                return path
        return None


class Area:
    """A box on the map, as one thread walks it."""

    def __init__(self, box: Box, walls: "Layout", within: Region | None) -> None:
        self.box, self.walls, self.within = box, walls, within
        # The few walls that stopped the last legs from a point stop most of its others.
        self._blockers: defaultdict[Point, list[Segment]] = defaultdict(list)

    def joint(self, vertex: Point) -> Joint:
        return self.walls.joint(vertex) if self.box.is_near(vertex, BERTH) else Joint([], [])

    def allows(self, point: Point) -> bool:
        return self.box.is_near(point, 0) and (not self.within or self.within.holds_line(point, point))

    def leg(self, start: Point, end: Point) -> tuple[float, Sequence[Segment]]:
        lows, recent = [], self._blockers[start]
        for _, segment in touched(chain((recent,), self.walls.grid.along(start, end)), start, end, LOW):
            if segment[-1] > LOW:
                if segment not in recent:
                    recent[:] = segment, *recent[: BLOCKERS_KEPT - 1]
                return inf, (segment,)
            lows.append(segment)
        if self.within and not self.within.holds_line(start, end):
            return inf, ()
        return (self.walls.cost((start, end)) or inf) if lows else dist(start, end), lows

    def cost(self, path: Sequence[Point]) -> float:
        return sum([self.leg(a, b)[0] for a, b in pairwise(path)])

    def is_clear(self, start: Point, end: Point) -> bool:
        return self.leg(start, end)[0] < inf

    def lattice(self) -> Lattice:
        return Lattice(self.walls.ends_in(self.box, SOLID), self.box, self.within.holds if self.within else None)

    def tightened(self, route: Sequence[Point]) -> Path:
        """Search again between points that are a few legs apart, all along a route."""
        path, first = self._straightened(route), 0
        while True:
            piece, is_last = path[first : first + 4], first + 4 >= len(path)
            better = Search(piece[0], piece[-1], piece[1:-1]).run(self, self.cost(piece), WORK_A_BEND) or piece
            path[first : first + 4] = better
            if is_last:
                return tuple(path)
            first += len(better) - 2

    def _straightened(self, route: Sequence[Point]) -> list[Point]:
        """From each point, go straight to one as far on as can be found by halving."""
        path, here = [route[0]], 0
        while here < len(route) - 1:
            good, bad = here + 1, min(here + 64, len(route))
            while bad - good > 1:
                middle = (good + bad) // 2
                good, bad = (middle, bad) if self.is_clear(route[here], route[middle]) else (good, middle)
            path.append(route[here := good])
        return path
