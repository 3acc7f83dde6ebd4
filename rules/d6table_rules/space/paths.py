"""The cheapest way between two points: A* over the corners that a path can turn at."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from d6table_rules.space.corners import TURN, is_tangent, plain_corner
from d6table_rules.space.points import Path
from d6table_rules.space.vectors import Bools, Floats, as_points, norm, segments

Costs = Callable[[Floats], Floats]
"""The cost of each of some straight legs, which is infinite for one that cannot be walked."""

BATCH = 24
"""Corners that are expanded together. For numpy, that costs little more than one."""
# Work is counted in legs tried, of a few microseconds each.
EXACT_WORK = 25_000
MAX_WORK = 120_000
SHORT_LEG = 12.0
HASTE = 1.3
"""How much a rough search favours the corners near its goal."""
NEAR_THE_ROUTE = 2.0


class TooLong(Exception):
    """A search has used up its work."""


def cheapest(start: Floats, goal: Floats, turns: Floats, costs: Costs, limit: float, bound: float) -> Path | None:
    """The cheapest way, or where that takes too long to be sure of, a rough one that has been pulled straight."""
    turns = turns[norm(turns[:, TURN] - start) + norm(turns[:, TURN] - goal) <= limit]
    with suppress(TooLong):
        return _exact(start, goal, turns, costs, limit, bound)
    rough = None
    with suppress(TooLong):
        if rough := _from_both_ends(_nodes(start, turns, goal), partial(RoughSearch, costs, limit), MAX_WORK)[0]:
            near = norm(turns[:, None, TURN] - as_points(rough)).min(axis=1) <= NEAR_THE_ROUTE
            return _exact(start, goal, turns[near], costs, limit, bound) or rough
    return rough


def _exact(start: Floats, goal: Floats, turns: Floats, costs: Costs, limit: float, bound: float) -> Path | None:
    """Look among the corners near the straight line first, and further out only if no way there is short enough."""
    detours = norm(turns[:, TURN] - start) + norm(turns[:, TURN] - goal)
    work = EXACT_WORK
    while True:
        bound = limit if bound >= detours.max(initial=0) else min(bound, limit)
        path, work = _from_both_ends(_nodes(start, turns[detours <= bound], goal), partial(Search, costs, bound), work)
        if path or bound == limit:
            return path
        bound *= 1.6


def _nodes(start: Floats, turns: Floats, goal: Floats) -> Floats:
    return np.concatenate([plain_corner(start), turns, plain_corner(goal)])


def _from_both_ends(nodes: Floats, begin: Callable[[Floats], "Search"], work: int) -> tuple[Path | None, int]:
    """A search from the goal has a share of the work, so that a shut room there is found out quickly.

    Also returns the work that is left.
    """
    forwards, backwards = begin(nodes), begin(nodes[::-1])
    while (left := work - forwards.work - backwards.work) > 0:
        search = backwards if backwards.work * 4 <= forwards.work else forwards
        if not search.advance():
            path = search.path()
            return path and path[:: 1 if search is forwards else -1], left
    raise TooLong


class Search:
    """From the first node to the last, by a way that costs no more than `bound`."""

    haste, reach = 1.0, np.inf

    def __init__(self, costs: Costs, bound: float, nodes: Floats) -> None:
        self.costs, self.bound, self.nodes, self.work = costs, bound, nodes, 0
        self.points = np.ascontiguousarray(nodes[:, TURN])
        self.to_go = norm(self.points - self.points[-1])
        self.so_far, self.before = np.full(len(nodes), np.inf), np.zeros(len(nodes), int)
        self.waiting = np.zeros(len(nodes), bool)
        self.so_far[0], self.waiting[0] = 0, True

    def advance(self) -> bool:
        """Try the legs from the most promising nodes. Returns False when there is nothing left to try."""
        nodes, points, so_far = self.nodes, self.points, self.so_far
        estimates = np.where(self.waiting, so_far + self.to_go * self.haste, np.inf)
        batch = np.argsort(estimates, kind="stable")[:BATCH]
        if not len(batch := batch[estimates[batch] < so_far[-1]]):
            return False
        self.waiting[batch] = False
        most = np.minimum(so_far - 1e-9, min(self.bound, so_far[-1]) - self.to_go)
        others = np.flatnonzero(self._may_improve() & (most > so_far[batch].min()))
        x, y = (points[others, axis] - points[batch, axis, None] for axis in (0, 1))
        row, column = np.nonzero(np.sqrt(x * x + y * y) <= np.minimum(most[others] - so_far[batch, None], self.reach))
        here, there = batch[row], others[column]
        ends = nodes.take(here, axis=0), nodes.take(there, axis=0)
        useful = is_tangent(*ends) & is_tangent(*ends[::-1])
        here, there = here[useful], there[useful]
        total = so_far[here] + self.costs(segments(points[here], points[there]))
        self.work += 100 + len(here) + len(row) // 40 + x.size // 400
        better = np.flatnonzero((total <= most[there]) & (total < np.inf))
        better = better[np.argsort(total[better], kind="stable")]
        better = better[np.unique(there[better], return_index=True)[1]]
        there = there[better]
        so_far[there], self.before[there], self.waiting[there] = total[better], here[better], True
        return True

    def _may_improve(self) -> Bools:
        return np.ones(len(self.nodes), bool)

    def path(self) -> Path | None:
        if self.so_far[-1] == np.inf:
            return None
        route = [len(self.nodes) - 1]
        while route[-1]:
            route.append(self.before[route[-1]])
        return tuple((x, y) for x, y in self.points[route[::-1]].tolist())


class RoughSearch(Search):
    """It expands no node twice, and tries longer legs only when the short ones lead nowhere."""

    haste, reach = HASTE, SHORT_LEG

    def advance(self) -> bool:
        if self.so_far[-1] < np.inf:
            return False
        if super().advance():
            return True
        if self.reach > 2 * self.to_go.max():
            return False
        self.reach, self.waiting = self.reach * 4, self.so_far < np.inf
        return True

    def _may_improve(self) -> Bools:
        unreached: Bools = np.isinf(self.so_far)
        return unreached | self.waiting if self.reach == SHORT_LEG else unreached
