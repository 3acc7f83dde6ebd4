"""The cheapest way between two points: A* over the corners that a path can turn at.

It starts knowing no walls, and takes a leg to be clear until it is the most promising. Only then is the leg tried, and
the corners of a wall that is in its way join the search. A wall that no leg meets cannot lengthen the best way, so the
work depends on what is in the way and not on the size of the map.
"""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from math import dist, inf
from typing import Any, Protocol

from d6table_rules.model.map import Point
from d6table_rules.space.corners import BERTH, Corner, Joint, inwards, plain_corner, tangent_to
from d6table_rules.space.grid import Segment
from d6table_rules.space.points import Path

ROUNDING = 1e-9
WORK_A_STEP = 15
"""Work is counted in pairs of corners compared. Trying a leg or looking at a joint is about this many."""
# What waits in the queue: a leg that has been tried, a joint to look at, or a leg to try.
ARRIVAL, JOINT, LEG = range(3)


class SearchArea(Protocol):
    def leg(self, start: Point, end: Point) -> tuple[float, Sequence[Segment]]:
        """Its cost, and the walls that add to it. If none do and the cost is infinite, it leaves the allowed ground."""

    def joint(self, vertex: Point) -> Joint: ...

    def allows(self, point: Point) -> bool: ...


class Search:
    """For a way from `a` to `b`. It may turn at the points of `by`, as well as at corners."""

    def __init__(self, a: Point, b: Point, by: Iterable[Point] = ()) -> None:
        self.a, self.b = a, b
        self.least_missed = inf
        """The least that a way it has missed could cost, by giving up or by meeting ground that is not allowed."""
        self._start, self._goal = plain_corner(a), plain_corner(b)
        self._waiting = dict.fromkeys([*map(plain_corner, by), self._goal])
        self._reached: dict[Corner, tuple[float, float, float]] = {}
        """The cost so far, and the direction towards which a path bends there."""
        self._before: dict[Corner, Corner] = {}
        self._vertices: set[Point] = set()
        # Each starts with the least that a way through it can cost.
        self._queue: list[tuple[Any, ...]] = []
        self._work = 0
        self._reach(self._start, self._start, 0.0)

    @property
    def is_over(self) -> bool:
        """It has nothing left to try, or has given up."""
        return not self._queue

    def run(self, area: SearchArea, limit: float, most_work: float) -> Path | None:
        """Go on among ways that cost no more than a limit. The area need hold good only as far as those reach."""
        queue = self._queue
        while queue and queue[0][0] <= limit + ROUNDING:
            estimate, kind, there, here = heappop(queue)
            if self._work > most_work:
                self.least_missed = min(self.least_missed, estimate)
                queue.clear()
            elif kind == JOINT:
                self._look_at(area, there)
            elif there not in self._waiting:
                continue
            elif kind == LEG:
                self._try(area, here, there, estimate)
            else:
                del self._waiting[there]
                self._before[there] = here
                if there == self._goal:
                    return self._followed_back()
                self._reach(here, there, estimate - dist(there[0], self.b))
        return None

    def _reach(self, before: Corner, here: Corner, so_far: float) -> None:
        self._reached[here] = so_far, *inwards(before[0], here)
        self._work += len(self._waiting)
        for there in tangent_to(here, self._waiting):
            self._consider(here, there)

    def _consider(self, here: Corner, there: Corner) -> None:
        (so_far, inward_x, inward_y), start, end = self._reached[here], here[0], there[0]
        # A path that bends away from its corner would be shorter without it.
        if (end[0] - start[0]) * inward_x + (end[1] - start[1]) * inward_y >= -ROUNDING:
            heappush(self._queue, (so_far + dist(start, end) + dist(end, self.b), LEG, there, here))

    def _try(self, area: SearchArea, here: Corner, there: Corner, estimate: float) -> None:
        self._work += WORK_A_STEP
        cost, walls = area.leg(here[0], there[0])
        for x0, y0, x1, y1, _ in walls:
            self._notice((x0, y0), (x1, y1))
        if cost < inf:
            heappush(self._queue, (self._reached[here][0] + cost + dist(there[0], self.b), ARRIVAL, there, here))
        elif not walls:
            self.least_missed = min(self.least_missed, estimate)

    def _notice(self, *vertices: Point) -> None:
        for vertex in vertices:
            if vertex not in self._vertices:
                self._vertices.add(vertex)
                # A path turns a little to one side of the vertex, which may be the nearer side.
                heappush(self._queue, (dist(self.a, vertex) + dist(vertex, self.b) - 2 * BERTH, JOINT, vertex, None))

    def _look_at(self, area: SearchArea, vertex: Point) -> None:
        self._work += WORK_A_STEP
        corners, neighbours = area.joint(vertex)
        self._notice(*neighbours)
        for there in corners:
            if area.allows(there[0]):
                self._waiting[there] = None
                self._work += len(self._reached)
                for here in tangent_to(there, self._reached):
                    self._consider(here, there)

    def _followed_back(self) -> Path:
        route = [self._goal]
        while route[-1] != self._start:
            route.append(self._before[route[-1]])
        return tuple(each[0] for each in reversed(route))
