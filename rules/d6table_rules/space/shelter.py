"""How much of a body's width is hidden from a point."""

from collections.abc import Iterable, Mapping, Sequence
from math import dist, inf
from typing import NamedTuple

from d6table_rules.model.map import Point
from d6table_rules.space.grid import Segment

Interval = tuple[float, float]
SLIVER = 1e-4
"""Metres of a body that are too few to be seen."""


class Shelter(NamedTuple):
    quarters: int
    """The hidden share to the nearest quarter. It is 4 only when nothing is in view."""
    behind: str | None
    """The object without which some of the target would be in view, if none is."""
    low: bool
    """A low wall lies between the two, near the target."""

    @property
    def visible(self) -> bool:
        return self.quarters < 4


class Silhouette:
    """A body's width, square to the line of sight. Shadows on it are intervals of metres from its centre."""

    def __init__(self, viewer: Point, centre: Point, width: float) -> None:
        self.viewer, self.half, self.distance = viewer, max(width / 2, SLIVER), dist(viewer, centre)
        self.ahead = (centre[0] - viewer[0]) / self.distance, (centre[1] - viewer[1]) / self.distance

    def _locate(self, point: Sequence[float]) -> tuple[float, float]:
        """How far ahead of the viewer a point is, and how far to the side."""
        x, y = point[0] - self.viewer[0], point[1] - self.viewer[1]
        return x * self.ahead[0] + y * self.ahead[1], y * self.ahead[0] - x * self.ahead[1]

    def wall_shadows(self, segments: Iterable[Segment], level: int) -> list[Interval]:
        """Those that fall on the width, from the segments of this level."""
        (x, y), (dx, dy), distance, half = self.viewer, self.ahead, self.distance, self.half
        middle, shadows = y * dx - x * dy, []
        for x0, y0, x1, y1, its_level in segments:
            near_side, far_side = y0 * dx - x0 * dy - middle, y1 * dx - x1 * dy - middle
            if (near_side > half and far_side > half) or (near_side < -half and far_side < -half) or its_level < level:
                continue
            near, far = (x0 - x) * dx + (y0 - y) * dy, (x1 - x) * dx + (y1 - y) * dy
            if near > far:
                near, near_side, far, far_side = far, far_side, near, near_side
            if far <= 1e-9 or near > distance:
                continue
            slope = (far_side - near_side) / (far - near) if far > near else 0
            if near < 1e-9:
                near, near_side = 1e-9, near_side + slope * (1e-9 - near)
            if far > distance:
                far, far_side = distance, near_side + slope * (distance - near)
                # The wall runs through the width. Nobody sticks out on its other side.
                if abs(far_side) < half:
                    shadows.append((far_side, inf) if far_side > 0 else (-inf, far_side))
            one, other = near_side * distance / near, far_side * distance / far
            low, high = (one, other) if one < other else (other, one)
            if low < half and high > -half:
                shadows.append((low, high))
        return shadows

    def object_shadows(self, objects: Mapping[str, tuple[Point, float]]) -> dict[str, Interval]:
        """Nearest to the body first. One that the viewer stands on hides nothing."""
        shadows = []
        for id, (centre, width) in objects.items():
            ahead, side = self._locate(centre)
            if 0 < ahead < self.distance - SLIVER and dist(centre, self.viewer) > width / 2:
                low, high = (side - width / 2) * self.distance / ahead, (side + width / 2) * self.distance / ahead
                if low < self.half and high > -self.half:
                    shadows.append((-ahead, id, (low, high)))
        return {id: shadow for _, id, shadow in sorted(shadows)}

    def quarters(self, shadows: Iterable[Interval]) -> int:
        seen, reached = 0.0, -self.half
        for low, high in sorted(shadows):
            seen += max(0, min(low, self.half) - reached)
            reached = max(reached, high)
        seen += max(0, self.half - reached)
        return 4 if seen < SLIVER else min(3, int(4.5 - 2 * seen / self.half))

    def shelter(self, walls: list[Interval], objects: Mapping[str, tuple[Point, float]], *, low: bool) -> Shelter:
        """The walls alone must not hide all of it."""
        shadows = self.object_shadows(objects) if objects else {}
        if not walls and not shadows:
            return Shelter(0, None, low)
        quarters = self.quarters([*walls, *shadows.values()])
        if quarters < 4:
            return Shelter(quarters, None, low)
        return Shelter(4, max(shadows, key=lambda id: self.quarters([*walls, shadows[id]])), low)


def joined(shadows: list[Interval]) -> list[Interval]:
    """In order, with those that overlap made one."""
    found: list[Interval] = []
    for low, high in sorted(shadows):
        if not found or low > found[-1][1]:
            found.append((low, high))
        elif high > found[-1][1]:
            found[-1] = found[-1][0], high
    return found
