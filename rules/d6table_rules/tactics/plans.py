"""What the tactician decides on: ordinary commands, in order."""

from typing import Literal

from d6table_rules.engine.rule import Args
from d6table_rules.model.tactics import Memory
from d6table_rules.values.bounded import Value

Purpose = Literal["", "cover", "aim", "close", "lead", "search", "away", "patient", "stand-next"]


class Step(Value):
    op: str
    args: Args
    purpose: Purpose = ""
    about: str | None = None
    """The id of whoever the purpose concerns."""


class Plan(Value):
    steps: tuple[Step, ...] = ()
    goes_on: bool = False
    """There is more to decide once these are done. Otherwise the turn ends."""
    memory: Memory | None = None
    """What the side knows afterwards."""
