"""What an attack is worth, from the rules' own odds. Putting an unhurt person down is worth about 1."""

from functools import lru_cache

from d6table_rules.combat.damage import Protection
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.hit_odds import Rolls, amounts_of, damage_rolls, mean_damage
from d6table_rules.combat.hits import blow_of, damage_pool, does_damage, strips_armor
from d6table_rules.combat.reactions import difficulty
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Exchange, Mark, Reaction
from d6table_rules.model.records import Character
from d6table_rules.tactics.figures import Figure
from d6table_rules.tactics.lazy import keep

KNOCKING_DOWN = 0.35
"""A hit that worsens a wound also costs its victim their actions for the round."""
STRIPPING, DAZING = 0.25, 0.15
"""For taking off all of someone's armour, and for a hit with a baton round or a harmless move."""
LARGE_EFFECT = 20

_worths: dict[object, float] = {}


@lru_cache(maxsize=20_000)
def worth_of_damage(pool: DamagePool, armor: int, figure: Figure) -> float:
    """`armor` is as it counts against this damage."""
    wounding, total = figure.full_points / 4, 0.0
    for through, p in enumerate(amounts_of({pool: 1.0})[armor + 1 :], 1):
        total += p * (
            min(through / max(figure.points, 1), 1) + KNOCKING_DOWN * (through >= wounding > 0 and not figure.aboard)
        )
    return total * figure.danger


def worth_of_attack(
    game: Game, exchange: Exchange, mark: Mark, target: Character, figure: Figure, dodge: Reaction | None
) -> float:
    """For a shot or a blow. Many fighters have the same dice, so it is remembered by those."""
    harm, pool = exchange.harm, exchange.pool
    armor = max(Protection(figure.armor).against(blow_of(exchange)) - harm.ignores, 0)
    strikes = game.catalog.moves[harm.move].strikes if harm.move else 1
    harmful, strips = does_damage(game, exchange, target), strips_armor(game, exchange, target)
    key = (
        (pool.dice, pool.boosts, pool.supplement, pool.lucky, pool.clumsy, pool.sure),
        difficulty(game, exchange, mark, dodge),
        damage_pool(game, exchange, mark, target, 0)[:3],
        damage_pool(game, exchange, mark, target, LARGE_EFFECT).dice,
        (armor, harmful, strips, figure),
    )
    if (worth := _worths.get(key)) is None:
        rolls = damage_rolls(game, exchange, mark, target, [(dodge, 1.0)])
        worth = keep(_worths, key, _worth(rolls, armor, figure, harmful=harmful, strips=strips), 50_000)
    return worth * strikes


def _worth(rolls: Rolls, armor: int, figure: Figure, *, harmful: bool, strips: bool) -> float:
    if harmful:
        return sum(p * worth_of_damage(pool, armor, figure) for pool, p in rolls.items())
    if strips:
        return STRIPPING * figure.danger * min(mean_damage(rolls) / figure.armor, sum(rolls.values()))
    return 0 if figure.aboard or figure.prone else DAZING * figure.danger * sum(rolls.values())
