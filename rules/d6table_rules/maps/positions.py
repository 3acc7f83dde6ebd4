"""Where things are on the map, and how much room they take."""

from math import dist

from d6table_rules.catalog.rulebook import Catalog
from d6table_rules.engine.game import Game
from d6table_rules.engine.state import Records
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Cover, Landmate, Map, Thing
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import is_inside
from d6table_rules.values.refusal import AgainstRules, Invalid

THINGS: tuple[type[Thing], ...] = Character, Landmate, Cover
REACH = 2.0
"""How near someone must be to open a door or climb into a landmate."""
LANDMATE_WIDTH, COVER_WIDTH, WIDEST = 1.6, 1.0, 3.5
WIDTHS = (0, 0.1), (2, 0.3), (4, 0.6), (6, 2.0)
"""The width of a body up to each rank of scale."""


def the_map(game: Game) -> Map:
    if map := game.map:
        return map
    raise AgainstRules("There is no map. The GM can set one up.")


def body(records: Records, thing: Thing) -> Thing:
    """What stands on the map for a thing: a pilot's landmate, or else the thing itself."""
    if type(thing) is Character and thing.landmate:
        return records.get(Landmate, thing.landmate) or thing
    return thing


def position(game: Game, thing: Thing) -> Point | None:
    """None if it is not on a map."""
    at = standing_for(game, thing).at
    return at if at and game.peek(Map, "map") else None


def standing_for(game: Game, thing: Thing) -> Thing:
    """As `body`, on the terms of `Draft.peek`."""
    return (game.peek(Landmate, thing.landmate) or thing) if type(thing) is Character and thing.landmate else thing


def width(game: Game, thing: Thing) -> float:
    """In metres. A pilot has their landmate's."""
    thing, catalog = standing_for(game, thing), game.catalog
    if type(thing) is Landmate:
        model = catalog.landmates.get(thing.model)
        return max(_width_at(catalog, model.scale) if model else 0, LANDMATE_WIDTH)
    return _width_at(catalog, thing.scale) if type(thing) is Character else COVER_WIDTH


def _width_at(catalog: Catalog, scale: str) -> float:
    rank = (catalog.scales.get(scale) or catalog.scales["character"]).rank
    for up_to, metres in WIDTHS:
        if rank <= up_to:
            return metres
    return WIDEST


def all_things(game: Game) -> list[Thing]:
    """For reading only, on the terms of `Draft.peek`."""
    return [*game.peek_all(Character), *game.peek_all(Landmate), *game.peek_all(Cover)]


def on_map(records: Records) -> list[Thing]:
    """All that stands on the map. Pilots aboard are left out."""
    return [each for kind in THINGS for each in records.all(kind) if each.at]


def check_inside(map: Map, *points: Point) -> None:
    for x, y in points:
        if not is_inside((x, y), (map.width, map.height)):
            raise Invalid(f"[{x:g}, {y:g}] is off the map, which is {map.width:g} m by {map.height:g} m.")


def standing_place(game: Game, point: Point) -> Point:
    """Where a thing stands that the GM puts at this point: there, or just clear of a wall that is there."""
    map = the_map(game)
    check_inside(map, point)
    return layout(map.walls).nearest_free(point, (map.width, map.height))


def place_beside(game: Game, point: Point, spacing: float = 1.0) -> Point:
    """The nearest place where nobody is seen to stand."""
    map = the_map(game)
    taken = [each.at for each in all_things(game) if each.at and not is_secret(each)]
    return layout(map.walls).free_spots(point, 1, (map.width, map.height), taken, spacing)[0]


def make_room(game: Game, map: Map) -> None:
    """Move anyone whom a change to the map has left in a wall or past its edge."""
    size = map.width, map.height
    for each in all_things(game):
        if not each.at:
            continue
        ground = layout(map.walls)
        if is_inside(each.at, size):
            free = ground.nearest_free(each.at, size)
        else:
            # The edge itself is often a wall, and several may be brought to one corner.
            x, y = (
                min(max(at, min(1, side / 2)), max(side - 1, side / 2)) for at, side in zip(each.at, size, strict=True)
            )
            (free,) = ground.free_spots((x, y), 1, size, [other.at for other in all_things(game) if other.at])
        if free != each.at:
            (game.thing(each.id) or each).at = free


def can_reach(map: Map, at: Point, point: Point, reach: float = REACH) -> bool:
    """Whether a point, which may be on a wall itself, is near enough and has no wall or window before it."""
    if (metres := dist(at, point)) > reach + 1e-6:
        return False
    return all(each.low or each.metres > metres - 0.1 for each in layout(map.walls).crossings((at, point)))
