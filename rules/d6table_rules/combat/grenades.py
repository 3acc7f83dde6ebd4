"""Where a grenade comes down, and on a map whom it catches there."""

from bisect import bisect_left
from collections import defaultdict
from math import dist
from typing import TYPE_CHECKING

from d6table_rules.combat.blasts import show_blast
from d6table_rules.combat.distances import near, reached
from d6table_rules.combat.reactions import difficulty
from d6table_rules.engine.game import Game
from d6table_rules.maps.positions import all_things
from d6table_rules.maps.sight import known_layout
from d6table_rules.model.log import shown
from d6table_rules.model.map import Point
from d6table_rules.model.pending import Exchange, Lob, Mark
from d6table_rules.model.records import Character, Map
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import bearing, towards
from d6table_rules.values.copies import replace

if TYPE_CHECKING:
    from d6table_rules.space.layout import Layout

METRES_OFF_A_SUCCESS = 2
DIRECTIONS = ("long", "long and right", "short and right", "short", "short and left", "long and left")
"""By the face of one die, clockwise from the line of the throw."""
TOO_UNLIKELY = 1e-9

Distances = dict[float, float]
"""The chance of each distance from a blast."""
Misses = tuple[tuple[int, float], ...]
"""Each number of metres that a throw may go off, with its chance."""


def metres_off(game: Game, exchange: Exchange, successes: int) -> int:
    """How far a grenade goes from where it was aimed, if no wall stops it."""
    return METRES_OFF_A_SUCCESS * max(difficulty(game, exchange, exchange.marks[0], None) - successes, 0)


def misses_of(game: Game, exchange: Exchange) -> Misses:
    chances, needed = exchange.pool.chances(), difficulty(game, exchange, exchange.marks[0], None)
    wide = [(metres_off(game, exchange, successes), p) for successes, p in enumerate(chances[:needed])]
    return (*wide, (0, sum(chances[needed:]))) if len(chances) > needed else tuple(wide)


def metres_from_blast(game: Game, exchange: Exchange, mark: Mark, successes: int) -> float:
    return _further_off(exchange, mark, metres_off(game, exchange, successes))


def _further_off(exchange: Exchange, mark: Mark, off: int) -> float:
    """Off the map, a throw that misses lands that much further from everyone."""
    landed = exchange.lob and exchange.lob.landed
    return (mark.metres or 0) + (0 if landed else off)


def distances_by_the_roll(game: Game, exchange: Exchange, mark: Mark) -> Distances:
    distances: Distances = defaultdict(float)
    for off, p in misses_of(game, exchange):
        distances[_further_off(exchange, mark, off)] += p
    return distances


def _scattered(map: Map, walls: "Layout", lob: Lob, metres: int, direction: int) -> Point:
    angle = bearing(lob.origin, lob.at) + direction * 360 / len(DIRECTIONS)
    return walls.stop(lob.at, towards(lob.at, angle, metres), (map.width, map.height))


def come_down(game: Game, attacker: Character, exchange: Exchange, lob: Lob) -> Exchange:
    """Land a grenade whose roll is settled, and mark everyone whom it catches. They have yet to react."""
    map, at, off = game.map, lob.at, metres_off(game, exchange, exchange.successes)
    if off and map:
        way = game.draw("scatter", 1, game.dice(attacker))
        at = _scattered(map, layout(map.walls), lob, off, way.result - 1)
        verb = f"throws the {exchange.weapon.lower()} {off} m off, {DIRECTIONS[way.result - 1]}"
        game.log("blast", attacker, verb, **shown(way))
    throw, *placed = exchange.marks
    marks = {each.target: replace(each, metres=(each.metres or 0) + off) for each in placed}
    reach = exchange.harm.blast[-1].metres
    for thing, metres in near(game, layout(map.walls), at, reach) if map else ():
        marks.setdefault(thing.id, replace(throw, target=thing.id, metres=metres))
    show_blast(game, exchange.weapon, at, reach, lob.at)
    return replace(exchange, marks=tuple(marks.values()), mark=0, lob=replace(lob, at=at, landed=True))


def landings(map: Map, walls: "Layout", lob: Lob, misses: Misses) -> dict[Point, float]:
    """The chance of each place where a grenade may come down."""
    found: dict[Point, float] = defaultdict(float)
    for off, p in misses:
        if not off:
            found[lob.at] += p
        elif p > TOO_UNLIKELY:
            for direction in range(len(DIRECTIONS)):
                found[_scattered(map, walls, lob, off, direction)] += p / len(DIRECTIONS)
    return found


def distances_on_the_map(game: Game, map: Map, exchange: Exchange, lob: Lob) -> dict[str, Distances]:
    """For each thing that the sender sees and the blast may reach, over every way that the throw may go.

    It goes by the walls that the sender knows of, so that it tells nothing of the others.
    """
    walls, edges = known_layout(game, map), [band.metres for band in exchange.harm.blast]
    reach = edges[-1]
    places = landings(map, walls, lob, misses_of(game, exchange))
    farthest = max(dist(lob.at, point) for point in places) + reach + 1
    things = [each for each in all_things(game) if each.at and dist(lob.at, each.at) <= farthest and game.sees(each)]
    found: dict[str, Distances] = defaultdict(lambda: defaultdict(float))
    for point, p in places.items():
        for thing, metres in reached(things, walls, point, reach):
            # Only the band matters, and its edge stands for all of it.
            found[thing.id][edges[bisect_left(edges, metres)]] += p
    return found
