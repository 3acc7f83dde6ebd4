"""Where faces come from: the caller's streams, or real dice that someone typed in."""

from collections.abc import Sequence
from typing import Protocol

from d6table_rules.values.refusal import Invalid


class Dice(Protocol):
    typed: bool
    """Whether a person supplied the latest roll."""

    def roll(self, count: int) -> list[int]: ...


class Chance(Protocol):
    """All the randomness that the rules use. Secret rolls come from a separate stream."""

    @property
    def public(self) -> Dice: ...

    @property
    def secret(self) -> Dice: ...

    def new_id(self) -> str: ...


class TypedDice:
    """Gives out typed faces in order. Once `afterwards` is set, it rolls whatever they do not cover."""

    def __init__(self, faces: Sequence[int]) -> None:
        self.faces = list(faces)
        self.used = 0
        self.typed = True
        self.afterwards: Dice | None = None

    def roll(self, count: int) -> list[int]:
        if self.afterwards and self.used == len(self.faces):
            self.typed = False
            return self.afterwards.roll(count)
        self.used += count
        if self.used > len(self.faces):
            raise Invalid(
                f"Too few faces: {len(self.faces)} given, and this roll needs at least {self.used}. "
                "In a check, a 6 or a 1 on the Wild Die is followed by another face."
            )
        return self.faces[self.used - count : self.used]

    def finish(self) -> None:
        if self.used < len(self.faces):
            raise Invalid(f"Too many faces: {len(self.faces)} given, and this roll uses {self.used}.")
