"""The record of a draw: its faces, its purpose, and all that its result is counted from. docs/dice.md has the rules."""

from typing import Literal

from d6table_rules.values.bounded import Value

Source = Literal["public", "secret", "typed"]


class Scoring(Value):
    """How the faces of a check or a test divide into dice. They come in the order of the first four fields."""

    regular: int = 0
    wild: int = 0
    bought: int = 0
    supplement: int = 0
    boosts: int = 0
    """Only as many as the faces show, since an NPC's modifiers are secret."""
    clumsy: bool = False
    """Only if the faces show it."""
    tn: int | None = None
    """The target number, or 0 on an open test."""
    kept: tuple[int, int, int] | None = None
    """When it changes an earlier roll: the score of the dice that stay, of those bought, and of the supplement."""


class Draw(Value):
    purpose: str
    faces: tuple[int, ...]
    result: int
    source: Source = "public"
    position: int | None = None
    """Of its first face, among all that its source has given. Typed faces have none."""
    scoring: Scoring | None = None
    """Without it the faces are summed."""
    add: int = 0
    times: int = 1
    less: tuple[int, ...] = ()
    """Further faces, whose sum is taken off."""
    worth: tuple[int, ...] = ()
    """What each face from 1 to 6 counts for, if not for itself."""
    entry: int | None = None
    """In an update: the index of the log entry that shows it."""
    adjusted: int = 0
    """In an update: what the rules added to the entry's `amount` once its dice were counted."""

    @property
    def count(self) -> int:
        return len(self.faces) + len(self.less)
