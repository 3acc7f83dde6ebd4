"""Tries a command without doing it, so that a form shows what the rule itself would say."""

from collections import Counter, deque
from collections.abc import Iterator
from time import thread_time
from typing import Annotated, Any

from msgspec import Meta, inspect

from d6table_rules.engine.game import Game
from d6table_rules.engine.previews import warnings_of
from d6table_rules.engine.rule import COMMANDS, Args, Rule, query
from d6table_rules.engine.step import Request
from d6table_rules.values.bounded import Ref, Value
from d6table_rules.values.limits import MAX_ITEMS
from d6table_rules.values.refusal import Invalid, Refusal
from d6table_rules.values.validation import quoted, shape_of

MOST_FIELDS = 20
BUDGET_SECONDS = 0.025
"""Of processor time, for all the options of one query."""

Attempt = tuple[str, str, Refusal | None]
"""An argument, the value tried in it, and the refusal that it met, if any."""


class Preview(Args, kw_only=True):
    op: Ref
    args: dict[str, Any] = {}


class PreviewOptions(Preview, kw_only=True):
    options: Annotated[
        dict[Ref, Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(max_length=MAX_ITEMS)]],
        Meta(max_length=MOST_FIELDS),
    ]
    """For each argument, the values to try, the most urgent first. In a list, each is tried beside those chosen."""


class Previewed(Value):
    warnings: list[str]


class RefusedOptions(Value):
    refused: dict[str, dict[str, str]]
    """The reason, by argument and value."""


def _rule(game: Game, op: str) -> Rule:
    if op not in COMMANDS:
        raise Invalid(f"There is no command {quoted(op)}.")
    COMMANDS[op].authorise(game)
    return COMMANDS[op]


@query("preview", "player")
def preview(game: Game, args: Preview) -> Previewed:
    """Try a command as far as its first roll. It is refused as the command would be, or gives its `warnings`."""
    return Previewed(warnings_of(game, Request(_rule(game, args.op).op, args.args)))


def _refusal(game: Game, op: str, args: dict[str, Any]) -> Refusal | None:
    try:
        warnings_of(game, Request(op, args))
    except Refusal as refusal:
        return refusal
    return None


def _try_in_place(game: Game, args: PreviewOptions, field: str) -> Iterator[Attempt]:
    for option in args.options[field]:
        yield field, option, _refusal(game, args.op, args.args | {field: option})


def _try_in_list(game: Game, args: PreviewOptions, field: str) -> Iterator[Attempt]:
    """One entry may need another, so none is tried alone. A list that is refused is built up again, to find why."""
    chosen = given if isinstance(given := args.args.get(field), list) else []
    kept = list(chosen) if chosen and not _refusal(game, args.op, args.args) else []
    for option in args.options[field]:
        refusal = None if option in kept else _refusal(game, args.op, args.args | {field: [*kept, option]})
        if option in chosen and option not in kept and not _is_ruling(refusal):
            kept.append(option)
        yield field, option, refusal


def _is_ruling(refusal: Refusal | None) -> bool:
    """A command that is merely invalid may be waiting for the rest of its form."""
    return refusal is not None and not isinstance(refusal, Invalid)


def _is_list(shape: inspect.Type) -> bool:
    if isinstance(shape, inspect.Metadata):
        return _is_list(shape.type)
    if isinstance(shape, inspect.UnionType):
        return any(map(_is_list, shape.types))
    return isinstance(shape, inspect.CollectionType)


def _blamed(refusals: dict[str, Refusal | None]) -> dict[str, str]:
    """The refusals that choosing another option could avoid."""
    reasons = {option: str(each) for option, each in refusals.items() if _is_ruling(each)}
    if len(reasons) == len(refusals) > 1:
        common, count = Counter(reasons.values()).most_common(1)[0]
        if count > 1:
            return {option: reason for option, reason in reasons.items() if reason != common}
    return reasons


@query("preview.options", "player")
def preview_options(game: Game, args: PreviewOptions) -> RefusedOptions:
    """Try a command with each of some values in place, and say which are `refused` and why.

    Left out are those refused as `invalid`, a reason shared by several when none is accepted, and whatever is still
    untried after 25 ms. So a value that is not listed may yet be refused.
    """
    shape = shape_of(_rule(game, args.op).args)
    assert isinstance(shape, inspect.StructType)
    lists = {field.name for field in shape.fields if _is_list(field.type)}
    refusals: dict[str, dict[str, Refusal | None]] = {field: {} for field in args.options}
    # The fields take turns, so that one long list does not use up the time of the others.
    queue = deque((_try_in_list if field in lists else _try_in_place)(game, args, field) for field in args.options)
    deadline = thread_time() + BUDGET_SECONDS
    while queue and thread_time() < deadline:
        if attempt := next(attempts := queue.popleft(), None):
            field, option, refusal = attempt
            refusals[field][option] = refusal
            queue.append(attempts)
    return RefusedOptions({field: _blamed(each) for field, each in refusals.items()})
