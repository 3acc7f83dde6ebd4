"""The points at which a shortest path may turn."""

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.vectors import Bools, Floats, as_complex, following, preceding

BERTH = 0.05
"""How far outside a corner a path turns."""
SHARP = np.radians(300)
"""The free angle round a corner, above which a path turns twice."""
TURN, VERTEX, FIRST_SIDE, SECOND_SIDE = range(4)
"""A corner is four vectors: where to turn, the vertex itself, and the directions of the two sides that meet there."""


def corners(ends: Floats) -> Floats:
    """Every vertex of these segments that has more than half a circle free around it."""
    if not len(ends):
        return np.empty((0, 4, 2))
    vertices, away = ends.reshape(-1, 2), (ends[:, ::-1] - ends).reshape(-1, 2)
    angles = np.arctan2(away[:, 1], away[:, 0])
    order = np.lexsort((angles, vertices[:, 1], vertices[:, 0]))
    vertices, angles = vertices[order], angles[order]
    is_first = (places := as_complex(vertices)) != preceding(places)
    next_angles = following(angles)
    next_angles[following(is_first)] = angles[is_first] + 2 * np.pi
    wide = np.flatnonzero(next_angles - angles > np.pi + 1e-6)
    vertices, start, end = vertices[wide], angles[wide], next_angles[wide]
    # A path along a side of a sharp corner would cut it on the way to a single point, so each side has its own.
    sharp = end - start > SHARP
    which = np.append(np.arange(len(start)), np.flatnonzero(sharp))
    outwards = np.append(np.where(sharp, start + 0.75 * np.pi, (start + end) / 2), end[sharp] - 0.75 * np.pi)
    found = np.exp(1j * np.array([outwards, outwards, start[which], end[which]]))
    found[VERTEX] = as_complex(vertices)[which]
    found[TURN] = (found[VERTEX] + BERTH * found[TURN]).round(3)
    return np.ascontiguousarray(found.T).view(np.float64).reshape(-1, 4, 2)


def plain_corner(point: Point) -> Floats:
    """A path's start or end, which may be left in any direction."""
    return np.array([[point, point, (0, 0), (0, 0)]], dtype=np.float64)


def are_tangent(corners: Floats) -> Bools:
    """For each pair, whether the line between them passes both rather than heads into either. No other is of use."""
    x, y = (corners[:, VERTEX, axis] - corners[:, VERTEX, axis, None] for axis in (0, 1))
    first, second = (corners[:, side, :1] * y - corners[:, side, 1:] * x for side in (FIRST_SIDE, SECOND_SIDE))
    passes: Bools = (np.minimum(first, second) > -2 * BERTH) | (np.maximum(first, second) < 2 * BERTH)
    return passes & passes.T
