"""Changes. The same one serves storage, broadcast, catching up and undo."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Raw, Struct, msgpack

from d6table_protocol.messages import Map
from d6table_rules.engine.edits import Edit
from d6table_rules.engine.rule import Undo
from d6table_server.views.updates import Private

KEPT = 1_000
RECENT_ENTRIES = 100


class Change(Struct, array_like=True, gc=False):
    """The outcome of a command, never the command: fixing a rule does not rewrite history."""

    seq: int
    at: float
    seat: str
    id: str | None
    op: str
    done: bytes
    """The answer, for whenever the command is sent again."""
    edits: list[Edit]
    public: bytes
    private: Private
    rights_changed: bool
    undo: Undo
    undoes: int
    drawn: tuple[int, int]
    """How far the public and the secret dice have got. A new seal starts both again."""
    chain: bytes = b""
    """The hash of the game session's public updates so far. Empty outside one."""

    def update_for(self, seat: str) -> bytes:
        for seats, update in self.private:
            if seat in seats:
                return update
        return self.public

    def log_for(self, seat: str) -> list[Map]:
        update = self.update_for(seat)
        return _read_update(update).log if update else []


read_change = msgpack.Decoder(Change).decode


def decoded(data: bytes | Raw) -> Any:
    """Empty bytes stand for nothing."""
    return msgpack.decode(data) if data else None


class _Logged(Struct):
    """An update, without the cost of reading its patch."""

    log: list[Map]


_read_update = msgpack.Decoder(_Logged).decode


class History:
    """The latest changes, kept encoded since most are never looked at again."""

    __slots__ = ("changes",)

    def __init__(self) -> None:
        self.changes: deque[bytes] = deque()

    def newest_first(self) -> Iterator[Change]:
        return map(read_change, islice(reversed(self.changes), KEPT))

    def last(self, count: int) -> list[Change] | None:
        """Oldest first, if that many are kept."""
        return list(islice(self.newest_first(), count))[::-1] if 0 <= count <= min(len(self.changes), KEPT) else None

    def missed(self, seat: str, count: int) -> list[Raw] | None:
        """A seat's updates from the last `count` changes, unless only a fresh state will do."""
        changes = self.last(count)
        if changes is None or any(change.rights_changed for change in changes):
            return None
        return [Raw(update) for change in changes if (update := change.update_for(seat))]

    def recent_log(self, seat: str) -> list[Map]:
        """Whole changes only, so that paging back from the first entry misses nothing."""
        entries: list[Map] = []
        for change in self.newest_first():
            entries[:0] = change.log_for(seat)
            if len(entries) >= RECENT_ENTRIES:
                break
        return entries
