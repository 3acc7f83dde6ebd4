"""The places along a path from which more can be seen than from its ends, such as a doorway that it passes."""

from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.points import rounded
from d6table_rules.space.vectors import Bools, Floats, as_complex, as_points, box_around, norm

STRIDE, MOST_STATIONS = 0.3, 512
"""A look to each side is taken every stride, or less often on a very long path."""
DEPTH = 4.0
"""How far to the side those looks go."""
NARROWEST = 2
"""The strides in a row that must show something new."""
AT_ONCE = 32


class Opening(NamedTuple):
    at: Point
    """On the path."""
    shows: Point


def stations(path: Sequence[Point]) -> tuple[Floats, Floats]:
    """Evenly spaced points along a path, without its ends, and the direction of travel at each."""
    points = as_points(path)
    legs = points[1:] - points[:-1]
    lengths = norm(legs)
    reached = lengths.cumsum()
    stride = max(STRIDE, reached[-1] / MOST_STATIONS)
    metres = np.arange(stride, reached[-1] - stride / 2, stride)
    leg = reached.searchsorted(metres)
    ahead = legs[leg] / lengths[leg, None]
    return points[leg + 1] - ahead * (reached[leg] - metres)[:, None], ahead


def side_glances(walls_in: Callable[[Box], Floats], places: Floats, ahead: Floats) -> Floats:
    """For each place, the farthest points in view to its two sides."""
    depths = np.full((len(places), 2), DEPTH)
    for first in range(0, len(places), AT_ONCE):
        some = slice(first, first + AT_ONCE)
        # As the walker has them: how far ahead each end of each wall is, and how far to the side.
        ends = as_complex(walls_in(box_around(places[some]).grown(DEPTH))).T[:, None]
        start, end = (ends - as_complex(places[some])[:, None]) * as_complex(ahead[some]).conj()[:, None]
        place, _ = abreast = ((start.real * end.real <= 0) & (start.real != end.real)).nonzero()
        start, end = start[abreast], end[abreast]
        aside = (start.imag * end.real - end.imag * start.real) / (end.real - start.real)
        np.minimum.at(depths.ravel(), 2 * (first + place) + (aside > 0), abs(aside))
    glances: Floats = places[:, None] + (ahead[:, ::-1] * (1, -1))[:, None] * (depths * (0.95, -0.95))[..., None]
    return glances


def widest(places: Floats, glances: Floats, new: Bools, most: int) -> list[Opening]:
    """In the path's order. `new` marks the side glances that show something."""
    runs = []
    for side, marks in enumerate(new.T.tolist()):
        start = 0
        for is_new, run in groupby(marks):
            count = len(list(run))
            if is_new and count >= NARROWEST:
                runs.append((count, start + (count - 1) // 2, side))
            start += count
    chosen = sorted(run[1:] for run in nlargest(most, runs, key=itemgetter(0)))
    return [Opening(rounded(places[middle]), rounded(glances[middle, side])) for middle, side in chosen]
