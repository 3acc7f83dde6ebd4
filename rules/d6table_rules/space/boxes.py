"""Upright rectangles, to rule things out cheaply."""

from collections.abc import Sequence
from typing import NamedTuple

from d6table_rules.model.map import Point


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(points: Sequence[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def grown(self, metres: float, step: float) -> "Box":
        """By at least so much, out to whole steps, so that boxes which are nearly alike become equal."""
        left, top = ((each - metres) // step * step for each in (self.left, self.top))
        right, bottom = (((each + metres) // step + 1) * step for each in (self.right, self.bottom))
        return Box(left, top, right, bottom)

    def is_near(self, point: Point, metres: float) -> bool:
        x, y = point
        return self.left - metres <= x <= self.right + metres and self.top - metres <= y <= self.bottom + metres

    def meets(self, other: "Box") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )
