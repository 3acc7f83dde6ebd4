"""Writing a table out as JSON Lines: its records, then its changes, then its blobs."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec
import orjson

from d6table_protocol.messages import Map, Seq
from d6table_rules.engine.edits import edit_as_plain
from d6table_rules.engine.rule import Args, query
from d6table_rules.engine.state import State
from d6table_rules.model.records import KINDS, Record, Seat
from d6table_rules.values.bounded import Ref
from d6table_rules.values.refusal import Stale
from d6table_server.stores import FORMAT, Store, blobs
from d6table_server.stores.export_lines import ChangeLine, EndLine, Line, PublicLine, RecordLine, TableLine
from d6table_server.table.context import TableContext
from d6table_server.table.history import Change, decoded
from d6table_server.table.replica import Replica
from d6table_server.table.stored_changes import oldest_first

PAGE = 200
PAGE_BYTES = 1 << 20
EXPORTS_AT_ONCE = 2
INTERRUPTED = "The table was deleted or rolled back during the export, which is therefore not whole."

Pieces = Iterator[tuple[Map, bytes]]
"""Consecutive pieces of an export, each with the arguments that ask for it."""


def _json(value: object) -> bytes:
    return orjson.dumps(value, msgspec.to_builtins)


def _line(line: Line | Map) -> bytes:
    return _json(line) + b"\n"


def _without_claim(collection: str, fields: Map | None) -> Any:
    """A claim opens a seat just as a key does, so it is left out of exports."""
    return fields | {"claim": None} if collection == Seat.collection and fields and "claim" in fields else fields


def _change_line(change: Change, private: list[Any]) -> bytes:
    fields = msgspec.structs.asdict(change)
    del fields["shared"]
    fields["edits"] = list(map(edit_as_plain, change.edits))
    for edit in fields["edits"]:
        edit[2:4] = (_without_claim(edit[0], side) for side in edit[2:4])
    fields |= {"done": decoded(change.done), "public": decoded(change.public), "private": private}
    return _line(ChangeLine(**fields))


def _change_pieces(change: Change, skip: int = 0) -> Iterator[bytes]:
    """A change's line, in one piece unless several groups' updates make it long. Then each group is a piece."""

    def group(place: int) -> tuple[list[str], Map | None]:
        seats, update = change.private[place]
        return seats, decoded(change.written_out(update))

    groups = range(len(change.private))
    if sum(len(change.written_out(update)) for _, update in change.private[1:]) < PAGE_BYTES:
        yield from [_change_line(change, list(map(group, groups)))][skip:]
        return
    # Only plain values follow the line's own `private`, so the last match is that.
    start, key, end = _change_line(change, []).rpartition(b'"private":[')
    for place in groups[skip:]:
        yield (b"," if place else start + key) + _json(group(place)) + (end if place == groups[-1] else b"")


def _record_lines(name: str, seq: int, records: list[Record], first_blob: str | None, skip: int = 0) -> Iterator[bytes]:
    for each in islice([TableLine(FORMAT, name, seq), *records, EndLine(len(records), first_blob)], skip, None):
        if isinstance(each, Record):
            yield _line(RecordLine(each.collection, _without_claim(each.collection, msgspec.to_builtins(each))))
        elif isinstance(each, Line):
            yield _line(each)


def opening(name: str, seq: int, records: list[Record], first_blob: str | None = None) -> str:
    return b"".join(_record_lines(name, seq, records, first_blob)).decode()


def page(store: Store, table: str, after: int, until: int) -> Iterator[str]:
    """The lines of the next `PAGE` changes, in pieces."""
    for change in oldest_first(store, table, after + 1, min(after + PAGE, until)):
        yield from map(bytes.decode, _change_pieces(change))


def blob_lines(store: Store, table: str, first: str | None) -> Iterator[str]:
    return (_line(each).decode() for each in (blobs.export_lines(store, table, first) if first else ()))


def public_export(store: Store, table: str, name: str, seq: int, pages: Iterable[int]) -> Iterator[str]:
    yield _line(PublicLine(FORMAT, name, seq)).decode()
    count = 0
    for after in pages:
        for change in oldest_first(store, table, after + 1, min(after + PAGE, seq)):
            if change.public:
                count += 1
                yield _line(decoded(change.public)).decode()
    yield _line({"type": "end", "updates": count}).decode()


def all_records(state: State) -> list[Record]:
    return [record for kind in KINDS.values() for record in state.all(kind)]


class Export(Args, kw_only=True):
    after: Seq | None = None
    until: Seq | None = None
    piece: Seq = 0
    offset: Seq = 0
    blob: Ref | None = None


def _records_at(table: Replica, seq: int, *, starting: bool) -> list[Record]:
    """Play may go on while the records are being fetched, so the table keeps the list that an export began with."""
    if starting or (seq not in table.exported and seq == table.seq):
        table.exported.pop(seq, None)
        table.exported = dict([*table.exported.items(), (seq, all_records(table.state))][-EXPORTS_AT_ONCE:])
    if seq not in table.exported:
        raise Stale("The table has moved on since that export began. Start it again.")
    return table.exported[seq]


def _answer(pieces: Pieces, offset: int, then: Map | None) -> Map:
    """As many whole pieces as fit in a page. One that is longer than a page is cut, between two characters."""
    taken = bytearray()
    for place, piece in pieces:
        if len(taken) + len(piece) - offset <= PAGE_BYTES:
            taken += piece[offset:]
            offset = 0
        elif taken:
            return {"text": taken.decode(errors="ignore"), "next": place}
        else:
            text = piece[offset : offset + PAGE_BYTES].decode(errors="ignore")
            return {"text": text, "next": place | {"offset": offset + len(text.encode())}}
    return {"text": taken.decode(errors="ignore"), "next": then}


@query("export", "gm")
def export(game: TableContext, args: Export) -> None:
    """A piece of the table's export, as `text`. Ask with no arguments, then with each `next` until it is nil."""
    table, name, after = game.table.listing.id, game.table.listing.name, args.after
    starting = after is None and not (args.piece or args.offset)
    until = game.table.seq if starting or args.until is None else min(args.until, game.table.seq)
    records = _records_at(game.table, until, starting=starting) if after is None else []

    def following(after: int, blob: str | None) -> Map | None:
        """The first blob is named among the records, and carried along until the changes are done."""
        if after >= until and not blob:
            return None
        return {"after": after, "until": until} | ({"blob": blob} if blob else {})

    def read_records(store: Store) -> Map:
        blob = blobs.first(store, table)
        lines = enumerate(_record_lines(name, until, records, blob, args.piece), args.piece)
        pieces = (({"until": until, "piece": number}, line) for number, line in lines)
        return _answer(pieces, args.offset, following(0, blob))

    def change_pieces(store: Store, first: int, last: int) -> Pieces:
        for change in oldest_first(store, table, first, last):
            skip, place = args.piece * (change.seq == first), following(change.seq - 1, args.blob) or {}
            for number, piece in enumerate(_change_pieces(change, skip), skip):
                yield place | ({"piece": number} if number else {}), piece

    def read(store: Store) -> Map:
        if after is None:
            return read_records(store)
        if after < until:
            last = min(after + PAGE, until)
            return _answer(change_pieces(store, after + 1, last), args.offset, following(last, args.blob))
        lines = blobs.export_lines(store, table, args.blob) if args.blob else ()
        return _answer(((following(until, each.id) or {}, _line(each)) for each in lines), args.offset, None)

    game.background_query = read
