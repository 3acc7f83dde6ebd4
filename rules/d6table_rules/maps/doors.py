"""Opening, closing and locking doors."""

from math import dist

from d6table_rules.characters.actions import stuck
from d6table_rules.characters.conditions import hindrance
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, OwnFighter, own_fighter, rule
from d6table_rules.maps.positions import REACH, can_reach, make_room, position, the_map
from d6table_rules.maps.sight import known_wall, party_sees_point
from d6table_rules.model.map import DOORS, Wall
from d6table_rules.model.records import Character, Map
from d6table_rules.space.points import bearing, between, nearest_along, towards
from d6table_rules.values.bounded import Ref
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound


class SetDoor(Args, kw_only=True):
    door: Ref
    open: bool | None = None
    locked: bool | None = None
    """For the GM. Players are not told that a door is locked until they try it."""
    character: OwnFighter | None = None
    """Who does it. For a player it defaults to any character of theirs who is in reach."""


@rule("door.set", "owner")
def set_door(game: Game, args: SetDoor) -> None:
    """Open or shut a door. A player's character must be within 2 m of it, and it must not be locked.

    A secret door is the GM's to open, and is an ordinary door from then on.
    """
    map = the_map(game)
    if args.open is None and args.locked is None:
        raise Invalid("Say whether the door is to be open, or locked.")
    if args.locked is not None and not game.is_gm:
        raise Forbidden("Only the GM may lock or unlock a door.")
    if not (known := known_wall(game, args.door)) or known.kind not in DOORS:
        raise NotFound(f"There is no door {args.door!r} on the map.")
    door = map.walls.get(args.door, known)
    character = own_fighter(game, args.character) if args.character is not None else None
    if not game.is_gm:
        character = _at_the_door(game, map, door, character)
        if door.locked or door.kind != "door" or args.door not in map.walls:
            raise AgainstRules("That door is locked.")
    after = replace(door, locked=door.locked if args.locked is None else args.locked)
    if args.open is not None:
        after = replace(after, open=args.open, kind="door" if args.open else door.kind)
    if after == door:
        return
    map.walls = {**map.walls, args.door: after}
    if after.open != door.open:
        if door.open:
            make_room(game, map)
        audience = None if _is_watched(game, door) else ()
        game.log("door", character, "opens a door" if after.open else "shuts a door", audience=audience)
    if after.locked != door.locked:
        game.log("door", character, "locks a door" if after.locked else "unlocks a door", audience=())


def _at_the_door(game: Game, map: Map, door: Wall, named: Character | None) -> Character:
    """The sender's character who can work the door."""
    theirs = [named] if named else [each for each in game.all(Character) if game.commands(each)]
    near = [
        each for each in theirs if (at := position(game, each)) and can_reach(map, at, nearest_along(door.points, at))
    ]
    if not near:
        who = f"{theirs[0].name} is not" if len(theirs) == 1 else "No character of yours is"
        raise AgainstRules(f"{who} within {REACH:g} m of that door. Move next to it first.")
    for each in near:
        if not (reason := hindrance(game, each, "acts") or stuck(game, each)):
            return each
    raise AgainstRules(f"{near[-1].name} is {reason} and cannot work a door.")


def _is_watched(game: Game, door: Wall) -> bool:
    """Whether the party sees either side of its middle."""
    a, b = max(zip(door.points, door.points[1:], strict=False), key=lambda ends: dist(*ends))
    return any(party_sees_point(game, towards(between(a, b, 0.5), bearing(a, b) + turn, 0.1)) for turn in (90, -90))
