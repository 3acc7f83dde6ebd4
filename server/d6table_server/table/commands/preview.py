"""Tries a command without doing it, so that a form shows what the rule itself would say."""

from collections import Counter, deque
from collections.abc import Iterator
from time import thread_time
from typing import Annotated, Any, NoReturn

from msgspec import Meta, inspect

from d6table_rules.dice.sources import Dice
from d6table_rules.engine.rule import COMMANDS, Args, Rule, perform, query
from d6table_rules.model.records import Thing
from d6table_rules.values.bounded import Ref, Value
from d6table_rules.values.limits import MAX_ITEMS
from d6table_rules.values.refusal import Invalid, Refusal, Unconfirmed
from d6table_rules.values.validation import quoted, shape_of
from d6table_server.table import edits
from d6table_server.table.context import TableContext

MOST_FIELDS = 20
BUDGET_SECONDS = 0.025
"""Of processor time, for all the options of one query."""

Outcome = tuple[str, str, Refusal | None]
"""An argument, the value tried in it, and what came of that."""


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


def _rule(game: TableContext, op: str) -> Rule:
    if op not in COMMANDS:
        raise Invalid(f"There is no command {quoted(op)}.")
    COMMANDS[op].authorise(game)
    return COMMANDS[op]


class _Trial(TableContext):
    """A draft to throw away. A rule may pick up its dice before it has checked everything, so only a roll ends it."""

    __slots__ = ()

    def __init__(self, game: TableContext) -> None:
        super().__init__(game.state, game.seat, game.chance)
        for name in TableContext.__slots__:
            setattr(self, name, getattr(game, name))
        self.confirm = _stop

    def dice(self, about: Thing | None = None, *, secret: bool = False) -> Dice:
        return _Unrolled(self)


class _Unrolled:
    typed = False

    def __init__(self, trial: _Trial) -> None:
        self.trial = trial

    def roll(self, count: int) -> NoReturn:
        _stop(list(dict.fromkeys(self.trial.warnings)))


def _stop(warnings: list[str]) -> NoReturn:
    raise Unconfirmed(warnings)


def _try(game: TableContext, op: str, args: dict[str, Any]) -> list[str]:
    trial = _Trial(game)
    try:
        perform(trial, op, args)
    except Unconfirmed as stopped:
        return stopped.warnings
    for difference in trial.differences():
        edits.edit(difference)
    return list(dict.fromkeys(trial.warnings))


@query("preview", "player")
def preview(game: TableContext, args: Preview) -> Previewed:
    """Try a command as far as its first roll. It is refused as the command would be, or gives its `warnings`."""
    return Previewed(_try(game, _rule(game, args.op).op, args.args))


def _refusal(game: TableContext, op: str, args: dict[str, Any]) -> Refusal | None:
    try:
        _try(game, op, args)
    except Refusal as refusal:
        return refusal
    return None


def _try_in_place(game: TableContext, args: PreviewOptions, field: str) -> Iterator[Outcome]:
    for option in args.options[field]:
        yield field, option, _refusal(game, args.op, args.args | {field: option})


def _try_in_list(game: TableContext, args: PreviewOptions, field: str) -> Iterator[Outcome]:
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


def _blamed(outcomes: dict[str, Refusal | None]) -> dict[str, str]:
    """The refusals that choosing another option could avoid."""
    reasons = {option: str(each) for option, each in outcomes.items() if _is_ruling(each)}
    if len(reasons) == len(outcomes) > 1:
        common, count = Counter(reasons.values()).most_common(1)[0]
        if count > 1:
            return {option: reason for option, reason in reasons.items() if reason != common}
    return reasons


@query("preview.options", "player")
def preview_options(game: TableContext, args: PreviewOptions) -> RefusedOptions:
    """Try a command with each of some values in place, and say which are `refused` and why.

    Left out are those refused as `invalid`, a reason shared by several when none is accepted, and whatever is still
    untried after 25 ms. So a value that is not listed may yet be refused.
    """
    shape = shape_of(_rule(game, args.op).args)
    assert isinstance(shape, inspect.StructType)
    lists = {field.name for field in shape.fields if _is_list(field.type)}
    outcomes: dict[str, dict[str, Refusal | None]] = {field: {} for field in args.options}
    # The fields take turns, so that one long list does not use up the time of the others.
    trials = deque((_try_in_list if field in lists else _try_in_place)(game, args, field) for field in args.options)
    deadline = thread_time() + BUDGET_SECONDS
    while trials and thread_time() < deadline:
        if outcome := next(trial := trials.popleft(), None):
            field, option, refusal = outcome
            outcomes[field][option] = refusal
            trials.append(trial)
    return RefusedOptions({field: _blamed(each) for field, each in outcomes.items()})
