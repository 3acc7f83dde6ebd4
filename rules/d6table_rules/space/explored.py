"""Ground as square cells, in blocks of 32 by 32. A block's cells are the bits of one number, row by row."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d6table_rules.model.map import TILE_PIXELS, Picture, Point
from d6table_rules.model.sight import BLOCK

BLOCK_BYTES = BLOCK * BLOCK // 8
Blocks = Mapping[str, int]
"""By "column,row"."""
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def as_text(bits: int) -> str:
    return b64encode(bits.to_bytes(BLOCK_BYTES, "big")).decode()


def as_bits(text: str) -> int:
    return int.from_bytes(b64decode(text), "big")


def counting(counts: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The pairs (i, j) for each j below `counts[i]`, as two arrays."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) - (np.cumsum(counts) - counts)[which]


def blocks_inside(ring: Floats, cell: float, size: Point) -> Blocks:
    """The cells of the map whose centres are inside a polygon."""
    corners = ring / cell - 0.5
    limit = np.ceil(np.array(size) / cell - 0.5)
    low = np.clip(corners.min(axis=0), 0, limit).astype(int) // BLOCK * BLOCK
    columns, rows = (np.clip(corners.max(axis=0) + 1, 0, limit).astype(int) // BLOCK + 1) * BLOCK - low
    (x0, y0), (x1, y1) = corners.T, np.roll(corners, -1, axis=0).T
    first, last = (np.clip(np.ceil(y), 0, limit[1]).astype(int) for y in (np.minimum(y0, y1), np.maximum(y0, y1)))
    edge, step = counting(last - first)
    row = first[edge] + step
    crossing = x0[edge] + (row - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    column = np.clip(np.ceil(crossing), low[0], min(limit[0], low[0] + columns)).astype(int)
    # Reading the cells row by row, each crossing turns outside to inside or back.
    turns = np.sort((row - low[1]) * columns + column - low[0])
    runs = np.diff(turns, prepend=0, append=rows * columns)
    mask = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(rows, columns)
    return _blocks_of(mask, *low // BLOCK)


def _blocks_of(mask: Mask, left: int = 0, top: int = 0) -> Blocks:
    rows, columns = (side // BLOCK for side in mask.shape)
    packed = np.packbits(mask).view(np.uint32).reshape(rows, BLOCK, columns).transpose(0, 2, 1).copy()
    return {
        f"{left + column},{top + row}": int.from_bytes(packed[row, column].tobytes(), "big")
        for row, column in np.argwhere(packed.any(axis=2)).tolist()
    }


def _cells(blocks: Blocks) -> Iterator[tuple[int, int, Mask]]:
    """Each block's first column and row, and its cells."""
    for key, bits in blocks.items():
        column, row = map(int, key.split(","))
        cells = np.unpackbits(np.frombuffer(bits.to_bytes(BLOCK_BYTES, "big"), np.uint8))
        yield column * BLOCK, row * BLOCK, cells.view(np.bool_).reshape(BLOCK, BLOCK)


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


def _blank(cell: float, size: Point) -> Mask:
    return np.zeros([(int(side / cell) // BLOCK + 1) * BLOCK for side in size[::-1]], np.bool_)


class Explored:
    """All the ground that has been seen."""

    def __init__(self, blocks: Blocks, cell: float, size: Point) -> None:
        self.cell, self.size, self.cells = cell, size, _blank(cell, size)
        for column, row, cells in _cells(blocks):
            if row < self.cells.shape[0] and column < self.cells.shape[1]:
                self.cells[row : row + BLOCK, column : column + BLOCK] = cells
        # A point that was seen may lie in a cell whose centre was not.
        wide = np.pad(self.cells, 1)
        wide = wide[:-2] | wide[1:-1] | wide[2:]
        self._near = wide[:, :-2] | wide[:, 1:-1] | wide[:, 2:]

    def _look_up(self, mask: Mask, points: Floats) -> Mask:
        column, row = np.clip(points // self.cell, 0, np.array(mask.shape[::-1]) - 1).astype(int).T
        found: Mask = mask[row, column] & ((points >= 0) & (points <= self.size)).all(axis=1)
        return found

    def holds_lines(self, starts: Floats, ends: Floats) -> Mask:
        """For each line, whether all of it is within a cell of ground that has been seen."""
        steps = (np.hypot(*(ends - starts).T) / self.cell).astype(int) + 1
        line, step = counting(steps + 1)
        points = starts[line] + (ends - starts)[line] * (step / steps[line])[:, None]
        held: Mask = np.bincount(line[~self._look_up(self._near, points)], minlength=len(starts)) == 0
        return held

    def holds_line(self, start: Point, end: Point) -> bool:
        return bool(self.holds_lines(np.array([start], float), np.array([end], float))[0])

    def in_cells_of(self, cell: float) -> Blocks:
        """The same ground in cells of another size."""
        shape = _blank(cell, self.size).shape
        centres = (np.indices(shape).reshape(2, -1).T[:, ::-1] + 0.5) * cell
        return _blocks_of(self._look_up(self.cells, centres).reshape(shape))
