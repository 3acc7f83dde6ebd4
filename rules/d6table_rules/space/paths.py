"""Finding a way. If the search for the very cheapest takes too long, a rough route is found and then pulled tight."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from math import dist, inf
from typing import TYPE_CHECKING, Protocol

from d6table_rules.model.map import LOW_WALL_COST, Point
from d6table_rules.space.barriers import LOW, SOLID
from d6table_rules.space.boxes import Box
from d6table_rules.space.grid import Segment, touched
from d6table_rules.space.lattice import Lattice
from d6table_rules.space.points import Path, Size, clamped, is_inside
from d6table_rules.space.search import Search, Terrain
from d6table_rules.space.vectors import Bools, Floats

if TYPE_CHECKING:
    from d6table_rules.space.layout import Layout

WORK, WORK_A_BEND = 6_000, 1_500
"""What a search may spend on a whole way, and on pulling a few legs tight."""
NEARLY = 1.03
"""A way within this much of the least that any could cost is not worth trying to better."""
BLOCKERS_KEPT = 12


class Region(Protocol):
    """Part of the map."""

    def holds(self, x: Floats, y: Floats) -> Bools: ...

    def holds_line(self, start: Point, end: Point) -> bool: ...


class Pathfinder:
    """It keeps to the map and to a region, and serves one thread."""

    def __init__(self, walls: "Layout", size: Size, within: Region | None) -> None:
        self.walls, self.size, self.within = walls, size, within
        # The few walls that stopped the last legs from a point stop most of its others.
        self._blockers: defaultdict[Point, list[Segment]] = defaultdict(list)

    def way(self, a: Point, b: Point, limit: float) -> Path | None:
        if dist(a, b) > limit or not self._allows(b):
            return None
        if a == b or self._cost((a, b)) < dist(a, b) + LOW_WALL_COST / 2:
            return a, b
        search = Search(self._terrain(), a, b, limit)
        path = search.run(WORK)
        if (cost := self._cost(path) if path else inf) <= search.least * NEARLY:
            return path
        if not (route := self._rough(a, b, min(limit, cost))):
            return path
        other = self._tightened(self._straightened(route))
        return other if self._cost(other) <= min(limit, cost) else path

    def _terrain(self) -> Terrain:
        return Terrain(self._leg, self.walls.joint, self._allows)

    def _allows(self, point: Point) -> bool:
        return is_inside(point, self.size) and (not self.within or self.within.holds_line(point, point))

    def _leg(self, start: Point, end: Point) -> tuple[float, Sequence[Segment]]:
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

    def _cost(self, path: Sequence[Point]) -> float:
        return sum([self._leg(a, b)[0] for a, b in pairwise(path)])

    def _is_clear(self, start: Point, end: Point) -> bool:
        return self._leg(start, end)[0] < inf

    def _rough(self, a: Point, b: Point, limit: float) -> list[Point] | None:
        left, top, right, bottom = Box.of_ways(a, b, limit)
        box = Box(*clamped((left, top), self.size), *clamped((right, bottom), self.size))
        lattice = Lattice(self.walls.ends_in(box, SOLID), box, self.within.holds if self.within else None)
        return lattice.route(a, b, self._is_clear, limit)

    def _straightened(self, route: Sequence[Point]) -> list[Point]:
        """From each point, go straight to one as far on as can be found by halving."""
        path, here = [route[0]], 0
        while here < len(route) - 1:
            good, bad = here + 1, min(here + 64, len(route))
            while bad - good > 1:
                middle = (good + bad) // 2
                good, bad = (middle, bad) if self._is_clear(route[here], route[middle]) else (good, middle)
            path.append(route[here := good])
        return path

    def _tightened(self, path: list[Point]) -> Path:
        """Search again between points that are a few legs apart, all along the path."""
        first, terrain = 0, self._terrain()
        while True:
            piece, is_last = path[first : first + 4], first + 4 >= len(path)
            better = Search(terrain, piece[0], piece[-1], self._cost(piece), piece[1:-1]).run(WORK_A_BEND) or piece
            path[first : first + 4] = better
            if is_last:
                return tuple(path)
            first += len(better) - 2
