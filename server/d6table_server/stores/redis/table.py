"""One table's keys: reading them, and writing them anew for a migration or a repair.

A new log is built under a key that expires, and one script puts it in the old one's place. So a process that is
killed half way leaves the table as it was.
"""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from d6table_server.stores import FORMAT, NEWER, Damaged, Head, Listing, Remains, Saved, Stored, StoreError, checksums
from d6table_server.stores.format_1 import with_checksums
from d6table_server.stores.redis import scripts

PARTS = "table", "log", "news", "turn", "attendance", "lease", "blobs", "blob_times", "damaged_log"
PAGE_BYTES, PAGE_GROUPS = 1 << 18, 512
NEW_LOG_SECONDS = 600
DAMAGED_LOG_SECONDS = 30 * 86_400


def keys_of(table: str, *parts: str) -> list[str]:
    return [f"d6table:{{{table}}}:{part}" for part in parts]


def seq_of(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[0])


def fields_of(listing: Listing, head: int, seq: int, snapshot: bytes) -> dict[str, str | int | bytes]:
    """The hash of a table that begins with this snapshot, at `seq`."""
    saved = checksums.pack_snapshot(listing, seq, snapshot)
    fields = {"name": listing.name, "epoch": listing.epoch, "tag": ""}
    # 0.2.0 reads the log from `snapshot_seq` before it looks at the format. With this it reads none, and then refuses.
    return {**fields, "format": FORMAT, "seq": head, "origin": saved, "snapshot": saved, "snapshot_seq": 2**40}


def _number(field: bytes | None) -> int | None:
    return int(field) if field and field.isdigit() else None


class _Found(NamedTuple):
    """Fields of the table's hash as they were at one moment, and the id of the log's last entry."""

    last_entry: bytes
    epoch: bytes | None
    format: bytes | None
    seq: bytes | None
    tag: bytes | None
    more: list[Any]


class RedisTable:
    def __init__(self, redis: Any, id: str) -> None:
        self._redis, self._id = redis, id
        self._table, self._log = keys_of(id, "table", "log")

    def _read(self, *more: str) -> _Found | None:
        if not (reply := self._redis.eval(scripts.HEAD, 2, self._table, self._log, *more)):
            return None
        last_entry, epoch, format, seq, tag, *rest = reply
        if (_number(format) or 0) > FORMAT:
            raise StoreError(f"The table {self._id} {NEWER.format(int(format))}")
        return _Found(last_entry, epoch, format, seq, tag, rest)

    def _current(self, *more: str) -> _Found | None:
        while (found := self._read(*more)) and found.format == b"1":
            self.upgrade()
        return found

    def saved(self, field: str) -> Saved | None:
        return checksums.read_snapshot(self._id, self._redis.hget(self._table, field))

    def load(self) -> Stored | None:
        if not (found := self._current("snapshot")):
            return None
        head, epoch, tag = _number(found.seq), found.epoch, found.tag
        if (
            head is None
            or epoch is None
            or tag is None
            or not (epoch + tag).isascii()
            or _number(found.format) != FORMAT
        ):
            raise Damaged("its entry in the list of tables cannot be read")
        saved = checksums.read_snapshot(self._id, found.more[0]) or checksums.fall_back_on(
            self._id, self._redis.hget(self._table, "origin")
        )
        checksums.check_end(head, saved.seq, seq_of(found.last_entry))
        changes = self._changes(found, saved.seq + 1, head)
        listing = Listing(self._id, saved.name, saved.secret, epoch.decode())
        return Stored(listing, Head(head, tag.decode()), saved.snapshot, changes)

    def changes(self, first: int, last: int, most_bytes: int | None, from_end: bool) -> list[bytes]:
        if not (found := self._current()):
            return []
        return self._changes(found, max(first, 1), min(last, _number(found.seq) or 0), most_bytes, from_end)

    def _changes(
        self, found: _Found, first: int, last: int, most_bytes: int | None = None, from_end: bool = False
    ) -> list[bytes]:
        groups = (group for _, group in (self._down_from(last) if from_end else self._groups(first)))
        try:
            return checksums.read_changes(self._id, groups, first, last, most_bytes, from_end)
        except Damaged:
            if (now := self._read()) and now.epoch == found.epoch:
                raise
            raise StoreError("The table was deleted or rolled back while it was being read.") from None

    def _groups(self, start: int, *, down: bool = False) -> Iterator[tuple[int, bytes]]:
        """The log's entries, read in pages that grow for as long as they stay small."""
        read, count = self._redis.xrevrange if down else self._redis.xrange, 4
        while start >= 0:
            entries = read(self._log, start, "-" if down else "+", count)
            page = [(seq_of(id), fields.get(b"changes", b"")) for id, fields in entries]
            yield from page
            if len(page) < count:
                return
            start, size = page[-1][0] + (-1 if down else 1), sum(len(group) for _, group in page)
            count = max(1, min(4 * count, PAGE_GROUPS, count * PAGE_BYTES // (size + 1)))

    def _down_from(self, seq: int) -> Iterator[tuple[int, bytes]]:
        """The entry that holds `seq` is the first at or past it."""
        holder = self._redis.xrange(self._log, seq, "+", 1)
        yield from self._groups(seq_of(holder[0][0]) if holder else seq, down=True)

    def remains(self) -> Remains:
        found = self._current()
        return Remains(_number(found.seq) if found else None, self.saved("origin"), self.saved("snapshot"))

    def intact_changes(self) -> Iterator[tuple[int, bytes]]:
        return (frame for _, group in self._groups(0) for frame in checksums.intact(self._id, group))

    def mend(self, listing: Listing, head: int | None, seq: int, snapshot: bytes, lost: Mapping[int, bytes]) -> bool:
        if not (found := self._current()) or _number(found.seq) != head:
            return False
        new = _NewLog(self._redis, self._id)
        new.add(checksums.mended(self._id, self.intact_changes(), seq, lost))
        return new.swap(found, fields_of(listing, seq, seq, snapshot), DAMAGED_LOG_SECONDS) == b"replaced"

    def upgrade(self) -> None:
        """Bring a table in format 1 to format 2. An older node may be writing to it, until it meets the new epoch."""
        if self._redis.hget(self._table, "format") != b"1":
            return
        new = _NewLog(self._redis, self._id)
        while (found := self._read("name", "secret", "snapshot_seq", "snapshot")) and found.format == b"1":
            name, secret, seq, snapshot = found.more
            if None in (name, secret, snapshot, _number(seq), _number(found.seq)):
                raise Damaged("its entry in the list of tables cannot be read")
            new.add((last, with_checksums(self._id, last, group)) for last, group in self._groups(new.last + 1))
            listing = Listing(self._id, name.decode(errors="replace"), secret, secrets.token_hex(8))
            if new.swap(found, fields_of(listing, int(found.seq or 0), int(seq), snapshot), 0) != b"behind":
                break
        self._redis.unlink(new.key)


class _NewLog:
    def __init__(self, redis: Any, table: str) -> None:
        self._redis, self._table = redis, table
        (self.key,) = keys_of(table, f"new_log:{secrets.token_hex(8)}")
        self.last = self._groups = 0

    def add(self, groups: Iterable[tuple[int, bytes]]) -> None:
        page: list[int | bytes] = []
        size = 0
        for seq, group in groups:
            self.last = seq
            page += seq, group
            if (size := size + len(group)) >= PAGE_BYTES:
                self._write(page)
                page, size = [], 0
        self._write(page)

    def _write(self, page: list[int | bytes]) -> None:
        self._redis.eval(scripts.ADD_TO_NEW_LOG, 1, self.key, NEW_LOG_SECONDS, *page)
        self._groups += len(page) // 2

    def swap(self, found: _Found, fields: Mapping[str, object], keep_seconds: int) -> bytes:
        """Make this the table's log, if the table is still as it was found."""
        table, log, turn, damaged_log = keys_of(self._table, "table", "log", "turn", "damaged_log")
        expected = found.format or b"", found.seq or b"", found.tag or b"", self._groups, keep_seconds
        values = [value for field in fields.items() for value in field]
        return bytes(
            self._redis.eval(scripts.REPLACE_LOG, 5, table, log, self.key, turn, damaged_log, *expected, *values)
        )
