"""Ground as square cells, in blocks of 32 by 32. A block's cells are the bits of one number, row by row."""

from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import product
from math import ceil, dist

import numpy as np

from d6table_rules.model.map import TILE_PIXELS, Picture, Point
from d6table_rules.model.sight import BLOCK
from d6table_rules.space.boxes import Box
from d6table_rules.space.points import clamped
from d6table_rules.space.vectors import Bools, Floats, following, ranges

BLOCK_BYTES = BLOCK * BLOCK // 8
BLANK = bytes(BLOCK_BYTES)
Blocks = Mapping[str, int]
"""By "column,row"."""


def as_text(bits: int) -> str:
    return b2a_base64(bits.to_bytes(BLOCK_BYTES, "big"), newline=False).decode()


def as_bits(text: str) -> int:
    return int.from_bytes(a2b_base64(text), "big")


def blocks_inside(ring: Floats, cell: float, size: Point) -> Blocks:
    """The cells of the map whose centres are inside a polygon."""
    x, y = corners = np.ascontiguousarray(ring.T) / cell - 0.5
    width, height = limits = [ceil(side / cell - 0.5) for side in size]
    (left, top), (right, bottom) = (
        [int(min(max(each, 0), limit)) // BLOCK * BLOCK for each, limit in zip(bound.tolist(), limits, strict=True)]
        for bound in (corners.min(axis=1), corners.max(axis=1) + 1)
    )
    columns, rows = right + BLOCK - left, bottom + BLOCK - top
    first = np.minimum(np.maximum(np.ceil(y), 0), height).astype(np.int64)
    last, rise = following(first), following(y) - y
    slope = (following(x) - x) / np.where(rise, rise, 1)
    edge, row = ranges(np.minimum(first, last), np.maximum(first, last))
    crossing = x[edge] + (row - y[edge]) * slope[edge]
    column = np.minimum(np.maximum(np.ceil(crossing), left), min(width, left + columns))
    # Reading the cells row by row, each crossing turns outside to inside or back.
    turns = np.concatenate([[0, rows * columns], (row - top) * columns + column - left]).astype(np.int32)
    turns.sort()
    inside = np.zeros(len(turns) - 1, np.bool_)
    inside[1::2] = True
    return _blocks_of(inside.repeat(turns[1:] - turns[:-1]).reshape(rows, columns), left // BLOCK, top // BLOCK)


def _blocks_of(mask: Bools, left: int = 0, top: int = 0) -> Blocks:
    rows, columns = (side // BLOCK for side in mask.shape)
    packed = np.packbits(mask).view(np.uint32).reshape(rows, BLOCK, columns).transpose(0, 2, 1).tobytes()
    places = product(range(top, top + rows), range(left, left + columns))
    return {
        f"{column},{row}": int.from_bytes(block, "big")
        for start, (row, column) in zip(range(0, len(packed), BLOCK_BYTES), places, strict=True)
        if (block := packed[start : start + BLOCK_BYTES]) != BLANK
    }


def tiles_under(blocks: Blocks, cell: float, size: Point, picture: Picture) -> set[str]:
    """The picture's tiles that hold the centre of one of these cells."""
    across = cell * picture.width / size[0] / TILE_PIXELS
    down = cell * picture.height / size[1] / TILE_PIXELS
    found = {tile for key, bits in blocks.items() for tile, cells in _tiles(key, across, down) if bits & cells}
    return found & picture.tiles.keys()


@lru_cache(maxsize=1_024)
def _tiles(key: str, across: float, down: float) -> list[tuple[str, int]]:
    """Each tile under a block, with the cells that are on it."""
    left, top = (int(each) * BLOCK for each in key.split(","))
    bands = product(_bands(left, across, 1), _bands(top, down, BLOCK))
    return [(f"{column},{row}", in_a_row * row_ends) for (column, in_a_row), (row, row_ends) in bands]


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
    """The ground that has been seen. Given a box, it holds good only there, and is quicker to make."""

    def __init__(self, text_of: Callable[[str], str | None], cell: float, size: Point, box: Box | None = None) -> None:
        """`text_of` gives a block as it is stored."""
        self.cell, self.size = cell, size
        box = box.grown(cell) if box else Box(0, 0, *size)
        (left, top), (right, bottom) = (
            [int(each / cell) // BLOCK for each in clamped(corner, size)] for corner in (box[:2], box[2:])
        )
        rows, columns = range(top, bottom + 1), range(left, right + 1)
        texts = [text_of(f"{column},{row}") for row in rows for column in columns]
        packed = b"".join([a2b_base64(text) if text else BLANK for text in texts])
        by_row = np.frombuffer(packed, np.uint32).reshape(len(rows), -1, BLOCK).transpose(0, 2, 1).copy()
        self.cells = np.unpackbits(by_row.view(np.uint8)).view(np.bool_).reshape(len(rows) * BLOCK, -1)
        """Those in the box's blocks."""
        # A point that was seen may lie in a cell whose centre was not.
        wide = np.zeros([side + 2 for side in self.cells.shape], np.bool_)
        wide[1:-1, 1:-1] = self.cells
        wide = wide[:-2] | wide[1:-1] | wide[2:]
        self._near = np.zeros([count * BLOCK for count in _in_blocks(cell, size)], np.bool_)
        window = self._near[top * BLOCK : rows.stop * BLOCK, left * BLOCK : columns.stop * BLOCK]
        window[:] = wide[:, :-2] | wide[:, 1:-1] | wide[:, 2:]
        self._in_turn, self._columns = self._near.ravel().data, self._near.shape[1]

    def _look_up(self, mask: Bools, x: Floats, y: Floats) -> Bools:
        """The points are in cells, and on the map."""
        found: Bools = mask.ravel().take(y.astype(np.intp) * mask.shape[1] + x.astype(np.intp), mode="clip")
        return found

    def holds(self, x: Floats, y: Floats) -> Bools:
        """Which points on the map are within a cell of ground that has been seen."""
        return self._look_up(self._near, x / self.cell, y / self.cell)

    def holds_line(self, start: Point, end: Point) -> bool:
        steps = ceil(dist(start, end) / self.cell)
        x, y, cells, columns = start[0] / self.cell, start[1] / self.cell, self._in_turn, self._columns
        dx, dy = (end[0] / self.cell - x) / (steps or 1), (end[1] / self.cell - y) / (steps or 1)
        # A loop is quicker than numpy for all but long lines.
        return all(cells[int(y + dy * step) * columns + int(x + dx * step)] for step in range(steps + 1))

    def in_cells_of(self, cell: float) -> Blocks:
        """The same ground in cells of another size."""
        shape = [count * BLOCK for count in _in_blocks(cell, self.size)]
        y, x = (np.indices(shape) + 0.5) * cell
        on_the_map = (x <= self.size[0]) & (y <= self.size[1])
        return _blocks_of(self._look_up(self.cells, x / self.cell, y / self.cell) & on_the_map)
