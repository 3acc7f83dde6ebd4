"""Upright rectangles, to rule things out cheaply."""

from collections.abc import Iterable, Sequence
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

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def holds_any(self, points: Iterable[Point]) -> bool:
        return any(map(self.holds, points))

    def meets(self, other: "Box") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )
