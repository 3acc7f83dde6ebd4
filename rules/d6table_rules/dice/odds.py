"""Exact chances. A distribution is a tuple whose n-th item is the chance of n."""

from functools import lru_cache
from itertools import accumulate
from math import comb
from typing import Any

Distribution = tuple[float, ...]

# A Wild Die chain this much longer than its Boosts is too unlikely to change a float.
LONGEST_CHAIN = 24


def _wild_die(boosts: int, clumsy: bool) -> list[float]:
    """The distribution of its successes plus one, since it can also cost a success."""
    chances = [0.0] * (boosts + LONGEST_CHAIN + 2)
    reached = 1.0
    for rolled in range(boosts + LONGEST_CHAIN):
        again = 2 if rolled < boosts else 1
        chances[rolled + 1] += reached * 2 / 6
        chances[rolled + 2] += reached * (4 - again) / 6
        reached *= again / 6
    chances[0] = (2 if clumsy else 5) / 36
    chances[1] -= chances[0]
    return chances


def add(first: Distribution | list[float], second: Distribution | list[float]) -> list[float]:
    """The distribution of the sum of two independent rolls."""
    total = [0.0] * (len(first) + len(second) - 1)
    for i, p in enumerate(first):
        for j, q in enumerate(second, i):
            total[j] += p * q
    return total


@lru_cache(maxsize=1024)
def successes(pool: int, boosts: int = 0, lucky: bool = False, clumsy: bool = False) -> Distribution:
    regular, wild_dice = max(pool - 1, 0), (pool > 0) + lucky
    chances = [comb(regular, n) * 2**n / 3**regular for n in range(regular + 1)]
    for _ in range(wild_dice):
        chances = add(chances, _wild_die(boosts, clumsy))
    return (sum(chances[: wild_dice + 1]), *chances[wild_dice + 1 :])


def supplemented(chances: Distribution, supplement: Distribution) -> Distribution:
    """Each two successes of the supplement add one, to a roll that has any."""
    pairs = [sum(supplement[n : n + 2]) for n in range(0, len(supplement), 2)]
    return (chances[0], *add(chances[1:], pairs)) if len(chances) > 1 else chances


def complication(pool: int, lucky: bool = False, clumsy: bool = False) -> float:
    each = (4 if clumsy else 1) / 36
    return sum(each * (1 - each) ** earlier for earlier in range((pool > 0) + lucky))


@lru_cache(maxsize=256)
def totals(dice: int) -> Distribution:
    """Summed dice, as damage is rolled."""
    if dice <= 0:
        return (1.0,)
    running = [0.0] * 7 + list(accumulate(totals(dice - 1) + (0.0,) * 5))
    return tuple([(high - low) / 6 for low, high in zip(running, running[6:], strict=False)])


def at_least(chances: Distribution, count: int) -> float:
    return min(sum(chances[max(count, 0) :]), 1.0)


@lru_cache(maxsize=1024)
def mean(chances: Distribution) -> float:
    return sum(count * chance for count, chance in enumerate(chances))


def by_difficulty(chances: Distribution) -> dict[str, float]:
    """The chance of success at each difficulty from 1 to 10."""
    return {str(count): at_least(chances, count) for count in range(1, 11)}


def table(chances: Distribution, of_a_complication: float) -> dict[str, Any]:
    return {"at_least": by_difficulty(chances), "complication": of_a_complication}
