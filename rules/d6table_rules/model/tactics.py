"""What the tactician keeps between turns. Only the GM is shown a stance, and no seat is shown the rest."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta

from d6table_rules.model.map import Point
from d6table_rules.values.bounded import MaxPoints, Ref, Value
from d6table_rules.values.limits import MAX_THINGS

Stance = Literal["hold", "advance", "cautious", "flee"]
Places = Annotated[Mapping[Ref, Point], Meta(max_length=MAX_THINGS)]
Bits = Annotated[str, Meta(pattern=r"^[0-9a-f]{0,1024}$(?!\n)")]


class Memory(Value):
    """What one side has learnt in a fight."""

    leads: Places = {}
    """Where each enemy was last seen, or last fired from."""
    goals: Places = {}
    """Where each of those who are searching is bound."""
    searched: Bits = ""
    """In hexadecimal, a bit for each place to search. Empty if none is set."""
    fleeing: Annotated[tuple[Ref, ...], Meta(max_length=MAX_THINGS)] = ()
    """Those who have begun to run away."""


class Paused(Value):
    """A turn of the tactician's that waits on a prompt."""

    round: MaxPoints
    segment: Literal[1, 2]
    turn: Ref
    goes_on: bool
    """Whether there is more to decide in it."""
    all_npcs: bool
    """Whether the NPC turns after it are to be played too."""
