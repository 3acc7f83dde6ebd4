"""What the party sees and remembers of a map with fog. The records are small, so a step changes only a few."""

from collections.abc import Mapping

from d6table_rules.model.map import Length, Point, WallKind, Zone
from d6table_rules.model.records import Record
from d6table_rules.values.bounded import Id, Value

BLOCK = 32
"""Cells along a side of a block of ground."""


class Fog(Record, kw_only=True):
    """A table has one for as long as it has a map with fog, and keeps it while the fog is switched off."""

    collection, single = "fog", True
    id: Id = "fog"
    cell: Length
    """Metres along a side of a cell of ground."""
    tiles: tuple[str, ...] = ()
    """The tiles of the map's picture on which some ground has been seen."""
    outdated: bool = False
    """Some known wall may be `gone`. Without this, every look would go through them all to find out."""


class Lookout(Record, kw_only=True):
    """What the party member with this id sees now."""

    collection = "lookouts"
    at: Point
    outline: tuple[int, ...]
    """The x and y of each corner in turn, in centimetres."""


class Ground(Record, kw_only=True):
    """A square block of cells, of which some have been seen."""

    collection = "ground"
    id: str
    """The block's column and row, with a comma between."""
    cells: str
    """In base64: a bit for each cell, row by row, set once its centre has been seen."""


class Stretch(Value):
    """Part of a wall. A place along the wall is the number of a segment plus a fraction of that segment."""

    start: float
    end: float
    points: tuple[Point, ...]


class KnownWall(Record, kw_only=True):
    """The wall with this id, as far as the party has seen it and as they last saw it."""

    collection = "known_walls"
    kind: WallKind
    open: bool = False
    stretches: Mapping[str, Stretch]
    """By the key that each has among the party's walls."""
    gone: bool = False
    """It has been moved or removed, which they will notice when they next see the place."""


class KnownZone(Record, kw_only=True):
    """The zone with this id, as far as the party has seen it."""

    collection = "known_zones"
    zone: Zone
    """All of it, as it was then."""
    parts: tuple[tuple[Point, ...], ...]


SIGHT_KINDS = (Fog, Lookout, Ground, KnownWall, KnownZone)


def cell_of(point: Point, cell: float) -> tuple[str, int]:
    """Its block, and its bit."""
    (left, column), (top, row) = (divmod(int(each / cell), BLOCK) for each in point)
    return f"{left},{top}", 1 << (BLOCK * BLOCK - 1 - row * BLOCK - column)


def part_key(id: str, number: int) -> str:
    """The key of one part of a wall or a zone, counting from 1. No id has a tilde in it."""
    return id if number == 1 else f"{id}~{number}"
