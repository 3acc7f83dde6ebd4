"""The lines of an export: a header, the records, a count of those, every change, and then the table's blobs."""

from collections.abc import Iterable, Iterator

import msgspec
import orjson
from msgspec import Struct

from d6table_protocol.messages import Done, Map, Seq, Update
from d6table_rules.engine.edits import PlainEdit
from d6table_rules.engine.rule import Undo
from d6table_rules.values.bounded import Name
from d6table_rules.values.refusal import Invalid
from d6table_server.stores import FORMAT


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
    edits: list[PlainEdit]
    public: Update | None
    private: list[tuple[list[str], Update | None]]
    rights_changed: bool
    undo: Undo
    undoes: Seq
    drawn: tuple[Seq, Seq]
    chain: bytes = b""


class EndLine(Line, omit_defaults=True):
    records: int
    first_blob: str | None = None


class BlobLine(Line):
    """Each names the next, so that an import notices any that is missing."""

    id: str
    next: str | None
    data: bytes


def headed(lines: Iterable[str]) -> tuple[TableLine, Iterator[tuple[int, str]]]:
    """The header, and the other lines that are not blank, with their numbers."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    if not (first := next(numbered, None)):
        raise Invalid("That is not a d6table export of a table: it is empty.")
    try:
        header: TableLine = msgspec.convert(orjson.loads(first[1]), TableLine | PublicLine)
    except (orjson.JSONDecodeError, msgspec.ValidationError) as error:
        raise Invalid(f"That is not a d6table export of a table: its first line is not a header ({error}).") from None
    if header.format > FORMAT:
        raise Invalid(f"That export is from a newer d6table (format {header.format}). Upgrade to read it.")
    return header, numbered
