"""Writing a table out as JSON Lines."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec
import orjson

from d6table_protocol.messages import Map, Seq
from d6table_rules.engine.edits import edit_as_plain
from d6table_rules.engine.rule import Args, query
from d6table_rules.engine.state import State
from d6table_rules.model.records import KINDS, Record, Seat
from d6table_server.stores import FORMAT, Store, StoreError
from d6table_server.stores.export_lines import ChangeLine, EndLine, Line, PublicLine, RecordLine, TableLine
from d6table_server.table.context import TableContext
from d6table_server.table.history import Change, decoded, read_change

PAGE = 200
INTERRUPTED = "The table was deleted or rolled back during the export, which is therefore not whole."


def _text(lines: Iterable[Line | Map]) -> str:
    return b"".join(orjson.dumps(line, msgspec.to_builtins, orjson.OPT_APPEND_NEWLINE) for line in lines).decode()


def _without_claim(collection: str, fields: Map | None) -> Any:
    """A claim opens a seat just as a key does, so it is left out of exports."""
    return fields | {"claim": None} if collection == Seat.collection and fields and "claim" in fields else fields


def _as_line(change: Change) -> ChangeLine:
    fields = msgspec.structs.asdict(change)
    fields["edits"] = list(map(edit_as_plain, change.edits))
    for edit in fields["edits"]:
        edit[2:4] = (_without_claim(edit[0], side) for side in edit[2:4])
    fields["private"] = [(seats, decoded(update)) for seats, update in change.private]
    return ChangeLine(**fields | {"done": decoded(change.done), "public": decoded(change.public)})


def opening(name: str, seq: int, records: list[Record]) -> str:
    lines = (
        RecordLine(each.collection, _without_claim(each.collection, msgspec.to_builtins(each))) for each in records
    )
    return _text(chain([TableLine(FORMAT, name, seq)], lines, [EndLine(len(records))]))


def _changes(store: Store, table: str, after: int, until: int) -> Iterator[Change]:
    last = min(after + PAGE, until)
    changes = store.changes(table, after + 1, last)
    if len(changes) < last - after:
        raise StoreError(INTERRUPTED)
    return map(read_change, changes)


def page(store: Store, table: str, after: int, until: int) -> str:
    return _text(map(_as_line, _changes(store, table, after, until)))


def public_export(store: Store, table: str, name: str, seq: int, pages: Iterable[int]) -> Iterator[str]:
    yield _text([PublicLine(FORMAT, name, seq)])
    count = 0
    for after in pages:
        updates = [decoded(change.public) for change in _changes(store, table, after, seq) if change.public]
        count += len(updates)
        yield _text(updates)
    yield _text([{"type": "end", "updates": count}])


def all_records(state: State) -> list[Record]:
    return [record for kind in KINDS.values() for record in state.all(kind)]


class Export(Args, kw_only=True):
    after: Seq | None = None
    until: Seq | None = None


@query("export", "gm")
def export(game: TableContext, args: Export) -> None:
    """A piece of the table's export, as `text`. Ask with no arguments, then with each `next` until it is nil."""
    table, name, after = game.table.listing.id, game.table.listing.name, args.after
    until = game.table.seq if args.until is None else min(args.until, game.table.seq)
    records = all_records(game.state) if after is None else []

    def read(store: Store) -> Map:
        text, done = (
            (opening(name, until, records), 0) if after is None else (page(store, table, after, until), after + PAGE)
        )
        return {"text": text, "next": {"after": done, "until": until} if done < until else None}

    game.background_query = read
