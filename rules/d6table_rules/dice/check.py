"""A check: regular dice and a Wild Die, counted for successes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from d6table_rules.dice.sources import Dice
from d6table_rules.values.bounded import counted

SUCCESS = 3


class Check(NamedTuple):
    faces: tuple[int, ...]
    """The regular dice, then the Wild Die and whatever it made the player roll."""
    scores: tuple[int, ...]
    """For each face, 1 if it is a success and -1 if it cost one."""
    regular: int
    successes: int
    complication: bool
    supplement: int = 0
    """How many of the last faces are a supplement's."""


class WildDie(NamedTuple):
    scores: list[int]
    complication: bool


def roll_check(dice: Dice, pool: int, boosts: int = 0, *, lucky: bool = False, clumsy: bool = False) -> Check:
    """Roll `pool` dice, one of them Wild. A pool below 1D rolls nothing.

    A Wild 1 calls for one more die: a 6 (3 to 6 for the clumsy) is a Complication, which takes no success away,
    and anything else costs a success. Luck adds a second Wild Die.
    """
    faces = dice.roll(max(pool - 1, 0))
    regular, scores, complication = len(faces), score(faces), False
    for _ in range((pool > 0) + lucky):
        wild = roll_wild(dice, boosts)
        read = read_wild(wild, clumsy)
        faces += wild
        scores += read.scores
        complication |= read.complication
    return Check(tuple(faces), tuple(scores), regular, max(sum(scores), 0), complication)


def roll_wild(dice: Dice, boosts: int) -> list[int]:
    wild = roll_on(dice, boosts)
    return wild + dice.roll(1) if wild[0] == 1 else wild


def read_wild(wild: Sequence[int], clumsy: bool) -> WildDie:
    if wild[0] != 1:
        return WildDie(score(wild), False)
    complicates = wild[1] >= (3 if clumsy else 6)
    return WildDie([0, 0 if complicates else -1], complicates)


def supplemented(check: Check, dice: Dice, count: int) -> Check:
    faces = dice.roll(count)
    scores = score(faces)
    successes = check.successes and check.successes + sum(scores) // 2
    return Check((*check.faces, *faces), (*check.scores, *scores), check.regular, successes, check.complication, count)


def roll_on(dice: Dice, boosts: int = 0) -> list[int]:
    """One die that rolls again on a 6, and on a 5 during its first `boosts` rolls."""
    faces = dice.roll(1)
    while faces[-1] == 6 or (faces[-1] == 5 and len(faces) <= boosts):
        faces += dice.roll(1)
    return faces


def score(faces: Iterable[int]) -> list[int]:
    return [1 if face >= SUCCESS else 0 for face in faces]


def verdict(
    successes: int,
    difficulty: int | None = None,
    complication: bool = False,
    words: tuple[str, str] = ("a success", "a failure"),
) -> str:
    text = counted(successes, "success", "es")
    if difficulty is not None:
        text += f" against {difficulty}, {words[successes < difficulty]}"
    return text + (", with a Complication" if complication else "")
