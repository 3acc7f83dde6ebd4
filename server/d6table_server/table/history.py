"""Changes. The same one serves storage, broadcast, catching up and undo."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Raw, Struct, msgpack

from d6table_protocol.messages import Map
from d6table_rules.engine.edits import Edit
from d6table_rules.engine.rule import Undo
from d6table_server.table.shared_updates import Packed, Ranges, unpacked

KEPT = 1_000
"""How many changes back an undo or a resume can reach."""
KEPT_BYTES = 4 << 20
"""No more of them than this is kept in memory. Undo reads the rest from the store."""
MISSED_BYTES = 2 << 20
"""A client that has missed more gets a fresh state."""
RECENT_ENTRIES, RECENT_BYTES = 100, 1 << 19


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
    private: Packed
    rights_changed: bool
    undo: Undo
    undoes: int
    drawn: tuple[int, int]
    """How far the public and the secret dice have got. A new seal starts both again."""
    chain: bytes = b""
    """The hash of the game session's public updates so far. Empty outside one."""
    shared: bytes = b""
    """What the ranges in `private` refer to, after `public`."""

    def update_for(self, seat: str) -> bytes:
        for seats, update in self.private:
            if seat in seats:
                return self.written_out(update)
        return self.public

    def written_out(self, update: bytes | Ranges) -> bytes:
        """One of the updates in `private`, as it is sent."""
        return update if isinstance(update, bytes) else unpacked(update, self.public, self.shared)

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

    __slots__ = ("changes", "size")

    def __init__(self) -> None:
        self.changes: list[bytes] = []
        self.size = 0

    def add(self, data: bytes) -> None:
        self.changes.append(data)
        self.size += len(data)

    def add_older(self, older: list[bytes]) -> None:
        self.changes[:0] = older
        self.size += sum(map(len, older))

    def remove_newest(self) -> Change:
        self.size -= len(data := self.changes.pop())
        return read_change(data)

    def trim(self) -> None:
        """It keeps the newest change whatever its size."""
        changes, dropped = self.changes, 0
        while (left := len(changes) - dropped) > KEPT or (self.size > KEPT_BYTES and left > 1):
            self.size -= len(changes[dropped])
            dropped += 1
        del changes[:dropped]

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
        updates = [Raw(update) for change in changes if (update := change.update_for(seat))]
        return updates if sum(map(len, updates)) <= MISSED_BYTES else None

    def recent_log(self, seat: str) -> list[Map]:
        """Whole changes only, so that paging back from the first entry misses nothing."""
        entries: list[Map] = []
        size = 0
        for change in self.newest_first():
            log = change.log_for(seat)
            entries[:0] = log
            size += len(msgpack.encode(log))
            if len(entries) >= RECENT_ENTRIES or size >= RECENT_BYTES:
                break
        return entries
