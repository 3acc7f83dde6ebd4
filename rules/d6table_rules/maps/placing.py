"""Finding room on the map for those who arrive on it."""

from d6table_rules.engine.game import Game
from d6table_rules.maps.positions import on_map, the_map
from d6table_rules.model.map import Point
from d6table_rules.space.layouts import layout

SPACING = 1.5


def spots_near(game: Game, point: Point | None, count: int) -> list[Point | None]:
    """Free places, nearest first, with no wall between them and the point. With no point, all are off the map."""
    if not point:
        return [None] * count
    map = the_map(game)
    taken = [each.at for each in on_map(game) if each.at]
    return [*layout(map.walls).free_spots(point, count, (map.width, map.height), taken, SPACING)]
