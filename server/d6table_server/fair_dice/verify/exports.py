"""Reading either kind of export for what it says about the dice. What is out of place is left for the audit to name."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import msgspec
import orjson
from msgspec import Meta, Struct

from d6table_protocol.messages import Draw, Map, Seq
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


class Seen(Struct):
    """An update. Once it is read, `patch` says only whether it had one."""

    seq: Seq
    log: list[Map]
    draw: Draw | None = None
    secret_draw: Draw | None = None
    seal: SealNews | None = None
    patch: Any = None

    @property
    def rolls(self) -> list[Map]:
        return [entry for entry in self.log if entry.get("faces")]

    @property
    def placed(self) -> list[bool]:
        """For each roll, whether either draw gives it a position."""
        draws = [draw[2] for draw in (self.draw, self.secret_draw) if draw and len(draw[2]) == len(self.rolls)]
        return [any(isinstance(places[index], int) for places in draws) for index in range(len(self.rolls))]


class Told(Struct):
    """One change, as each audience was told it."""

    seq: Seq
    public: Seen | None
    private: list[tuple[list[str], Seen | None]] = []
    op: str = ""
    done: Map | None = None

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
        """In the order of the file, less the entries that have nothing to do with dice or an undo."""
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
        if kind == "record" and not self.is_public:
            return None
        if kind != ("update" if self.is_public else "change"):
            raise msgspec.ValidationError(f"a line of type {kind!r} does not belong there")
        told = msgspec.convert({"seq": line.get("seq"), "public": line} if self.is_public else line, Told)
        for seen in filter(None, (told.public, *(seen for _, seen in told.private))):
            msgspec.convert(seen.log, list[_Facts])
            seen.patch = bool(seen.patch)
            if not seen.draw and not seen.secret_draw:
                seen.log = [entry for entry in seen.log if entry.keys() & {"faces", "scores", "undone"}]
        return told
