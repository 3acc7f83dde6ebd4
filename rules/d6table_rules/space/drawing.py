"""Where walls run, whatever their kinds and whether or not their doors are open."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.gaps import GAP, gaps
from d6table_rules.space.grid import Cells
from d6table_rules.space.vectors import Floats, Ints, as_complex, box_around, segments_of

IN_A_GAP = -1


class Drawing:
    """The walls' segments and those that close the gaps between them, in arrays of the same length."""

    def __init__(
        self, lines: Mapping[str, Sequence[Point]], over: "Drawing | None" = None, box: Box | None = None
    ) -> None:
        """Drawn `over` another, these lines replace those with the same ids, and one with no points is rubbed out.

        Given a box, it leaves out the segments that stay well clear of that.
        """
        self.places: dict[str, int] = dict(over.places) if over else {}
        """A number for each wall's id."""
        self.places.update(zip([id for id in lines if id not in self.places], count(len(self.places))))
        drawn = np.fromiter(map(self.places.__getitem__, lines), np.int64)
        ends, line, numbers = segments_of(list(lines.values()))
        if box:
            some = _meeting(_circles_of(ends), box)
            ends, line, numbers = ends.take(some, axis=0), line[some], numbers[some]
        self.ends: Floats = ends
        self.owners: Ints = drawn[line][None].repeat(2, axis=0)
        """Two rows: a segment's wall twice, or the walls on either side of a gap."""
        self.numbers: Ints = numbers
        """Each segment's number in its wall, or `IN_A_GAP`. A wall's segments stand together and in order."""
        if over:
            self._take_in(over, drawn)
        else:
            self._close(*gaps(ends, self.owners[0]))

    def _take_in(self, other: "Drawing", replaced: Ints) -> None:
        """Add the other's walls, but for some. Only the gaps beside this one's are looked for again."""
        is_replaced = np.zeros(len(self.places), np.bool_)
        is_replaced[replaced] = True
        kept = np.flatnonzero(~is_replaced[other.owners].any(axis=0))
        near = other.within(box_around(self.ends).grown(GAP)) if len(self.ends) else kept[:0]
        near = near[~is_replaced[other.owners[0, near]]]
        owners = np.append(self.owners[0], other.owners[0, near])
        closing, sides = gaps(np.concatenate([self.ends, other.ends[near]]), owners)
        is_new = is_replaced[sides].any(axis=0)
        self._add(other.ends.take(kept, axis=0), other.owners.take(kept, axis=1), other.numbers[kept])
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
        return _circles_of(self.ends)

    def meeting(self, box: Box) -> Ints:
        """The segments that may reach into a box."""
        return _meeting(self.circles, box)

    def within(self, box: Box) -> Ints:
        """The same, but for those in gaps."""
        return self.of_walls(self.meeting(box))

    def of_walls(self, segments: Ints) -> Ints:
        return segments.compress(self.numbers[segments] != IN_A_GAP)

    def walls_in(self, box: Box) -> list[str]:
        """The ids of all that may reach into a box."""
        return list(map(self.ids.__getitem__, dict.fromkeys(self.owners[0, self.within(box)].tolist())))


def _circles_of(ends: Floats) -> Floats:
    """Three rows: the x and y of each segment's middle, and half its length."""
    first, second = as_complex(ends).T
    middle = (first + second) / 2
    return np.array([middle.real, middle.imag, abs(second - middle)])


def _meeting(circles: Floats, box: Box) -> Ints:
    (x, y, radius), (left, top, right, bottom) = circles, box
    near = np.flatnonzero(abs(x - (left + right) / 2) - radius <= (right - left) / 2)
    return near.compress(abs(y[near] - (top + bottom) / 2) - radius[near] <= (bottom - top) / 2)
