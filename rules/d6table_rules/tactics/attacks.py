"""Choosing an attack from a given place: a shot or a blow, a spray, or a grenade."""

from itertools import combinations
from math import dist
from typing import cast

from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.blasts import blast_pool
from d6table_rules.combat.damage import exposed
from d6table_rules.combat.distances import around
from d6table_rules.combat.grenades import distances_by_the_roll, landings
from d6table_rules.combat.line_of_fire import arc_of, zones_between
from d6table_rules.gear.weapons import Handling, Reload
from d6table_rules.model.map import Point
from d6table_rules.model.pending import Exchange, Lob
from d6table_rules.space.points import between, rounded
from d6table_rules.tactics.arsenals import AFTER_A_RELOAD, ROUNDS_AHEAD, Chance, Choice, Ready
from d6table_rules.tactics.ground import Ground
from d6table_rules.tactics.kits import Aspect, Shot
from d6table_rules.tactics.knowledge import Enemy
from d6table_rules.tactics.lazy import keep
from d6table_rules.tactics.plans import Step
from d6table_rules.tactics.turn import NEGLIGIBLE, Option, Turn
from d6table_rules.tactics.worth import worth_of_damage
from d6table_rules.values.copies import replace

USING_A_GRENADE = 0.1
"""What it costs to have one fewer."""
RISK_TO_FRIENDS = 0.05
"""The greatest chance it will take that a grenade goes wide and catches someone it should spare."""
WIDEST_SPRAY = 60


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
    for enemy, aspect in in_view:
        earlier = _earlier_targets(turn, enemy.id)
        choice = turn.arsenal.best[
            Chance(enemy.figure, alike[aspect], enemy.dodge, earlier, declared, turn.used, stands)
        ]
        if choice and (not best or choice.score > best.score):
            best, target = choice, enemy
    if not best or best.score < NEGLIGIBLE * (1 + ROUNDS_AHEAD):
        return None, 0
    (weapon, mode, move, rounds), first, actions = best.ready.strike, best.ready.first, turn.declaring(best.actions)
    if first:
        worth = best.score / (1 + ROUNDS_AHEAD)
        args = Handling(character=turn.id, weapon=weapon, actions=actions)
        if first[0] == "weapon.reload":
            args = Reload(character=turn.id, weapon=weapon, ammunition=rounds, actions=actions)
        return Option(worth, (Step(first[0], args),), best.actions), best.score - best.now
    if best.now < NEGLIGIBLE:
        return None, 0
    attack = Attack(attacker=turn.id, target=target.id, weapon=weapon, mode=mode, move=move, actions=actions)
    step = Step("attack", attack, "stand-next" if best.stands else "")
    return Option(best.now, (step,), best.actions), best.score - best.now


def _dice_off(turn: Turn) -> int:
    return max(turn.tally.declared - 1, 0)


def _spray(
    turn: Turn, ready: Ready, spot: Point | None, in_view: list[tuple[Enemy, Aspect]], best: Option | None, ahead: float
) -> Option | None:
    """At the enemies who stand together, if that beats the best so far and nobody else is in the arc."""
    to_beat = (best.worth if best else NEGLIGIBLE) + ahead * (1 - AFTER_A_RELOAD * ready.can_reload)
    kit, dice_off = turn.kit, _dice_off(turn) + ready.dice_off
    worths = [
        (worth, each.at, each.id)
        for each, aspect in in_view
        if each.at and (worth := kit.worths[Shot(ready.strike, each.figure, kit.alike[aspect], dice_off, each.dodge)])
    ]
    if not spot or sum(worth for worth, _, _ in worths) <= to_beat:
        return None
    worths.sort(key=lambda each: -each[0])
    spared = [each.at for each in turn.known.to_spare() if each.at and turn.has_a_line(spot, each)]
    chosen: list[tuple[float, Point, str]] = []
    for each in worths:
        arc = arc_of(spot, [at for _, at, _ in (*chosen, each)])
        if arc.degrees <= WIDEST_SPRAY and not any(map(arc.holds, spared)):
            chosen.append(each)
    if len(chosen) < 2 or (total := sum(worth for worth, _, _ in chosen)) <= to_beat:
        return None
    first, *also = (id for _, _, id in chosen)
    attack = Attack(attacker=turn.id, target=first, also=tuple(also), weapon=ready.strike.weapon, mode="spray")
    return Option(total, (Step("attack", attack),))


def _blast_worth(turn: Turn, exchange: Exchange, enemy: Enemy, metres: float) -> float:
    pool = blast_pool(turn.game, enemy.body.thing, exchange.harm.blast, metres, dodged=False)
    return worth_of_damage(pool, enemy.figure.armor, enemy.figure) if pool else 0


def _grenade(
    turn: Turn, ready: Ready, spot: Point | None, in_view: list[tuple[Enemy, Aspect]], best: Option | None
) -> Option | None:
    """One that beats the best so far, and spares the thrower, their side and neutrals."""
    to_beat, found = (best.worth if best else NEGLIGIBLE) + USING_A_GRENADE, None
    reach, weapon = turn.kit.wielded[ready.strike].harm.blast[-1].metres, ready.strike.weapon
    places = [each.at for each, _ in in_view if each.at and spot]
    places += [rounded(between(a, b, 0.5)) for a, b in combinations(places, 2) if dist(a, b) <= reach]
    if turn.ground and spot and (places := [each for each in places if dist(each, spot) > reach]):
        spared = [spot, *(each.at for each in turn.known.to_spare() if each.at)]
        for at in places:
            if (worth := _lob(turn, turn.ground, ready, spot, at, spared, to_beat)) > to_beat:
                to_beat, found = worth, Attack(attacker=turn.id, at=at, weapon=weapon)
    for enemy, aspect in in_view:
        if not (spot and enemy.at) and (worth := _throw_off_the_map(turn, ready, enemy, aspect)) > to_beat:
            to_beat, found = worth, Attack(attacker=turn.id, target=enemy.id, weapon=weapon)
    return Option(to_beat, (Step("attack", found),)) if found else None


def _lob(
    turn: Turn, ground: Ground, ready: Ready, spot: Point, at: Point, spared: list[Point], to_beat: float
) -> float:
    """The worth of a throw at a point, or 0 if it is not safe or cannot beat the best so far."""
    reach, sees = turn.kit.wielded[ready.strike].harm.blast[-1].metres, ground.sees

    def caught(point: Point) -> bool:
        return any(dist(point, each) <= reach + 0.01 and sees[point, each] for each in spared)

    if caught(at) or not sees[spot, at]:
        return 0
    aspect = Aspect(metres := round(dist(spot, at), 2), zones_between(ground.map, spot, at))
    shot = Shot(ready.strike, turn.figure, aspect, _dice_off(turn) + _earlier_targets(turn, None))
    if not (exchange := turn.kit.exchange(shot)):
        return 0

    def worth(point: Point) -> float:
        return sum(
            _blast_worth(turn, exchange, each, far)
            for each in turn.known.enemies
            if each.at and (far := dist(point, each.at)) <= reach and sees[point, each.at]
        )

    if worth(at) <= to_beat:
        return 0
    key = spot, at, exchange.pool.chances(), exchange.pool.difficulty(exchange.marks[0].base)
    if not (ways := cast(dict[Point, float] | None, ground.extras.get(key))):
        ways = landings(turn.game, ground.map, ground.layout, exchange, Lob(spot, at, metres))
        keep(ground.extras, key, ways, 5_000)
    if sum(p for point, p in ways.items() if caught(point)) > RISK_TO_FRIENDS:
        return 0
    return sum(p * worth(point) for point, p in ways.items())


def _throw_off_the_map(turn: Turn, ready: Ready, enemy: Enemy, aspect: Aspect) -> float:
    """Those in reach are known from the distances that have been given. A miss only takes it further from them all."""
    shot = Shot(ready.strike, turn.figure, aspect, _dice_off(turn) + _earlier_targets(turn, enemy.id))
    if not (exchange := turn.kit.exchange(shot)):
        return 0
    game, reach = turn.game, exchange.harm.blast[-1].metres
    near = {exposed(game, thing).id: metres for thing, metres in around(game, enemy.body.thing, reach)} | {enemy.id: 0}
    if any((each.suit or each.character).id in near for each in (turn.known.me, *turn.known.to_spare())):
        return 0
    caught = [(each, near[each.id]) for each in turn.known.enemies if each.id in near]
    misses = distances_by_the_roll(turn.game, exchange, replace(exchange.marks[0], metres=0))
    return sum(p * _blast_worth(turn, exchange, each, far + off) for off, p in misses.items() for each, far in caught)
