"""Target-number dice: each 6 is rolled again and added, and a die that reaches the number is a success."""

from collections.abc import Iterable
from math import comb
from typing import Annotated

from msgspec import Meta

from d6table_rules.dice.check import roll_on
from d6table_rules.dice.odds import Distribution
from d6table_rules.dice.sources import Dice

LOWEST = 2
Chains = tuple[tuple[Annotated[int, Meta(ge=1, le=6)], ...], ...]
"""For each die, the faces it showed."""


def roll_chains(dice: Dice, count: int) -> Chains:
    """Die by die: a 6 is followed at once by its next face."""
    return tuple([tuple(roll_on(dice)) for _ in range(count)])


def faces_of(chains: Chains) -> tuple[int, ...]:
    return tuple(face for chain in chains for face in chain)


def reaching(chains: Iterable[tuple[int, ...]], target: int) -> int:
    return sum([sum(chain) >= target for chain in chains])


def is_botch(chains: Chains) -> bool:
    return bool(chains) and all(chain == (1,) for chain in chains)


def botch(count: int) -> float:
    return 6.0**-count if count else 0.0


def chance_a_die(target: int) -> float:
    sixes, rest = divmod(max(target, LOWEST) - 1, 6)
    return (6 - rest) / 6 / 6.0**sixes


def successes(count: int, target: int) -> Distribution:
    p = chance_a_die(target)
    return tuple(comb(count, n) * p**n * (1 - p) ** (count - n) for n in range(count + 1))
