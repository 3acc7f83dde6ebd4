"""What the party sees while someone walks, between where they set out and where they stop."""

from collections.abc import Iterator
from math import dist

from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_hidden
from d6table_rules.maps.positions import all_things, standing_for
from d6table_rules.maps.sight import eyes_on, is_of_the_party, lose_sight, notice
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Landmate, Map, Thing
from d6table_rules.model.sight import Fog, Lookout
from d6table_rules.space.boxes import Box
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import Path, length

METRES_A_LOOK, MOST_LOOKS = 3, 16
"""A look costs as much as the rest of a move, so a walk has one for every few metres at most."""
NOTICED = 30
"""In metres: someone this near is noticed in passing, in a place that is already known."""


def walk_past(game: Game, map: Map, thing: Thing, path: Path) -> None:
    """Take a thing along all but the end of its path, on a map with fog."""
    if map.fog and game.peek(Fog, "fog") and game.looked is not None and not is_hidden(thing) and length(path) >= 1:
        (_look_around if is_of_the_party(game, thing) else _be_glimpsed)(game, map, thing, path)


def _look_around(game: Game, map: Map, member: Thing, path: Path) -> None:
    """Look through each opening on the way. If all that it shows is known but for who is there, notice only them."""
    from d6table_rules.maps.exploring import is_explored, is_remembered_clear

    if not game.peek(Lookout, (type(member) is Landmate and member.pilot) or member.id):
        return
    ground, most = layout(map.walls), min(int(length(path) / METRES_A_LOOK) + 1, MOST_LOOKS)
    for at, shows in ground.openings(path, (map.width, map.height), most):
        if is_explored(game, shows):
            found = [(each, place) for each, place in _unseen_beyond(game, at, shows) if ground.sees(at, place)]
            if all(is_remembered_clear(game, map, at, place) for _, place in found):
                notice(game, [each for each, _ in found])
                continue
        member.at = at
        game.look()


def _unseen_beyond(game: Game, at: Point, shows: Point) -> Iterator[tuple[Thing, Point]]:
    """Those nearby, on the side of the path that an opening is on."""
    (x, y), across, down = at, shows[0] - at[0], shows[1] - at[1]
    for thing in all_things(game):
        if thing.unseen and not is_hidden(thing) and (place := standing_for(game, thing).at):
            is_on_that_side = (place[0] - x) * across + (place[1] - y) * down > 0
            if is_on_that_side and dist(at, place) <= NOTICED:
                yield thing, place


def _be_glimpsed(game: Game, map: Map, thing: Thing, path: Path) -> None:
    """Leave their mark where they were last in view. They are found again at once if the walk ends in view."""
    if glimpse := layout(map.walls).last_in_view(path, eyes_on(game, Box.around(path)), (map.width, map.height)):
        thing.at = glimpse
        game.look()
        for each in thing, game.get(Character, thing.pilot) if type(thing) is Landmate else None:
            if each and not each.unseen:
                lose_sight(game, each, glimpse)
