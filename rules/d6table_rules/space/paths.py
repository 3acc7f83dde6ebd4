"""The cheapest way between two points: A* over the corners that a path can turn at."""

from collections.abc import Callable, Generator
from itertools import cycle

import numpy as np

from d6table_rules.space.corners import TURN, is_tangent, plain_corner
from d6table_rules.space.points import Path
from d6table_rules.space.vectors import Floats, norm, segments

Costs = Callable[[Floats], Floats]
"""The cost of each of some straight legs, which is infinite for one that cannot be walked."""
MAX_WORK = 60_000
"""Legs tried in one search, which bounds the time that a maze can take."""
WORK_PER_CORNER = 50


def cheapest(start: Floats, goal: Floats, turns: Floats, costs: Costs, limit: float) -> Path | None:
    """Look among the corners near the straight line first, and further out only if no way there is short enough."""
    detours = norm(turns[:, TURN] - start) + norm(turns[:, TURN] - goal)
    bound, work = float(norm(goal - start)) * 1.25 + 4, 0
    while True:
        bound = limit if bound >= min(limit, detours.max(initial=0)) else bound
        nodes = np.concatenate([plain_corner(start), turns[detours <= bound], plain_corner(goal)])
        # A search from each end takes turns, so that a shut room at either end is found out quickly.
        searches = (1, _search(nodes, costs, bound)), (-1, _search(nodes[::-1], costs, bound))
        for direction, search in cycle(searches):
            try:
                work += next(search) + WORK_PER_CORNER
            except StopIteration as finished:
                path: Path | None = finished.value
                if path or bound == limit:
                    return path and path[::direction]
                break
            if work > MAX_WORK:
                return None
        bound *= 1.6


def _search(nodes: Floats, costs: Costs, bound: float) -> Generator[int, None, Path | None]:
    """From the first node to the last. It yields how many legs it has tried at each corner."""
    points, goal = np.ascontiguousarray(nodes[:, TURN]), len(nodes) - 1
    to_go = norm(points - points[goal])
    so_far, estimate, before = np.full(len(nodes), np.inf), np.full(len(nodes), np.inf), np.zeros(len(nodes), int)
    so_far[0], here = 0, 0
    while here != goal:
        least = so_far[here] + norm(points - points[here])
        onward = np.flatnonzero((least < so_far - 1e-9) & (least + to_go <= min(bound, so_far[goal])))
        onward = onward[is_tangent(nodes[here], nodes[onward]) & is_tangent(nodes[onward], nodes[here])]
        total = so_far[here] + costs(segments(points[here : here + 1], points[onward]))
        better = (total < so_far[onward]) & (total + to_go[onward] <= bound)
        yield len(onward)
        onward = onward[better]
        so_far[onward], estimate[onward], before[onward] = total[better], total[better] + to_go[onward], here
        estimate[here] = np.inf
        if estimate[here := int(estimate.argmin())] == np.inf:
            return None
    route = [goal]
    while route[-1]:
        route.append(before[route[-1]])
    return tuple((x, y) for x, y in points[route[::-1]].tolist())
