"""The ways a command is turned down. A refused command changes nothing."""

from typing import ClassVar, Literal


class Refusal(Exception):
    """Its message is for a person: the cause, and what to do."""

    code: ClassVar[Literal["invalid", "forbidden", "not-found", "against-rules", "stale", "unconfirmed"]]


class Invalid(Refusal):
    code = "invalid"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    code = "not-found"


class AgainstRules(Refusal):
    code = "against-rules"


class Stale(Refusal):
    """The command arrived too late: the turn, clock or roll that it was meant for has changed."""

    code = "stale"


class Unconfirmed(Refusal):
    """The command has consequences that its sender has not agreed to yet."""

    code = "unconfirmed"

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(" ".join(warnings))
        self.warnings = warnings
