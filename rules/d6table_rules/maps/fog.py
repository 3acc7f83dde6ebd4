"""The GM's commands that reveal and cover parts of the map."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, rule
from d6table_rules.maps.drawing import CLEARED, SCALED
from d6table_rules.maps.positions import the_map
from d6table_rules.maps.sight import forget_all, look_again
from d6table_rules.model.map import Outline
from d6table_rules.model.records import Character, Cover, Landmate, Map, Thing
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules


class Area(Args, kw_only=True):
    points: Outline
    """The corners of the area."""


def _fogged_map(game: Game) -> Map:
    if not (map := the_map(game)).fog:
        raise AgainstRules("This map has no fog, so players see all of it. Switch its fog on first.")
    return map


def _remembered(game: Game) -> list[Thing]:
    return [each for kind in (Character, Landmate, Cover) for each in game.all(kind) if each.last_seen]


@rule("fog.reveal", "gm")
def reveal(game: Game, args: Area) -> None:
    """Show the party an area as if they had been there: its ground, walls and zones, but not who is in it."""
    map = _fogged_map(game)
    from d6table_rules.maps import exploring

    exploring.reveal(game, map, args.points)
    game.log("map", None, "reveals part of the map")


@rule("fog.cover", "gm")
def cover(game: Game, args: Area) -> None:
    """Put the fog back over an area, and over the marks in it. What the party sees now stays in view."""
    map = _fogged_map(game)
    from d6table_rules.maps import exploring

    exploring.cover(game, map, args.points)
    look_again(game)
    game.log("map", None, "covers part of the map")


@rule("fog.reset", "gm")
def reset(game: Game, args: Args) -> None:
    """Make the party forget the map, and everyone on it whom they do not see now."""
    _fogged_map(game)
    forget_all(game)
    for thing in _remembered(game):
        thing.last_seen = None
    look_again(game)
    game.log("map", None, "resets the fog")


@CLEARED.add
def _start_unexplored(game: Game) -> None:
    forget_all(game)


@SCALED.add
def _explore_again(game: Game, factor: float) -> None:
    forget_all(game)
    for thing in _remembered(game):
        thing.last_seen = thing.last_seen and replace(thing.last_seen, at=None)
