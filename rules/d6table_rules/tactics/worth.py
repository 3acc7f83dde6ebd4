"""What an attack is worth, from the rules' own odds. Putting an unhurt person down is worth about 1."""

from functools import lru_cache

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.combat.damage import Protection
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.hit_odds import Rolls, amounts_of, damage_rolls, mean_damage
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


class _AttackKind:
    """Results that are shared by attacks which differ only in dice and difficulty. Each key starts with those two."""

    def __init__(self, _: object) -> None:
        self.rolls: dict[tuple[int, int], Rolls] = {}
        self.worths: dict[tuple[int, int, Figure], float] = {}


_kinds = LazyDict(_AttackKind, 500)


class Prospect:
    """One shot or blow at figures of one build, to be valued with fewer dice and against any Dodge.

    Many fighters come to the same dice, difficulty and damage, so the values are remembered by those.
    """

    __slots__ = ("_armor", "_build", "_dice", "_exchange", "_game", "_kind", "_needed", "_share", "_target")

    def __init__(self, game: Game, exchange: Exchange, build: Build, *, screened: bool) -> None:
        self._game, self._exchange, self._build, self._target = game, exchange, build, _only_to_read(build)
        harm, pool, mark, target = exchange.harm, exchange.pool, exchange.marks[0], self._target
        self._armor = max(Protection(build.armor).against(blow_of(exchange)) - harm.ignores, 0)
        least, most = damage_pools(game, exchange, mark, target, (0, LARGE_EFFECT))
        luck = pool.boosts, pool.supplement, pool.lucky, pool.clumsy, pool.sure
        damage = least.dice, most.dice, least.add, least.off, harm.rounds, does_damage(game, exchange, target)
        self._kind = _kinds[luck, damage, self._armor]
        self._dice = pool.base + sum([each.dice for each in pool.modifiers])
        self._needed: dict[Dodge | None, tuple[int, Reaction | None]] = {}
        strikes = game.catalog.moves[harm.move].strikes if harm.move else 1
        self._share = strikes * (THROUGH_AN_OBJECT if screened and not exchange.melee else 1)

    def worth(self, figure: Figure, dice_off: int, dodge: Dodge | None) -> float:
        if not (found := self._needed.get(dodge)):
            game, exchange = self._game, self._exchange
            reaction = standing_dodge(game, _only_to_read(self._build, dodge), exchange) if dodge else None
            found = self._needed[dodge] = difficulty(game, exchange, exchange.marks[0], reaction), reaction
        needed, reaction = found
        dice, kind = max(self._dice - dice_off, 0), self._kind
        if (worth := kind.worths.get(key := (dice, needed, figure))) is None:
            if (rolls := kind.rolls.get((dice, needed))) is None:
                exchange = with_fewer_dice(self._exchange, dice_off)
                rolls = damage_rolls(self._game, exchange, exchange.marks[0], self._target, [(reaction, 1.0)])
                keep(kind.rolls, (dice, needed), rolls, 200)
            worth = keep(kind.worths, key, self._worth_of(rolls, figure), 2_000)
        return worth * self._share

    def _worth_of(self, rolls: Rolls, figure: Figure) -> float:
        game, exchange = self._game, self._exchange
        if does_damage(game, exchange, self._target):
            return sum([p * worth_of_damage(pool, self._armor, figure) for pool, p in rolls.items()])
        if strips_armor(game, exchange, self._target):
            return STRIPPING * figure.danger * min(mean_damage(rolls) / figure.armor, sum(rolls.values()))
        return 0 if figure.aboard or figure.prone else DAZING * figure.danger * sum(rolls.values())


def with_fewer_dice(exchange: Exchange, dice: int) -> Exchange:
    return replace(exchange, pool=exchange.pool.with_modifiers(Modifier(dice=-dice)))
