"""Finding room on the map for those who arrive on it."""

from d6table_rules.engine.game import Game
from d6table_rules.maps.positions import on_map
from d6table_rules.model.map import Point
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import is_inside
from d6table_rules.values.refusal import Invalid

SPACING = 1.5


def check_on_map(game: Game, point: Point | None) -> None:
    if point and not (game.map and is_inside(point, (game.map.width, game.map.height))):
        raise Invalid("That place is off the map." if game.map else "There is no map to place that on.")


def spots_near(game: Game, point: Point | None, count: int) -> list[Point | None]:
    """Free places, nearest first, with no wall between them and the point. With no point, all are off the map."""
    if not point or not (map := game.map):
        return [None] * count
    taken = [each.at for each in on_map(game) if each.at]
    return [*layout(map.walls).free_spots(point, count, (map.width, map.height), taken, SPACING)]
