"""A check: regular dice and a Wild Die, counted for successes."""

from collections.abc import Iterable, Sequence

from d6table_rules.dice.sources import Dice
from d6table_rules.values.bounded import Value, counted

SUCCESS = 3


class Check(Value):
    faces: tuple[int, ...]
    """The regular dice, each Wild Die with its further rolls, any bought dice, then any supplement."""
    scores: tuple[int, ...]
    """For each face, 1 if it is a success and -1 if it cost one."""
    regular: int
    """How many of the first faces are regular dice."""
    successes: int
    complication: bool
    supplement: int = 0
    """How many of the last faces are a supplement's."""
    wild: Sequence[Sequence[int]] = ()
    """The faces of each Wild Die."""


def roll_check(
    dice: Dice, pool: int, boosts: int = 0, *, lucky: bool = False, clumsy: bool = False, supplement: int = 0
) -> Check:
    """Roll `pool` dice, one of them Wild. A pool below 1D rolls nothing. Luck adds a second Wild Die."""
    regular = dice.roll(max(pool - 1, 0))
    wild = [roll_wild(dice, boosts)] if pool > 0 else []
    if lucky:
        wild.append(roll_wild(dice, boosts))
    return score_check(regular, wild, clumsy, (), dice.roll(supplement) if supplement else ())


def score_check(
    regular: Sequence[int],
    wild: Sequence[Sequence[int]],
    clumsy: bool,
    bought: Iterable[Sequence[int]],
    supplement: Sequence[int],
) -> Check:
    """Count the successes of dice that have been rolled.

    A Wild 1 is followed by one more die: a 6 (3 to 6 for the clumsy) is a Complication, which takes no success away,
    and anything else costs a success. That never takes the total below zero, or takes away a bought die's success.
    """
    faces, scores, complication = list(regular), score(regular), False
    for chain in wild:
        faces += chain
        if chain[0] != 1:
            scores += score(chain)
        elif chain[1] >= (3 if clumsy else 6):
            scores += 0, 0
            complication = True
        else:
            scores += 0, -1
    successes = max(sum(scores), 0)
    for chain in bought:
        faces += chain
        scores += (gained := score(chain))
        successes += sum(gained)
    if supplement:
        faces += supplement
        scores += (gained := score(supplement))
        successes = with_supplement(successes, sum(gained))
    return Check(tuple(faces), tuple(scores), len(regular), successes, complication, len(supplement), wild)


def with_supplement(successes: int, supplementary: int) -> int:
    """Every two successes of a supplement add one, to a roll that has any of its own."""
    return successes and successes + supplementary // 2


def roll_wild(dice: Dice, boosts: int) -> list[int]:
    wild = roll_on(dice, boosts)
    return wild + dice.roll(1) if wild[0] == 1 else wild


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
