"""Table talk, and reading back through the log."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from d6table_protocol.messages import Map, Seq
from d6table_rules.characters.references import check_owners
from d6table_rules.engine.rule import Args, query, rule
from d6table_rules.model.records import GM, SPECTATOR, Seat
from d6table_rules.values.bounded import Refs
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_NOTE
from d6table_server.stores import Store
from d6table_server.table.context import TableContext
from d6table_server.table.history import Change
from d6table_server.table.stored_changes import newest_first

CHANGES_A_PAGE, BYTES_A_PAGE = 200, 1 << 19


class Say(Args, kw_only=True):
    text: Annotated[str, Meta(max_length=MAX_NOTE, pattern=r"\S")]
    to: Refs = ()
    """Seats to whisper to. The GM reads every whisper."""


@rule("chat", "player", undo="passes")
def chat(game: TableContext, args: Say) -> None:
    """Say something to the table, or whisper it."""
    check_owners(game, args.to)
    names = ", ".join(seat.name for id in dict.fromkeys(args.to) if (seat := game.get(Seat, id)))
    verb, audience = (f"whispers to {names}:", (game.seat.id, GM, *args.to)) if args.to else ("says:", None)
    game.log("chat", None, verb, audience=audience, said=args.text.strip())


class Earlier(Args, kw_only=True):
    before: Seq
    """The `seq` of the oldest entry in hand."""


class ReadBack(Earlier, kw_only=True):
    public: bool = False
    """The spectators' log, in place of this seat's."""


@query("history", "anyone")
def history(game: TableContext, args: ReadBack) -> None:
    """This seat's `log` for up to 200 changes before a point, and the `before` to ask with next, or 0 at the start."""
    seat = SPECTATOR if args.public else game.seat.id
    read_back(game, args.before, lambda changes: {"log": [entry for each in changes for entry in each.log_for(seat)]})


def read_back(game: TableContext, before: int, page: Callable[[list[Change]], Map]) -> None:
    """Answer with a page of changes, and the `seq` of each in it that `starts` a game session.

    They hold only the public update and the sender's. Only those count towards the page's size, which thus tells
    nothing of what is hidden.
    """
    table, seat, last = game.table.listing.id, game.seat.id, min(before - 1, game.table.seq)

    def read(store: Store) -> Map:
        changes: list[Change] = []
        size = 0
        for change in newest_first(store, table, max(last - CHANGES_A_PAGE + 1, 1), last):
            own = change.update_for(seat)
            size += len(own) if own == change.public else len(own) + len(change.public)
            if changes and size > BYTES_A_PAGE:
                break
            changes.append(replace(change, done=b"", edits=[], private=[([seat], own)], shared=b""))
        changes.reverse()
        starts = [change.seq for change in changes if change.op == "session.start"]
        first = changes[0].seq if changes else 0
        return page(changes) | {"starts": starts, "before": first * (first > 1)}

    game.background_query = read
