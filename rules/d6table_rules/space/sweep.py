"""What can be seen from a point: the nearest segment in every direction.

Directions are whole numbers of ticks, so two segments with a common end leave no angle between them. Points are complex
numbers. A segment's nearness (one over its distance) in the direction `u` is `(line * u).real`, which makes the
nearest a maximum.
"""

from typing import NamedTuple

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.points import Size
from d6table_rules.space.vectors import Complexes, Floats, Ints, as_complex, following, norm, preceding

CIRCLE = 1 << 32
HALF, QUARTER = CIRCLE // 2, CIRCLE // 4
TICK = 2 * np.pi / CIRCLE
SECTORS = 1024
"""For the rough test of what is hidden already."""
SECTOR_EDGES = np.arange(SECTORS + 1) * (CIRCLE // SECTORS)
FIRST_BATCH = 160
MAX_BATCH = 768
MAX_REFINEMENTS = 12


class Spans(NamedTuple):
    """Segments as seen from the origin, each running from `start` to `end` as the angle grows."""

    start: Ints
    end: Ints
    line: Complexes


def sweep(ends: Floats, extents: Floats, viewer: Point, size: Size) -> Floats:
    """The outline of what the viewer sees. `extents` is from `extents_of(ends)`.

    The nearest segments are taken first. On most maps they hide all the rest, which then cost almost nothing.
    """
    origin, segments = complex(*viewer), as_complex(ends)
    x, y, radius = extents[0] - origin.real, extents[1] - origin.imag, extents[2]
    least = np.sqrt(x * x + y * y) - radius
    taken, waiting = _split(np.arange(len(ends)), least, batch := FIRST_BATCH)
    rim, ahead = _nearest(_spans(np.concatenate([_border(viewer, size), segments[taken]]) - origin))
    while len(waiting):
        depths = np.maximum(*_corners(rim)[1])
        waiting = waiting[least[waiting] <= depths.max()]
        if len(waiting):
            gap, reach = np.maximum(least[waiting], 1e-9), radius[waiting]
            # No less than the angle from the middle of the segment to either end.
            half = np.minimum(reach / gap, np.pi)
            waiting = waiting[gap <= _deepest(rim, depths, np.arctan2(y[waiting], x[waiting]) - half, 2 * half)]
        if len(waiting):
            taken, waiting = _split(waiting, least[waiting], batch := min(batch * 2, MAX_BATCH))
            rim, ahead = _nearest(_together(rim, *ahead, _spans(segments[taken] - origin)))
    for _ in range(MAX_REFINEMENTS):
        if ahead:
            rim, ahead = _nearest(_together(rim, *ahead))
    rays, depths = _corners(rim)
    ring = (rays * depths).T.ravel()
    ring = ring[abs(ring - preceding(ring)) > 1e-5] + origin
    return ring.view(np.float64).reshape(-1, 2)


def extents_of(ends: Floats) -> Floats:
    """Three rows: the x and y of each segment's middle, and half its length."""
    middle = (ends[:, 0] + ends[:, 1]) / 2
    return np.array([middle[:, 0], middle[:, 1], norm(ends[:, 1] - middle)])


def _split(segments: Ints, distances: Floats, count: int) -> tuple[Ints, Ints]:
    """The nearest few, and the rest."""
    if len(segments) > count:
        segments = segments[np.argpartition(distances, count)]
    return segments[:count], segments[count:]


def _border(viewer: Point, size: Size) -> Complexes:
    """The map's edges, moved out if need be to have the viewer inside them."""
    (left, right), (top, bottom) = (
        (min(0, at - 1e-3), max(side, at + 1e-3)) for at, side in zip(viewer, size, strict=True)
    )
    a, b, c, d = complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)
    return np.array([(a, b), (b, c), (c, d), (d, a)])


def _direction(ticks: Ints) -> Complexes:
    rays: Complexes = np.exp(ticks * (TICK * 1j))
    return rays


def _ticks(vectors: Complexes) -> Ints:
    return _wrapped(np.rint(np.arctan2(vectors.imag, vectors.real) / TICK).astype(np.int64))


def _wrapped(ticks: Ints, period: int = CIRCLE) -> Ints:
    """The remainder by a power of two, which is quicker found so than by dividing."""
    return ticks & (period - 1)


def _together(*spans: Spans) -> Spans:
    return Spans._make(map(np.concatenate, zip(*spans, strict=True)))


def _spans(ends: Complexes) -> Spans:
    """Segments that are seen edge on are left out."""
    ticks, far = _ticks(ends.T), abs(ends.T)
    turn = _wrapped(ticks[1] - ticks[0])
    keep = (_wrapped(turn, HALF) != 0) & (far[0] > 0) & (far[1] > 0)
    if not keep.all():
        return _spans(ends[keep])
    back = _direction(-ticks)
    line = (back[1] / far[0] - back[0] / far[1]) * (1j / np.sin(turn * TICK))
    start, end = np.where(turn < HALF, ticks, ticks[::-1])
    return Spans(start, end, line)


def _corners(rim: Spans) -> tuple[Complexes, Floats]:
    """The directions and distances of the spans' ends, with the starts in one row and the ends in another."""
    rays = _direction(rim.start)
    rays = np.array([rays, following(rays)])
    return rays, 1 / (rim.line * rays).real


def _nearest(spans: Spans) -> tuple[Spans, list[Spans]]:
    """The nearest span in each wedge, in order round the circle, and any parts of others that cross ahead of those."""
    ticks = np.concatenate([spans.start, spans.end])
    order = np.argsort(ticks)
    ticks, places = ticks[order], np.empty_like(order)
    is_new = ticks != following(ticks)
    cuts, places[order] = ticks[is_new], np.cumsum(is_new) - is_new
    first, last = places.reshape(2, -1)
    count = len(cuts)

    # Each span is tried in every wedge between two cuts that it covers.
    widths = (last - first) % count
    wedge = np.repeat(first + widths - np.cumsum(widths), widths)
    wedge += np.arange(len(wedge))
    wedge[wedge >= count] -= count
    line, rays = np.repeat(spans.line, widths), _direction(cuts)
    left, right = (line * rays[wedge]).real, (line * following(rays)[wedge]).real
    best = _largest(left + right, wedge, count)

    lines = line[best]
    changes = np.flatnonzero(lines != preceding(lines))
    rim = Spans(starts := cuts[changes], following(starts), lines[changes])
    at_left = left > (left[best] * (1 + 1e-6))[wedge]
    if not len(ahead := np.flatnonzero(at_left | (right > (right[best] * (1 + 1e-6))[wedge]))):
        return rim, []
    wedge, line, at_left = wedge[ahead], line[ahead], at_left[ahead]
    start, end = cuts[wedge], following(cuts)[wedge]
    offset = _wrapped(QUARTER - _ticks(line - lines[wedge]) - start, HALF)
    crossing, inside = _wrapped(start + offset), (offset > 0) & (offset < _wrapped(end - start))
    parts = np.where(at_left, start, crossing), np.where(at_left, crossing, end), line
    return rim, [Spans._make(each[inside] for each in parts)] if inside.any() else []


def _largest(values: Floats, groups: Ints, count: int) -> Ints:
    """For each group, the index of its largest value. Of values that are as good as equal, the last wins."""
    top = np.zeros(count)
    np.maximum.at(top, groups, values)
    winners = np.flatnonzero(values >= (top * (1 - 1e-7))[groups])
    index = np.zeros(count, dtype=np.int64)
    np.maximum.at(index, groups[winners], winners)
    return index


def _deepest(rim: Spans, depths: Floats, start: Floats, width: Floats) -> Floats:
    """For each range of angles, a distance that nothing seen within it exceeds."""
    # The last span runs on past zero, so it comes first as well.
    depths, span = np.concatenate([depths[-1:], depths]), np.searchsorted(rim.start, SECTOR_EDGES)
    sectors = np.maximum(np.maximum.reduceat(depths, span)[:-1], depths[span[1:]])
    per_radian = SECTORS / (2 * np.pi)
    row = np.frexp(width * per_radian + 2)[1]
    # Row n holds the deepest of the 2**n sectors from each one on.
    table = [sectors]
    for doubling in range(row.max()):
        shift = (1 << doubling) % SECTORS
        table.append(np.maximum(table[-1], np.concatenate([table[-1][shift:], table[-1][:shift]])))
    first = _wrapped(np.floor(start * per_radian).astype(np.int64), SECTORS)
    deepest: Floats = np.concatenate(table)[row * SECTORS + first]
    return deepest
