"""Finding a path from what the sender knows, and then walking it among the walls that are really there.

The two are kept apart so that no plan or refusal depends on the unseen. Only a step that is taken can find a wall.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import dist, inf
from typing import TYPE_CHECKING, NamedTuple

from d6table_rules.engine.game import Game
from d6table_rules.maps.sight import explored, known_layout
from d6table_rules.model.map import LOW_WALL_COST, Point
from d6table_rules.model.records import Map
from d6table_rules.model.sight import Lookout
from d6table_rules.space.boxes import Box
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import Path, length

if TYPE_CHECKING:
    from d6table_rules.space.explored import Explored
    from d6table_rules.space.layout import Layout

NO_WAY = "There is no known way there. Open a door, or go a shorter stretch first."
BLOCKED = "A wall, a window or a shut door is in the way."
IN_A_WALL = "Nobody can stand in a wall."
WINDOW_MARGIN, WINDOW_STEP = 0.25, 1
"""In metres. The steps of a drag then share the walls that were gathered for the first."""


class Route(NamedTuple):
    path: Path
    metres: float
    refusal: str | None = None
    """Why it cannot be walked. The path is then only the points that were asked for."""


def plan(game: Game, map: Map, start: Point, to: Point, via: Sequence[Point] | None) -> Route:
    """Through the points of `via` in straight lines, or else the shortest way over ground that has been seen."""
    asked = (start, *(via or ()), to)
    if start == to and not via:
        return Route(asked, 0)
    if not via and _is_plainly_clear(game, map, start, to):
        return Route(asked, dist(start, to))
    if via is not None:
        known = known_layout(game, map, _window(Box.around(asked)))
        if not known.is_free(to):
            return Route(asked, length(asked), IN_A_WALL)
        metres = known.cost(asked)
        return Route(asked, length(asked), BLOCKED) if metres is None else Route(asked, metres)
    return _shortest(game, map, start, to)


def _shortest(game: Game, map: Map, start: Point, to: Point) -> Route:
    from d6table_rules.space.paths import Pathfinder

    def surroundings(box: Box) -> "tuple[Layout, Explored | None]":
        return known_layout(game, map, _window(box)), explored(game, box)

    finder = Pathfinder(start, to, (map.width, map.height), surroundings)
    if not finder.area.walls.is_free(to):
        return Route((start, to), dist(start, to), IN_A_WALL)
    if (path := finder.way()) and (metres := finder.area.walls.cost(path)) is not None:
        return Route(path, metres)
    return Route((start, to), dist(start, to), NO_WAY)


def _window(box: Box) -> Box:
    return box.grown(WINDOW_MARGIN).snapped(WINDOW_STEP)


def _is_plainly_clear(game: Game, map: Map, start: Point, to: Point) -> bool:
    """Most moves are straight across what the mover sees, which is known without a look at what is remembered."""
    if not game.is_gm and map.fog and all(each.at != start for each in game.peek_all(Lookout)):
        return False
    ground = layout(map.walls)
    return not ground.crossings((start, to)) and ground.is_free(to)


def walk(map: Map, path: Path, allowance: float = inf) -> Route:
    """As much of a planned path as can be walked. It ends short of a wall that the plan did not know of."""
    ground, climbed = layout(map.walls), 0.0
    for crossing in ground.crossings(path):
        if not crossing.low or length(path) + climbed + LOW_WALL_COST > allowance:
            path = _up_to(path, crossing.metres)
            path = (*path, ground.short_of(path[-1], crossing.point))
            break
        climbed += LOW_WALL_COST
    while len(path) > 1 and not ground.is_free(path[-1]):
        back = ground.short_of(path[-2], path[-1])
        path = path[:-1] if back == path[-2] else (*path[:-1], back)
    return Route(path, (ground.cost(path) or 0) if climbed else length(path))


def _up_to(path: Path, metres: float) -> Path:
    """The path's points that come before this distance along it."""
    for index, (a, b) in enumerate(pairwise(path), 1):
        if (metres := metres - dist(a, b)) <= 1e-9:
            return path[:index]
    return path[:-1]
