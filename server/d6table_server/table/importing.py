"""Reading an export back into a state, its changes and its blobs."""

from collections.abc import Iterable, Iterator

import msgspec
import orjson

from d6table_protocol.codec import encode
from d6table_protocol.messages import Done, Update
from d6table_rules.characters.references import check_references
from d6table_rules.engine.edits import edit_from_plain
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import ModuleRecord
from d6table_rules.engine.state import EMPTY_TABLE, State
from d6table_rules.model.records import GM, KINDS, Record, Seat, Thing
from d6table_rules.values.refusal import Invalid, Refusal
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.stores import Head, Store, blob_id, in_batches
from d6table_server.stores.export_lines import BlobLine, ChangeLine, EndLine, Line, PublicLine, RecordLine, headed
from d6table_server.table.commands.exporting import all_records
from d6table_server.table.history import Change
from d6table_server.table.replica import Replica
from d6table_server.table.shared_updates import packed

STAGE_BYTES = 1 << 16
_LINE = RecordLine | ChangeLine | EndLine | BlobLine


def _as_change(line: ChangeLine) -> Change:
    def encoded(message: Done | Update | None) -> bytes:
        return encode(message) if message else b""

    fields = msgspec.structs.asdict(line)
    fields["edits"] = list(map(edit_from_plain, line.edits))
    fields["done"], fields["public"] = encoded(line.done), encoded(line.public)
    private = [(seats, encoded(update)) for seats, update in line.private]
    fields["private"], fields["shared"] = packed(fields["public"], private)
    return Change(**fields)


class Importer:
    """Takes in an export. Nothing in it is to be trusted until `changes` and then `blobs` have run out."""

    def __init__(self, lines: Iterable[str]) -> None:
        header, self._lines = headed(lines)
        self._number = 0
        self._next_blob: str | None = None
        if isinstance(header, PublicLine):
            raise Invalid("That export holds only what spectators saw, so it cannot be imported. It is for verify.")
        self.name, self.seq = header.name, header.seq
        self.state = self._state()

    def _next(self) -> Line | None:
        self._number, text = next(self._lines, (self._number, ""))
        try:
            line: Line | None = msgspec.convert(orjson.loads(text), _LINE) if text else None
        except (orjson.JSONDecodeError, msgspec.ValidationError) as error:
            raise self._wrong(str(error)) from None
        return line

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
        self._next_blob = line.first_blob if isinstance(line, EndLine) else None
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
            except (KeyError, OverflowError, RecursionError, msgspec.ValidationError) as error:
                raise self._wrong(f"a change does not fit its record: {error}") from None

    def blobs(self) -> Iterator[bytes]:
        while wanted := self._next_blob:
            if not isinstance(line := self._next(), BlobLine) or line.id != wanted:
                raise self._wrong("a picture or an encounter is missing, so the file is cut short or out of order")
            if blob_id(line.data) != wanted:
                raise self._wrong("a picture or an encounter fails its checksum")
            self._next_blob = line.next
            yield line.data
        if next(self._lines, None):
            raise self._wrong("there is more after the last change")


def stage_changes(store: Store, table: Replica, changes: Iterable[Change]) -> Iterator[int]:
    """Store them a few at a time, for a table not yet created. Yields how many each step stored."""

    def remembered(change: Change) -> bytes:
        table.remember(change, data := encode(change))
        return data

    for some in in_batches(map(remembered, changes), STAGE_BYTES):
        store.stage(table.listing.id, table.seq, some)
        table.confirm(Head(table.seq))
        table.forget_old_answers()
        yield len(some)


def stage_blobs(store: Store, table: Replica, blobs: Iterable[bytes]) -> None:
    for some in in_batches(blobs, STAGE_BYTES):
        store.stage_blobs(table.listing.id, some)
