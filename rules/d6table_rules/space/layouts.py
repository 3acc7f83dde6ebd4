"""The way in to a map's geometry. Importing this file does not import shapely or numpy."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from threading import Lock
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from d6table_rules.model.map import DOORS, Wall

if TYPE_CHECKING:
    from d6table_rules.space.barriers import Barriers, Drawing
    from d6table_rules.space.layout import Layout

V = TypeVar("V")


class Cache(Generic[V]):
    """Keeps the values used last, up to a total weight. Two threads may both make a value, and one is kept."""

    def __init__(self, limit: int, weight: Callable[[V], int] = lambda value: 1) -> None:
        self._limit, self._weight, self._total = limit, weight, 0
        self._values: OrderedDict[Hashable, V] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], V]) -> V:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
        value = make()
        with self._lock:
            if key not in self._values:
                self._values[key] = value
                self._total += self._weight(value)
                while self._total > self._limit and len(self._values) > 1:
                    self._total -= self._weight(self._values.popitem(last=False)[1])
        return value


# Weights are in segments, of about 1 kB each. The constant stands for what even an empty map holds.
_fixed: "Cache[Barriers]" = Cache(100_000, lambda barriers: len(barriers.ends) + 100)
_doors: "Cache[Drawing]" = Cache(100_000, lambda drawing: len(drawing.ends) + drawing.beside + 200)
_layouts: "Cache[Layout]" = Cache(200_000, lambda layout: layout.segments + 300)
_by_address: "Cache[tuple[object, Layout]]" = Cache(200_000, lambda entry: entry[1].segments + 300)


def layout(walls: Mapping[str, Wall]) -> "Layout":
    """The geometry of these walls, which must never be changed afterwards."""
    # The entry holds on to the walls, so no other object can take their address while it is cached.
    return _by_address.get(id(walls), lambda: (walls, layout_like(walls)))[1]


def layout_like(walls: Mapping[str, Wall]) -> "Layout":
    """As `layout`, for a mapping that is put together anew each time."""
    return _layouts.get(Contents(walls), lambda: _build(walls))


def _build(walls: Mapping[str, Wall]) -> "Layout":
    """Doors are indexed apart from the rest, and opening one indexes nothing again."""
    from d6table_rules.space.barriers import Barriers, Drawing
    from d6table_rules.space.layout import Layout

    doors = {id: wall for id, wall in walls.items() if wall.kind in DOORS}
    others = {id: wall for id, wall in walls.items() if id not in doors}
    fixed = _fixed.get(Contents(others), lambda: Barriers(others))
    if not doors:
        return Layout(fixed)
    # The order is part of the key, since a drawing knows its doors by their places.
    key = fixed.drawing, *[door.points for door in doors.values()]
    return Layout(fixed, Barriers(doors, _doors.get(key, lambda: Drawing(doors, beside=fixed.drawing))))


class Contents:
    """A key for a mapping by value. Comparing values that are the same objects is quick, and hashing them is not."""

    def __init__(self, mapping: Mapping[Any, object]) -> None:
        self.mapping, self.hash = mapping, hash(frozenset(mapping))

    def __hash__(self) -> int:
        return self.hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Contents) and self.mapping == other.mapping)
