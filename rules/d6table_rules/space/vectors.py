"""Arithmetic on arrays whose last axis is x and y. An array of segments has the shape (n, 2, 2)."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Shapes = NDArray[Any]
"""An array of shapely's geometries."""
TINY = 1e-12


def as_points(points: Any) -> Floats:
    return np.asarray(points, dtype=np.float64).reshape(-1, 2)


def cross(u: Floats, v: Floats) -> Floats:
    return u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0]


def dot(u: Floats, v: Floats) -> Floats:
    return u[..., 0] * v[..., 0] + u[..., 1] * v[..., 1]


def norm(v: Floats) -> Floats:
    return np.sqrt(dot(v, v))


def unit(v: Floats) -> Floats:
    return v / np.maximum(norm(v), TINY)[..., None]


def segments(starts: Floats, ends: Floats) -> Floats:
    """Either side may be a single point."""
    made = np.empty((len(starts) if len(ends) == 1 else len(ends), 2, 2))
    made[:, 0], made[:, 1] = starts, ends
    return made


def lines(coordinates: Floats) -> Shapes:
    return np.asarray(shapely.linestrings(coordinates))


def nearest_on(ends: Floats, points: Floats) -> Floats:
    """The point of each segment that is nearest to the matching point. An end is returned exactly."""
    a, b = ends[:, 0], ends[:, 1]
    share = np.clip(dot(points - a, b - a) / np.maximum(dot(b - a, b - a), TINY**2), 0, 1)[:, None]
    return a * (1 - share) + b * share


def segments_of(points: Floats, owners: Ints) -> tuple[Floats, Ints]:
    """Join each point to the next of the same owner, leaving out what has no length. Also returns where each starts."""
    starts = np.flatnonzero((owners[:-1] == owners[1:]) & (points[:-1] != points[1:]).any(axis=1))
    return segments(points[starts], points[starts + 1]), starts
