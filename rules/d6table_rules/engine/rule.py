"""How a rule is declared: its op, its arguments, who may send it and its handler, all in one place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_type_hints

import msgspec

from d6table_rules.engine.backstage import ask_backstage, do_backstage
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule_set import DeclarationError, declare
from d6table_rules.model.records import Character, Landmate, Record, Thing
from d6table_rules.values.bounded import Label, Ref, Value, title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid
from d6table_rules.values.validation import checked

Handler = TypeVar("Handler", bound=Callable[[Any, Any], Value | None])
Who = Literal["anyone", "player", "owner", "gm"]
"""`owner` is any player who owns what the arguments name. Their types say which: see `Owned`."""
Undo = Literal["reverts", "passes", "stops"]
Backstage = Callable[[Game, str, Callable[[Game], Any]], Any]
ANY_MODULE = "any"


@dataclass(frozen=True)
class Owned:
    """Marks an argument as the id of something that the sender must own. It may be optional, or in a list."""

    check: Callable[[Game, str], object]
    """Raises a refusal unless the sender owns the thing with this id."""


def own_fighter(game: Game, id: str) -> Character:
    """The sender's character with this id, or the pilot of their landmate with this id."""
    if game.get(Landmate, id):
        suit = game.own(Landmate, id)
        pilot = game.get(Character, suit.pilot)
        if not pilot or not game.sees(pilot):
            raise AgainstRules(f"{suit.name} has no pilot. Someone must board it first.")
        id = pilot.id
    return game.own(Character, id)


OwnCharacter = Annotated[Ref, Owned(lambda game, id: game.own(Character, id))]
OwnLandmate = Annotated[Ref, Owned(lambda game, id: game.own(Landmate, id))]
OwnThing = Annotated[Ref, Owned(lambda game, id: game.own(Thing, id))]
OwnFighter = Annotated[Ref, Owned(own_fighter)]
AnyCharacter = Annotated[Ref, "anybody's"]
AnyLandmate = Annotated[Ref, "anybody's"]


class Args(Value, kw_only=True):
    label: Label | None = None
    """Shown with this in the log."""
    encounter: Ref | None = None
    """Works on this encounter, backstage, instead of on the live table. It is for the GM."""


class ForCharacter(Args, kw_only=True):
    character: OwnCharacter


class ForFighter(Args, kw_only=True):
    character: OwnFighter


class Rule(msgspec.Struct, frozen=True):
    op: str
    who: Who
    args: type[Args]
    handler: Callable[[Any, Any], Any]
    results: tuple[type[Value] | None, ...]
    """The structs that the handler may return, and None if it may return nothing."""
    undo: Undo
    module: str | None
    """The module that must be on."""
    timeless: bool
    """It means the same whenever it arrives. Any other command is refused once the turn it was sent in has passed."""
    owned: tuple[tuple[str, Owned], ...]
    """The arguments that name what the sender must own."""
    owns: Callable[[Game, Any], None] | None
    """A check of ownership that takes several arguments together, and so cannot be the type of one."""
    backstage: Backstage | None
    """How it is run when it is given an `encounter`. None if its handler reads that argument itself."""

    def run(self, game: Game, args: Args) -> Any:
        """Check that the sender owns what they must, then call the handler. Nothing else may call a handler."""
        if args.encounter is not None and self.backstage:
            return self.backstage(game, args.encounter, partial(self.run, args=replace(args, encounter=None)))
        if not game.is_gm:
            for field, owned in self.owned:
                given = getattr(args, field)
                for id in (given,) if isinstance(given, str) else given or ():
                    if id is not None:
                        owned.check(game, id)
            if self.owns:
                self.owns(game, args)
        return self.handler(game, args)

    def can_go_stale(self, args: Args) -> bool:
        """No turn passes backstage."""
        return not self.timeless and not (self.backstage and args.encounter is not None)

    def authorise(self, game: Game) -> None:
        if game.sender.role == "spectator" and self.who != "anyone":
            raise Forbidden("Spectators only watch. Ask the GM for the players' link to take part.")
        if self.who == "gm" and not game.is_gm:
            raise Forbidden("Only the GM may do that.")
        if self.module and not (self.module in game.modules or (self.module == ANY_MODULE and game.modules)):
            needed = "a campaign module" if self.module == ANY_MODULE else f"the module {title(self.module)}"
            raise AgainstRules(f"That needs {needed}, which the GM can switch on.")


COMMANDS: dict[str, Rule] = {}
QUERIES: dict[str, Rule] = {}


def _marks(annotation: object) -> Iterator[Owned]:
    for part in get_args(annotation):
        yield from (part,) if isinstance(part, Owned) else _marks(part)


def _owned_arguments(args: type[Args]) -> tuple[tuple[str, Owned], ...]:
    return tuple((field.name, mark) for field in msgspec.structs.fields(args) for mark in _marks(field.type))


def _records_in(annotation: object, seen: set[type]) -> Iterator[type[Record]]:
    if not isinstance(annotation, type) or get_args(annotation):
        for part in get_args(annotation):
            yield from _records_in(part, seen)
    elif issubclass(annotation, Record):
        yield annotation
    elif issubclass(annotation, Value) and annotation not in seen:
        seen.add(annotation)
        for each in msgspec.structs.fields(annotation):
            yield from _records_in(each.type, seen)


def _results(op: str, returned: object) -> tuple[type[Value] | None, ...]:
    kinds = get_args(returned) if isinstance(returned, UnionType) else (returned,)
    if not all(each is NoneType or (isinstance(each, type) and issubclass(each, Value)) for each in kinds):
        raise DeclarationError(f"{op} must return None or a subclass of Value, from which clients get their types.")
    if record := next(_records_in(returned, set()), None):
        raise DeclarationError(f"{op} returns a whole {record.__name__}, secrets and all. Return its `view` instead.")
    return tuple(None if each is NoneType else each for each in kinds)


def _not_backstage(game: Game, encounter: str, run: Callable[[Game], Any]) -> None:
    raise Invalid("That is about the whole table, so it takes no encounter.")


def _backstage(op: str, hints: dict[str, Any], book: dict[str, Rule]) -> Backstage | None:
    if any(field.name == "encounter" and field.required for field in msgspec.structs.fields(hints["args"])):
        return None
    # The server's own ops ask for its own kind of game.
    if hints["game"] is not Game or op.startswith("encounter."):
        return _not_backstage
    return ask_backstage if book is QUERIES else do_backstage


def rule(
    op: str,
    who: Who,
    *,
    undo: Undo = "reverts",
    book: dict[str, Rule] = COMMANDS,
    module: str | None = None,
    timeless: bool = False,
    owns: Callable[[Game, Any], None] | None = None,
) -> Callable[[Handler], Handler]:
    """The handler's `args` annotation is the op's schema, and its docstring the op's reference."""

    def register(handler: Handler) -> Handler:
        declare(handler.__module__, f"the rule {op}")
        if op in COMMANDS or op in QUERIES:
            raise DeclarationError(f"There is a rule with the op {op} already. Give one of them another op.")
        hints = get_type_hints(handler)
        result, owned = _results(op, hints["return"]), _owned_arguments(hints["args"])
        if who == "owner" and not owned and not owns:
            raise DeclarationError(f"{op} is for owners, so an argument must have a type such as OwnCharacter.")
        book[op] = Rule(
            op,
            who,
            hints["args"],
            handler,
            result,
            undo,
            module,
            timeless or undo == "passes",
            owned,
            owns,
            _backstage(op, hints, book),
        )
        return handler

    return register


def perform(game: Game, op: str, args: dict[str, Any]) -> Value | None:
    """Run one command as part of another."""
    found = COMMANDS[op]
    found.authorise(game)
    result: Value | None = found.run(game, checked(args, found.args))
    return result


def query(op: str, who: Who) -> Callable[[Handler], Handler]:
    """A question: it is answered from the state and changes nothing."""
    return rule(op, who, book=QUERIES)
