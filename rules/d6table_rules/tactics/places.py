"""Choosing where to stand in a fight."""

from itertools import repeat
from math import dist, inf
from operator import add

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
FACE_TO_FACE = 1.2
AT_ARMS_LENGTH = Aspect(FACE_TO_FACE, in_reach=True)
CLOSE_BY = Aspect(FACE_TO_FACE)


def _exposures(turn: Turn, ground: Ground, at: Point) -> list[float]:
    """As `Turn.exposure`, for each of the spots around a point, but not shared among the side."""
    total = [0.0] * len(ground.spots[at].points)
    for enemy in turn.known.enemies:
        if enemy.at:
            aspects = ground.at_each_spot(turn.game, at, turn.body, enemy.at)
            total = list(map(add, total, map(turn.threat(enemy).__getitem__, aspects)))
    return total


def _offences(turn: Turn, ground: Ground, at: Point) -> list[float]:
    """The worth of the best attack from each of the spots around a point."""
    best = [0.0] * len(ground.spots[at].points)
    for enemy in turn.known.enemies:
        worths = turn.arsenal.steady[enemy.figure]
        aspects = (
            ground.from_each_spot(turn.game, at, enemy.body, enemy.at) if enemy.at else repeat(turn.aspect(enemy, None))
        )
        best = list(map(max, best, map(worths.__getitem__, aspects)))
    return best


def offence(turn: Turn, spot: Point | None) -> float:
    return max(turn.arsenal.steady[each.figure][turn.aspect(each, spot)] for each in turn.known.enemies)


def _best(turn: Turn, ground: Ground, at: Point, scores: list[float]) -> Point:
    points, costs = ground.spots[at]
    to_beat = -inf if turn.known.is_in_danger(at) else scores[0] + STAYING
    better = sorted(
        (cost * A_METRE - score, point)
        for score, point, cost in zip(scores, points, costs, strict=True)
        if score > to_beat and 0 < cost <= turn.metres
    )
    return next((point for _, point in better if not turn.known.is_crowded(point)), at)


def best_spot(turn: Turn, ground: Ground, at: Point, *, must_attack: bool) -> Point:
    """The best balance of attack and cover. With `must_attack`, a place with a poor attack or none is a last resort."""
    offences, exposures = _offences(turn, ground, at), _exposures(turn, ground, at)
    caution = CAUTION[turn.fighter.stance] / len(turn.known.standing)
    least = max(offences) / 4 if must_attack else 0
    scores = [gain - caution * risk - 10 * (gain < least) for gain, risk in zip(offences, exposures, strict=True)]
    return _best(turn, ground, at, scores)


def safest_spot(turn: Turn, ground: Ground, at: Point) -> Point:
    """Out of sight, and as far as may be from where the enemy is known to have been."""
    leads = turn.known.memory.leads.values()
    scores = [
        min((dist(point, each) for each in leads), default=0) / 20 - risk
        for point, risk in zip(ground.spots[at].points, _exposures(turn, ground, at), strict=True)
    ]
    return _best(turn, ground, at, scores)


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
