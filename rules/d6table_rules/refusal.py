"""The ways a command is turned down. A refused command changes nothing."""

from typing import ClassVar, Literal


class Refusal(Exception):
    """Its message is for a person: the cause, and what to do."""

    code: ClassVar[Literal["invalid", "forbidden", "not-found", "against-rules"]]


class Invalid(Refusal):
    code = "invalid"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    code = "not-found"


class AgainstRules(Refusal):
    code = "against-rules"
