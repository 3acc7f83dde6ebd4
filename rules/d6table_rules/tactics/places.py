"""Choosing where to stand in a fight."""

from collections.abc import Iterable
from itertools import repeat
from math import dist, inf

from d6table_rules.model.map import Point
from d6table_rules.model.tactics import Stance
from d6table_rules.tactics.ground import Ground, Walk
from d6table_rules.tactics.kits import Aspect
from d6table_rules.tactics.knowledge import Enemy
from d6table_rules.tactics.turn import Turn

CAUTION: dict[Stance, float] = {"advance": 0.25, "hold": 1.0, "cautious": 2.0, "flee": 2.0}
"""What harm to oneself counts for, beside harm to the enemy."""
STAYING = 0.02
"""What another place has to be better by."""
A_METRE = 0.001
"""What each metre of walking takes off a place's score."""
LAST_RESORT = 10
"""Taken off the score of a place with a poor attack, for one who must attack."""
FACE_TO_FACE = 1.2
AT_ARMS_LENGTH = Aspect(FACE_TO_FACE, in_reach=True)
CLOSE_BY = Aspect(FACE_TO_FACE)


def offences(turn: Turn, ground: Ground, at: Point) -> list[float]:
    """The worth of the best attack from each of the spots around a point."""
    nothing = [0.0] * len(ground.spots[at].points)
    columns: list[Iterable[float]] = []
    for enemy in turn.known.enemies:
        worths = turn.arsenal.steady[enemy.figure]
        if enemy.at:
            columns.append(map(worths.__getitem__, ground.from_each_spot[at, enemy.at, enemy.outline]))
        else:
            columns.append(repeat(worths[turn.aspect(enemy, None)]))
    return list(map(max, nothing, *columns))


def offence(turn: Turn, spot: Point | None) -> float:
    steady = turn.arsenal.steady
    return max([steady[each.figure][turn.aspect(each, spot)] for each in turn.known.enemies])


def _best(turn: Turn, ground: Ground, at: Point, gains: list[float], caution: float) -> Point:
    """The spot with the most gain, less its exposure and the walk there.

    Exposure is costly to work out and only lowers a score, so the spots are tried by their gain until none could win.
    """
    spots, known = ground.spots[at], turn.known
    to_beat = -inf if known.is_in_danger(at) else gains[0] - caution * turn.exposure(at) + STAYING
    candidates = [
        (cost * A_METRE - gain, point, gain)
        for gain, point, cost in zip(gains, spots.points, spots.costs, strict=True)
        if gain > to_beat and 0 < cost <= turn.metres
    ]
    best, least_loss = at, inf
    for loss, point, gain in sorted(candidates):
        if loss >= least_loss:
            break
        risk = caution * turn.exposure(point)
        if gain - risk > to_beat and loss + risk < least_loss and not known.is_crowded(point):
            best, least_loss = point, loss + risk
    return best


def best_spot(turn: Turn, ground: Ground, at: Point, *, must_attack: bool) -> Point:
    """The best balance of attack and cover. With `must_attack`, a place with a poor attack or none is a last resort."""
    gains = offences(turn, ground, at)
    if must_attack:
        least = max(gains) / 4
        gains = [gain - LAST_RESORT if gain < least else gain for gain in gains]
    return _best(turn, ground, at, gains, CAUTION[turn.fighter.stance])


def safest_spot(turn: Turn, ground: Ground, at: Point) -> Point:
    """Out of sight, and as far as may be from where the enemy is known to have been."""
    leads = turn.known.memory.leads.values()
    gains = [min((dist(point, each) for each in leads), default=0) / 20 for point in ground.spots[at].points]
    # One who runs counts on nobody else to draw fire.
    return _best(turn, ground, at, gains, len(turn.known.standing))


def prefers_melee(turn: Turn, enemy: Enemy) -> bool:
    worths = turn.arsenal.steady[enemy.figure]
    return worths[AT_ARMS_LENGTH] > worths[CLOSE_BY]


def walk_towards(turn: Turn, ground: Ground, at: Point, goal: Point, short_by: float = 0) -> Walk | None:
    """It stops a little sooner where someone is standing. None if there is no way."""
    walk = ground.walks[at, goal, turn.metres, short_by]
    if not walk or walk.door or len(walk.path) < 2 or not turn.known.is_crowded(walk.path[-1]):
        return walk
    for back in (0.7, 1.5, 2.5):
        sooner = ground.walks[at, goal, turn.metres - back, short_by + back]
        if sooner and len(sooner.path) > 1 and not turn.known.is_crowded(sooner.path[-1]):
            return sooner
    return walk
