"""A table's blobs as lines in an export."""

from collections.abc import Iterator
from itertools import zip_longest

from d6table_server.stores import Store, StoreError
from d6table_server.stores.export_lines import BlobLine

REMOVED = "A picture or an encounter was removed during the export, or else the store is damaged. Export again."


def first(store: Store, table: str) -> str | None:
    return min(store.blobs(table), default=None)


def export_lines(store: Store, table: str, start: str) -> Iterator[BlobLine]:
    """The blobs from `start` on, in order of id. Each is read when it is asked for."""
    ids = [start, *sorted(id for id in store.blobs(table) if id > start)]
    for id, following in zip_longest(ids, ids[1:]):
        if (data := store.blob(table, id)) is None:
            raise StoreError(REMOVED)
        yield BlobLine(id, following, data)
