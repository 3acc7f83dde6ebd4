"""Choosing an attack from a given place: a shot or a blow, a spray, or a grenade."""

from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.line_of_fire import Arc, arc_of
from d6table_rules.gear.weapons import Handling
from d6table_rules.model.map import Point
from d6table_rules.tactics.arsenals import AFTER_A_RELOAD, ROUNDS_AHEAD, Chance, Choice, Ready
from d6table_rules.tactics.kits import Aspect
from d6table_rules.tactics.knowledge import Enemy, Person
from d6table_rules.tactics.plans import Step
from d6table_rules.tactics.throws import best_throw
from d6table_rules.tactics.turn import NEGLIGIBLE, Option, Turn

WORTH_A_LOOK = 0.6
"""A target is passed over if it is worth less than this share of the best one that has not dodged."""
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
        best = best_throw(turn, ready, spot, in_view, best) or best
    return best


def _single(turn: Turn, in_view: list[tuple[Enemy, Aspect]]) -> tuple[Option | None, float]:
    """With what the rounds to come are worth."""
    best: Choice | None = None
    declared, alike, stands = turn.tally.declared, turn.kit.alike, turn.prone and turn.fighter.stance == "advance"
    steady = [(enemy, aspect, turn.arsenal.steady[enemy.figure][aspect]) for enemy, aspect in in_view]
    least = max([worth for enemy, _, worth in steady if not enemy.dodge], default=0) * WORTH_A_LOOK
    for enemy, aspect, worth in steady:
        # A poor Dodge can make a target easier to hit, unless it is a full one.
        if worth < least and (not enemy.dodge or enemy.dodge.full):
            continue
        earlier = turn.earlier_targets(enemy.id)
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


def _spray(
    turn: Turn, ready: Ready, spot: Point | None, in_view: list[tuple[Enemy, Aspect]], best: Option | None, ahead: float
) -> Option | None:
    """At the enemies who stand together, if that beats the best so far and nobody else is in the arc."""
    to_beat = (best.worth if best else NEGLIGIBLE) + ahead * (1 - AFTER_A_RELOAD * ready.can_reload)
    kit, dice_off = turn.kit, turn.dice_off(ready)
    worths = [
        (worth, each.at, each.id)
        for each, aspect in in_view
        if each.at and (worth := kit.worth(ready.strike, each.figure, kit.alike[aspect], dice_off, each.dodge))
    ]
    total = sum([worth for worth, _, _ in worths])
    if not spot or total <= to_beat:
        return None
    spared = turn.known.to_spare()
    chosen: dict[str, Point] = {}
    for worth, at, id in sorted(worths, key=lambda each: -each[0]):
        arc = arc_of(spot, [*chosen.values(), at])
        if arc.degrees <= WIDEST_SPRAY and not any(_is_in_the_way(turn, arc, other) for other in spared):
            chosen[id] = at
        elif (total := total - worth) <= to_beat:
            return None
    if len(chosen) < 2:
        return None
    first, *also = chosen
    attack = Attack(attacker=turn.id, target=first, also=tuple(also), weapon=ready.strike.weapon, mode="spray")
    return Option(total, (Step("attack", attack),))


def _is_in_the_way(turn: Turn, arc: Arc, other: Person) -> bool:
    return other.at is not None and arc.holds(other.at) and turn.has_a_line(arc.origin, other)
