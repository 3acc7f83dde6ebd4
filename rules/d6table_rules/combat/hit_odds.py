"""The chance that an attack hits one of its targets, and with which damage dice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from d6table_rules.combat import reactions
from d6table_rules.combat.blasts import blast_pool
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.grenades import Distances, distances_by_the_roll
from d6table_rules.combat.hits import damage_pools
from d6table_rules.dice import odds
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Exchange, Mark, Reaction
from d6table_rules.model.records import Character, Thing

NEGLIGIBLE = 1e-12
Defences = Sequence[tuple[Reaction | None, float]]
"""Each way that a defence may fall, with its chance."""
NO_DEFENCE: Defences = ((None, 1.0),)


Rolls = dict[DamagePool, float]
"""The chance of each. They add up to the chance of a hit."""


def defences_of(game: Game, defender: Character, mark: Mark, option: reactions.Option) -> Defences:
    return _defences(option, reactions.planned(game, defender, mark, option).chances())


@lru_cache(maxsize=256)
def _defences(option: reactions.Option, chances: odds.Distribution) -> Defences:
    rolls = enumerate(chances)
    return [(Reaction(option.skill, count, option.full, option.move), p) for count, p in rolls if p > NEGLIGIBLE]


def hit_chance(game: Game, exchange: Exchange, mark: Mark, defences: Defences) -> float:
    """For a shot or a blow. It is quicker than adding up `damage_rolls`."""
    return min(sum(_effects(game, exchange, mark, defences).values()), 1.0)


def _effects(game: Game, exchange: Exchange, mark: Mark, defences: Defences) -> Mapping[int, float]:
    """The chance of a hit with each Effect Value."""
    ways, chances = zip(*defences, strict=True)
    needed = tuple(reactions.difficulties(game, exchange, mark, ways))
    return _margins(exchange.pool.chances(), needed, chances, mark.bystander)


@lru_cache(maxsize=1024)
def _margins(
    attack: odds.Distribution, difficulties: tuple[int, ...], chances: tuple[float, ...], bystander: bool
) -> Mapping[int, float]:
    margins: dict[int, float] = defaultdict(float)
    for needed, p in zip(difficulties, chances, strict=True):
        for margin, q in enumerate(attack[reactions.rolls_that_hit(needed, bystander)]):
            margins[margin] += p * q
    return {margin: p for margin, p in margins.items() if p > NEGLIGIBLE}


def damage_rolls(game: Game, exchange: Exchange, mark: Mark, struck: Thing, defences: Defences) -> Rolls:
    """`struck` is what a hit meets first, which may be the target's cover."""
    if exchange.harm.blast:
        return blast_rolls(game, exchange, distances_by_the_roll(game, exchange, mark), struck, defences)
    effects = _effects(game, exchange, mark, defences)
    rolls: Rolls = defaultdict(float)
    for pool, p in zip(damage_pools(game, exchange, mark, struck, effects), effects.values(), strict=True):
        rolls[pool] += p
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


def amounts_of(rolls: Rolls) -> odds.Distribution:
    """The chance of each amount of damage."""
    return _amounts(tuple(rolls.items()))


@lru_cache(maxsize=512)
def _amounts(rolls: tuple[tuple[DamagePool, float], ...]) -> odds.Distribution:
    amounts = [0.0]
    for roll, weight in rolls:
        # A die taken off is a die added, less 7.
        totals, shift = odds.totals(roll.dice + roll.off), roll.add - 7 * roll.off
        amounts[0] += weight * sum(totals[: max(-shift, 0)])
        add_chances(amounts, max(shift, 0), totals[max(-shift, 0) :], weight)
    return tuple(amounts)


def mean_damage(rolls: Rolls) -> float:
    """Before armour, with a miss counted as none."""
    return odds.mean(amounts_of(rolls))
