"""A table as JSON Lines: a header, its records, a count of those, and then every change."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec
from msgspec import Raw, Struct

from d6table_protocol.codec import encode
from d6table_protocol.messages import Done, Map, Seq, Update
from d6table_rules.game import Game
from d6table_rules.pages import ModuleRecord
from d6table_rules.records import GM, KINDS, Record, Seat, Thing
from d6table_rules.references import check_references
from d6table_rules.refusal import Invalid, Refusal
from d6table_rules.rule import Args, Undo, query
from d6table_rules.state import EMPTY_TABLE, State
from d6table_rules.values import Name
from d6table_server.chance import Streams
from d6table_server.edits import Edit, reader
from d6table_server.history import Change, opened, read_change
from d6table_server.sitting import Sitting
from d6table_server.stores import FORMAT, Store, StoreError

PAGE = 200
INTERRUPTED = "The table was deleted or rolled back during the export, which is therefore not whole."


class Line(Struct, tag=lambda name: name.removesuffix("Line").lower(), forbid_unknown_fields=True):
    pass


class TableLine(Line, forbid_unknown_fields=False):
    """Every later format starts with these fields too, so that this version can say it is too old."""

    format: int
    name: Name
    seq: Seq


class PublicLine(TableLine):
    """Heads an export of what spectators saw: every update they were sent, and then a count of those."""


class RecordLine(Line):
    collection: str
    record: Map


class ChangeLine(Line):
    seq: Seq
    at: float
    seat: str
    id: str | None
    op: str
    done: Done | None
    edits: list[tuple[str, str, Map | None, Map | None]]
    public: Update | None
    private: list[tuple[list[str], Update | None]]
    rights_changed: bool
    undo: Undo
    undoes: Seq
    drawn: tuple[Seq, Seq]


class EndLine(Line):
    records: int


read_header = msgspec.json.Decoder(TableLine | PublicLine).decode
_read_line = msgspec.json.Decoder(RecordLine | ChangeLine | EndLine).decode


def _text(lines: Iterable[Line | Map]) -> str:
    return msgspec.json.Encoder().encode_lines(lines).decode()


def _without_claim(collection: str, fields: Map | None) -> Any:
    """A claim takes a seat, so it is as good as a key."""
    return fields | {"claim": None} if collection == Seat.collection and fields and "claim" in fields else fields


def _as_line(change: Change) -> ChangeLine:
    fields = msgspec.structs.asdict(change)
    fields["edits"] = [
        (
            each.collection,
            each.id,
            *(_without_claim(each.collection, opened(side)) for side in (each.before, each.after)),
        )
        for each in change.edits
    ]
    fields["private"] = [(seats, opened(update)) for seats, update in change.private]
    return ChangeLine(**fields | {"done": opened(change.done), "public": opened(change.public)})


def _as_change(line: ChangeLine) -> Change:
    def packed(message: Done | Update | None) -> bytes:
        return encode(message) if message else b""

    fields = msgspec.structs.asdict(line)
    fields["edits"] = [
        Edit(kind, id, Raw(encode(before)), Raw(encode(after))) for kind, id, before, after in line.edits
    ]
    fields["private"] = [(seats, packed(update)) for seats, update in line.private]
    for edit in fields["edits"]:
        reader(edit.collection)(edit.before), reader(edit.collection)(edit.after)
    fields["done"], fields["public"] = packed(line.done), packed(line.public)
    return Change(**fields)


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
        updates = [opened(change.public) for change in _changes(store, table, after, seq) if change.public]
        count += len(updates)
        yield _text(updates)
    yield _text([{"type": "end", "updates": count}])


def all_records(state: State) -> list[Record]:
    return [record for kind in KINDS.values() for record in state.all(kind)]


class Reading:
    """Takes in an export. Nothing in it is to be trusted until `changes` has run to its end."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        self._number = 0
        try:
            header = read_header(next(self._lines, (0, ""))[1])
        except (msgspec.DecodeError, RecursionError):
            raise Invalid("That is not a d6table export of a table: its first line is not a header.") from None
        if isinstance(header, PublicLine):
            raise Invalid("That export holds only what spectators saw, so it cannot be imported. It is for verify.")
        if header.format > FORMAT:
            raise Invalid(f"That export is from a newer d6table (format {header.format}). Upgrade to import it.")
        self.name, self.seq = header.name, header.seq
        self.state = self._state()

    def _next(self) -> Line | None:
        self._number, text = next(self._lines, (self._number, ""))
        try:
            return _read_line(text) if text else None
        except (msgspec.DecodeError, RecursionError) as error:
            raise self._wrong(str(error)) from None

    def _wrong(self, cause: str) -> Invalid:
        return Invalid(f"Line {self._number} of the export: {cause.rstrip('.')}. Nothing was imported.")

    def _state(self) -> State:
        records: list[Record] = []
        while isinstance(line := self._next(), RecordLine):
            try:
                records.append(msgspec.convert(line.record, KINDS[line.collection]))
            except (KeyError, msgspec.ValidationError) as error:
                raise self._wrong(f"that is not a record of {line.collection}: {error}") from None
        state = State(records)
        whole = isinstance(line, EndLine) and line.records == len(records) == len(all_records(state))
        if not whole or not all(state.get(type(each), each.id) for each in EMPTY_TABLE):
            raise self._wrong("records are missing or repeated")
        game = Game(state, state.maps[Seat][GM], Streams())
        for record in records:
            try:
                if isinstance(record, Thing):
                    check_references(game, record)
                elif isinstance(record, ModuleRecord):
                    record.checked(game)
            except Refusal as refusal:
                raise self._wrong(f"{record.id}: {refusal}") from None
        return state

    def changes(self) -> Iterator[Change]:
        for seq in range(1, self.seq + 1):
            if not isinstance(line := self._next(), ChangeLine) or line.seq != seq:
                raise self._wrong(f"change {seq} of {self.seq} is missing, so the file is cut short or out of order")
            try:
                yield _as_change(line)
            except (KeyError, OverflowError, msgspec.ValidationError) as error:
                raise self._wrong(f"a change does not fit its record: {error}") from None
        if next(self._lines, None):
            raise self._wrong("there is more after the last change")


class Export(Args, kw_only=True):
    after: Seq | None = None
    until: Seq | None = None


@query("export", "gm")
def export(game: Sitting, args: Export) -> None:
    """A piece of the table's export, as `text`. Ask with no arguments, then with each `next` until it is nil."""
    table, name, after = game.table.listing.id, game.table.listing.name, args.after
    until = game.table.seq if args.until is None else min(args.until, game.table.seq)
    records = all_records(game.state) if after is None else []

    def read(store: Store) -> Map:
        text, done = (
            (opening(name, until, records), 0) if after is None else (page(store, table, after, until), after + PAGE)
        )
        return {"text": text, "next": {"after": done, "until": until} if done < until else None}

    game.errand = read
