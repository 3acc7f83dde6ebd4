"""Removing the blobs that nothing refers to.

A reference is a blob's id as a MessagePack string, wherever it stands. So no kind of record can be overlooked, and the
worst mistake is to keep a blob too long.
"""

import re
from time import time

from d6table_server.stores import Store
from d6table_server.table.history import KEPT
from d6table_server.table.stored_changes import READ_BYTES

GRACE_SECONDS = 3600
"""A blob is put before the change that refers to it, so a new one is always kept."""
DROPS_A_CALL = 50
_REFERENCE = re.compile(rb"\xd9\x40([0-9a-f]{64})")


def _references(data: bytes) -> set[str]:
    return {id.decode() for id in _REFERENCE.findall(data)}


def remove_unused_blobs(store: Store, table: str) -> int:
    """Keeps what the state or an undo may need, directly or through another blob. Returns the bytes freed."""
    cutoff, unused = time() - GRACE_SECONDS, store.blobs(table)
    if not unused or not (stored := store.load(table)):
        return 0
    wanted = {id for id, info in unused.items() if info.stored_at >= cutoff}
    wanted.update(*map(_references, [stored.snapshot, *stored.changes]))
    seq, last = max(stored.head.seq - KEPT, 0), stored.head.seq - len(stored.changes)
    while seq < last and (page := store.changes(table, seq + 1, last, READ_BYTES)):
        wanted.update(*map(_references, page))
        seq += len(page)
    while wanted and unused:
        if unused.pop(id := wanted.pop(), None):
            wanted |= _references(store.blob(table, id) or b"")
    ids = list(unused)
    for start in range(0, len(ids), DROPS_A_CALL):
        store.drop_blobs(table, ids[start : start + DROPS_A_CALL], cutoff)
    return sum(info.size for info in unused.values())
