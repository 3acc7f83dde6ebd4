"""Undo appends a change that puts records back as an earlier one found them."""

from d6table_protocol.messages import Seq
from d6table_rules.records import GM, SPECTATOR, LastCheck, Seat, Thing
from d6table_rules.refusal import AgainstRules
from d6table_rules.rule import Args, Result, query, rule
from d6table_server import edits
from d6table_server.history import KEPT, Change, History
from d6table_server.sitting import Sitting


def _is_only_a_roll(change: Change) -> bool:
    return change.op.startswith("roll") and all(each.collection == LastCheck.collection for each in change.edits)


def _latest(history: History) -> Change:
    undone = set()
    for change in history.newest_first():
        if change.undoes:
            undone.add(change.undoes)
        elif change.undo == "stops":
            raise AgainstRules("There is nothing to undo: undo stops at the start or end of a game session.")
        elif change.undo == "reverts" and change.seq not in undone and not _is_only_a_roll(change):
            return change
    raise AgainstRules(f"There is nothing to undo among the last {KEPT:,} changes.")


def _headline(change: Change, seat: str) -> str | None:
    return next((entry["text"] for entry in change.log_for(seat)), None)


class Undo(Args, kw_only=True):
    seq: Seq | None = None
    """Refuse unless this is the change that would be undone."""


@rule("undo", "gm", undo="passes")
def undo(game: Sitting, args: Undo) -> Result:
    """Revert the latest change not yet undone, with all its knock-on effects. Joins and plain rolls are passed over."""
    change = _latest(game.table.history)
    if args.seq not in (None, change.seq):
        raise AgainstRules(f"The latest change to undo is {change.seq}, not {args.seq}.")
    for edit in change.edits:
        if edit.collection != LastCheck.collection:
            edits.put(game, edit, edit.before)
        elif check := game.get(LastCheck, edit.id):
            game.remove(check)
    for thing in [each for each in game.puts.values() if isinstance(each, Thing)]:
        # Seats lie outside undo, so one that has since been removed does not get its things back.
        game.update(thing, owners=tuple(seat for seat in thing.owners if game.get(Seat, seat)))
    game.undoes = change.seq

    # It is told to those who heard of the change, and quoted only in words that all of them have read.
    public = _headline(change, SPECTATOR)
    audience = tuple(seat for seats, _ in change.private for seat in seats if seat != GM and change.log_for(seat))
    quote = public or (not audience and _headline(change, GM))
    verb = f"undoes: {quote.removesuffix('.')}" if quote else "undoes a change"
    game.log("undo", None, verb, audience=None if public else audience, undone=change.seq)
    return {"undone": change.seq}


@query("undo.next", "gm")
def next_undo(game: Sitting, args: Args) -> Result:
    """The `seq` and `text` of the change that `undo` would revert."""
    change = _latest(game.table.history)
    return {"seq": change.seq, "text": _headline(change, GM) or change.op}
