"""Choosing where to throw a grenade."""

from itertools import combinations
from math import dist

from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.damage import exposed
from d6table_rules.combat.distances import around
from d6table_rules.combat.grenades import Misses
from d6table_rules.model.map import Point
from d6table_rules.space.points import between, rounded
from d6table_rules.tactics.arsenals import Ready
from d6table_rules.tactics.ground import Ground
from d6table_rules.tactics.kits import Aspect
from d6table_rules.tactics.knowledge import Enemy
from d6table_rules.tactics.plans import Step
from d6table_rules.tactics.turn import NEGLIGIBLE, Option, Turn

USING_A_GRENADE = 0.1
"""What it costs to have one fewer."""
RISK_TO_FRIENDS = 0.01
"""The greatest chance it will take that a grenade goes wide and catches someone it should spare."""
ROUNDING = 0.005
"""The rules measure to the centimetre."""


def best_throw(
    turn: Turn, ready: Ready, spot: Point | None, in_view: list[tuple[Enemy, Aspect]], best: Option | None
) -> Option | None:
    """One that beats the best so far, and spares the thrower, their side and neutrals."""
    to_beat, found, weapon = (best.worth if best else NEGLIGIBLE) + USING_A_GRENADE, None, ready.strike.weapon
    if turn.ground and spot:
        throw = _Throw(turn, turn.ground, ready, spot)
        for at in throw.aims([each.at for each, _ in in_view if each.at]):
            if (worth := throw.worth(at, to_beat)) > to_beat:
                to_beat, found = worth, Attack(attacker=turn.id, at=at, weapon=weapon)
    for enemy, aspect in in_view:
        if not (spot and enemy.at) and (worth := _throw_off_the_map(turn, ready, enemy, aspect)) > to_beat:
            to_beat, found = worth, Attack(attacker=turn.id, target=enemy.id, weapon=weapon)
    return Option(to_beat, (Step("attack", found),)) if found else None


def _misses(turn: Turn, ready: Ready, aspect: Aspect, target: str | None) -> Misses:
    return turn.kit.misses[ready.strike, turn.kit.alike[aspect], turn.dice_off(ready) + turn.earlier_targets(target)]


def _reach(turn: Turn, ready: Ready) -> float:
    return turn.kit.wielded[ready.strike].harm.blast[-1].metres


class _Throw:
    """A grenade that is thrown from a spot on the map."""

    def __init__(self, turn: Turn, ground: Ground, ready: Ready, spot: Point) -> None:
        self.turn, self.ground, self.ready, self.spot = turn, ground, ready, spot
        self.reach = _reach(turn, ready)
        self._enemies = [
            (each.at, turn.kit.blasts[ready.strike, each.figure]) for each in turn.known.enemies if each.at
        ]
        self._spared: list[Point] = []

    def aims(self, enemies: list[Point]) -> list[Point]:
        """At each enemy, and between two who stand together."""
        halfway = [rounded(between(a, b, 0.5)) for a, b in combinations(enemies, 2) if dist(a, b) <= self.reach]
        return [each for each in enemies + halfway if dist(each, self.spot) > self.reach]

    def worth(self, at: Point, to_beat: float) -> float:
        """0 if it is not safe, or has no hope of beating the best so far. The quicker tests come first."""
        ground, spot = self.ground, self.spot
        if self._worth_at(at) <= to_beat or self._is_unsafe(at) or not ground.sees[spot, at]:
            return 0
        misses = _misses(self.turn, self.ready, ground.aspect_of_a_point(spot, at), None)
        if self._best_case(at, misses) <= to_beat:
            return 0
        risk, landings = 0.0, ground.landings[spot, at, misses]
        for point, p in landings.items():
            if self._is_unsafe(point) and (risk := risk + p) > RISK_TO_FRIENDS:
                return 0
        return sum([p * self._worth_at(point) for point, p in landings.items()])

    def _best_case(self, at: Point, misses: Misses) -> float:
        """What it would be worth if no wall stopped it, and every miss went straight towards each enemy."""
        total = 0.0
        for place, blast in self._enemies:
            metres = dist(at, place)
            for off, p in misses:
                total += p * blast.at(abs(metres - off))
        return total

    def _worth_at(self, point: Point) -> float:
        total = 0.0
        for place, blast in self._enemies:
            if (metres := dist(point, place)) <= self.reach and self.ground.sees[point, place]:
                total += blast.at(metres)
        return total

    def _is_unsafe(self, point: Point) -> bool:
        self._spared = self._spared or [self.spot, *(each.at for each in self.turn.known.to_spare() if each.at)]
        reach, sees = self.reach + ROUNDING, self.ground.sees
        return any(dist(point, each) <= reach and sees[point, each] for each in self._spared)


def _throw_off_the_map(turn: Turn, ready: Ready, enemy: Enemy, aspect: Aspect) -> float:
    """Those in reach are known from the distances that have been given. A miss only takes it further from them all."""
    game, known = turn.game, turn.known
    near = {exposed(game, thing).id: metres for thing, metres in around(game, enemy.body, _reach(turn, ready))}
    if near and any(each.body.id in near for each in (known.me, *known.to_spare())):
        return 0
    near[enemy.id] = 0
    caught = [(turn.kit.blasts[ready.strike, each.figure], near[each.id]) for each in known.enemies if each.id in near]
    misses = _misses(turn, ready, aspect, enemy.id)
    return sum([p * blast.at(metres + off) for off, p in misses for blast, metres in caught])
