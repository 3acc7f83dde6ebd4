"""Reads a range of a table's changes from the store, with only a limited number of bytes in hand at a time."""

from collections.abc import Iterator

from d6table_server.stores import Store, StoreError
from d6table_server.table.history import Change, read_change

READ_BYTES = 1 << 17
INTERRUPTED = "The table was deleted or rolled back while its history was being read."


def oldest_first(store: Store, table: str, first: int, last: int) -> Iterator[Change]:
    while first <= last:
        if not (some := store.changes(table, first, last, READ_BYTES)):
            raise StoreError(INTERRUPTED)
        yield from map(read_change, some)
        first += len(some)


def newest_first(store: Store, table: str, first: int, last: int) -> Iterator[Change]:
    while first <= last:
        some = store.changes(table, first, last, READ_BYTES, True)
        if not some or read_change(some[-1]).seq != last:
            raise StoreError(INTERRUPTED)
        yield from map(read_change, reversed(some))
        last -= len(some)
