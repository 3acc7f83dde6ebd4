"""What the party sees while someone walks, between where they set out and where they stop."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_hidden
from d6table_rules.maps.sight import eyes_on, is_of_the_party, lose_sight
from d6table_rules.model.records import Character, Landmate, Map, Thing
from d6table_rules.space.boxes import Box
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import Path, length

METRES_A_LOOK, MOST_LOOKS = 3, 16
"""A look costs as much as the rest of a move, so a walk has one for every few metres at most."""


def walk_past(game: Game, map: Map, thing: Thing, path: Path) -> None:
    """Take a thing along all but the end of its path, on a map with fog."""
    if not map.fog or game.looked is None or is_hidden(thing) or length(path) < 1:
        return
    ground, size = layout(map.walls), (map.width, map.height)
    if is_of_the_party(game, thing):
        for point in ground.viewpoints(path, size, min(int(length(path) / METRES_A_LOOK) + 1, MOST_LOOKS)):
            thing.at = point
            game.look()
    elif glimpse := ground.last_in_view(path, eyes_on(game, Box.around(path)), size):
        thing.at = glimpse
        game.look()
        # This leaves their mark here. They are found again at once if the walk ends in view.
        for each in thing, game.get(Character, thing.pilot) if type(thing) is Landmate else None:
            if each and not each.unseen:
                lose_sight(game, each, glimpse)
