"""Walls as indexed segments, with their hairline gaps closed."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import shapely

from d6table_rules.model.map import DOORS, Wall
from d6table_rules.space.boxes import Box
from d6table_rules.space.corners import corners
from d6table_rules.space.grid import Grid, Segment
from d6table_rules.space.vectors import (
    Floats,
    Ints,
    Shapes,
    as_complex,
    bounds_of,
    lines,
    nearest_on,
    norm,
    segments,
    segments_of,
)

# What a segment stops. Each level stops all that those below it do.
OPEN, LOW, SOLID, OPAQUE = range(4)
LEVELS = {"low": LOW, "window": SOLID, "wall": OPAQUE, "door": OPAQUE, "secret-door": OPAQUE}
NO_DOOR = -1

GAP = 0.05
"""Walls that come nearer than this are joined."""
# The search for gaps ends at either of these. Only walls heaped on one another come near them.
MAX_NEIGHBOURS, MAX_JOINS = 500_000, 40_000
A_CELL, MOST_CELLS = 5, 128
"""For the grid: the segments in a cell on average, and the cells along a side."""


class Drawing:
    """Segments with all doors shut, in arrays of the same length. The walls' own come first, then those in gaps."""

    def __init__(self, walls: Mapping[str, Wall], beside: "Drawing | None" = None) -> None:
        self.ends, owners, _ = segments_of([wall.points for wall in walls.values()])
        self.levels: Ints = np.array([LEVELS[wall.kind] for wall in walls.values()], int)[owners]
        is_door = np.array([wall.kind in DOORS for wall in walls.values()], bool)[owners]
        self.doors: Ints = np.tile(np.where(is_door, owners, NO_DOOR), (2, 1))
        """Two rows: the doors on either side of a gap, by their places among the walls."""
        self.tree = shapely.STRtree(shapes := lines(self.ends))
        self.beside = len(beside.ends) if beside else 0
        """How many segments it was fitted to."""
        joins = [_joins(self, self)]
        if beside and len(self.ends):
            near = np.unique(beside.tree.query(_boxes(*bounds_of(self.ends)))[1])
            joins += _joins(self, beside), _joins(beside, self, near)
        if len(found := np.concatenate(joins)):
            ends, (levels, *doors) = found[:, :4].reshape(-1, 2, 2), found[:, 4:].T.astype(int)
            self.ends, self.levels = np.concatenate([self.ends, ends]), np.concatenate([self.levels, levels])
            self.doors = np.concatenate([self.doors, doors], axis=1)
            self.tree = shapely.STRtree(np.concatenate([shapes, lines(ends)]))


class Barriers:
    """A drawing of these walls, with their doors as they stand."""

    def __init__(self, walls: Mapping[str, Wall], drawing: Drawing | None = None) -> None:
        self.drawing = drawing = drawing or Drawing(walls)
        is_open = np.array([*(wall.open for wall in walls.values()), False])
        self.ends, self.levels = drawing.ends, np.where(is_open[drawing.doors].any(axis=0), OPEN, drawing.levels)

    @cached_property
    def grid(self) -> Grid:
        """Cells hold a few segments each, and a segment is in few cells."""
        axes, count = self.ends.reshape(-1, 2).T.copy(), len(self.ends)
        low, high = axes.min(axis=1), axes.max(axis=1)
        mean_length = norm(self.ends[:, 1] - self.ends[:, 0]).mean()
        cell = max(np.sqrt((high - low).prod() * A_CELL / count), (high - low).max() / MOST_CELLS, mean_length / 2, GAP)
        return Grid(Box(*low.tolist(), *high.tolist()), float(cell), self.segments)

    def segments(self, box: Box | None = None) -> list[Segment]:
        """All but the open doors, or those of them in a box."""
        some = np.sort(self.drawing.tree.query(shapely.box(*box.grown(1e-6)), "intersects")) if box else slice(None)
        found = zip(self.ends[some].tolist(), self.levels[some].tolist(), strict=True)
        return [(x0, y0, x1, y1, level) for ((x0, y0), (x1, y1)), level in found if level > OPEN]

    @cached_property
    def corners(self) -> Floats:
        return np.concatenate([corners(self.ends[self.levels >= SOLID]), corners(self.ends[self.levels == LOW])])


def _boxes(low: Floats, high: Floats, margin: float = GAP) -> Shapes:
    """For a tree's query, which looks only at bounds, a diagonal is as good as a box and cheaper."""
    return lines(segments(low - margin, high + margin))


def _joins(drawing: Drawing, other: Drawing, some: Ints | slice = slice(None)) -> Floats:
    """Segments from the ends of some of a drawing's to the other's nearby. Each stops what its weaker side does.

    A row has the two ends, the level, and the door on either side.
    """
    points, levels, doors = drawing.ends[some].reshape(-1, 2), drawing.levels[some], drawing.doors[0, some]
    boxes, pairs, count = _boxes(points, points), [np.empty((2, 0), int)], 0
    chunk = MAX_NEIGHBOURS // max(len(other.ends), 1) + 1
    for first in range(0, len(points), chunk):
        pairs.append(other.tree.query(boxes[first : first + chunk]) + np.array([[first], [0]]))
        if (count := count + pairs[-1].shape[1]) > MAX_NEIGHBOURS:
            break
    point, segment = np.concatenate(pairs, axis=1)
    # Most pairs are a segment and one of its own ends.
    places, (starts, ends) = as_complex(points)[point], as_complex(other.ends).T
    if not len(apart := np.flatnonzero((places != starts[segment]) & (places != ends[segment]))):
        return np.empty((0, 7))
    point, segment = point[apart], segment[apart]
    nearest = nearest_on(other.ends[segment], points[point])
    level, gap = np.minimum(levels[point // 2], other.levels[segment]), norm(nearest - points[point])
    joins = np.column_stack([points[point], nearest, level, doors[point // 2], other.doors[0, segment]])
    joins = joins[(gap > 1e-9) & (gap < GAP)][:MAX_JOINS]
    return np.array(sorted(set(map(tuple, joins.tolist())))).reshape(-1, 7)
