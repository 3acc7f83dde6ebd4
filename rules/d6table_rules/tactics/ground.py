"""A map as the tactician uses it: places to stand, the lines between them, and ways to walk.

Every side knows the floor plan, but for secret doors. Fighters keep to a few kinds of place, so answers are remembered.
"""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import pairwise, product
from math import ceil, dist, floor, inf
from typing import TYPE_CHECKING

from d6table_rules.combat.grenades import Misses, landings
from d6table_rules.combat.line_of_fire import Outline, Terrain, terrain_of
from d6table_rules.engine.game import Game
from d6table_rules.maps.moving import FREE_METRES
from d6table_rules.maps.positions import REACH, can_reach
from d6table_rules.maps.routes import walk
from d6table_rules.model.map import LOW_WALL_COST, Point
from d6table_rules.model.pending import Lob
from d6table_rules.model.records import Map
from d6table_rules.space.layouts import layout_like
from d6table_rules.space.points import Path, bearing, between, is_inside, length, nearest_along, rounded, towards
from d6table_rules.tactics.kits import Aspect
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace
from d6table_rules.values.lazy import LazyDict, keep
from d6table_rules.values.limits import MAX_ITEMS

if TYPE_CHECKING:
    from d6table_rules.space.layout import Layout

SPACING = 4.5
"""Between the places in the open that are tried, on all but small maps."""
FINE = SPACING / 2
BESIDE_A_WALL, BEHIND_AN_OBJECT = 0.75, 0.45
SEARCH_SPACING, MOST_ALONG_A_SIDE, MOST_DOORS = 3.0, 40, 500
SHELTERS_TRIED = 8
SHORT_OF_A_DOOR = 0.5
_aspect = lru_cache(maxsize=2_000)(Aspect)
"""Gives one object for equal values, since a dict finds the same object faster than an equal one."""


class Spots(Value):
    """Where one could walk in a straight line. The first is where one stands, and the rest are in order of cost."""

    points: tuple[Point, ...]
    costs: tuple[float, ...]


class Walk(Value):
    path: Path
    door: str | None = None
    """A shut one that it ends at, and that the way goes on through."""


class Ground:
    """Get one from `ground_of`."""

    def __init__(self, map: Map, terrain: Terrain) -> None:
        self.map, self.size, self.terrain, self.layout = map, (map.width, map.height), terrain, terrain.walls
        self._shut = {id: each for id, each in map.walls.items() if each.kind == "door" and not each.open}
        self.aspects = LazyDict(self._aspect, 50_000)
        """From one point, of an outline at another. None if walls hide all of it."""
        self.from_each_spot = LazyDict(self._from_each_spot, 20_000)
        """The same from each of the spots around the first point."""
        self.spots = LazyDict(self._spots)
        self.sees: LazyDict[tuple[Point, Point], bool] = LazyDict(lambda ends: self.layout.sees(*ends), 50_000)
        self.costs: LazyDict[Path, float | None] = LazyDict(self.layout.cost, 10_000)
        self.ways = LazyDict(self._way)
        self.walks = LazyDict(self._walk)
        self.searched_from = LazyDict(self._searched_from)
        self.landings = LazyDict(self._landings)

    def _aspect(self, key: tuple[Point, Point, Outline]) -> Aspect | None:
        origin, end, _ = key
        line, metres = self.terrain.shots[key], round(dist(origin, end), 2)
        if line.blocked:
            return None
        return _aspect(
            _to_the_half_metre(metres),
            line.situation,
            metres <= REACH and self.sees[origin, end],
            line.behind is not None,
        )

    def aspect_of_a_point(self, origin: Point, end: Point) -> Aspect:
        return _aspect(_to_the_half_metre(round(dist(origin, end), 2)), self.terrain.zones(origin, end))

    def _from_each_spot(self, key: tuple[Point, Point, Outline]) -> tuple[Aspect | None, ...]:
        at, end, outline = key
        return tuple([self.aspects[spot, end, outline] for spot in self.spots[at].points])

    def _landings(self, key: tuple[Point, Point, Misses]) -> dict[Point, float]:
        """Of a grenade that is thrown from one point at another."""
        origin, at, misses = key
        return landings(self.map, self.layout, Lob(origin, at, dist(origin, at)), misses)

    def _spots(self, at: Point) -> Spots:
        step = min(SPACING, max(self.size) / 4)
        lines = (range(int((each - FREE_METRES) // step), ceil((each + FREE_METRES) / step)) for each in at)
        in_the_open = [rounded(((column + 0.5) * step, (row + 0.5) * step)) for column, row in product(*lines)]
        cells = product(*(range(int(each // FREE_METRES) - 1, int(each // FREE_METRES) + 2) for each in at))
        shelters = sorted((dist(at, each), each) for x, y in cells for each in self._shelters.get((x, y), ()))
        near = {*in_the_open, *(each for _, each in shelters[:SHELTERS_TRIED])}
        points = [each for each in near if 1 <= dist(at, each) <= FREE_METRES and is_inside(each, self.size)]
        free = [each for each in points if self.layout.is_free(each)]
        costs = ((self.layout.cost((at, each)), each) for each in free)
        found = sorted((cost, each) for cost, each in costs if cost and cost <= FREE_METRES)
        return Spots((at, *(each for _, each in found)), (0, *(cost for cost, _ in found)))

    @cached_property
    def _shelters(self) -> dict[tuple[int, int], list[Point]]:
        """Places beside low walls and pieces of cover, by squares of the map. A crate has one on each side."""
        objects = [at for _, at in self.terrain.obstacles.objects]
        points = [towards(each, angle, BEHIND_AN_OBJECT) for each in objects for angle in range(0, 360, 90)]
        for wall in self.map.walls.values():
            if wall.kind == "low":
                points += _beside(wall.points)
        cells = defaultdict(list)
        for x, y in points:
            cells[int(x // FREE_METRES), int(y // FREE_METRES)].append(rounded((x, y)))
        return cells

    @cached_property
    def to_search(self) -> list[Point]:
        """A lattice over the map, and both sides of each door, for the rooms that are too small to hold a point."""
        counts = [(side, min(ceil(side / SEARCH_SPACING), MOST_ALONG_A_SIDE)) for side in self.size]
        xs, ys = ([side * (n + 0.5) / count for n in range(count)] for side, count in counts)
        doors = [each.points for _, each in sorted(self.map.walls.items()) if each.kind == "door"][:MOST_DOORS]
        beside = [towards(between(a, b, 0.5), bearing(a, b) + turn, 0.5) for a, b, *_ in doors for turn in (90, -90)]
        return [self.layout.nearest_free(rounded(each), self.size) for each in (*product(xs, ys), *beside)]

    def _searched_from(self, at: Point) -> int:
        """A bit for each of `to_search` that is in sight."""
        return sum(self.layout.sees(at, each) << n for n, each in enumerate(self.to_search))

    @cached_property
    def _with_doors_open(self) -> "Layout":
        """All that are not locked."""
        opened = {id: replace(each, open=True) for id, each in self._shut.items() if not each.locked}
        return layout_like({**self.map.walls, **opened}) if opened else self.layout

    def _way(self, ends: tuple[Point, Point]) -> Path | None:
        return self._with_doors_open.way(*ends, self.size)

    def _walk(self, key: tuple[Point, Point, float, float]) -> Walk | None:
        """As much of the way as these metres allow, but for the last few. None if there is no way."""
        start, goal, metres, short_by = key
        if not (way := self.ways[start, goal]):
            return None
        way, door = way[:MAX_ITEMS], None
        reach, climbed = min(length(way) - short_by, metres), 0.0
        for crossing in self.layout.crossings(way):
            if crossing.metres > reach + SHORT_OF_A_DOOR * (not crossing.low):
                break
            if not crossing.low:
                reach, door = crossing.metres - SHORT_OF_A_DOOR, crossing.point
                break
            climbed += LOW_WALL_COST
            reach = min(reach, max(metres - climbed, crossing.metres - SHORT_OF_A_DOOR))
        path = walk(self.map, _first(way, reach - 0.01), metres).path if reach > 0.05 else (start,)
        if (cost := self.layout.cost(path)) is None or cost > metres:
            path = (start,)
        if not door and len(path) > 1 and reach < length(way) - short_by:
            path = self._to_a_usual_place(path, metres)
        return Walk(path, door and self._door_at(door, path[-1]))

    def _to_a_usual_place(self, path: Path, metres: float) -> Path:
        """End at a point of a fine lattice if one is close by, so that what is known of that place serves again."""
        around = product(*((floor(each / FINE) * FINE, ceil(each / FINE) * FINE) for each in path[-1]))
        for _, end in sorted((dist(path[-1], (x, y)), (x, y)) for x, y in around):
            is_near = dist(path[-1], end) < FINE * 0.75 and dist(path[-2], end) > FINE / 2 and is_inside(end, self.size)
            if is_near and self.layout.is_free(end) and (self.layout.cost((*path[:-1], end)) or inf) <= metres:
                return (*path[:-1], end)
        return path

    def _door_at(self, point: Point, standing: Point) -> str | None:
        doors = ((dist(nearest_along(each.points, point), point), id) for id, each in self._shut.items())
        metres, id = min(doors, default=(1, ""))
        return id if metres < 0.1 and not self._shut[id].locked and can_reach(self.map, standing, point) else None


def _to_the_half_metre(metres: float) -> float:
    """Ranges end at whole metres, so the distances between two of those are all alike."""
    return (floor(metres) + ceil(metres)) / 2


def _beside(line: tuple[Point, ...]) -> list[Point]:
    """Points along both sides of a low wall, or round the outside of one that is closed."""
    turning = sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(line))
    sides = (90, -90) if line[0] != line[-1] else (-90 if turning > 0 else 90,)
    return [
        towards(between(a, b, (each + 0.5) / count), bearing(a, b) + side, BESIDE_A_WALL)
        for a, b in pairwise(line)
        for count in [min(ceil(dist(a, b) / SPACING), 50)]
        for each in range(count)
        for side in sides
    ]


def _first(path: Path, metres: float) -> Path:
    for index, (a, b) in enumerate(pairwise(path), 1):
        if metres < (leg := dist(a, b)):
            return (*path[:index], rounded(between(a, b, metres / leg)))
        metres -= leg
    return path


_grounds: dict[object, Ground] = {}


def ground_of(game: Game) -> Ground | None:
    if not (map := game.peek(Map, "map")):
        return None
    terrain = terrain_of(game, map)
    key = terrain.obstacles, map.width, map.height
    return _grounds.get(key) or keep(_grounds, key, Ground(map.copy(), terrain), 16)
