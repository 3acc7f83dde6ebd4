"""Putting down a map that has been read from a file."""

from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from math import isclose
from typing import Annotated

from msgspec import Meta, to_builtins

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, perform, rule
from d6table_rules.maps.positions import the_map
from d6table_rules.maps.sight import changing_scene, forget_all, is_of_the_party
from d6table_rules.model.map import Length, Picture, Point, Wall, WallKind
from d6table_rules.model.records import Character, Cover, Landmate, Map
from d6table_rules.values.bounded import Value
from d6table_rules.values.limits import MAX_SEGMENTS

SAME_SHAPE = 0.01


class Import(Args, kw_only=True):
    width: Length
    height: Length
    grid: Length | None = None
    grid_origin: Point | None = None
    """A corner of a cell, if the map's own corner is not one."""
    walls: Annotated[tuple[Wall, ...], Meta(max_length=MAX_SEGMENTS)] | None = None
    """Left out for a plain picture."""
    picture: Picture | None = None


class MapImported(Value):
    width: float
    height: float
    walls: Mapping[WallKind, int]
    """How many the map has of each kind."""
    needs_scale: bool
    """It is a plain picture, which does not say how large it is."""


@rule("map.import", "gm", timeless=True)
def import_map(game: Game, args: Import) -> MapImported:
    """Replace the map with one from a file. An upload, or `d6table map import`, reads the file and sends this.

    The party is taken off the map, and everyone else stays, under fresh fog. A plain picture instead goes under the
    walls of a map that has no picture yet, if the two have the same shape.
    """
    map = game.map
    if underneath := args.walls is None and map is not None and _lacks_picture_like(map, args):
        the_map(game).picture = args.picture
    else:
        # Nobody is looking backstage.
        with nullcontext() if game.looked is None else changing_scene(game):
            _replace(game, args)
    game.log("map", None, "loads a map")
    map = the_map(game)
    kinds = Counter(wall.kind for wall in map.walls.values())
    return MapImported(map.width, map.height, dict(kinds), needs_scale=args.walls is None and not underneath)


def _replace(game: Game, args: Import) -> None:
    """Taking the others off too would bring those whom the fog hid into view."""
    forget_all(game)
    for thing in (*game.all(Character), *game.all(Landmate), *game.all(Cover)):
        thing.last_seen = None
        if is_of_the_party(game, thing):
            thing.at = None
    game.put(
        Map(width=args.width, height=args.height, grid=args.grid, grid_origin=args.grid_origin, picture=args.picture)
    )
    perform(game, "walls.edit", {"add": to_builtins(args.walls or ())})


def _lacks_picture_like(map: Map, args: Import) -> bool:
    same_shape = isclose(map.width / map.height, args.width / args.height, rel_tol=SAME_SHAPE)
    return bool(map.walls) and not map.picture and same_shape
