"""Upright rectangles, to rule things out cheaply."""

from collections.abc import Sequence
from math import sqrt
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

    def grown(self, metres: float) -> "Box":
        return Box(self.left - metres, self.top - metres, self.right + metres, self.bottom + metres)

    def snapped(self, step: float) -> "Box":
        """Grown to whole steps, so that boxes which are nearly alike become equal."""
        left, top, right, bottom = (each // step * step for each in self)
        return Box(left, top, right + step, bottom + step)

    @staticmethod
    def of_ways(a: Point, b: Point, limit: float) -> "Box":
        """It holds every way between two points that is no longer than the limit. Those fill an ellipse."""
        x, y = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
        across, down = (sqrt(max(limit**2 - (b[axis] - a[axis]) ** 2, 0)) / 2 for axis in (1, 0))
        return Box(x - across, y - down, x + across, y + down)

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
