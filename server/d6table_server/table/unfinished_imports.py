"""Notes when each import began, so that what a killed one has stored can be removed later."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import DecodeError, json

from d6table_server.stores import Remains, Store, StoreError

NOTE = "imports"
LONGEST_SECONDS = 12 * 3600
ABANDONED_SECONDS = 2 * LONGEST_SECONDS
"""Long after an import would have given up, so that nothing is removed from one that goes on to finish."""


def _started(store: Store) -> dict[str, float]:
    """When each began, by table id. Two writers at once can drop an entry, which at worst leaves some rows behind."""
    try:
        return json.decode(store.note(NOTE) or "{}", type=dict[str, float])
    except DecodeError:
        return {}


def remove_abandoned(store: Store) -> None:
    """An import that has finished has a table, and only its entry is removed."""
    started = _started(store)
    if old := [table for table, at in started.items() if time.time() - at > ABANDONED_SECONDS]:
        for table in old:
            if store.remains(table) == Remains(None, None, None):
                store.delete(table)
            del started[table]
        store.set_note(NOTE, json.encode(started).decode())


@contextmanager
def staging(store: Store, table: str) -> Iterator[None]:
    """Wraps the storing of a new table's changes and blobs. The caller creates the table straight after."""
    remove_abandoned(store)
    at = time.time()
    store.set_note(NOTE, json.encode(_started(store) | {table: at}).decode())
    yield
    if time.time() - at > LONGEST_SECONDS:
        raise StoreError(f"The import took over {LONGEST_SECONDS // 3600} hours, so nothing was imported.")
