"""What can be seen from a point: the nearest segment in every direction.

Directions are whole numbers of ticks, so two segments with a common end leave no angle between them. A segment's
nearness (one over its distance) in the direction `u` is `dot(line, u)`, which makes the nearest a maximum.
"""

from typing import NamedTuple

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.points import Size
from d6table_rules.space.vectors import Floats, Ints, cross, dot, norm

CIRCLE = 1 << 32
TICK = 2 * np.pi / CIRCLE
SECTORS = 1024
"""For the rough test of what is hidden already."""
FIRST_BATCH = 160
MAX_BATCH = 768
MAX_REFINEMENTS = 12


class Spans(NamedTuple):
    """Segments as seen from the origin, each running from `start` to `end` as the angle grows."""

    start: Ints
    end: Ints
    line: Floats


def sweep(ends: Floats, extents: Floats, viewer: Point, size: Size) -> Floats:
    """The outline of what the viewer sees. `extents` is from `extents_of(ends)`.

    The nearest segments are taken first. On most maps they hide all the rest, which then cost almost nothing.
    """
    origin = np.array(viewer, dtype=np.float64)
    x, y, radius = extents[0] - origin[0], extents[1] - origin[1], extents[2]
    centre = np.sqrt(x * x + y * y)
    least = centre - radius
    rim = _spans(_border(viewer, size) - origin)
    waiting, batch = np.arange(len(ends)), FIRST_BATCH
    while True:
        order = np.argpartition(least[waiting], batch) if len(waiting) > batch else np.arange(len(waiting))
        taken, waiting = waiting[order[:batch]], waiting[order[batch:]]
        rim = _nearest(Spans._make(map(np.concatenate, zip(rim, _spans(ends[taken] - origin), strict=True))))
        rays = _direction(np.column_stack([rim.start, rim.end]))
        depths = 1 / dot(rim.line[:, None], rays)
        waiting = waiting[least[waiting] <= depths.max()]
        if not len(waiting):
            return _without_repeats((rays * depths[..., None]).reshape(-1, 2)) + origin
        middle = np.arctan2(y[waiting], x[waiting])
        half = np.where(least[waiting] > 0, np.arcsin(radius[waiting] / np.maximum(centre, radius)[waiting]), np.pi)
        waiting = waiting[least[waiting] <= _deepest(rim, depths.max(axis=1), middle - half, middle + half)]
        batch = min(batch * 2, MAX_BATCH)


def extents_of(ends: Floats) -> Floats:
    """Three rows: the x and y of each segment's middle, and half its length."""
    middle = ends.mean(axis=1)
    return np.array([middle[:, 0], middle[:, 1], norm(ends[:, 1] - middle)])


def _border(viewer: Point, size: Size) -> Floats:
    """The map's edges, moved out if need be to have the viewer inside them."""
    (left, right), (top, bottom) = (
        (min(0, at - 1e-3), max(side, at + 1e-3)) for at, side in zip(viewer, size, strict=True)
    )
    a, b, c, d = (left, top), (right, top), (right, bottom), (left, bottom)
    return np.array([(a, b), (b, c), (c, d), (d, a)], dtype=np.float64)


def _direction(ticks: Ints) -> Floats:
    rays = np.empty((*ticks.shape, 2))
    angles = ticks * TICK
    rays[..., 0], rays[..., 1] = np.cos(angles), np.sin(angles)
    return rays


def _ticks(vectors: Floats) -> Ints:
    return np.rint(np.arctan2(vectors[..., 1], vectors[..., 0]) / TICK).astype(np.int64) % CIRCLE


def _spans(ends: Floats) -> Spans:
    """Segments that are seen edge on are left out."""
    ticks, far = _ticks(ends), norm(ends)
    turn = (ticks[:, 1] - ticks[:, 0]) % CIRCLE
    keep = (turn % (CIRCLE // 2) != 0) & (far.min(axis=1) > 0)
    ticks, rays = ticks[keep], _direction(ticks[keep])
    a, b = rays[:, 0], rays[:, 1]
    slope = (b / far[keep, :1] - a / far[keep, 1:]) / cross(a, b)[:, None]
    forwards = turn[keep] < CIRCLE // 2
    start, end = np.where(forwards, ticks.T, ticks.T[::-1])
    return Spans(start, end, slope[:, ::-1] * (1, -1))


def _runs(first: Ints, count: Ints, modulus: int) -> tuple[Ints, Ints]:
    """Every number of several runs round a circle, and the run that each belongs to."""
    run = np.repeat(np.arange(len(first)), count)
    return (np.arange(len(run)) + (first + count - np.cumsum(count))[run]) % modulus, run


def _nearest(spans: Spans) -> Spans:
    """The parts of these spans that no other hides, in order round the circle."""
    cuts = np.unique(np.concatenate([spans.start, spans.end]))
    for _ in range(MAX_REFINEMENTS):
        count = len(cuts)
        first, last = np.searchsorted(cuts, spans.start), np.searchsorted(cuts, spans.end)
        wedge, span = _runs(first, (last - first) % count, count)
        rays, line = _direction(np.append(cuts, cuts[0])), spans.line.take(span, axis=0)
        left, right = dot(line, rays.take(wedge, axis=0)), dot(line, rays.take(wedge + 1, axis=0))
        best, starts = span[_largest(left + right, wedge, count)], cuts
        # Where another span is nearer at one side of a wedge, the two cross inside it, and it is cut there.
        ahead = (left > (dot(spans.line[best], rays[:-1]) * (1 + 1e-6))[wedge]) | (
            right > (dot(spans.line[best], rays[1:]) * (1 + 1e-6))[wedge]
        )
        if not ahead.any():
            break
        wedge = wedge[ahead]
        difference = line[ahead] - spans.line[best[wedge]]
        crossing = cuts[wedge] + (_ticks(difference) + CIRCLE // 4 - cuts[wedge]) % (CIRCLE // 2)
        if len(cuts := np.union1d(cuts, crossing % CIRCLE)) == count:
            break
    changes = np.flatnonzero(best != np.concatenate([best[-1:], best[:-1]]))
    starts, best = starts[changes], best[changes]
    return Spans(starts, np.append(starts[1:], starts[0]), spans.line[best])


def _largest(values: Floats, groups: Ints, count: int) -> Ints:
    """For each group, the index of its largest value. Of values that are as good as equal, the last wins."""
    top = np.zeros(count)
    np.maximum.at(top, groups, values)
    winners = np.flatnonzero(values >= top[groups] * (1 - 1e-7))
    index = np.zeros(count, dtype=np.int64)
    np.maximum.at(index, groups[winners], winners)
    return index


def _deepest(rim: Spans, depths: Floats, start: Floats, end: Floats) -> Floats:
    """For each range of angles, a distance that nothing seen within it exceeds."""
    size = CIRCLE // SECTORS
    first = rim.start // size
    sector, span = _runs(first, (rim.end // size - first) % SECTORS + 1, SECTORS)
    # Row n holds the deepest of the 2**n sectors from each one on.
    table = np.zeros((SECTORS.bit_length() + 1, SECTORS))
    np.maximum.at(table[0], sector, depths[span])
    for row in range(1, len(table)):
        shift = (1 << (row - 1)) % SECTORS
        table[row] = np.maximum(table[row - 1], np.concatenate([table[row - 1, shift:], table[row - 1, :shift]]))
    low, high = (np.floor(angle / (TICK * size)).astype(np.int64) for angle in (start, end))
    return table[np.frexp(high - low)[1], low % SECTORS]


def _without_repeats(ring: Floats) -> Floats:
    return ring[norm(ring - np.concatenate([ring[-1:], ring[:-1]])) > 1e-5]
