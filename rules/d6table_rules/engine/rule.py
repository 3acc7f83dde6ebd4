"""How a rule is declared: its op, its arguments, who may send it and its handler, all in one place."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar, get_type_hints

import msgspec

from d6table_rules.engine.game import Game
from d6table_rules.values.bounded import Label, Ref, Value, title
from d6table_rules.values.refusal import AgainstRules, Forbidden
from d6table_rules.values.validation import checked

Result = dict[str, Any] | None
Handler = TypeVar("Handler", bound=Callable[[Any, Any], Result | Value])
Who = Literal["anyone", "player", "owner", "gm"]
"""A handler for `owner` checks the ownership itself, by finding its subject with `Game.own`."""
Undo = Literal["reverts", "passes", "stops"]
ANY_MODULE = "any"


class Args(Value, kw_only=True):
    label: Label | None = None
    """Shown with this in the log."""


class ForCharacter(Args, kw_only=True):
    character: Ref


class Rule(NamedTuple):
    op: str
    who: Who
    args: type[Args]
    handler: Callable[[Any, Any], Any]
    result: type[Value] | None
    """The struct that the handler returns, if it returns one."""
    undo: Undo
    module: str | None
    """The module that must be on."""
    timeless: bool
    """It means the same whenever it arrives. Any other command is refused once the turn it was sent in has passed."""

    def authorise(self, game: Game) -> None:
        if game.seat.role == "spectator" and self.who != "anyone":
            raise Forbidden("Spectators only watch. Ask the GM for the players' link to take part.")
        if self.who == "gm" and not game.is_gm:
            raise Forbidden("Only the GM may do that.")
        if self.module and not (self.module in game.modules or (self.module == ANY_MODULE and game.modules)):
            needed = "a campaign module" if self.module == ANY_MODULE else f"the module {title(self.module)}"
            raise AgainstRules(f"That needs {needed}, which the GM can switch on.")


COMMANDS: dict[str, Rule] = {}
QUERIES: dict[str, Rule] = {}


def rule(
    op: str,
    who: Who,
    *,
    undo: Undo = "reverts",
    book: dict[str, Rule] = COMMANDS,
    module: str | None = None,
    timeless: bool = False,
) -> Callable[[Handler], Handler]:
    """The handler's `args` annotation is the op's schema, and its docstring the op's reference."""

    def register(handler: Handler) -> Handler:
        hints = get_type_hints(handler)
        result = hints["return"] if isinstance(hints["return"], type) and issubclass(hints["return"], Value) else None
        book[op] = Rule(op, who, hints["args"], handler, result, undo, module, timeless or undo == "passes")
        return handler

    return register


def perform(game: Game, op: str, args: dict[str, Any]) -> Result:
    """Run one command as part of another."""
    found = COMMANDS[op]
    found.authorise(game)
    result: Result | Value = found.handler(game, checked(args, found.args))
    return msgspec.structs.asdict(result) if isinstance(result, Value) else result


def query(op: str, who: Who) -> Callable[[Handler], Handler]:
    """A question: it is answered from the state and changes nothing."""
    return rule(op, who, book=QUERIES)
