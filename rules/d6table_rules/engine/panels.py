"""The blocks that make up a campaign module's panel. Clients draw them without knowing anything about the module."""

from collections.abc import Sequence
from typing import Any

from d6table_rules.engine.game import Game
from d6table_rules.engine.previews import refusal_of
from d6table_rules.engine.rule import COMMANDS
from d6table_rules.model.records import Record
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import Refusal


class Action(Value):
    """A button. It sends its command at once, unless there is a `form` to fill in first."""

    text: str
    op: str
    args: dict[str, Any] = {}
    form: dict[str, Any] | None = None
    """The arguments to ask for, each with its suggested value or nil."""
    places: dict[str, list[list[str]]] = {}
    """For an argument of the form: the ids to choose from at each of its places, or none for any text."""
    refused: str | None = None
    """Why it cannot be pressed just now."""


class Figure(Value):
    name: str
    value: int | str
    of: int | None = None
    """The most it can be, if it is drawn as a meter."""
    target: str | None = None
    field: str | None = None
    """With `target`, where the GM overrides it."""


class Row(Value):
    cells: tuple[str, ...]
    actions: tuple[Action, ...] = ()
    note: str = ""
    faint: bool = False
    pips: int = 0
    """A rating, drawn as that many marks."""
    total: bool = False
    """It is ruled off from the rows above, which it sums up."""
    bar: float | None = None
    """From -1 to 1, drawn either way from the middle."""


class Block(Value):
    title: str
    text: str = ""
    figures: tuple[Figure, ...] = ()
    columns: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    actions: tuple[Action, ...] = ()
    folded: bool = False


def button(text: str, op: str, **args: Any) -> Action:
    return Action(text, op, args)


def form(text: str, op: str, *asked: str, suggest: dict[str, Any] | None = None, **args: Any) -> Action:
    return Action(text, op, args, dict.fromkeys(asked) | (suggest or {}))


def button_or_form(text: str, op: str, asked: Sequence[str], **args: Any) -> Action:
    return form(text, op, *asked, **args) if asked else button(text, op, **args)


def stored(name: str, record: Record, field: str, of: int | None = None) -> Figure:
    """A figure that shows a record's field, which the GM can override. `field.key` shows one entry of a map."""
    outer, _, key = field.partition(".")
    value = getattr(record, outer).get(key, 0) if key else getattr(record, outer)
    shown = ("yes" if value else "no") if isinstance(value, bool) else value
    return Figure(name, shown, of, record.collection, field if record.single else f"{record.id}.{field}")


def for_seat(game: Game, block: Block) -> Block:
    """The block without the buttons that the sender may not use, and with a reason on any that would be refused."""

    def may_send(action: Action) -> bool:
        try:
            COMMANDS[action.op].authorise(game)
        except Refusal:
            return False
        return True

    def tried(actions: tuple[Action, ...]) -> tuple[Action, ...]:
        return tuple(
            replace(each, refused=refusal_of(game, each.op, each.args, frozenset(each.form or ())))
            for each in filter(may_send, actions)
        )

    rows = tuple(replace(row, actions=tried(row.actions)) for row in block.rows)
    return replace(block, rows=rows, actions=tried(block.actions))
