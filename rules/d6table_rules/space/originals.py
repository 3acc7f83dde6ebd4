"""Making a layout from an earlier one, since a command seldom changes more than a few walls."""

from collections.abc import Mapping

from d6table_rules.model.map import Wall
from d6table_rules.space.barriers import OPEN, Barriers, level_of
from d6table_rules.space.caches import Cache
from d6table_rules.space.changes import changed_ids
from d6table_rules.space.drawing import Drawing
from d6table_rules.space.layout import Layout
from d6table_rules.space.points import Path

MOST_REDRAWN = 64
"""When more walls than this have been added, moved or removed, all are drawn afresh."""


class Original:
    """Walls that have been indexed from scratch. The layouts of similar walls are made by changing this index."""

    def __init__(self, walls: Mapping[str, Wall]) -> None:
        drawing = Drawing({id: wall.points for id, wall in walls.items()})
        self.walls = walls
        self.barriers = Barriers(drawing, {id: level_of(wall.kind, wall.open) for id, wall in walls.items()})

    def changed_to(self, walls: Mapping[str, Wall]) -> Layout | None:
        """The layout of these walls, or None if they differ too much from its own."""
        changes = {id: walls.get(id) for id in changed_ids(self.walls, walls)}
        if found := _layouts.get(key := (self.barriers, frozenset(changes.items()))):
            return found
        if not (drawing := self._redrawn({id: wall.points if wall else () for id, wall in changes.items()})):
            return None
        levels = {id: level_of(wall.kind, wall.open) if wall else OPEN for id, wall in changes.items()}
        return _layouts.put(key, Layout(Barriers(drawing, levels, over=self.barriers)))

    def _redrawn(self, points: Mapping[str, Path]) -> Drawing | None:
        """Opening a door draws nothing again."""
        lines = {id: line for id, line in points.items() if id not in self.walls or self.walls[id].points != line}
        if not lines:
            return self.barriers.drawing
        if len(lines) > MOST_REDRAWN:
            return None
        key = self.barriers, frozenset(lines.items())
        return _drawings.get(key) or _drawings.put(key, Drawing(lines, over=self.barriers.drawing))


# Weights are in segments, as in `layouts.py`.
_originals: Cache[Original] = Cache(100_000, lambda original: len(original.barriers.levels) + 100)
_drawings: Cache[Drawing] = Cache(100_000, lambda drawing: len(drawing.ends) + 100)
_layouts: Cache[Layout] = Cache(200_000, lambda layout: layout.segments + 300)


def layout_of(walls: Mapping[str, Wall]) -> Layout:
    """A map is told from others by its first wall. A wrong guess costs only time."""
    first = (id := next(iter(walls), ""), walls[id].points[:2] if walls else ())
    original = _originals.get(first)
    while not (found := original and original.changed_to(walls)):
        original = _originals.put(first, Original(walls))
    return found
