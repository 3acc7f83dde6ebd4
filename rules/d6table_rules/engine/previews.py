"""Tries a command without doing it, as far as its first roll, to learn its warnings or why it would be refused."""

from collections.abc import Callable, Mapping, Set
from functools import partial

from d6table_rules.engine.game import Game, Halt
from d6table_rules.engine.rule import COMMANDS, Args, Rule
from d6table_rules.engine.step import Request, outcome_of, read
from d6table_rules.values.refusal import Refusal


def warnings_of(game: Game, command: Request) -> list[str]:
    """Raises the refusal that the command would meet before its first roll. `game` is not changed."""
    preview = game.for_preview()
    rule, args = read(preview, command, COMMANDS)
    try:
        rule.run(preview, args)
    except Halt as halt:
        return halt.warnings
    outcome_of(preview)
    return list(dict.fromkeys(preview.warnings))


def refusal_of(game: Game, op: str, args: Mapping[str, object], asked: Set[str] = frozenset()) -> str | None:
    """Why a button's command would be refused, whatever its form gave for the `asked` arguments."""
    try:
        warnings_of(game, Request(op, partial(_with_unset_fields, args, asked) if asked else args))
    except Refusal as refusal:
        return str(refusal)
    except AttributeError as error:
        if not _is_read_of_unset_field(error, asked):
            raise
    return None


def _with_unset_fields(given: Mapping[str, object], asked: Set[str], rule: Rule) -> Args:
    """Arguments whose `asked` fields have no value at all, so that the rule stops when it first needs one."""
    build: Callable[..., Args] = rule.args
    args = build(**{**given, **dict.fromkeys(asked)})
    for name in asked:
        # Arguments are frozen, so this goes through the slot's descriptor and not `del`.
        getattr(rule.args, name).__delete__(args)
    return args


def _is_read_of_unset_field(error: AttributeError, asked: Set[str]) -> bool:
    """Python reports the read of one field, and msgspec the copying or encoding of all of them."""
    return (isinstance(error.obj, Args) and error.name in asked) or any(
        str(error) == f"Struct field {name!r} is unset" for name in asked
    )
