"""The cheapest way between two points: A* over the corners that a path can turn at.

It starts knowing no walls, and takes a leg to be clear until it is the most promising. Only then is the leg tried, and
the corners of a wall that is in its way join the search. A wall that no leg meets cannot lengthen the best way, so the
work depends on what is in the way and not on the size of the map.
"""

from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from math import dist, inf
from typing import Any, NamedTuple

from d6table_rules.model.map import Point
from d6table_rules.space.corners import BERTH, Corner, Joint, plain_corner, tangent_to
from d6table_rules.space.grid import Segment
from d6table_rules.space.points import Path

ROUNDING = 1e-9
A_STEP = 10
"""Work is counted in pairs of corners compared. Trying a leg or looking at a joint is about this many."""
# What waits in the queue: a leg that has been tried, a joint to look at, or a leg to try.
ARRIVAL, JOINT, LEG = range(3)


class Terrain(NamedTuple):
    leg: Callable[[Point, Point], tuple[float, Sequence[Segment]]]
    """The cost of a straight line, and the walls that add to it. If none do and it is infinite, it is out of bounds."""
    joint: Callable[[Point], Joint]
    allows: Callable[[Point], bool]


class Search:
    """For a way that costs no more than a limit. It may also turn at the points of `by`."""

    def __init__(self, terrain: Terrain, a: Point, b: Point, limit: float, by: Iterable[Point] = ()) -> None:
        self.terrain, self.a, self.b, self.limit = terrain, a, b, min(limit + ROUNDING, 1e12)
        self.least = inf
        """No way costs less than both this and the one found. It is finite if the search may have missed a better."""
        self._start, self._goal = plain_corner(a), plain_corner(b)
        self._waiting = dict.fromkeys([*map(plain_corner, by), self._goal])
        self._reached: dict[Corner, float] = {}
        self._before: dict[Corner, Corner] = {}
        self._vertices: set[Point] = set()
        # Each starts with the least that a way through it can cost.
        self._queue: list[tuple[Any, ...]] = []
        self._work = 0

    def run(self, most_work: float) -> Path | None:
        queue = self._queue
        self._reach(self._start, 0.0)
        while queue:
            estimate, kind, there, here = heappop(queue)
            if self._work > most_work:
                self.least = min(self.least, estimate)
                break
            if kind == JOINT:
                self._look_at(there)
            elif there not in self._waiting:
                continue
            elif kind == LEG:
                self._try(here, there, estimate)
            else:
                del self._waiting[there]
                self._before[there] = here
                if there == self._goal:
                    return self._followed_back()
                self._reach(there, estimate - dist(there[0], self.b))
        return None

    def _reach(self, here: Corner, so_far: float) -> None:
        self._reached[here] = so_far
        self._work += len(self._waiting)
        for there in tangent_to(here, self._waiting):
            if (estimate := so_far + dist(here[0], there[0]) + dist(there[0], self.b)) <= self.limit:
                heappush(self._queue, (estimate, LEG, there, here))

    def _try(self, here: Corner, there: Corner, estimate: float) -> None:
        self._work += A_STEP
        cost, walls = self.terrain.leg(here[0], there[0])
        for x0, y0, x1, y1, _ in walls:
            self._notice((x0, y0))
            self._notice((x1, y1))
        if cost == inf and not walls:
            self.least = min(self.least, estimate)
        elif (estimate := self._reached[here] + cost + dist(there[0], self.b)) <= self.limit:
            heappush(self._queue, (estimate, ARRIVAL, there, here))

    def _notice(self, vertex: Point) -> None:
        if vertex not in self._vertices:
            self._vertices.add(vertex)
            # A path turns a little to one side of the vertex, which may be the nearer side.
            if (estimate := dist(self.a, vertex) + dist(vertex, self.b) - 2 * BERTH) <= self.limit:
                heappush(self._queue, (estimate, JOINT, vertex, None))

    def _look_at(self, vertex: Point) -> None:
        self._work += A_STEP
        corners, neighbours = self.terrain.joint(vertex)
        for each in neighbours:
            self._notice(each)
        for there in corners:
            if there not in self._reached and self.terrain.allows(turn := there[0]):
                self._waiting[there], to_go = None, dist(turn, self.b)
                self._work += len(self._reached)
                for here in tangent_to(there, self._reached):
                    if (estimate := self._reached[here] + dist(here[0], turn) + to_go) <= self.limit:
                        heappush(self._queue, (estimate, LEG, there, here))

    def _followed_back(self) -> Path:
        route = [self._goal]
        while route[-1] is not self._start:
            route.append(self._before[route[-1]])
        return tuple(each[0] for each in reversed(route))
