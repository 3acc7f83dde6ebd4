"""What the map says of the line between an attacker and a target: its cover and its zones."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.combat.damage import exposed
from d6table_rules.combat.distances import can_be_harmed
from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_hidden
from d6table_rules.maps.positions import COVER_WIDTH, all_things, width
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Cover, Landmate, Map, Thing
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import bearing, zones_crossed

COVER = (None, "quarter-cover", "half-cover", "three-quarters-cover")
"""By the quarters of a target that are hidden."""
NARROWEST_ARC = 30
"""In degrees. A spray at several targets is as wide as it takes to reach them all."""


class Line(NamedTuple):
    zones: tuple[str, ...]
    """The situations of those that it starts in, ends in or crosses."""
    cover: str | None = None
    behind: str | None = None
    """The piece of cover that hides all of the target, and so takes the hit."""
    blocked: bool = False


def zones_between(map: Map, origin: Point, end: Point) -> tuple[str, ...]:
    return tuple(map.zones[id].situation for id in zones_crossed(map.zones, origin, end)) if map.zones else ()


def _behind_a_low_wall(target: Thing) -> int:
    if type(target) is Landmate:
        return 1
    return 3 if type(target) is Character and "prone" in target.conditions else 2


def line_to(game: Game, map: Map, origin: Point, target: Thing, end: Point, *, melee: bool = False) -> Line:
    """A blow meets no cover, but a wall stops it."""
    walls, zones, target = layout(map.walls), zones_between(map, origin, end), exposed(game, target)
    if melee:
        return Line(zones, blocked=not walls.sees(origin, end))
    objects = {
        each.id: (each.at, COVER_WIDTH)
        for each in game.peek_all(Cover)
        if each.at and each.body_points and each.id != target.id and not is_hidden(each)
    }
    shelter = walls.cover(origin, end, width(game, target), objects)
    if not shelter.visible:
        return Line(zones, behind=shelter.behind, blocked=shelter.behind is None)
    return Line(zones, COVER[max(shelter.quarters, _behind_a_low_wall(target) if shelter.low else 0)])


def worst_of_each_group(game: Game, situations: Iterable[str]) -> tuple[str, ...]:
    """Thick smoke and light smoke on one line count as thick smoke."""
    worst: dict[str, tuple[int, str]] = {}
    for id in situations:
        situation = look_up(game.catalog.situations, id, "situation")
        rated, group = (sum(each.difficulty for each in situation.modifiers), id), situation.group or id
        worst[group] = max(worst.get(group, rated), rated)
    return tuple(id for _, id in worst.values())


class Arc(NamedTuple):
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
