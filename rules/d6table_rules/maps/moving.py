"""Moving things on the map."""

from math import inf
from typing import Annotated

from msgspec import Meta

from d6table_rules.characters.actions import stuck
from d6table_rules.characters.conditions import hindrance
from d6table_rules.checks.outcomes import METRES_A_SUCCESS
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.rule import Args, OwnThing, own_fighter, rule
from d6table_rules.maps.passing import walk_past
from d6table_rules.maps.positions import body, check_inside, place_beside, standing_place, the_map
from d6table_rules.maps.routes import IN_A_WALL, Route, plan, walk
from d6table_rules.maps.sight import party_sees_point
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Cover, Landmate, Map, Thing
from d6table_rules.model.sight import Lookout
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import Path, clamped, length, rounded
from d6table_rules.values.bounded import Ref, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_ITEMS, MAX_MAP_METRES, MAX_THINGS
from d6table_rules.values.refusal import AgainstRules, Forbidden

FREE_METRES = 10
"""What anyone may walk in a round."""
ROUNDING = 0.005


class Move(Args, kw_only=True):
    thing: OwnThing
    """A pilot and their landmate move as one."""
    to: Point | None
    """The GM may send `nil`, to take it off the map."""
    via: Annotated[tuple[Point, ...], Meta(max_length=MAX_ITEMS)] | None = None
    """Points to pass through, in straight lines. Without it, the shortest way over ground that has been seen."""
    along: Annotated[tuple[Ref, ...], Meta(max_length=MAX_THINGS)] = ()
    """For the GM: other things that go too, and keep their places around it."""
    by_the_rules: bool = False
    """For the GM: hold it to walls, turns and distance, as a player's move is."""


class Moved(Value):
    path: Path
    """From where it stood to where it stands. It is one point for a thing put on the map."""
    metres: float
    """With 2 for each low wall crossed."""
    left: float | None = None
    """Of this round's movement, in a fight."""


def metres_left(character: Character | None) -> float:
    """Infinite outside a fight."""
    if not character or not (tally := character.tally):
        return inf
    return FREE_METRES + METRES_A_SUCCESS * sum(tally.runs.values()) - tally.walked


def to_the_centimetre(metres: float) -> float | None:
    return None if metres == inf else round(metres, 2) + 0.0


def walker(game: Game, args: Move, thing: Thing) -> Character | None:
    """Whose movement a move uses up. The GM's uses only that of an NPC whose turn it is."""
    if game.is_gm and not args.by_the_rules:
        character = game.get(Character, thing.pilot if isinstance(thing, Landmate) else thing.id)
        combat = game.combat
        return character if character and character.npc and combat and combat.turn == character.id else None
    if isinstance(thing, Cover):
        raise Forbidden("Cover does not walk. The GM can put it somewhere else.")
    return own_fighter(game, thing.id)


def planned(game: Game, args: Move, thing: Thing, character: Character | None) -> Route:
    """The route that a move asks for, with the first reason that it would be refused."""
    map, start = the_map(game), thing.at
    if not game.is_gm and (args.along or not args.to):
        raise Forbidden("Only the GM may move several things at once, or take one off the map.")
    if not args.to:
        return Route((), 0)
    check_inside(map, args.to, *(args.via or ()))
    if not character or (game.is_gm and not args.by_the_rules):
        path = (*([start, *(args.via or ())] if start else []), standing_place(game, args.to))
        return Route(path, length(path))
    route = plan(game, map, start, args.to, args.via) if start else _arrival(game, map, args.to)
    if route.metres > (left := metres_left(character)) + ROUNDING and not route.refusal:
        too_far = f"That is {route.metres:.2f} m, and {character.name} has {max(left, 0):.2f} m left this round."
        route = route._replace(refusal=f"{too_far} Running adds {METRES_A_SUCCESS} m for each success.")
    return route._replace(refusal=_why_not_now(game, character) or route.refusal)


def _why_not_now(game: Game, character: Character) -> str | None:
    name, combat = character.name, game.combat
    held = "held" if "held" in character.conditions else None
    if reason := hindrance(game, character, "acts") or stuck(game, character) or held:
        return f"{name} is {reason} and cannot move."
    if holding_up(game, character.id):
        return f"{name} is waiting on a prompt. Answer it, or ask the GM to skip it."
    if not combat:
        return None
    if not character.tally:
        return f"{name} is not in the fight that is going on. The GM can add them."
    if combat.turn != character.id:
        return f"It is not {name}'s turn." + (" Step in first." if character.tally.holding else "")
    return None


def _arrival(game: Game, map: Map, to: Point) -> Route:
    """A player puts their character down in the party's sight. The first to arrive comes in at the entrance."""
    if game.combat:
        return Route((to,), 0, "During a fight, only the GM may put someone on the map.")
    if map.fog and not game.peek_all(Lookout):
        return Route((to,), 0, None if map.entrance else "This map has no entrance. Ask the GM to put you on it.")
    if not party_sees_point(game, to):
        return Route((to,), 0, "Choose a place that the party can see.")
    return Route((to,), 0, None if layout(map.walls).is_free(to) else IN_A_WALL)


@rule("move", "owner")
def move(game: Game, args: Move) -> Moved:
    """Walk, or put something on the map. The GM may put anything anywhere.

    In a fight a character moves on their own turn: 10 m a round, and 5 m more for each success at Running. A wall that
    the party had not seen stops them where they meet it.
    """
    map, thing = the_map(game), body(game, game.find(Thing, args.thing))
    character = walker(game, args, thing)
    route = planned(game, args, thing, character)
    if route.refusal:
        raise AgainstRules(route.refusal)
    start, by_the_rules = thing.at, args.by_the_rules or not game.is_gm
    if args.along:
        _bring_along(game, map, args, thing)
    if by_the_rules and start:
        route = walk(map, route.path, metres_left(character) + ROUNDING)
        walk_past(game, map, thing, route.path)
    elif by_the_rules and map.entrance and map.fog and not game.peek_all(Lookout):
        route = Route((place_beside(game, map.entrance),), 0)
    thing.at = route.path[-1] if route.path else None
    if character and character.tally and route.metres:
        walked = min(character.tally.walked + route.metres, MAX_MAP_METRES)
        character.tally = replace(character.tally, walked=walked)
        # Where an NPC came from may be out of sight, and so may part of their way.
        game.log("move", character, "moves" if character.npc else f"moves {round(route.metres, 1):g} m")
    return Moved(route.path, round(route.metres, 2), to_the_centimetre(metres_left(character)))


def _bring_along(game: Game, map: Map, args: Move, leader: Thing) -> None:
    """Those who were not on the map gather round."""
    others = {(each := body(game, game.find(Thing, id))).id: each for id in args.along}
    others.pop(leader.id, None)
    ground, size, newcomers = layout(map.walls), (map.width, map.height), []
    for other in others.values():
        if not args.to:
            other.at = None
        elif leader.at and other.at:
            shifted = rounded([other.at[axis] + args.to[axis] - leader.at[axis] for axis in (0, 1)])
            other.at = ground.nearest_free(clamped(shifted, size), size)
        else:
            newcomers.append(other)
    if args.to and newcomers:
        for other, spot in zip(newcomers, ground.free_spots(args.to, len(newcomers), size, [args.to]), strict=True):
            other.at = spot
