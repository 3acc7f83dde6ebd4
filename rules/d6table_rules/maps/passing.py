"""What the party sees while someone walks, between where they set out and where they stop."""

from math import dist

from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_hidden
from d6table_rules.maps.positions import all_things
from d6table_rules.maps.sight import eyes_on, is_of_the_party, lose_sight
from d6table_rules.model.records import Character, Landmate, Map, Thing
from d6table_rules.model.sight import Fog
from d6table_rules.space.boxes import Box
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import Path, length

METRES_A_LOOK, MOST_LOOKS = 3, 16
"""A look costs as much as the rest of a move, so a walk has one for every few metres at most."""
NOTICED = 30
"""In metres: someone this near is worth a look into a place that is already known."""


def walk_past(game: Game, map: Map, thing: Thing, path: Path) -> None:
    """Take a thing along all but the end of its path, on a map with fog."""
    if map.fog and game.peek(Fog, "fog") and game.looked is not None and not is_hidden(thing) and length(path) >= 1:
        (_look_around if is_of_the_party(game, thing) else _be_glimpsed)(game, map, thing, path)


def _look_around(game: Game, map: Map, member: Thing, path: Path) -> None:
    """Look through each opening on the way that shows new ground, or someone who is out of view."""
    from d6table_rules.maps.exploring import is_explored

    ground, most = layout(map.walls), min(int(length(path) / METRES_A_LOOK) + 1, MOST_LOOKS)
    for at, shows in ground.openings(path, (map.width, map.height), most):
        unseen = (each.at for each in all_things(game) if each.at and each.unseen and not is_hidden(each))
        if not is_explored(game, shows) or any(dist(at, each) <= NOTICED and ground.sees(at, each) for each in unseen):
            member.at = at
            game.look()


def _be_glimpsed(game: Game, map: Map, thing: Thing, path: Path) -> None:
    """Leave their mark where they were last in view. They are found again at once if the walk ends in view."""
    if glimpse := layout(map.walls).last_in_view(path, eyes_on(game, Box.around(path)), (map.width, map.height)):
        thing.at = glimpse
        game.look()
        for each in thing, game.get(Character, thing.pilot) if type(thing) is Landmate else None:
            if each and not each.unseen:
                lose_sight(game, each, glimpse)
