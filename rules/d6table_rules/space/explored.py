"""Ground as square cells, in blocks of 32 by 32. A block's cells are the bits of one number, row by row."""

from binascii import a2b_base64, b2a_base64
from collections.abc import Mapping
from functools import lru_cache
from math import ceil, dist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d6table_rules.model.map import TILE_PIXELS, Picture, Point
from d6table_rules.model.sight import BLOCK
from d6table_rules.space.vectors import following

BLOCK_BYTES = BLOCK * BLOCK // 8
Blocks = Mapping[str, int]
"""By "column,row"."""
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def as_text(bits: int) -> str:
    return b2a_base64(bits.to_bytes(BLOCK_BYTES, "big"), newline=False).decode()


def as_bits(text: str) -> int:
    return int.from_bytes(a2b_base64(text), "big")


def counting(counts: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The pairs (i, j) for each j below `counts[i]`, as two arrays."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) - (np.cumsum(counts) - counts)[which]


def blocks_inside(ring: Floats, cell: float, size: Point) -> Blocks:
    """The cells of the map whose centres are inside a polygon."""
    corners = np.ascontiguousarray(ring.T) / cell - 0.5
    width, height = limits = [ceil(side / cell - 0.5) for side in size]
    (left, top), (right, bottom) = (
        [int(min(max(each, 0), limit)) // BLOCK * BLOCK for each, limit in zip(bound.tolist(), limits, strict=True)]
        for bound in (corners.min(axis=1), corners.max(axis=1) + 1)
    )
    columns, rows = right + BLOCK - left, bottom + BLOCK - top
    x, y = corners
    next_row = np.minimum(np.maximum(np.ceil(y), 0), height).astype(int)
    edge, step = counting(abs(following(next_row) - next_row))
    row = np.minimum(next_row, following(next_row))[edge] + step
    crossing = x[edge] + (row - y[edge]) * (following(x) - x)[edge] / (following(y) - y)[edge]
    column = np.minimum(np.maximum(np.ceil(crossing), left), min(width, left + columns)).astype(int)
    # Reading the cells row by row, each crossing turns outside to inside or back.
    turns = np.concatenate([[0], np.sort((row - top) * columns + column - left), [rows * columns]])
    mask = np.repeat(np.arange(len(turns) - 1) & 1 == 1, turns[1:] - turns[:-1]).reshape(rows, columns)
    return _blocks_of(mask, left // BLOCK, top // BLOCK)


def _blocks_of(mask: Mask, left: int = 0, top: int = 0) -> Blocks:
    rows, columns = (side // BLOCK for side in mask.shape)
    packed = np.packbits(mask).view(np.uint32).reshape(rows, BLOCK, columns).transpose(0, 2, 1).copy()
    return {
        f"{left + column},{top + row}": int.from_bytes(packed[row, column].tobytes(), "big")
        for row, column in np.argwhere(packed.any(axis=2)).tolist()
    }


def tiles_under(blocks: Blocks, cell: float, size: Point, picture: Picture) -> set[str]:
    """The picture's tiles that hold the centre of one of these cells."""
    across = cell * picture.width / size[0] / TILE_PIXELS
    down = cell * picture.height / size[1] / TILE_PIXELS
    found = set()
    for key, bits in blocks.items():
        left, top = (int(each) * BLOCK for each in key.split(","))
        for column, in_a_row in _bands(left, across, 1):
            for row, row_ends in _bands(top, down, BLOCK):
                if bits & in_a_row * row_ends:
                    found.add(f"{column},{row}")
    return found & picture.tiles.keys()


@lru_cache(maxsize=1_024)
def _bands(first: int, tiles_a_cell: float, stride: int) -> list[tuple[int, int]]:
    """Along one side of a block: each tile, with a bit for each cell on it. The bits are `stride` apart."""
    bands: dict[int, int] = {}
    for index in range(BLOCK):
        tile = int((first + index + 0.5) * tiles_a_cell)
        bands[tile] = bands.get(tile, 0) | 1 << (BLOCK - 1 - index) * stride
    return list(bands.items())


def _in_blocks(cell: float, size: Point) -> list[int]:
    """The map's rows and columns."""
    return [int(side / cell) // BLOCK + 1 for side in size[::-1]]


class Explored:
    """All the ground that has been seen."""

    def __init__(self, blocks: Blocks, cell: float, size: Point) -> None:
        self.cell, self.size = cell, size
        rows, columns = _in_blocks(cell, size)
        blank, found = bytes(BLOCK_BYTES), {key: bits.to_bytes(BLOCK_BYTES, "big") for key, bits in blocks.items()}
        packed = b"".join(found.get(f"{column},{row}", blank) for row in range(rows) for column in range(columns))
        by_row = np.frombuffer(packed, np.uint32).reshape(rows, columns, BLOCK).transpose(0, 2, 1).copy()
        self.cells = np.unpackbits(by_row.view(np.uint8)).view(np.bool_).reshape(rows * BLOCK, -1)
        # A point that was seen may lie in a cell whose centre was not.
        wide = np.zeros((rows * BLOCK + 2, columns * BLOCK + 2), np.bool_)
        wide[1:-1, 1:-1] = self.cells
        wide = wide[:-2] | wide[1:-1] | wide[2:]
        self._near = wide[:, :-2] | wide[:, 1:-1] | wide[:, 2:]

    def _look_up(self, mask: Mask, x: Floats, y: Floats) -> Mask:
        """The points are in cells, and on the map."""
        found: Mask = mask.ravel().take(y.astype(np.intp) * mask.shape[1] + x.astype(np.intp), mode="clip")
        return found

    def holds(self, points: Floats) -> Mask:
        """Which points on the map are within a cell of ground that has been seen."""
        return self._look_up(self._near, points[..., 0] / self.cell, points[..., 1] / self.cell)

    def holds_line(self, start: Point, end: Point) -> bool:
        steps = int(dist(start, end) / self.cell) + 1
        x, y, cells, columns = start[0] / self.cell, start[1] / self.cell, self._near.ravel().data, self._near.shape[1]
        dx, dy = (end[0] / self.cell - x) / steps, (end[1] / self.cell - y) / steps
        # A loop is quicker than numpy for all but long lines, and most that fail do so early.
        return all(cells[int(y + dy * step) * columns + int(x + dx * step)] for step in range(steps + 1))

    def in_cells_of(self, cell: float) -> Blocks:
        """The same ground in cells of another size."""
        shape = [count * BLOCK for count in _in_blocks(cell, self.size)]
        y, x = (np.indices(shape) + 0.5) * cell
        on_the_map = (x <= self.size[0]) & (y <= self.size[1])
        return _blocks_of(self._look_up(self.cells, x / self.cell, y / self.cell) & on_the_map)
