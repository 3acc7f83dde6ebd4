"""Arithmetic on arrays whose last axis is x and y. An array of segments has the shape (n, 2, 2)."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from d6table_rules.space.boxes import Box

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Complexes = NDArray[np.complex128]
Bools = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)
TINY = 1e-12


def as_points(points: Any) -> Floats:
    return np.asarray(points, dtype=np.float64).reshape(-1, 2)


def as_complex(points: Floats) -> Complexes:
    """With x and y in one number, arithmetic on points takes half the calls to numpy."""
    return np.ascontiguousarray(points).view(np.complex128)[..., 0]


def following(ring: NDArray[Scalar]) -> NDArray[Scalar]:
    """The next item for each, and the first for the last. `np.roll` takes several times as long."""
    return np.concatenate([ring[1:], ring[:1]])


def preceding(ring: NDArray[Scalar]) -> NDArray[Scalar]:
    return np.concatenate([ring[-1:], ring[:-1]])


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The pairs (i, j) for each j in `range(starts[i], ends[i])`, as two arrays."""
    counts = ends - starts
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (ends - counts.cumsum())[which]


def dot(u: Floats, v: Floats) -> Floats:
    return u[..., 0] * v[..., 0] + u[..., 1] * v[..., 1]


def norm(v: Floats) -> Floats:
    return np.sqrt(dot(v, v))


def nearest_on(ends: Floats, points: Floats) -> Floats:
    """The point of each segment that is nearest to the matching point. An end is returned exactly."""
    a, b = ends[:, 0], ends[:, 1]
    along = b - a
    share: Floats = (dot(points - a, along) / np.maximum(dot(along, along), TINY**2)).clip(0, 1)[:, None]
    return a * (1 - share) + b * share


def segments_of(polylines: Sequence[Sequence[Sequence[float]]]) -> tuple[Floats, Ints, Ints]:
    """The segments that have any length, each with the index of its polyline and its own number in that."""
    counts = np.fromiter(map(len, polylines), np.int64)
    points = np.fromiter(chain.from_iterable(chain.from_iterable(polylines)), np.float64).reshape(-1, 2)
    owners, places = np.arange(len(counts)).repeat(counts), as_complex(points)
    (starts,) = ((owners[:-1] == owners[1:]) & (places[:-1] != places[1:])).nonzero()
    ends, owners = points.take(starts[:, None] + (0, 1), axis=0), owners[starts]
    return ends, owners, starts - (counts.cumsum() - counts)[owners]


def box_around(points: Floats) -> Box:
    axes = points.reshape(-1, 2).T.copy()
    return Box(*axes.min(axis=1).tolist(), *axes.max(axis=1).tolist())


def bounds_of(ends: Floats) -> tuple[Floats, Floats]:
    """The least x and y of each segment, and the greatest."""
    return np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])
