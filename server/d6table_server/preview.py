"""Tries a command without doing it, so that a form shows what the rule itself would say."""

from collections import Counter
from copy import copy
from itertools import chain, zip_longest
from time import thread_time
from typing import Annotated, Any

from msgspec import Meta, inspect

from d6table_rules.game import Game
from d6table_rules.limits import MAX_ITEMS
from d6table_rules.refusal import Invalid, Refusal, Unconfirmed
from d6table_rules.rule import COMMANDS, Args, Rule, perform, query
from d6table_rules.validation import quoted, shape_of
from d6table_rules.values import Ref, Value
from d6table_server import edits
from d6table_server.sitting import Sitting

MOST_FIELDS = 20
BUDGET_SECONDS = 0.025
"""Of processor time, for all the options of one query."""


class Preview(Args, kw_only=True):
    op: Ref
    args: dict[str, Any] = {}


class PreviewOptions(Preview, kw_only=True):
    options: Annotated[
        dict[Ref, Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(max_length=MAX_ITEMS)]],
        Meta(max_length=MOST_FIELDS),
    ]
    """For each argument, the values to try, the most urgent first. Each is tried alone if the argument is a list."""


class Previewed(Value):
    warnings: list[str]


class RefusedOptions(Value):
    refused: dict[str, dict[str, str]]
    """The reason, by argument and value."""


def _rule(game: Sitting, op: str) -> Rule:
    if op not in COMMANDS:
        raise Invalid(f"There is no command {quoted(op)}.")
    COMMANDS[op].authorise(game)
    return COMMANDS[op]


def _stop(warnings: list[str]) -> None:
    raise Unconfirmed(warnings)


def _try(game: Sitting, op: str, args: dict[str, Any]) -> list[str]:
    """Runs the rule on a draft of its own, which is thrown away."""
    trial = copy(game)
    Game.__init__(trial, game.state, game.seat, game.chance)
    trial.confirm = _stop
    try:
        perform(trial, op, args)
    except Unconfirmed as stopped:
        return stopped.warnings
    for difference in edits.differences(trial):
        edits.edit(difference)
    return list(dict.fromkeys(trial.warnings))


@query("preview", "player")
def preview(game: Sitting, args: Preview) -> Previewed:
    """Try a command as far as its first roll. It is refused as the command would be, or gives its `warnings`."""
    return Previewed(_try(game, _rule(game, args.op).op, args.args))


def _is_list(shape: inspect.Type) -> bool:
    if isinstance(shape, inspect.Metadata):
        return _is_list(shape.type)
    if isinstance(shape, inspect.UnionType):
        return any(map(_is_list, shape.types))
    return isinstance(shape, inspect.CollectionType)


def _blamed(outcomes: dict[str, Refusal | None]) -> dict[str, str]:
    """The refusals that choosing another option could avoid."""
    # An invalid command is waiting for the rest of its form.
    reasons = {option: str(each) for option, each in outcomes.items() if each and not isinstance(each, Invalid)}
    if len(reasons) == len(outcomes) > 1:
        common, count = Counter(reasons.values()).most_common(1)[0]
        if count > 1:
            return {option: reason for option, reason in reasons.items() if reason != common}
    return reasons


@query("preview.options", "player")
def preview_options(game: Sitting, args: PreviewOptions) -> RefusedOptions:
    """Try a command with each of some values in place, and say which are `refused` and why.

    Left out are those refused as `invalid`, a reason shared by several when none is accepted, and whatever is still
    untried after 25 ms. So a value that is not listed may yet be refused.
    """
    shape = shape_of(_rule(game, args.op).args)
    assert isinstance(shape, inspect.StructType)
    lists = {field.name for field in shape.fields if _is_list(field.type)}
    outcomes: dict[str, dict[str, Refusal | None]] = {field: {} for field in args.options}
    # The fields take turns, so that one long list does not use up the time of the others.
    queues = ([(field, option) for option in options] for field, options in args.options.items())
    deadline = thread_time() + BUDGET_SECONDS
    for field, option in filter(None, chain.from_iterable(zip_longest(*queues))):
        try:
            _try(game, args.op, args.args | {field: [option] if field in lists else option})
            outcomes[field][option] = None
        except Refusal as refusal:
            outcomes[field][option] = refusal
        if thread_time() > deadline:
            break
    return RefusedOptions({field: _blamed(each) for field, each in outcomes.items()})
