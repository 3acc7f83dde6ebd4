"""Reads a logged check back from its faces, for verifying rolls and measuring luck."""

from collections.abc import Sequence

from d6table_rules.dice.check import SUCCESS

ROLLS_ON = 0.8
"""The mean successes of a die that rolls again on a 6."""


def wild_dice(faces: Sequence[int], boosts: int) -> int:
    """How many Wild Dice made these faces."""
    count = index = 0
    while index < len(faces):
        count, rolls = count + 1, 1
        if faces[index] == 1:
            index += 1
        else:
            while index < len(faces) and (faces[index] == 6 or (faces[index] == 5 and rolls <= boosts)):
                index, rolls = index + 1, rolls + 1
        index += 1
    return count


def expected_successes(regular: int, boosts: int = 0, *, lucky: bool = False) -> float:
    """Exact, and in closed form because a session has hundreds of checks."""
    wild = ROLLS_ON
    for _ in range(boosts):
        wild = 2 / 3 + wild / 3
    costs, blank = 5 / 36, 7 / 36
    none, one = 3.0**-regular, 2 * regular * 3.0**-regular
    # Successes never go below zero, so a Wild 1 costs nothing on a roll that has none.
    spared = none * 2 * costs * (blank + costs) + one * costs**2 if lucky else none * costs
    return regular * 2 / 3 + (1 + lucky) * (wild - costs) + spared


def scores_fit(faces: Sequence[int], scores: Sequence[int], regular: int) -> bool:
    """Whether these faces could have these scores. After a Wild 1, a 3 to 5 scores 0 for the clumsy and else -1."""
    if len(faces) != len(scores):
        return False
    for index, (face, score) in enumerate(zip(faces, scores, strict=True)):
        if score != (face >= SUCCESS):
            after_a_one = index > regular and faces[index - 1] == 1
            if not after_a_one or score not in ((0,) if face == 6 else (0, -1) if face >= SUCCESS else (-1,)):
                return False
    return True


def complicates(faces: Sequence[int], scores: Sequence[int]) -> bool:
    return any(face >= SUCCESS and not score for face, score in zip(faces, scores, strict=True))
