"""What a map is made of. Lengths are metres, with x to the right and y down."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta

from d6table_rules.values.bounded import Address, Ref, Value
from d6table_rules.values.limits import MAX_MAP_METRES, MAX_PICTURE_PIXELS, MAX_SEGMENTS

Coordinate = Annotated[float, Meta(ge=-MAX_MAP_METRES, le=MAX_MAP_METRES)]
Point = tuple[Coordinate, Coordinate]
Length = Annotated[float, Meta(ge=0.01, le=MAX_MAP_METRES)]
Polyline = Annotated[tuple[Point, ...], Meta(min_length=2, max_length=MAX_SEGMENTS + 1)]
Outline = Annotated[tuple[Point, ...], Meta(min_length=3, max_length=1_000)]
Pixels = Annotated[int, Meta(ge=1, le=MAX_PICTURE_PIXELS)]

TILE_PIXELS = 512

WallKind = Literal["wall", "door", "secret-door", "window", "low"]
DOORS = ("door", "secret-door")
LOW_WALL_COST = 2.0
"""The metres of movement that crossing one takes."""
Side = Literal["friend", "foe", "neutral"]


class Wall(Value):
    points: Polyline
    kind: WallKind
    open: bool = False
    locked: bool = False


class Zone(Value):
    """An area of smoke or poor light."""

    points: Outline
    situation: Ref


class Picture(Value):
    """It is stretched over the whole map. Its tiles are in the store, outside the table's history."""

    hash: Ref
    width: Pixels
    height: Pixels
    tiles: Annotated[Mapping[Ref, Address], Meta(max_length=(MAX_PICTURE_PIXELS // TILE_PIXELS) ** 2)]
    """Each tile's address, by "column,row". Whoever has one can fetch that tile, and can work out no other from it."""
