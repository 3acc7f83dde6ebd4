"""A rough route among very many walls, by flooding a lattice of points from both ends.

A set of points is one large number with a bit for each, row by row, so a step of the flood is a few shifts.
"""

from collections.abc import Callable
from itertools import chain, product

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.vectors import Bools, Floats, ranges

SPACING, MOST_ALONG_A_SIDE = 0.25, 800
OFFSETS = 0.4938, 0.5506
"""Of the first point from the corner, in spacings. They keep the points off walls that were drawn on a grid."""
PLANES = 8
"""A flood remembers the step that reached each point as a remainder, which is enough to find the way back."""
AT_ONCE = 500
OCTAGON = 1.15
"""How much longer than its true length a way may count on the lattice."""


class Lattice:
    """Each point is linked to the next across and the next down, unless a segment lies between."""

    def __init__(self, ends: Floats, box: Box, holds: Callable[[Floats, Floats], Bools] | None) -> None:
        width, height = box.right - box.left, box.bottom - box.top
        self.spacing = max(SPACING, max(width, height) / MOST_ALONG_A_SIDE)
        self.origin = np.array(box[:2]) + np.array(OFFSETS) * self.spacing
        self.columns, self.rows = max(int(width / self.spacing), 1), max(int(height / self.spacing), 1)
        across, down = np.ones((2, self.rows, self.columns), bool)
        across[:, -1] = down[-1] = False
        ends = (ends - self.origin) / self.spacing
        for first in range(0, len(ends), AT_ONCE):
            _cut(across, ends[first : first + AT_ONCE])
            _cut(down.T, ends[first : first + AT_ONCE, :, ::-1])
        if holds:
            y, x = np.indices((self.rows, self.columns), sparse=True)
            held = holds(x * self.spacing + self.origin[0], y * self.spacing + self.origin[1])
            across[:, :-1] &= held[:, :-1] & held[:, 1:]
            down[:-1] &= held[:-1] & held[1:]
        self.is_shut_in = False
        """An end of the last route sought has no way out, so a larger box would not help."""
        self._links = across.tobytes(), down.tobytes()
        self._across, self._down = (_as_bits(each) for each in (across, down))

    def route(self, a: Point, b: Point, is_clear: Callable[[Point, Point], bool], limit: float) -> list[Point] | None:
        floods = [Flood(self, self._beside(end, is_clear)) for end in (a, b)]
        while not (met := floods[0].reached & floods[1].reached):
            flood = min(floods, key=lambda each: each.steps)
            if not flood.spread():
                self.is_shut_in = not flood.reached & self._border()
                return None
            if (floods[0].steps + floods[1].steps - 4) * self.spacing > limit * OCTAGON:
                return None
        there, back = (each.way_back(met.bit_length() - 1) for each in floods)
        return [a, *map(self._point, [*reversed(there), *back[1:]]), b]

    def _border(self) -> int:
        points = np.ones((self.rows, self.columns), bool)
        points[1:-1, 1:-1] = False
        return _as_bits(points)

    def _point(self, index: int) -> Point:
        (x, y), (row, column) = self.origin.tolist(), divmod(index, self.columns)
        return round(x + column * self.spacing, 5), round(y + row * self.spacing, 5)

    def _beside(self, point: Point, is_clear: Callable[[Point, Point], bool]) -> int:
        left, top = ((point - self.origin) // self.spacing).astype(int).tolist()
        columns, rows = (
            range(max(first - 1, 0), min(first + 3, count)) for first, count in ((left, self.columns), (top, self.rows))
        )
        around = (row * self.columns + column for row, column in product(rows, columns))
        return sum(1 << each for each in around if is_clear(point, self._point(each)))

    def step(self, points: int, axis: int) -> int:
        """The points that are one link from these, across or down."""
        links, shift = (self._down, self.columns) if axis else (self._across, 1)
        return (points & links) << shift | (points >> shift) & links

    def linked(self, index: int, axis: int) -> list[int]:
        """The same for one point."""
        links, shift = self._links[axis], self.columns if axis else 1
        return [index + shift] * links[index] + [index - shift] * (index >= shift and links[index - shift])


class Flood:
    """Every second step may be diagonal, so that it spreads as an octagon, which is nearly a circle."""

    def __init__(self, lattice: Lattice, start: int) -> None:
        self.lattice, self.steps = lattice, 0
        self.reached = self.front = start
        self.planes = [start] + [0] * (PLANES - 1)

    def spread(self) -> bool:
        step, self.steps = self.lattice.step, self.steps + 1
        across, down = step(self.front, 0), step(self.front, 1)
        reached = self.reached | across | down
        if self.steps % 2:
            reached |= step(across, 1) | step(down, 0)
        self.front, self.reached = reached ^ self.reached, reached
        self.planes[self.steps % PLANES] |= self.front
        return bool(self.front)

    def way_back(self, index: int) -> list[int]:
        """Link by link, from a point of the front to the start."""
        linked, size = self.lattice.linked, self.lattice.rows * self.lattice.columns // 8 + 1
        planes = [each.to_bytes(size, "little") for each in self.planes]

        def came_at(step: int, point: int) -> int:
            return planes[step % PLANES][point >> 3] >> (point & 7) & 1

        way, latest = [index], next(step for step in range(self.steps, -1, -1) if came_at(step, index))
        for step in reversed(range(latest)):
            moves = [(axis, each) for axis in (0, 1) for each in linked(way[-1], axis)]
            straight = ([each] for _, each in moves if came_at(step, each))
            diagonal = ([by, each] for axis, by in moves for each in linked(by, 1 - axis) if came_at(step, each))
            way += next(chain(straight, diagonal))
        return way


def _cut(links: Bools, ends: Floats) -> None:
    """Cut the links along the rows wherever one of these segments crosses a row."""
    (x0, y0), (x1, y1) = ends.transpose(1, 2, 0)
    first = np.ceil(np.minimum(y0, y1)).clip(0, len(links)).astype(int)
    last = np.floor(np.maximum(y0, y1)).clip(-1, len(links) - 1).astype(int)
    segment, row = ranges(first, np.where(y0 == y1, first, np.maximum(last + 1, first)))
    column = np.floor(x0[segment] + (row - y0[segment]) * (x1 - x0)[segment] / (y1 - y0)[segment]).astype(int)
    inside = (column >= 0) & (column < links.shape[1])
    links[row[inside], column[inside]] = False


def _as_bits(points: Bools) -> int:
    return int.from_bytes(np.packbits(points, bitorder="little").tobytes(), "little")
