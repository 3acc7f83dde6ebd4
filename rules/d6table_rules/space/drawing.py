"""Where walls run, whatever their kinds and whether or not their doors are open."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.gaps import GAP, gaps
from d6table_rules.space.grid import Cells
from d6table_rules.space.vectors import Floats, Ints, bounds_of, box_around, norm, segments_of

IN_A_GAP = -1


class Drawing:
    """The walls' segments and those that close the gaps between them, in arrays of the same length."""

    def __init__(self, lines: Mapping[str, Sequence[Point]], over: "Drawing | None" = None) -> None:
        """Drawn `over` another, these lines replace those with the same ids. One with no points is rubbed out."""
        self.places: dict[str, int] = dict(over.places) if over else {}
        """A number for each wall's id."""
        self.places.update(zip([id for id in lines if id not in self.places], count(len(self.places))))
        drawn = np.fromiter(map(self.places.__getitem__, lines), np.int64)
        ends, line, numbers = segments_of(list(lines.values()))
        self.ends: Floats = ends
        self.owners: Ints = drawn[line][None].repeat(2, axis=0)
        """Two rows: a segment's wall twice, or the walls on either side of a gap."""
        self.numbers: Ints = numbers
        """Each segment's number in its wall, or `IN_A_GAP`. A wall's segments stand together and in order."""
        if not over:
            self._close(*gaps(ends, self.owners[0]))
            return
        is_drawn = np.zeros(len(self.places), np.bool_)
        is_drawn[drawn] = True
        kept = np.flatnonzero(~is_drawn[over.owners].any(axis=0))
        near = over.within(box_around(ends).grown(GAP)) if len(ends) else kept[:0]
        near = near[~is_drawn[over.owners[0, near]]]
        closing, sides = gaps(np.concatenate([ends, over.ends[near]]), np.append(self.owners[0], over.owners[0, near]))
        is_new = is_drawn[sides].any(axis=0)
        self._add(over.ends.take(kept, axis=0), over.owners.take(kept, axis=1), over.numbers[kept])
        self._close(closing[is_new], sides[:, is_new])

    def _add(self, ends: Floats, owners: Ints, numbers: Ints) -> None:
        self.ends, self.numbers = np.concatenate([self.ends, ends]), np.concatenate([self.numbers, numbers])
        self.owners = np.concatenate([self.owners, owners], axis=1)

    def _close(self, ends: Floats, sides: Ints) -> None:
        if len(ends):
            self._add(ends, sides, np.full(len(ends), IN_A_GAP))

    @cached_property
    def ids(self) -> list[str]:
        return list(self.places)

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.ends)

    @cached_property
    def circles(self) -> Floats:
        """Three rows: the x and y of each segment's middle, and half its length."""
        middle = (self.ends[:, 0] + self.ends[:, 1]) / 2
        return np.array([middle[:, 0], middle[:, 1], norm(self.ends[:, 1] - middle)])

    @cached_property
    def _bounds(self) -> Floats:
        return np.concatenate([each.T for each in bounds_of(self.ends)]).copy()

    def meeting(self, box: Box) -> Ints:
        """The segments whose bounds meet a box."""
        left, top, right, bottom = self._bounds
        return np.flatnonzero((right >= box.left) & (left <= box.right) & (bottom >= box.top) & (top <= box.bottom))

    def within(self, box: Box) -> Ints:
        """The same, but for those in gaps."""
        return self.of_walls(self.meeting(box))

    def of_walls(self, segments: Ints) -> Ints:
        return segments.compress(self.numbers[segments] != IN_A_GAP)

    def walls_in(self, box: Box) -> list[str]:
        """The ids of all that may reach into a box."""
        return list(map(self.ids.__getitem__, dict.fromkeys(self.owners[0, self.within(box)].tolist())))
