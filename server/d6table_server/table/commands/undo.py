"""Undo appends a change that puts records back as an earlier one found them."""

from d6table_protocol.messages import Map, Seq
from d6table_rules.engine.edits import revert_edit
from d6table_rules.engine.rule import Args, query, rule
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.records import GM, SPECTATOR, LastCheck, Seat, Thing
from d6table_rules.values.bounded import Value, counted
from d6table_rules.values.refusal import AgainstRules
from d6table_server.table.context import TableContext
from d6table_server.table.history import KEPT, Change

LINES_LISTED = 60
"""A year on the clock can log thousands, and the sender must send back all that they agree to."""
LONGEST_LINE = 240


def _is_only_a_roll(change: Change) -> bool:
    return change.op.startswith("roll") and all(each.collection == LastCheck.collection for each in change.edits)


def _latest(game: TableContext) -> Change:
    undone = set()
    for change in game.table.within_reach():
        if change.undoes:
            undone.add(change.undoes)
        elif change.undo == "stops":
            raise AgainstRules("There is nothing to undo: undo stops at the start or end of a game session.")
        elif change.undo == "reverts" and change.seq not in undone and not _is_only_a_roll(change):
            return change
    raise AgainstRules(f"There is nothing to undo among the last {KEPT:,} changes.")


def _lines(game: TableContext, change: Change) -> list[str]:
    """What the change did, as the GM read it."""
    names = ", ".join(dict.fromkeys(thing.name for edit in change.edits if (thing := game.thing(edit.id))))
    unlogged = f"A change to {names}." if names else "A change that left no line in the log."
    return [entry["text"] for entry in change.log_for(GM)] or [unlogged]


def _warn(game: TableContext, lines: list[str]) -> None:
    game.warn(f"An undo cannot be taken back. It reverts {'this' if len(lines) == 1 else 'all of this'}:")
    for line in lines[:LINES_LISTED]:
        game.warn(line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…")
    if rest := lines[LINES_LISTED:]:
        game.warn(f"And {counted(len(rest), 'more line')} of the log.")


def _may_be_repeated(game: TableContext, entry: Map) -> bool:
    """Whether everyone still knows all that it names, by the same names, now that it is undone."""
    anyone = Viewer(None)
    named = [game.thing(entry[role]) for role in ("actor", "target") if game.state.thing(entry.get(role))]
    return all(
        thing and anyone.knows_of(thing, game) and anyone.name_of(thing, game) in entry["text"] for thing in named
    )


def _announce(game: TableContext, change: Change) -> None:
    """It is told to those who heard of the change, and quoted only in words that all of them may read."""
    audience = None
    if public := change.log_for(SPECTATOR):
        quoted = public if _may_be_repeated(game, public[0]) else []
    else:
        audience = tuple(seat for seats, _ in change.private for seat in seats if seat != GM and change.log_for(seat))
        quoted = [] if audience else change.log_for(GM)
    verb = f"undoes: {quoted[0]['text'].removesuffix('.')}" if quoted else "undoes a change"
    detail = f", and {counted(len(quoted) - 1, 'more line')}" if quoted[1:] else ""
    game.log("undo", None, verb, detail=detail, audience=audience, undone=change.seq)


class Undo(Args, kw_only=True):
    seq: Seq | None = None
    """Refuse unless this is the change that would be undone."""


class Undone(Value):
    undone: int
    """The `seq` of the change that was reverted."""


@rule("undo", "gm", undo="passes")
def undo(game: TableContext, args: Undo) -> Undone:
    """Revert the latest change not yet undone, with all its knock-on effects. Joins and plain rolls are passed over."""
    change = _latest(game)
    lines = _lines(game, change)
    if args.seq not in (None, change.seq):
        raise AgainstRules(f"That is no longer the latest change, so nothing was undone. The latest is: {lines[0]}")
    _warn(game, lines)
    for edit in change.edits:
        if edit.collection != LastCheck.collection:
            revert_edit(game, edit)
        elif check := game.get(LastCheck, edit.id):
            game.remove(check)
    for thing in [after for _, after, _ in game.differences() if isinstance(after, Thing)]:
        # Seats lie outside undo, so one that has since been removed does not get its things back.
        thing.owners = tuple(seat for seat in thing.owners if game.get(Seat, seat))
    game.undoes = change.seq
    _announce(game, change)
    return Undone(change.seq)


class NextUndo(Value):
    seq: int
    text: str
    """Its first line in the log."""
    more: int
    """How many other lines it has."""
    as_of: int
    """The table's latest change when this was answered."""


@query("undo.next", "gm")
def next_undo(game: TableContext, args: Args) -> NextUndo:
    """The change that Undo would revert."""
    change = _latest(game)
    first, *rest = _lines(game, change)
    return NextUndo(change.seq, first, len(rest), game.table.seq)
