"""What an attack is worth, from the rules' own odds. Putting an unhurt person down is worth about 1."""

from functools import lru_cache

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.combat.damage import Protection
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.hit_odds import amounts_of, damage_rolls, mean_damage
from d6table_rules.combat.hits import blow_of, damage_pools, does_damage, strips_armor
from d6table_rules.combat.reactions import difficulty, standing_dodge
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Exchange, Reaction
from d6table_rules.tactics.figures import Build, Dodge, Figure, stand_in
from d6table_rules.values.copies import replace
from d6table_rules.values.lazy import LazyDict, keep

KNOCKING_DOWN = 0.35
"""A hit that worsens a wound also costs its victim their actions for the round."""
STRIPPING, DAZING = 0.25, 0.15
"""For taking off all of someone's armour, and for a hit with a baton round or a harmless move."""
THROUGH_AN_OBJECT = 0.05
"""What is left of a shot's worth when a piece of cover takes the hit."""
LARGE_EFFECT = 20

_worths: LazyDict[object, dict[object, float]] = LazyDict(lambda _: {}, 500)
"""By all that sets a kind of attack apart but its dice and difficulty, and then by those and the figure."""
_only_to_read = lru_cache(maxsize=1_000)(stand_in)


@lru_cache(maxsize=20_000)
def worth_of_damage(pool: DamagePool, armor: int, figure: Figure) -> float:
    """`armor` is as it counts against this damage."""
    wounding, total = figure.full_points / 4, 0.0
    for through, p in enumerate(amounts_of({pool: 1.0})[armor + 1 :], 1):
        total += p * (
            min(through / max(figure.points, 1), 1) + KNOCKING_DOWN * (through >= wounding > 0 and not figure.aboard)
        )
    return total * figure.danger


class Prospect:
    """One shot or blow at figures of one build, to be valued with fewer dice and against any Dodge.

    Many fighters come to the same dice, difficulty and damage, so the values are remembered by those.
    """

    __slots__ = ("_armor", "_build", "_dice", "_exchange", "_game", "_needed", "_share", "_target", "_worths")

    def __init__(self, game: Game, exchange: Exchange, build: Build, *, screened: bool) -> None:
        self._game, self._exchange, self._build, self._target = game, exchange, build, _only_to_read(build)
        harm, pool, mark, target = exchange.harm, exchange.pool, exchange.marks[0], self._target
        self._armor = max(Protection(build.armor).against(blow_of(exchange)) - harm.ignores, 0)
        least, most = damage_pools(game, exchange, mark, target, (0, LARGE_EFFECT))
        luck = pool.boosts, pool.supplement, pool.lucky, pool.clumsy, pool.sure
        damage = least.dice, most.dice, least.add, least.off, harm.rounds, does_damage(game, exchange, target)
        self._worths = _worths[luck, damage, self._armor]
        self._dice = pool.base + sum([each.dice for each in pool.modifiers])
        self._needed: dict[Dodge | None, tuple[int, Reaction | None]] = {}
        strikes = game.catalog.moves[harm.move].strikes if harm.move else 1
        self._share = strikes * (THROUGH_AN_OBJECT if screened and not exchange.melee else 1)

    def worth(self, figure: Figure, dice_off: int, dodge: Dodge | None) -> float:
        if not (found := self._needed.get(dodge)):
            game, exchange = self._game, self._exchange
            reaction = standing_dodge(game, _only_to_read(self._build, dodge), exchange) if dodge else None
            found = self._needed[dodge] = difficulty(game, exchange, exchange.marks[0], reaction), reaction
        key = max(self._dice - dice_off, 0), found[0], figure
        if (worth := self._worths.get(key)) is None:
            worth = keep(self._worths, key, self._work_out(figure, dice_off, found[1]), 2_000)
        return worth * self._share

    def _work_out(self, figure: Figure, dice_off: int, reaction: Reaction | None) -> float:
        game, exchange = self._game, with_fewer_dice(self._exchange, dice_off)
        rolls = damage_rolls(game, exchange, exchange.marks[0], self._target, [(reaction, 1.0)])
        if does_damage(game, exchange, self._target):
            return sum([p * worth_of_damage(pool, self._armor, figure) for pool, p in rolls.items()])
        if strips_armor(game, exchange, self._target):
            return STRIPPING * figure.danger * min(mean_damage(rolls) / figure.armor, sum(rolls.values()))
        return 0 if figure.aboard or figure.prone else DAZING * figure.danger * sum(rolls.values())


def with_fewer_dice(exchange: Exchange, dice: int) -> Exchange:
    return replace(exchange, pool=exchange.pool.with_modifiers(Modifier(dice=-dice)))
