"""Where faces come from: the caller's streams, or real dice that someone typed in."""

from collections.abc import Sequence
from typing import Protocol, Self

from d6table_rules.values.refusal import Invalid


class Dice(Protocol):
    typed: bool
    """Whether a person supplied the faces."""
    drawn: int
    """How many faces it has given."""

    def roll(self, count: int) -> list[int]: ...


class Chance(Protocol):
    """All the randomness that the rules use. Secret rolls come from a separate stream."""

    @property
    def public(self) -> Dice: ...

    @property
    def secret(self) -> Dice: ...

    def new_id(self) -> str: ...


class TypedDice:
    """Gives out typed faces in order."""

    typed = True

    def __init__(self, faces: Sequence[int]) -> None:
        self.faces = list(faces)
        self.drawn = 0
        self.may_run_out = False
        """The server makes any rolls that come after these faces."""

    def roll(self, count: int) -> list[int]:
        self.drawn += count
        if self.drawn > len(self.faces):
            raise Invalid(
                f"Too few faces: {len(self.faces)} given, and this roll needs at least {self.drawn}. "
                "In a check, a 6 or a 1 on the Wild Die is followed by another face."
            )
        return self.faces[self.drawn - count : self.drawn]

    def __enter__(self) -> Self:
        """The block must use up the faces."""
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if not error:
            self.finish()

    def finish(self) -> None:
        if self.drawn < len(self.faces):
            raise Invalid(f"Too many faces: {len(self.faces)} given, and this roll uses {self.drawn}.")
