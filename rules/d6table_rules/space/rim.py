"""The rim of a view: the nearest segment in every direction from the origin.

Directions are whole numbers of ticks, so two segments with a common end leave no angle between them. Points are complex
numbers. A segment's nearness (one over its distance) in the direction `u` is `(line * u).real`, which makes the
nearest a maximum.
"""

from typing import NamedTuple

import numpy as np

from d6table_rules.space.vectors import Bools, Complexes, Floats, Ints, following, preceding, ranges

CIRCLE = 1 << 32
HALF, QUARTER = CIRCLE // 2, CIRCLE // 4
TICK = 2 * np.pi / CIRCLE
SECTORS = 1024
"""For the rough test of what is hidden."""
SECTOR_EDGES = np.arange(SECTORS + 1) * (CIRCLE // SECTORS)
PER_RADIAN = SECTORS / (2 * np.pi)
DOUBLINGS = np.log2(np.arange(1, SECTORS + 2)).astype(np.int64)
"""By a count of sectors less one: the largest n for which 2**n is no more than the count."""


class Spans(NamedTuple):
    """Segments as seen from the origin, each running from `start` to `end` as the angle grows."""

    start: Ints
    end: Ints
    line: Complexes


class Rim:
    """Spans in order round the circle, each of which starts where the last ends."""

    def __init__(self, start: Ints, line: Complexes, rays: Complexes) -> None:
        self.spans = Spans(start, following(start), line)
        self.rays = np.array([rays, following(rays)])
        """The directions of the spans' starts in one row, and of their ends in another."""
        self.depths: Floats = 1 / (line * self.rays).real
        """The distances in those directions."""

    def holds(self, points: Complexes) -> Bools:
        return (self.spans.line[self._span_at(points)] * points).real < 1

    def _span_at(self, points: Complexes) -> Ints:
        """The last span runs on past zero, where it is -1."""
        return self.spans.start.searchsorted(_ticks(points), side="right") - 1

    def parts_inside(self, ends: Complexes, margin: float) -> tuple[Ints, Floats, Floats]:
        """Pieces of segments whose ends are in two rows: the segment of each, and the fractions of it at its ends.

        Each span makes a triangle with the origin, and a segment is cut to the triangles in its own directions. They
        reach a margin beyond the rim.
        """
        line, spans = self.spans.line, self._span_at(ends)
        first, last = np.where((ends[0].conj() * ends[1]).imag >= 0, spans, spans[::-1])
        segment, span = ranges(first, last + 1 + (last < first) * len(line))
        span[span >= len(line)] -= len(line)

        # Each of these is how far inside one side of its triangle the two ends of a segment are.
        ends = ends.take(segment, axis=1)
        within = (1 + margin * abs(line))[span] - (line[span] * ends).real
        (keep,) = (np.maximum(within[0], within[1]) >= 0).nonzero()
        beside = (self.rays.conj().take(span[keep], axis=1)[:, None] * ends.take(keep, axis=1)).imag
        sides = np.array([within.take(keep, axis=1), beside[0], -beside[1]])
        at_start, at_end = sides[:, 0], sides[:, 1]
        share = np.divide(at_start, at_start - at_end, out=np.zeros(at_start.shape), where=at_start != at_end)
        start = np.where(at_start < 0, np.where(at_end < 0, 2, share), 0).max(axis=0)
        end = np.where(at_end < 0, share, 1).min(axis=0)
        (some,) = (start < end).nonzero()
        return segment[keep[some]], start[some], end[some]

    def may_hold(self, x: Floats, y: Floats, radius: Floats, least: Floats) -> Bools:
        """Which circles may reach inside. `least` is the distance to the nearest point of each."""
        # No less than the angle from the middle of a circle to its side.
        half = np.minimum(radius / np.maximum(least, 1e-9), 3.14) * PER_RADIAN
        middle = np.arctan2(y, x) * PER_RADIAN + SECTORS
        first, last = (middle - half).astype(np.int64), (middle + half).astype(np.int64)
        # Two runs of the same length, one from each end, cover the sectors between.
        doublings = DOUBLINGS[last - first]
        start, deepest = doublings * (2 * SECTORS), self._deepest(doublings.max(initial=0) + 1)
        limit: Floats = np.maximum(deepest[start + first], deepest[start + last + 1 - (1 << doublings)])
        return least <= limit

    def _deepest(self, rows: int) -> Floats:
        """Row n holds the greatest depth in the 2**n sectors from each one on, for two turns of the circle."""
        # The last span comes first as well.
        depths, span = np.maximum(*self.depths), self.spans.start.searchsorted(SECTOR_EDGES)
        depths = np.concatenate([depths[-1:], depths])
        table = np.zeros((rows, 2 * SECTORS))
        table[0].reshape(2, -1)[:] = np.maximum(np.maximum.reduceat(depths, span)[:-1], depths[span[1:]])
        for row in range(rows - 1):
            np.maximum(table[row, : -(1 << row)], table[row, 1 << row :], out=table[row + 1, : -(1 << row)])
        return table.ravel()


def spans_of(ends: Complexes) -> Spans:
    """The segments' two ends are in two rows. Those that are seen edge on are left out."""
    ticks, far = _ticks(ends), abs(ends)
    turn = _wrapped(ticks[1] - ticks[0])
    if not (keep := _wrapped(turn, HALF) * far[0] * far[1]).all():
        return spans_of(ends[:, keep != 0])
    back = _direction(-ticks)
    line = (back[1] / far[0] - back[0] / far[1]) * (1j / np.sin(turn * TICK))
    start, end = np.where(turn < HALF, ticks, ticks[::-1])
    return Spans(start, end, line)


def nearest(*some: Spans) -> tuple[Rim, list[Spans]]:
    """The nearest span in each wedge between two ends, and any parts of others that cross ahead of those."""
    starts, ends, lines = zip(*some, strict=True)
    ticks, line = np.concatenate(starts + ends), np.concatenate(lines)
    order = ticks.argsort()
    ticks, places = ticks[order], np.empty_like(order)
    is_last = ticks != following(ticks)
    cuts, places[order] = ticks[is_last], is_last.cumsum() - is_last
    first, last = places.reshape(2, -1)
    count, rays = len(cuts), _direction(cuts)

    # Each span is tried in every wedge that it covers.
    span, wedge = ranges(first, last + (last < first) * count)
    wedge[wedge >= count] -= count
    line = line[span]
    left, right = (line * rays[wedge]).real, (line * following(rays)[wedge]).real
    best = _largest(left + right, wedge, count)

    winners = line[best]
    (changes,) = (winners != preceding(winners)).nonzero()
    rim = Rim(cuts[changes], winners[changes], rays[changes])
    at_left = left > (left[best] * (1 + 1e-6))[wedge]
    if not len(ahead := (at_left | (right > (right[best] * (1 + 1e-6))[wedge])).nonzero()[0]):
        return rim, []
    wedge, line, at_left = wedge[ahead], line[ahead], at_left[ahead]
    start, end = cuts[wedge], following(cuts)[wedge]
    offset = _wrapped(QUARTER - _ticks(line - winners[wedge]) - start, HALF)
    crossing, inside = _wrapped(start + offset), (offset > 0) & (offset < _wrapped(end - start))
    parts = Spans(np.where(at_left, start, crossing)[inside], np.where(at_left, crossing, end)[inside], line[inside])
    return rim, [parts] if len(parts.line) else []


def _largest(values: Floats, groups: Ints, count: int) -> Ints:
    """For each group, the index of its largest value. Of values that are as good as equal, the last wins."""
    top = np.zeros(count)
    np.maximum.at(top, groups, values)
    (winners,) = (values >= (top * (1 - 1e-7))[groups]).nonzero()
    index = np.zeros(count, dtype=np.int64)
    np.maximum.at(index, groups[winners], winners)
    return index


def _direction(ticks: Ints) -> Complexes:
    rays: Complexes = np.exp(ticks * (TICK * 1j))
    return rays


def _ticks(vectors: Complexes) -> Ints:
    return _wrapped(np.rint(np.arctan2(vectors.imag, vectors.real) / TICK).astype(np.int64))


def _wrapped(ticks: Ints, period: int = CIRCLE) -> Ints:
    """The remainder by a power of two, which is quicker found so than by dividing."""
    return ticks & (period - 1)
