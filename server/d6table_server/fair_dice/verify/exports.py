"""Reads the dice in a full or a public export. It checks only their form: the audit finds the faults."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import msgspec
import orjson
from msgspec import Meta, Struct

from d6table_protocol.codec import encode
from d6table_protocol.messages import Map, Seq, Span
from d6table_rules.dice.draws import Draw
from d6table_rules.model.records import GM
from d6table_rules.values.refusal import Invalid
from d6table_server.stores.export_lines import PublicLine, headed


class SealNews(Struct):
    session: int = 0
    hash: str | None = None
    secret_hash: str = ""
    entropy: str | None = None
    by: str = ""
    seed: str | None = None
    secret_seed: str | None = None
    lost: bool = False
    version: int = 1
    closing: str | None = None


class Seen(Struct):
    """An update, without its patch."""

    seq: Seq
    log: list[Map]
    draw: Span | None = None
    secret_draw: Span | None = None
    draws: list[Draw] = []
    secret_draws: list[Draw] = []
    seal: SealNews | None = None

    @property
    def rolls(self) -> list[Map]:
        return [entry for entry in self.log if entry.get("faces")]

    def entry_of(self, draw: Draw) -> Map | None:
        return self.log[draw.entry] if draw.entry is not None and 0 <= draw.entry < len(self.log) else None


class Told(Struct):
    """One change, as each audience was told it."""

    seq: Seq
    public: Seen | None
    private: list[tuple[list[str], Seen | None]] = []
    op: str = ""
    done: Map | None = None
    frame: bytes = b""
    """The public update, as it was sent."""

    @property
    def gm(self) -> Seen | None:
        return next((seen for seats, seen in self.private if GM in seats), self.public)


class _Facts(Struct):
    """The parts of a log entry that the audit reads."""

    seq: int
    kind: str
    text: str
    label: str = ""
    faces: list[int] = []
    scores: list[int] = []
    regular: Annotated[int, Meta(ge=0)] = 0
    successes: int = 0
    difficulty: int = 0
    effect: int = 0
    undone: int = 0
    amount: int = 0


class _End(Struct):
    updates: Seq


class Export:
    def __init__(self, lines: Iterable[str]) -> None:
        header, self._lines = headed(lines)
        self.name, self.is_public = header.name, isinstance(header, PublicLine)
        self.count: int | None = None
        """How many changes it says it has, once its end line is read."""
        self._seq = header.seq

    def changes(self) -> Iterator[Told]:
        """In the order of the file."""
        latest = 0
        for number, text in self._lines:
            try:
                told = self._told(msgspec.convert(orjson.loads(text), Map))
            except (orjson.JSONDecodeError, msgspec.ValidationError) as error:
                is_json = isinstance(error, msgspec.ValidationError)
                cause = "it is no update" if is_json else "the file is cut short or damaged"
                raise Invalid(f"Line {number} of the export cannot be read, so {cause}: {error}.") from None
            if told:
                latest = max(latest, told.seq)
                yield told
        if self.count is None or (not self.is_public and latest < self._seq):
            raise Invalid("The export is cut short: its last lines are missing.")

    def _told(self, line: dict[str, Any]) -> Told | None:
        kind = line.get("type")
        if kind == "end" and self.count is None:
            self.count = msgspec.convert(line, _End).updates if self.is_public else self._seq
            return None
        if kind in ("record", "blob") and not self.is_public:
            return None
        if kind != ("update" if self.is_public else "change"):
            raise msgspec.ValidationError(f"a line of type {kind!r} does not belong there")
        told = msgspec.convert({"seq": line.get("seq"), "public": line} if self.is_public else line, Told)
        for seen in filter(None, (told.public, *(seen for _, seen in told.private))):
            msgspec.convert(seen.log, list[_Facts])
        told.frame = encode(line if self.is_public else line["public"])
        return told
