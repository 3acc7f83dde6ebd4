"""Reads a range of a table's changes from the store, with only a limited number of bytes in hand at a time."""

from collections.abc import Iterator

from msgspec import DecodeError

from d6table_server.stores import Damaged, Store, StoreError, name_of
from d6table_server.table.history import Change, read_change

READ_BYTES = 1 << 17
INTERRUPTED = "The table was deleted or rolled back while its history was being read."


def _read(store: Store, table: str, seq: int, data: bytes) -> Change:
    try:
        return read_change(data)
    except DecodeError:
        # Its checksum holds, so it was damaged in format 1.
        raise Damaged(f"change {seq} cannot be read", name_of(store, table)) from None


def oldest_first(store: Store, table: str, first: int, last: int) -> Iterator[Change]:
    while first <= last:
        if not (some := store.changes(table, first, last, READ_BYTES)):
            raise StoreError(INTERRUPTED)
        yield from (_read(store, table, seq, data) for seq, data in enumerate(some, first))
        first += len(some)


def newest_first(store: Store, table: str, first: int, last: int) -> Iterator[Change]:
    while first <= last:
        some = store.changes(table, first, last, READ_BYTES, True)
        if not some or _read(store, table, last, some[-1]).seq != last:
            raise StoreError(INTERRUPTED)
        yield from (_read(store, table, last - back, data) for back, data in enumerate(reversed(some)))
        last -= len(some)
