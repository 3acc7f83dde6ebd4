"""Finding the hairline gaps between walls, which count as closed."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from d6table_rules.space.vectors import Floats, Ints, as_complex, bounds_of, nearest_on, norm, ranges

GAP = 0.0505
"""Walls within 5 cm of each other are joined. The half millimetre keeps rounding from deciding a gap of just 5 cm."""
# The search ends at either of these. Only walls heaped on one another come near them.
MAX_NEIGHBOURS, MAX_GAPS = 1_000_000, 40_000
AT_ONCE = 50_000


def gaps(ends: Floats, owners: Ints) -> tuple[Floats, Ints]:
    """Segments from the ends of these to others nearby, and in two rows the owners of what lies on either side."""
    points = ends.reshape(-1, 2)
    found: set[tuple[float, ...]] = set()
    places, (firsts, seconds) = as_complex(points), as_complex(ends).T
    for point, segment in _neighbours(ends) if len(ends) else ():
        # Most pairs are a segment and one of its own ends.
        place = places[point]
        if not len(apart := ((place != firsts[segment]) & (place != seconds[segment])).nonzero()[0]):
            continue
        point, segment = point[apart], segment[apart]
        starts = points.take(point, axis=0)
        nearest = nearest_on(ends.take(segment, axis=0), starts)
        width = norm(nearest - starts)
        if len(some := ((width > 1e-9) & (width < GAP)).nonzero()[0][: MAX_GAPS - len(found)]):
            rows = np.column_stack([starts[some], nearest[some], owners[point[some] // 2], owners[segment[some]]])
            found.update(map(tuple, rows.tolist()))
    rows = np.array(sorted(found)).reshape(-1, 6)
    return rows[:, :4].reshape(-1, 2, 2), rows[:, 4:].T.astype(np.int64)


def _neighbours(ends: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Pairs of an end and a segment that it may be near, in batches. Segment n has the ends 2n and 2n + 1.

    The map is cut into strips about as tall as a segment, which are laid end to end. Once the ends are sorted along
    those, the ones beside a segment are a run in each strip that it crosses.
    """
    (x, y), (low, high) = ends.reshape(-1, 2).T, bounds_of(ends)
    (left, top), (right, bottom) = (low - GAP).T, (high + GAP).T
    height, length = (bottom - top).sum() / len(ends), right.max() - left.min() + 1
    along = np.floor(y / height) * length + x
    order = along.argsort()
    along = along[order]
    segment, strip = ranges(np.floor(top / height).astype(np.int64), np.floor(bottom / height).astype(np.int64) + 1)
    first, end = along.searchsorted(strip * length + left[segment]), along.searchsorted(strip * length + right[segment])
    counted = (end - first).cumsum()
    cuts = counted.searchsorted(np.arange(0, min(counted[-1], MAX_NEIGHBOURS) + AT_ONCE, AT_ONCE), side="right")
    for start, stop in pairwise(cuts.tolist()):
        run, place = ranges(first[start:stop], end[start:stop])
        yield order[place], segment[start:stop][run]
