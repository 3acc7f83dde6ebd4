"""The chance that an attack hits one of its targets, and with which damage dice."""

from collections import defaultdict
from collections.abc import Sequence

from d6table_rules.combat import reactions
from d6table_rules.combat.blasts import blast_pool
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.grenades import Distances, distances_by_the_roll
from d6table_rules.combat.hits import damage_pool
from d6table_rules.dice import odds
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Exchange, Mark, Reaction
from d6table_rules.model.records import Character, Thing

NEGLIGIBLE = 1e-12
Defences = list[tuple[Reaction | None, float]]
"""Each way that a defence may fall, with its chance."""
NO_DEFENCE: Defences = [(None, 1.0)]


Rolls = dict[DamagePool, float]
"""The chance of each. They add up to the chance of a hit."""


def defences_of(game: Game, defender: Character, mark: Mark, option: reactions.Option) -> Defences:
    rolls = enumerate(reactions.planned(game, defender, mark, option).chances())
    return [(Reaction(option.skill, count, option.full, option.move), p) for count, p in rolls if p > NEGLIGIBLE]


def hit_chance(game: Game, exchange: Exchange, mark: Mark, defences: Defences) -> float:
    """For a shot or a blow. It is quicker than adding up `damage_rolls`."""
    attack = exchange.pool.chances()
    return min(sum(p * sum(attack[reactions.hits(game, exchange, mark, defence)]) for defence, p in defences), 1.0)


def damage_rolls(game: Game, exchange: Exchange, mark: Mark, struck: Thing, defences: Defences) -> Rolls:
    """`struck` is what a hit meets first, which may be the target's cover."""
    if exchange.harm.blast:
        return blast_rolls(game, exchange, distances_by_the_roll(game, exchange, mark), struck, defences)
    attack = exchange.pool.chances()
    effects: dict[int, float] = defaultdict(float)
    for defence, p in defences:
        needed = reactions.difficulty(game, exchange, mark, defence)
        for successes in range(len(attack))[reactions.hits(game, exchange, mark, defence)]:
            effects[successes - needed] += p * attack[successes]
    rolls: Rolls = defaultdict(float)
    for effect, p in effects.items():
        if p > NEGLIGIBLE:
            # Without their modifiers, pools of the same dice count as one.
            rolls[damage_pool(game, exchange, mark, struck, effect)._replace(modifiers=())] += p
    return rolls


def blast_rolls(game: Game, exchange: Exchange, distances: Distances, struck: Thing, defences: Defences) -> Rolls:
    dives = sum(p for defence, p in defences if reactions.dives(defence))
    rolls: Rolls = defaultdict(float)
    for metres, p in distances.items():
        for dodged, q in ((True, dives), (False, 1 - dives)):
            if p * q > NEGLIGIBLE and (pool := blast_pool(game, struck, exchange.harm.blast, metres, dodged=dodged)):
                rolls[pool] += p * q
    return rolls


def add_chances(into: list[float], start: int, chances: Sequence[float], weight: float) -> None:
    end = start + len(chances)
    into += [0.0] * (end - len(into))
    into[start:end] = [had + weight * p for had, p in zip(into[start:end], chances, strict=True)]


def amounts_of(rolls: Rolls) -> list[float]:
    """The chance of each amount of damage."""
    amounts = [0.0]
    for (dice, add, off, _), weight in rolls.items():
        # A die taken off is a die added, less 7.
        totals, shift = odds.totals(dice + off), add - 7 * off
        amounts[0] += weight * sum(totals[: max(-shift, 0)])
        add_chances(amounts, max(shift, 0), totals[max(-shift, 0) :], weight)
    return amounts


def mean_damage(rolls: Rolls) -> float:
    """Before armour, with a miss counted as none."""
    return sum(amount * p for amount, p in enumerate(amounts_of(rolls)))
