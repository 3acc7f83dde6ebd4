"""Counts a draw from its record alone. The rules count with it, and so does `d6table verify`."""

from collections.abc import Sequence
from typing import NamedTuple

from d6table_rules.dice.check import roll_on, roll_wild, score, score_check, with_supplement
from d6table_rules.dice.draws import Scoring
from d6table_rules.dice.sources import TypedDice
from d6table_rules.dice.targets import faces_of, is_botch, reaching, roll_chains
from d6table_rules.dice.throw import Throw


class Count(NamedTuple):
    result: int
    scores: tuple[int, ...]
    regular: int
    """How many of the first faces are regular dice."""
    supplement: int
    """How many of the last faces are a supplement's."""
    complication: bool
    totals: tuple[int, ...] = ()
    """Of each die of a test."""


def summed(
    faces: Sequence[int], add: int = 0, times: int = 1, less: Sequence[int] = (), worth: Sequence[int] = ()
) -> int:
    total = sum([worth[face - 1] for face in faces]) if worth else sum(faces)
    total = total * times + add - (sum(less) if less else 0)
    return total if total > 0 else 0


def scored(faces: Sequence[int], scoring: Scoring, add: int = 0) -> Count:
    """Raises `Invalid` unless these are exactly the faces of such dice."""
    new, tn = _throw_of(faces, scoring), scoring.tn
    own, bought, helping = (now + before for now, before in zip(_tally(new), scoring.kept or (0, 0, 0), strict=True))
    result, supplement = with_supplement(max(own, 0) + bought, helping) + add, len(faces_of(new.supplement))
    if tn is None:
        check = new.as_check()
        return Count(result, check.scores, check.regular, supplement, check.complication)
    chains = new.regular + new.supplement
    totals = tuple(map(sum, chains))
    # A die's success is scored on its last face.
    scores = tuple(each for chain in chains for each in (*[0] * (len(chain) - 1), int(0 < tn <= sum(chain))))
    botch = bool(tn) and not scoring.kept and is_botch(new.regular)
    result = result if tn else max(totals, default=0) + add
    return Count(result, scores, len(faces) - supplement, supplement, botch, totals)


def scoring_of(new: Throw, whole: Throw) -> Scoring:
    """For dice that have been added to a roll or have replaced some of its dice. `whole` is the roll as it now is."""
    own, bought, helping = (all_ - fresh for all_, fresh in zip(_tally(whole), _tally(new), strict=True))
    sizes = len(new.regular), len(new.wild), len(new.bought), len(new.supplement)
    return Scoring(*sizes, *shown_by(new.wild, clumsy=new.clumsy), new.tn, (own, bought, helping))


def shown_by(wild: Sequence[Sequence[int]], *, clumsy: bool) -> tuple[int, bool]:
    """The Boosts and the clumsiness that made a difference to these Wild Dice."""
    boosts = max((index for chain in wild for index, face in enumerate(chain[:-1], 1) if face == 5), default=0)
    return boosts, clumsy and any(chain[0] == 1 and 3 <= chain[1] <= 5 for chain in wild)


def _throw_of(faces: Sequence[int], scoring: Scoring) -> Throw:
    dice = TypedDice(faces)
    if scoring.tn is None:
        regular = tuple(zip(dice.roll(scoring.regular)))
        wild = tuple(tuple(roll_wild(dice, scoring.boosts)) for _ in range(scoring.wild))
        bought = tuple(tuple(roll_on(dice)) for _ in range(scoring.bought))
        throw = Throw(regular, wild, bought, tuple(zip(dice.roll(scoring.supplement))), clumsy=scoring.clumsy)
    else:
        throw = Throw(
            roll_chains(dice, scoring.regular), supplement=roll_chains(dice, scoring.supplement), tn=scoring.tn
        )
    dice.finish()
    return throw


def _tally(throw: Throw) -> tuple[int, int, int]:
    """The score of its own dice, which Wild 1s can take below zero, of those bought, and of its supplement."""
    if throw.tn:
        return reaching(throw.regular, throw.tn), 0, reaching(throw.supplement, throw.tn)
    own = score_check(faces_of(throw.regular), throw.wild, throw.clumsy, (), ())
    return sum(own.scores), sum(score(faces_of(throw.bought))), sum(score(faces_of(throw.supplement)))
