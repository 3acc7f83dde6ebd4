"""What the map says of the line between an attacker and a target: its cover and its zones."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.combat.distances import can_be_harmed
from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_hidden
from d6table_rules.maps.positions import COVER_WIDTH, all_things, width
from d6table_rules.model.map import Point, Zone
from d6table_rules.model.records import Character, Cover, Map, Thing
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import bearing, zones_crossed
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import without
from d6table_rules.values.lazy import LazyDict

if TYPE_CHECKING:
    from d6table_rules.space.layout import Layout

COVER = (None, "quarter-cover", "half-cover", "three-quarters-cover")
"""By the quarters of a target that are hidden."""
NARROWEST_ARC = 30
"""In degrees. A spray at several targets is as wide as it takes to reach them all."""


class Line(Value):
    zones: tuple[str, ...]
    """The situations of those that it starts in, ends in or crosses."""
    cover: str | None = None
    behind: str | None = None
    """The piece of cover that hides all of the target, and so takes the hit."""
    blocked: bool = False

    @property
    def situation(self) -> tuple[str, ...]:
        return (*self.zones, self.cover) if self.cover else self.zones


class Outline(Value, cache_hash=True):
    """All about a target that its cover depends on."""

    width: float
    behind_a_low_wall: int
    """How many quarters of it a low wall hides."""
    cover: str | None = None
    """Its id, if it is a piece of cover, which cannot hide itself."""


_outline = lru_cache(maxsize=256)(Outline)
"""Gives one object for equal values, since a dict finds the same object faster than an equal one."""


def outline_of(game: Game, target: Thing) -> Outline:
    """A pilot has their landmate's."""
    metres = width(game, target)
    if type(target) is Cover:
        return Outline(metres, 2, target.id)
    if type(target) is Character and not target.landmate:
        return _outline(metres, 3 if "prone" in target.conditions else 2)
    return _outline(metres, 1)


class Obstacles(Value, cache_hash=True):
    """All that a line of fire may meet."""

    walls: "Layout"
    zones: tuple[Zone, ...]
    objects: tuple[tuple[str, Point], ...]
    """The pieces of cover that give shelter, with their places."""


class Terrain:
    """Lines of fire among some obstacles. Get one from `terrain_of`."""

    def __init__(self, obstacles: Obstacles) -> None:
        self.obstacles, self.walls = obstacles, obstacles.walls
        self._zones = {str(index): each for index, each in enumerate(obstacles.zones)}
        self._objects = {id: (at, COVER_WIDTH) for id, at in obstacles.objects}
        self.shots = LazyDict(self._shot, 10_000)
        """From one point, at an outline that stands on another."""

    def zones(self, origin: Point, end: Point) -> tuple[str, ...]:
        crossed = zones_crossed(self._zones, origin, end) if self._zones else None
        return tuple([self._zones[id].situation for id in crossed]) if crossed else ()

    def blow(self, origin: Point, end: Point) -> Line:
        """A blow meets no cover, but a wall stops it."""
        return Line(self.zones(origin, end), blocked=not self.walls.sees(origin, end))

    def _shot(self, key: tuple[Point, Point, Outline]) -> Line:
        origin, end, target = key
        objects = without(self._objects, target.cover) if target.cover else self._objects
        shelter, zones = self.walls.cover(origin, end, target.width, objects), self.zones(origin, end)
        if not shelter.visible:
            return Line(zones, behind=shelter.behind, blocked=shelter.behind is None)
        return Line(zones, COVER[max(shelter.quarters, target.behind_a_low_wall if shelter.low else 0)])


_terrains = LazyDict(Terrain, 16)


def terrain_of(game: Game, map: Map) -> Terrain:
    pieces = game.peek_all(Cover)
    objects = [(each.id, each.at) for each in pieces if each.at and each.body_points and not is_hidden(each)]
    return _terrains[Obstacles(layout(map.walls), tuple(map.zones.values()), tuple(objects))]


def worst_of_each_group(game: Game, situations: tuple[str, ...]) -> tuple[str, ...]:
    """Thick smoke and light smoke on one line count as thick smoke."""
    worst: dict[str, str] = {}
    for id in situations:
        situation = look_up(game.catalog.situations, id, "situation")
        rival = worst.setdefault(group := situation.group or id, id)
        if rival != id:
            worst[group] = max(rival, id, key=lambda each: (_difficulty(game, each), each))
    return tuple(worst.values())


def _difficulty(game: Game, situation: str) -> int:
    return sum(each.difficulty for each in game.catalog.situations[situation].modifiers)


class Arc(Value):
    """What a spray sweeps, at any distance."""

    origin: Point
    start: float
    degrees: float

    def holds(self, point: Point) -> bool:
        return (bearing(self.origin, point) - self.start + 1e-9) % 360 <= self.degrees + 2e-9


def arc_of(origin: Point, aims: Sequence[Point]) -> Arc:
    first = bearing(origin, aims[0])
    angles = [(bearing(origin, each) - first + 180) % 360 - 180 for each in aims]
    spread = max(angles) - min(angles)
    degrees = max(spread, NARROWEST_ARC)
    return Arc(origin, first + min(angles) - (degrees - spread) / 2, degrees)


def in_arc(game: Game, origin: Point, aims: Sequence[Point]) -> list[Thing]:
    """The people and landmates in the arc of a spray at these points, seen or not, at any distance."""
    arc = arc_of(origin, aims)
    return [
        game.thing(each.id) or each
        for each in all_things(game)
        if type(each) is not Cover and can_be_harmed(each) and each.at and arc.holds(each.at)
    ]
