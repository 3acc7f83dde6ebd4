"""Walls as indexed segments, with their hairline gaps closed."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import shapely

from d6table_rules.model.map import Wall
from d6table_rules.space.boxes import Box
from d6table_rules.space.corners import corners
from d6table_rules.space.grid import Grid, Segment
from d6table_rules.space.vectors import (
    Floats,
    Ints,
    Shapes,
    as_points,
    lines,
    nearest_on,
    norm,
    segments,
    segments_of,
)

# What a segment stops. Each level stops all that those below it do.
OPEN, LOW, SOLID, OPAQUE = range(4)
LEVELS = {"low": LOW, "window": SOLID, "wall": OPAQUE, "door": OPAQUE, "secret-door": OPAQUE}

GAP = 0.05
"""Walls that come nearer than this are joined."""
# The search for gaps ends at either of these. Only walls heaped on one another come near them.
MAX_NEIGHBOURS, MAX_JOINS = 500_000, 40_000
A_CELL, MOST_CELLS = 5, 128
"""For the grid: the segments in a cell on average, and the cells along a side."""


class Barriers:
    """Segments, in arrays of the same length. The walls' own come first, then those that close gaps."""

    def __init__(self, walls: Mapping[str, Wall], beside: "Barriers | None" = None) -> None:
        counts = np.array([len(wall.points) for wall in walls.values()], dtype=np.int64)
        owners = np.repeat(np.arange(len(walls)), counts)
        ends, starts = segments_of(as_points([point for wall in walls.values() for point in wall.points]), owners)
        levels = np.array([OPEN if wall.open else LEVELS[wall.kind] for wall in walls.values()], int)[owners[starts]]
        shapes = lines(ends)
        tree = shapely.STRtree(shapes)
        joins = [_joins(ends, levels, ends, levels, tree)]
        if beside and len(ends):
            near = np.unique(beside.tree.query(_boxes(ends.min(axis=1), ends.max(axis=1)))[1])
            joins.append(_joins(ends, levels, beside.ends, beside.levels, beside.tree))
            joins.append(_joins(beside.ends[near], beside.levels[near], ends, levels, tree))
        self.ends: Floats = np.concatenate([ends, *(each for each, _ in joins)])
        self.levels: Ints = np.concatenate([levels, *(each for _, each in joins)])
        if len(self.ends) > len(ends):
            tree = shapely.STRtree(np.concatenate([shapes, lines(self.ends[len(ends) :])]))
        self.tree: shapely.STRtree = tree

    @cached_property
    def grid(self) -> Grid:
        """Cells hold a few segments each, and a segment is in few cells."""
        points, count = self.ends.reshape(-1, 2), len(self.ends)
        low, high = points.min(axis=0), points.max(axis=0)
        mean_length = norm(self.ends[:, 1] - self.ends[:, 0]).mean()
        cell = max(np.sqrt((high - low).prod() * A_CELL / count), (high - low).max() / MOST_CELLS, mean_length / 2, GAP)
        return Grid(Box(*low.tolist(), *high.tolist()), float(cell), self.segments)

    def segments(self, box: Box | None = None) -> list[Segment]:
        """All but the open doors, or those of them in a box."""
        some = np.sort(self.tree.query(shapely.box(*box.grown(1e-6)), "intersects")) if box else slice(None)
        found = zip(self.ends[some].tolist(), self.levels[some].tolist(), strict=True)
        return [(x0, y0, x1, y1, level) for ((x0, y0), (x1, y1)), level in found if level > OPEN]

    @cached_property
    def corners(self) -> Floats:
        return np.concatenate([corners(self.ends[self.levels >= SOLID]), corners(self.ends[self.levels == LOW])])


def _boxes(low: Floats, high: Floats, margin: float = GAP) -> Shapes:
    """For a tree's query, which looks only at bounds, a diagonal is as good as a box and cheaper."""
    return lines(segments(low - margin, high + margin))


def _joins(
    ends: Floats, levels: Ints, other_ends: Floats, other_levels: Ints, tree: shapely.STRtree
) -> tuple[Floats, Ints]:
    """Segments from these ends to the tree's segments nearby. Each stops what the weaker of its two sides does."""
    points, point_levels = ends.reshape(-1, 2), np.repeat(levels, 2)
    found, pairs = [np.empty((0, 5))], 0
    chunk = MAX_NEIGHBOURS // max(len(other_ends), 1) + 1
    for first in range(0, len(points), chunk):
        some = points[first : first + chunk]
        which, segment = tree.query(_boxes(some, some))
        nearest = nearest_on(other_ends[segment], some[which])
        level, gap = np.minimum(point_levels[first + which], other_levels[segment]), norm(nearest - some[which])
        found.append(np.column_stack([some[which], nearest, level])[(gap > 1e-9) & (gap < GAP) & (level > OPEN)])
        if (pairs := pairs + len(which)) > MAX_NEIGHBOURS:
            break
    joins = np.concatenate(found)[:MAX_JOINS]
    joins = np.unique(joins, axis=0) if len(joins) else joins
    return joins[:, :4].reshape(-1, 2, 2), joins[:, 4].astype(np.int64)
