"""The GM's commands that set up a map and draw its walls and zones."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.rule import Args, rule
from d6table_rules.maps.positions import check_inside, make_room, on_map, the_map
from d6table_rules.model.map import DOORS, Length, Outline, Point, Polyline, Wall, WallKind, Zone
from d6table_rules.model.records import Map
from d6table_rules.space.cutting import cut, onto_cuts
from d6table_rules.space.points import Path, clamped, encloses_area
from d6table_rules.values.bounded import Id, Ref, Value, offering
from d6table_rules.values.copies import replace, without
from d6table_rules.values.limits import MAX_ITEMS, MAX_MAP_METRES, MAX_SEGMENTS
from d6table_rules.values.refusal import Invalid, NotFound

CLEARED: Hook[[], None] = Hook()
SCALED: Hook[[float], None] = Hook()
"""Every length on the map has been multiplied by this."""

MANY = Meta(max_length=MAX_SEGMENTS)
ZONE_GROUPS = "smoke", "light"


class SetMap(Args, kw_only=True):
    width: Length | None = None
    """In metres. A new map needs it, and a height."""
    height: Length | None = None
    grid: Annotated[float, Meta(ge=0, le=MAX_MAP_METRES)] | None = None
    """Metres a cell, or 0 for no grid."""
    fog: bool | None = None
    """Whether players are kept from what the party has not seen. A new map has it on."""
    entrance: Point | None = None
    """Where the party arrives when the scene goes on stage."""
    source: Id | None = None
    """For a program that keeps the map in step with a scene of its own: what it knows it by. Every seat reads it."""


@rule("map.set", "gm", timeless=True)
def set_map(game: Game, args: SetMap) -> None:
    """Start a map, or change the one there is. What is left out stays as it is, and so do walls and zones."""
    if not (map := game.map):
        if not args.width or not args.height:
            raise Invalid("A new map needs a width and a height, in metres.")
        map = game.put(Map(width=args.width, height=args.height))
    map.width, map.height = args.width or map.width, args.height or map.height
    if args.grid is not None and args.grid != map.grid:
        map.grid, map.grid_origin = args.grid or None, None
    if args.fog is not None:
        map.fog = args.fog
    map.source = args.source or map.source
    if args.entrance:
        check_inside(map, args.entrance)
    if entrance := args.entrance or map.entrance:
        map.entrance = clamped(entrance, (map.width, map.height))
    make_room(game, map)
    game.log("map", None, "changes the map" if game.state.get(Map, "map") else "lays out a map")


@rule("map.clear", "gm", timeless=True)
def clear_map(game: Game, args: Args) -> None:
    """Take the map away. Everyone stays in the scene, with no position, and those whom its fog hid come into view."""
    game.remove(the_map(game))
    for thing in on_map(game):
        thing.at = None
    CLEARED(game)
    game.log("map", None, "takes the map away")


class Scale(Args, kw_only=True):
    factor: Annotated[float, Meta(ge=0.001, le=1_000)]
    """The true length of something, divided by its length on the map now."""


@rule("map.scale", "gm", timeless=True)
def scale_map(game: Game, args: Scale) -> None:
    """Set the map's scale. Its grid, walls and zones, and everyone on it, keep their places on the picture."""
    map, factor = the_map(game), args.factor
    if (side := max(map.width, map.height) * factor) > MAX_MAP_METRES:
        raise Invalid(f"That would make the map {side:,.0f} m across. The most is {MAX_MAP_METRES:,} m.")

    def scaled(*points: Point) -> Path:
        return tuple([(x * factor, y * factor) for x, y in points])

    map.width, map.height, map.grid = map.width * factor, map.height * factor, map.grid and map.grid * factor
    map.grid_origin = map.grid_origin and scaled(map.grid_origin)[0]
    map.entrance = map.entrance and scaled(map.entrance)[0]
    map.zones = {id: replace(zone, points=scaled(*zone.points)) for id, zone in map.zones.items()}
    for thing in on_map(game):
        thing.at = thing.at and scaled(thing.at)[0]
    set_walls(game, {id: replace(wall, points=scaled(*wall.points)) for id, wall in map.walls.items()})
    SCALED(game, factor)
    game.log("map", None, "sets the map's scale")


def set_walls(game: Game, walls: Mapping[str, Wall]) -> None:
    """Replace all the walls, and move anyone out of them."""
    map = the_map(game)
    if (count := sum([len(wall.points) for wall in walls.values()]) - len(walls)) > MAX_SEGMENTS:
        raise Invalid(f"A map holds at most {MAX_SEGMENTS:,} wall segments, and that would make {count:,}.")
    map.walls = walls
    make_room(game, map)


def _wall(map: Map, id: str) -> Wall:
    if wall := map.walls.get(id):
        return wall
    raise NotFound(f"There is no wall {id!r} on the map.")


def _checked(wall: Wall) -> Wall:
    """Only a door is open or locked, and one that is open is no secret."""
    if wall.kind not in DOORS:
        return Wall(wall.points, wall.kind) if wall.open or wall.locked else wall
    return replace(wall, kind="door") if wall.open else wall


def _drawn(wall: Wall) -> Wall:
    if len(set(wall.points)) < 2:
        raise Invalid("That wall has no length. Give it two different points.")
    return _checked(wall)


def _new_id(game: Game, chosen: str | None, taken: Mapping[str, object]) -> str:
    if chosen in taken:
        raise Invalid(f"The id {chosen!r} is taken. Choose another, or leave it out.")
    while not chosen or chosen in taken:
        chosen = game.chance.new_id()
    return chosen


class Drawn(Value):
    id: str


class AddWall(Args, kw_only=True):
    points: Polyline
    kind: WallKind = "wall"
    id: Id | None = None
    """Players learn it once they have seen the wall."""
    cut: bool = False
    """Cut away the plain walls that lie along it, as a door or a window needs. It must then have two points."""


@rule("wall.add", "gm", timeless=True)
def add_wall(game: Game, args: AddWall) -> Drawn:
    """Draw a wall, a door, a window or a low wall through these points. A door starts shut."""
    walls = the_map(game).walls
    id = _new_id(game, args.id, walls)
    wall = _drawn(Wall(args.points, args.kind))
    set_walls(game, _with_opening(game, walls, id, wall) if args.cut else {**walls, id: wall})
    return Drawn(id)


def _with_opening(game: Game, walls: Mapping[str, Wall], id: str, opening: Wall) -> dict[str, Wall]:
    """The first piece of a wall that is cut keeps its id."""
    if len(opening.points) != 2:
        raise Invalid("To cut the walls under it, give it two points and no more.")
    after, all_cuts = {**walls, id: opening}, []
    for other, wall in walls.items():
        pieces, cuts = cut(wall.points, opening.points) if wall.kind == "wall" else ([], [])
        if cuts:
            del after[other]
            all_cuts += cuts
            for number, piece in enumerate(pieces):
                after[_new_id(game, None if number else other, after)] = Wall(piece, "wall")
    after[id] = replace(opening, points=tuple([onto_cuts(end, all_cuts) for end in opening.points]))
    return after


class ForWall(Args, kw_only=True):
    wall: Ref


class SetWall(ForWall, kw_only=True):
    points: Polyline | None = None
    kind: WallKind | None = None


@rule("wall.set", "gm", timeless=True)
def set_wall(game: Game, args: SetWall) -> None:
    """Change a wall's points or its kind."""
    map = the_map(game)
    wall = _wall(map, args.wall)
    still_open = wall.open and args.kind != "secret-door"
    changed = replace(wall, points=args.points or wall.points, kind=args.kind or wall.kind, open=still_open)
    set_walls(game, {**map.walls, args.wall: _drawn(changed)})


@rule("wall.remove", "gm", timeless=True)
def remove_wall(game: Game, args: ForWall) -> None:
    """Rub out a wall or a door."""
    map = the_map(game)
    _wall(map, args.wall)
    map.walls = without(map.walls, args.wall)


class EditWalls(Args, kw_only=True):
    clear: bool = False
    """Remove every wall first."""
    remove: Annotated[tuple[Ref, ...], MANY] = ()
    put: Annotated[Mapping[Id, Wall], MANY] = {}
    """Walls by `id`, each added or put in place of the one there is."""
    add: Annotated[tuple[Wall, ...], MANY] = ()
    """Each is given an `id`."""


class WallsEdited(Value):
    ids: tuple[str, ...]
    """Of the walls in `add`, in order."""


@rule("walls.edit", "gm", timeless=True)
def edit_walls(game: Game, args: EditWalls) -> WallsEdited:
    """Remove, change and add many walls as one step."""
    map, ids = the_map(game), []
    walls = {} if args.clear else dict(map.walls)
    for id in args.remove:
        _wall(map, id)
        walls.pop(id, None)
    walls |= {id: _checked(wall) for id, wall in args.put.items()}
    for wall in args.add:
        ids.append(_new_id(game, None, walls))
        walls[ids[-1]] = _checked(wall)
    set_walls(game, walls)
    return WallsEdited(tuple(ids))


class AddZone(Args, kw_only=True):
    points: Outline
    situation: Annotated[Ref, offering("situations")]
    """Smoke or light, from the catalogue."""
    id: Id | None = None


@rule("zone.add", "gm", timeless=True)
def add_zone(game: Game, args: AddZone) -> Drawn:
    """Mark an area of smoke or poor light. It counts against attacks from it, into it and through it."""
    map, situations = the_map(game), game.catalog.situations
    if look_up(situations, args.situation, "situation").group not in ZONE_GROUPS:
        choices = ", ".join(id for id, each in situations.items() if each.group in ZONE_GROUPS)
        raise Invalid(f"A zone is smoke or light: one of {choices}.")
    if not encloses_area(args.points):
        raise Invalid("Those points enclose no area.")
    if len(map.zones) >= MAX_ITEMS:
        raise Invalid(f"A map holds at most {MAX_ITEMS} zones. Remove some first.")
    id = _new_id(game, args.id, map.zones)
    map.zones = {**map.zones, id: Zone(args.points, args.situation)}
    return Drawn(id)


class ForZone(Args, kw_only=True):
    zone: Ref


@rule("zone.remove", "gm", timeless=True)
def remove_zone(game: Game, args: ForZone) -> None:
    """Take a zone off the map."""
    map = the_map(game)
    if args.zone not in map.zones:
        raise NotFound(f"There is no zone {args.zone!r} on the map.")
    map.zones = without(map.zones, args.zone)
