"""What each segment of some walls stops."""

from collections.abc import Mapping

import numpy as np

from d6table_rules.model.map import WallKind
from d6table_rules.space.drawing import Drawing
from d6table_rules.space.vectors import Ints

# Each level stops all that those below it do.
OPEN, LOW, SOLID, OPAQUE = range(4)
LEVELS = {"low": LOW, "window": SOLID, "wall": OPAQUE, "door": OPAQUE, "secret-door": OPAQUE}


def level_of(kind: WallKind, is_open: bool) -> int:
    return OPEN if is_open else LEVELS[kind]


class Barriers:
    """A drawing, and a level for each of its segments. One in a gap stops what its weaker side does."""

    def __init__(self, drawing: Drawing, levels: Mapping[str, int], over: "Barriers | None" = None) -> None:
        """Walls that are not in `levels` keep those that they have in `over`."""
        self.drawing, self._by_wall = drawing, np.zeros(len(drawing.places), np.int8)
        if over:
            self._by_wall[: len(over._by_wall)] = over._by_wall
        self._by_wall[list(map(drawing.places.__getitem__, levels))] = list(levels.values())
        self.levels: Ints = np.minimum(*self._by_wall[drawing.owners])
