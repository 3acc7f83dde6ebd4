"""Finding the segments near one line or point. In plain Python, since one call to numpy costs more than that."""

from collections.abc import Callable, Iterable, Iterator
from math import dist, floor

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box

Segment = tuple[float, float, float, float, int]
"""The x and y of one end and of the other, and its level."""
TOUCHING = 1e-9


class Grid:
    """Square cells over a box. Each is filled when it is first looked at."""

    def __init__(self, box: Box, cell: float, segments_in: Callable[[Box], list[Segment]]) -> None:
        self.box, self.cell, self._segments_in = box, cell, segments_in
        self.columns, self.rows = int((box.right - box.left) / cell) + 1, int((box.bottom - box.top) / cell) + 1
        self._cells: list[list[Segment] | None] = [None] * (self.columns * self.rows)

    def along(self, a: Point, b: Point, margin: float = 0) -> Iterator[list[Segment]]:
        """The cells within a margin of a line, roughly in order from `a`. A segment may be in several."""
        left, top, cell, rows, cells = self.box.left, self.box.top, self.cell, self.rows, self._cells
        x0, y0, x1, y1 = (a[0] - left) / cell, (a[1] - top) / cell, (b[0] - left) / cell, (b[1] - top) / cell
        margin = margin / cell + 1e-6
        if backwards := x0 > x1:
            x0, y0, x1, y1 = x1, y1, x0, y0
        slope, upwards = (y1 - y0) / (x1 - x0) if x1 > x0 else 0, a[1] > b[1]
        columns = range(max(floor(x0 - margin), 0), min(floor(x1 + margin) + 1, self.columns))
        for column in reversed(columns) if backwards else columns:
            enters = y0 if column - margin <= x0 else y0 + slope * (column - margin - x0)
            leaves = y1 if column + 1 + margin >= x1 else y0 + slope * (column + 1 + margin - x0)
            low, high = (enters - margin, leaves + margin) if enters < leaves else (leaves - margin, enters + margin)
            some = range(int(low) if low > 0 else 0, floor(high) + 1 if high < rows else rows)
            for row in reversed(some) if upwards else some:
                if (segments := cells[column * rows + row]) is None:
                    x, y = left + column * cell, top + row * cell
                    segments = cells[column * rows + row] = self._segments_in(Box(x, y, x + cell, y + cell))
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
