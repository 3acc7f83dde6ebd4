"""Choosing an attack from a given place: a shot or a blow, a spray, or a grenade."""

from functools import partial
from itertools import combinations
from math import dist

from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.damage import exposed
from d6table_rules.combat.distances import around
from d6table_rules.combat.grenades import distances_by_the_roll, landings
from d6table_rules.combat.line_of_fire import Arc, arc_of
from d6table_rules.gear.weapons import Handling
from d6table_rules.model.map import Point
from d6table_rules.model.pending import Exchange, Lob
from d6table_rules.space.points import between, rounded
from d6table_rules.tactics.arsenals import AFTER_A_RELOAD, ROUNDS_AHEAD, Chance, Choice, Ready
from d6table_rules.tactics.figures import Build
from d6table_rules.tactics.ground import Ground
from d6table_rules.tactics.kits import Aspect
from d6table_rules.tactics.knowledge import Enemy, Person
from d6table_rules.tactics.plans import Step
from d6table_rules.tactics.turn import NEGLIGIBLE, Option, Turn
from d6table_rules.tactics.worth import with_fewer_dice
from d6table_rules.values.copies import replace
from d6table_rules.values.lazy import keep

USING_A_GRENADE = 0.1
"""What it costs to have one fewer."""
RISK_TO_FRIENDS = 0.01
"""The greatest chance it will take that a grenade goes wide and catches someone it should spare."""
WORTH_A_LOOK = 0.6
"""With no Dodge to allow for, a target is passed over if it is worth less than this share of the best one."""
WIDEST_SPRAY = 60
HALF_A_CENTIMETRE = 0.005
"""The rules round distances to the centimetre."""
ANYONE = Build("character", prone=False, armor=0)
"""A throw is the same whoever it is at."""


def best_attack(turn: Turn, spot: Point | None) -> Option | None:
    """It may begin with drawing or reloading, and then that is all that its steps do."""
    if not turn.can_act or not turn.can_attack:
        return None
    in_view = [(each, aspect) for each in turn.known.enemies if (aspect := turn.aspect(each, spot))]
    best, ahead = _single(turn, in_view)
    for ready in turn.arsenal.sprays if len(in_view) > 1 and spot else ():
        best = _spray(turn, ready, spot, in_view, best, ahead) or best
    for ready in turn.arsenal.grenades if in_view else ():
        best = _grenade(turn, ready, spot, in_view, best) or best
    return best


def _earlier_targets(turn: Turn, id: str | None) -> int:
    targets = turn.fighter.targets
    return targets.index(id) if id in targets else len(targets)


def _single(turn: Turn, in_view: list[tuple[Enemy, Aspect]]) -> tuple[Option | None, float]:
    """With what the rounds to come are worth."""
    best: Choice | None = None
    declared, alike, stands = turn.tally.declared, turn.kit.alike, turn.prone and turn.fighter.stance == "advance"
    steady = [turn.arsenal.steady[enemy.figure][aspect] for enemy, aspect in in_view]
    least = 0 if any(each.dodge for each, _ in in_view) else max(steady, default=0) * WORTH_A_LOOK
    for (enemy, aspect), worth in zip(in_view, steady, strict=True):
        if worth < least:
            continue
        earlier = _earlier_targets(turn, enemy.id)
        choice = turn.arsenal.best[
            Chance(enemy.figure, alike[aspect], enemy.dodge, earlier, declared, turn.used, stands)
        ]
        if choice and (not best or choice.score > best.score):
            best, target = choice, enemy
    if not best or best.score < NEGLIGIBLE * (1 + ROUNDS_AHEAD):
        return None, 0
    strike, first, actions = best.ready.strike, best.ready.first, turn.declaring(best.actions)
    weapon = strike.weapon
    if first:
        draw = Step("weapon.draw", Handling(character=turn.id, weapon=weapon, actions=actions))
        steps = (draw,) if first[0] == draw.op else turn.reload(weapon, strike.rounds, actions)
        return Option(best.score / (1 + ROUNDS_AHEAD), steps, best.actions), best.score - best.now
    if best.now < NEGLIGIBLE:
        return None, 0
    attack = Attack(
        attacker=turn.id, target=target.id, weapon=weapon, mode=strike.mode, move=strike.move, actions=actions
    )
    step = Step("attack", attack, "stand-next" if best.stands else "")
    return Option(best.now, (step,), best.actions), best.score - best.now


def _dice_off(turn: Turn, ready: Ready) -> int:
    return max(turn.tally.declared - 1, 0) + ready.dice_lost + ready.off_hand


def _spray(
    turn: Turn, ready: Ready, spot: Point | None, in_view: list[tuple[Enemy, Aspect]], best: Option | None, ahead: float
) -> Option | None:
    """At the enemies who stand together, if that beats the best so far and nobody else is in the arc."""
    to_beat = (best.worth if best else NEGLIGIBLE) + ahead * (1 - AFTER_A_RELOAD * ready.can_reload)
    kit, dice_off = turn.kit, _dice_off(turn, ready)
    worths = [
        (worth, each.at, each.id)
        for each, aspect in in_view
        if each.at and (worth := kit.worth(ready.strike, each.figure, kit.alike[aspect], dice_off, each.dodge))
    ]
    if not spot or sum(worth for worth, _, _ in worths) <= to_beat:
        return None
    worths.sort(key=lambda each: -each[0])
    spared = turn.known.to_spare()
    chosen: list[tuple[float, Point, str]] = []
    for each in worths:
        arc = arc_of(spot, [at for _, at, _ in (*chosen, each)])
        if arc.degrees <= WIDEST_SPRAY and not any(_is_in_the_way(turn, arc, other) for other in spared):
            chosen.append(each)
    if len(chosen) < 2 or (total := sum(worth for worth, _, _ in chosen)) <= to_beat:
        return None
    first, *also = (id for _, _, id in chosen)
    attack = Attack(attacker=turn.id, target=first, also=tuple(also), weapon=ready.strike.weapon, mode="spray")
    return Option(total, (Step("attack", attack),))


def _is_in_the_way(turn: Turn, arc: Arc, other: Person) -> bool:
    return other.at is not None and arc.holds(other.at) and turn.has_a_line(arc.origin, other)


def _thrown(turn: Turn, ready: Ready, aspect: Aspect, target: str | None) -> Exchange | None:
    exchange = turn.kit.exchange(ready.strike, ANYONE, aspect)
    return with_fewer_dice(exchange, _dice_off(turn, ready) + _earlier_targets(turn, target)) if exchange else None


def _grenade(
    turn: Turn, ready: Ready, spot: Point | None, in_view: list[tuple[Enemy, Aspect]], best: Option | None
) -> Option | None:
    """One that beats the best so far, and spares the thrower, their side and neutrals."""
    to_beat, found, weapon = (best.worth if best else NEGLIGIBLE) + USING_A_GRENADE, None, ready.strike.weapon
    if sum([max(turn.kit.blasts[ready.strike, each.figure]) for each in turn.known.enemies]) <= to_beat:
        return None
    if turn.ground and spot:
        throw = _Throw(turn, turn.ground, ready, spot)
        for at in throw.aims([each.at for each, _ in in_view if each.at]):
            if (worth := throw.worth(at, to_beat)) > to_beat:
                to_beat, found = worth, Attack(attacker=turn.id, at=at, weapon=weapon)
    for enemy, aspect in in_view:
        if not (spot and enemy.at) and (worth := _throw_off_the_map(turn, ready, enemy, aspect)) > to_beat:
            to_beat, found = worth, Attack(attacker=turn.id, target=enemy.id, weapon=weapon)
    return Option(to_beat, (Step("attack", found),)) if found else None


class _Throw:
    """A grenade that is thrown from a spot on the map."""

    def __init__(self, turn: Turn, ground: Ground, ready: Ready, spot: Point) -> None:
        self.turn, self.ground, self.ready, self.spot = turn, ground, ready, spot
        self.reach = turn.kit.wielded[ready.strike].harm.blast[-1].metres
        self._spared: list[Point] = []

    def aims(self, enemies: list[Point]) -> list[Point]:
        """At each enemy, and between two who stand together."""
        halfway = [rounded(between(a, b, 0.5)) for a, b in combinations(enemies, 2) if dist(a, b) <= self.reach]
        return [each for each in enemies + halfway if dist(each, self.spot) > self.reach]

    def _reaches(self, point: Point, other: Point) -> bool:
        return dist(point, other) < self.reach + HALF_A_CENTIMETRE and self.ground.sees[point, other]

    def _is_unsafe(self, point: Point) -> bool:
        self._spared = self._spared or [self.spot, *(each.at for each in self.turn.known.to_spare() if each.at)]
        return any(self._reaches(point, each) for each in self._spared)

    def _worth_at(self, point: Point) -> float:
        total = 0.0
        for enemy in self.turn.known.enemies:
            if enemy.at and self._reaches(point, enemy.at):
                total += self.turn.kit.blast_worth(self.ready.strike, enemy.figure, dist(point, enemy.at))
        return total

    def worth(self, at: Point, to_beat: float) -> float:
        """0 if it is not safe, or if even a perfect throw would not beat the best so far."""
        turn, ground, spot = self.turn, self.ground, self.spot
        if self._worth_at(at) <= to_beat or self._is_unsafe(at) or not ground.sees[spot, at]:
            return 0
        aspect = Aspect(metres := round(dist(spot, at), 2), ground.terrain.zones(spot, at))
        if not (exchange := _thrown(turn, self.ready, aspect, None)):
            return 0
        key = spot, at, exchange.pool.chances(), exchange.pool.difficulty(exchange.marks[0].base)
        if not (ways := ground.landings.get(key)):
            ways = landings(turn.game, ground.map, ground.layout, exchange, Lob(spot, at, metres))
            keep(ground.landings, key, ways, 2_000)
        risk = 0.0
        for point, p in ways.items():
            if self._is_unsafe(point) and (risk := risk + p) > RISK_TO_FRIENDS:
                return 0
        return sum(p * self._worth_at(point) for point, p in ways.items())


def _throw_off_the_map(turn: Turn, ready: Ready, enemy: Enemy, aspect: Aspect) -> float:
    """Those in reach are known from the distances that have been given. A miss only takes it further from them all."""
    if not (exchange := _thrown(turn, ready, aspect, enemy.id)):
        return 0
    game, reach = turn.game, exchange.harm.blast[-1].metres
    near = {exposed(game, thing).id: metres for thing, metres in around(game, enemy.body, reach)} | {enemy.id: 0}
    if any(each.body.id in near for each in (turn.known.me, *turn.known.to_spare())):
        return 0
    caught = [(each, near[each.id]) for each in turn.known.enemies if each.id in near]
    misses = distances_by_the_roll(turn.game, exchange, replace(exchange.marks[0], metres=0))
    worth = partial(turn.kit.blast_worth, ready.strike)
    return sum(p * worth(each.figure, far + off) for off, p in misses.items() for each, far in caught)
