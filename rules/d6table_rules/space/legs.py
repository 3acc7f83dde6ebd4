"""What it costs to walk each of many straight legs, for a search that tries them by the thousand."""

from collections.abc import Callable, Sequence

import numpy as np

from d6table_rules.model.map import LOW_WALL_COST
from d6table_rules.space.barriers import GAP, LOW, SOLID, Barriers
from d6table_rules.space.vectors import TINY, Bools, Floats, Ints, Shapes, cross, lines, norm

Region = Callable[[Floats, Floats], Bools]
"""Given the starts and ends of lines, it says which lie wholly inside it."""


def costs_of(barriers: Sequence[Barriers], region: Region | None, legs: Floats) -> Floats:
    """Infinite for a leg that meets a wall or leaves the region."""
    shapes, clear, costs = lines(legs), np.arange(len(legs)), np.full(len(legs), np.inf)
    for each in barriers:
        clear = clear[~each.stop(shapes[clear], SOLID)]
    if region and len(clear):
        clear = clear[region(legs[clear, 0], legs[clear, 1])]
    costs[clear] = norm(legs[clear, 1] - legs[clear, 0])
    for each in barriers:
        if each.has_low and len(over := clear[each.stop(shapes[clear], LOW)]):
            costs[over] += LOW_WALL_COST * _climbs(each, legs[over], shapes[over])
    return costs


def _climbs(barriers: Barriers, legs: Floats, shapes: Shapes) -> Ints:
    """How many low walls each leg crosses. A joint counts once."""
    leg, segment = barriers.tree.query(shapes, "intersects")
    low = barriers.levels[segment] == LOW
    leg, ends = leg[low], barriers.ends[segment[low]]
    start, along, wall = legs[leg, 0], legs[leg, 1] - legs[leg, 0], ends[:, 1] - ends[:, 0]
    turn = cross(along, wall)
    metres = np.divide(
        cross(ends[:, 0] - start, wall) * norm(along),
        turn,
        out=norm(ends - start[:, None]).min(axis=1),
        where=abs(turn) > TINY,
    )
    order = np.lexsort((metres, leg))
    leg, metres = leg[order], metres[order]
    apart = np.ones(len(leg), bool)
    apart[1:] = (leg[1:] > leg[:-1]) | (metres[1:] - metres[:-1] > 2 * GAP)
    return np.bincount(leg[apart], minlength=len(legs))
