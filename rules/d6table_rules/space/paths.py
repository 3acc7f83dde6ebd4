"""The cheapest way between two points: A* over the corners that a path can turn at.

Its work grows with the square of the corners. Among very many, a rough route is found first and then pulled tight.
"""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import inf

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.corners import TURN, are_tangent, plain_corner
from d6table_rules.space.points import Path
from d6table_rules.space.vectors import Floats, norm

Cost = Callable[[Point, Point], float]
"""Of one straight leg. It is infinite for one that cannot be walked."""

FEW, MANY, TOO_MANY = 32, 100, 400
"""Corners: those tried first, the most that are always searched in full, and the most that ever are."""
LEGS_TO_BE_SURE = 500
"""How many are tried in search of something better than a rough route that has been pulled tight."""
ROUNDING = 1e-9


class Search:
    """Over one set of corners, at one cost."""

    def __init__(self, corners: Floats, cost: Cost) -> None:
        self.corners, self.cost = corners, cost
        self.x, self.y = corners[:, TURN].T.copy()

    def cheapest(self, a: Point, b: Point, limit: float, rough: Callable[[], Sequence[Point] | None]) -> Path | None:
        """`rough` gives points that lead from `a` to `b` in small steps, if there is a way."""
        corners, bound = self._nearest(a, b, FEW, limit)
        if (path := self._search(a, b, corners, bound)) or bound == limit:
            return path
        corners, bound = self._nearest(a, b, MANY, limit)
        if bound == limit:
            return self._search(a, b, corners, limit)
        if not (route := rough()):
            return None
        path = self._tightened(self._straightened(route))
        corners, bound = self._nearest(a, b, TOO_MANY, min(metres := self._cost_of(path), limit))
        return self._search(a, b, corners, bound, LEGS_TO_BE_SURE) or (path if metres <= limit else None)

    def _cost_of(self, path: Sequence[Point]) -> float:
        return sum(self.cost(a, b) for a, b in pairwise(path))

    def _nearest(self, a: Point, b: Point, count: int, limit: float) -> tuple[Floats, float]:
        """The corners nearest to the straight line, and the cost up to which a way can use no other."""
        x, y = self.x, self.y
        detours = np.sqrt((x - a[0]) ** 2 + (y - a[1]) ** 2) + np.sqrt((x - b[0]) ** 2 + (y - b[1]) ** 2)
        if len(near := np.flatnonzero(detours <= limit)) <= count:
            return self.corners[near], limit
        near = near[np.argpartition(detours[near], count)]
        return self.corners[near[:count]], min(float(detours[near[count]]), limit - ROUNDING)

    def _search(self, a: Point, b: Point, corners: Floats, bound: float, legs: float = inf) -> Path | None:
        """A leg is taken to be clear until it is the most promising, and only then tried."""
        nodes = np.concatenate([plain_corner(a), corners, plain_corner(b)])
        points: list[Point] = [(x, y) for x, y in nodes[:, TURN].tolist()]
        lengths = norm(nodes[:, None, TURN] - nodes[:, TURN])
        to_go, goal = lengths[-1].tolist(), len(nodes) - 1
        onwards = np.where(are_tangent(nodes), lengths + lengths[-1], inf)
        order = np.argsort(onwards, axis=1, kind="stable")
        before: dict[int, int] = {}
        # For each node that has been reached: the cost so far, and its untried legs with the best last.
        reached: dict[int, tuple[float, list[int], list[float]]] = {}
        # An estimate of the whole, whether the leg is still untried, its end and its start.
        queue = [(to_go[0], False, 0, 0)]
        while queue and legs > 0:
            estimate, untried, there, here = heappop(queue)
            if untried:
                if there not in before:
                    legs -= 1
                    whole = reached[here][0] + self.cost(points[here], points[there]) + to_go[there]
                    if whole <= bound + ROUNDING and whole < inf:
                        heappush(queue, (whole, False, there, here))
            elif there in before:
                continue
            else:
                before[there], here = here, there
                if here == goal:
                    return _followed_back(before, points)
                reached[here] = estimate - to_go[here], order[here, ::-1].tolist(), onwards[here].tolist()
            so_far, others, costs = reached[here]
            while others and others[-1] in before:
                others.pop()
            if others and (whole := so_far + costs[there := others.pop()]) <= bound + ROUNDING and whole < inf:
                heappush(queue, (whole, True, there, here))
        return None

    def _straightened(self, route: Sequence[Point]) -> list[Point]:
        """From each point, go straight to one as far on as can be found by halving."""
        path, here = [route[0]], 0
        while here < len(route) - 1:
            good, bad = here + 1, min(here + 64, len(route))
            while bad - good > 1:
                middle = (good + bad) // 2
                good, bad = (middle, bad) if self.cost(route[here], route[middle]) < inf else (good, middle)
            path.append(route[here := good])
        return path

    def _tightened(self, path: list[Point]) -> Path:
        """Search again between points that are a few legs apart, all along the path."""
        first = 0
        while True:
            piece = path[first : first + 4]
            is_last, metres = first + 4 >= len(path), self._cost_of(piece)
            beside = [self._nearest(a, b, FEW // 3, inf)[0] for a, b in pairwise(piece)]
            corners = np.concatenate([*beside, *map(plain_corner, piece[1:-1])])
            better = self._search(piece[0], piece[-1], corners, metres)
            path[first : first + 4] = better or piece
            if is_last:
                return tuple(path)
            first += len(better or piece) - 2


def _followed_back(before: dict[int, int], points: list[Point]) -> Path:
    route = [len(points) - 1]
    while route[-1]:
        route.append(before[route[-1]])
    return tuple(points[each] for each in reversed(route))
