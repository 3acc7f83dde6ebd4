"""Finding the segments near one line or point. In plain Python, since one call to numpy costs more than that."""

from collections.abc import Iterable, Iterator
from math import dist, floor, sqrt

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.vectors import Floats, Ints, box_around, norm, ranges

Segment = tuple[float, float, float, float, float]
"""The x and y of one end and of the other, and its level."""
TOUCHING = 1e-9
UPRIGHT = 1e-100
"""Stands for the width of a segment that has none. It is less than any distance to the side of a cell."""
A_CELL, MOST_CELLS, SMALLEST_CELL = 5, 128, 0.05
"""The segments in a cell on average, the cells along a side, and the metres across one."""


class Cells:
    """Squares over some segments, numbered column by column. Each holds a few segments, and a segment is in few."""

    def __init__(self, ends: Floats) -> None:
        self.left, self.top, right, bottom = box_around(ends) if len(ends) else (0.0, 0.0, 0.0, 0.0)
        width, height, count = right - self.left, bottom - self.top, len(ends) or 1
        half_a_segment = float(norm(ends[:, 1] - ends[:, 0]).sum()) / count / 2
        least = max(half_a_segment, max(width, height) / MOST_CELLS, SMALLEST_CELL)
        self.side: float = max(sqrt(width * height * A_CELL / count), least)
        self.columns, self.rows = int(width / self.side) + 1, int(height / self.side) + 1
        segment, cell = self._crossed((ends - (self.left, self.top)) / self.side)
        # numpy sorts 16 bits much faster than more.
        self.segments: Ints = segment[cell.astype(np.uint16).argsort(kind="stable")]
        """Those of each cell in turn."""
        self.starts: list[int] = [0, *np.bincount(cell, minlength=self.columns * self.rows).cumsum().tolist()]

    def _crossed(self, ends: Floats) -> tuple[Ints, Ints]:
        """Each segment with each cell that it crosses. The ends are measured in cells."""
        x0, y0, x1, y1 = ends.reshape(-1, 4).T
        segment, column = ranges(np.minimum(x0, x1).astype(np.int64), np.maximum(x0, x1).astype(np.int64) + 1)
        across = np.where(x0 == x1, UPRIGHT, x1 - x0)[segment]
        shares = np.minimum(np.maximum((column + np.array([[0], [1]]) - x0[segment]) / across, 0), 1)
        rows = np.minimum((y0[segment] + shares * (y1 - y0)[segment]).astype(np.int64), self.rows - 1)
        piece, row = ranges(np.minimum(*rows), np.maximum(*rows) + 1)
        return segment[piece], column[piece] * self.rows + row


class Grid:
    """Cells as lists of segments, each made when it is first looked at. Segments of level 0 are left out."""

    def __init__(self, cells: Cells, ends: Floats, levels: Ints) -> None:
        self._shape = cells.left, cells.top, cells.side, cells.columns, cells.rows
        self._starts = cells.starts
        self._table = np.column_stack([ends.reshape(-1, 4), levels]).take(cells.segments, axis=0)
        self._cells: list[list[Segment] | None] = [None] * (cells.columns * cells.rows)

    def _filled(self, cell: int) -> list[Segment]:
        rows = self._table[self._starts[cell] : self._starts[cell + 1]].tolist()
        self._cells[cell] = segments = [tuple(each) for each in rows if each[4]]
        return segments

    def along(self, a: Point, b: Point, margin: float = 0) -> Iterator[list[Segment]]:
        """The cells within a margin of a line, roughly in order from `a`. A segment may be in several."""
        (left, top, side, columns, rows), cells = self._shape, self._cells
        x0, y0, x1, y1 = (a[0] - left) / side, (a[1] - top) / side, (b[0] - left) / side, (b[1] - top) / side
        margin = margin / side + 1e-6
        if backwards := x0 > x1:
            x0, y0, x1, y1 = x1, y1, x0, y0
        slope, upwards = (y1 - y0) / (x1 - x0) if x1 > x0 else 0.0, a[1] > b[1]
        first, last = floor(x0 - margin), floor(x1 + margin)
        first, last = first if first > 0 else 0, last if last < columns else columns - 1
        for column in range(last, first - 1, -1) if backwards else range(first, last + 1):
            before, beyond = column - margin, column + margin + 1.0
            enters = y0 if before <= x0 else y0 + slope * (before - x0)
            leaves = y1 if beyond >= x1 else y0 + slope * (beyond - x0)
            if enters > leaves:
                enters, leaves = leaves, enters
            low, high, start = floor(enters - margin), floor(leaves + margin), column * rows
            low, high = start + low if low > 0 else start, start + (high if high < rows else rows - 1)
            for cell in range(high, low - 1, -1) if upwards else range(low, high + 1):
                if (segments := cells[cell]) is None:
                    segments = self._filled(cell)
                if segments:
                    yield segments


def touched(cells: Iterable[list[Segment]], a: Point, b: Point, level: int) -> Iterator[tuple[float, Segment]]:
    """The segments of this level or above that a line touches, each with how far along. One may come twice."""
    (x, y), whole = a, dist(a, b)
    dx, dy = ((b[0] - x) / whole, (b[1] - y) / whole) if whole else (1.0, 0.0)
    right, left = dx * y - dy * x + TOUCHING, dx * y - dy * x - TOUCHING
    for segments in cells:
        for segment in segments:
            x0, y0, x1, y1, its_level = segment
            side0, side1 = dx * y0 - dy * x0, dx * y1 - dy * x1
            if (side0 > right and side1 > right) or (side0 < left and side1 < left) or its_level < level:
                continue
            first, last = dx * (x0 - x) + dy * (y0 - y), dx * (x1 - x) + dy * (y1 - y)
            if not left <= side1 <= right:
                first = last = first + (last - first) * max((side0 - right + TOUCHING) / (side0 - side1), 0)
            elif not left <= side0 <= right:
                first = last
            elif first > last:
                first, last = last, first
            if last >= -TOUCHING and first <= whole + TOUCHING:
                yield min(max(first, 0), whole), segment


def distance_to(segment: Segment, point: Point) -> float:
    x0, y0, x1, y1, _ = segment
    dx, dy = x1 - x0, y1 - y0
    share = ((point[0] - x0) * dx + (point[1] - y0) * dy) / (dx * dx + dy * dy or 1)
    return dist(point, (x0, y0) if share <= 0 else (x1, y1) if share >= 1 else (x0 + dx * share, y0 + dy * share))
