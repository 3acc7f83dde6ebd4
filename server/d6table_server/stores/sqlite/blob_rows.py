"""The rows that hold blobs. Its caller holds the transaction.

Each table's blobs are counted in a note. Without that, a damaged index could leave one out of an export unnoticed.
"""

import sqlite3
import time
from collections.abc import Sequence

from d6table_server.stores import BlobInfo, Damaged, blob_id, checksums


def _key(table: str) -> str:
    return f"blobs of {table}"


class BlobRows:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def put(self, table: str, blobs: Sequence[bytes]) -> None:
        rows = {blob_id(data): data for data in blobs}
        replaced = self._db.executemany(
            "DELETE FROM blobs WHERE table_id = ? AND id = ?", [(table, id) for id in rows]
        ).rowcount
        self._db.executemany(
            "INSERT INTO blobs VALUES (?, ?, ?, ?)", [(table, id, time.time(), data) for id, data in rows.items()]
        )
        self._count(table, len(rows) - replaced)

    def get(self, table: str, id: str) -> bytes | None:
        row = self._db.execute("SELECT data FROM blobs WHERE table_id = ? AND id = ?", (table, id)).fetchone()
        return checksums.checked_blob(id, row[0]) if row else None

    def listed(self, table: str) -> dict[str, BlobInfo]:
        rows = self._db.execute("SELECT id, length(data), stored_at + 0.0 FROM blobs WHERE table_id = ?", (table,))
        found = {id: BlobInfo(size or 0, at or 0) for id, size, at in rows if isinstance(id, str) and id.isascii()}
        ((count,),) = self._db.execute("SELECT total(value) FROM notes WHERE key = ?", (_key(table),))
        if len(found) != count:
            raise Damaged("a picture or an encounter is missing from its list")
        return found

    def drop(self, table: str, ids: Sequence[str], stored_before: float) -> None:
        statement = "DELETE FROM blobs WHERE table_id = ? AND id = ? AND stored_at < ?"
        self._count(table, -self._db.executemany(statement, [(table, id, stored_before) for id in ids]).rowcount)

    def delete(self, table: str) -> None:
        self._db.execute("DELETE FROM blobs WHERE table_id = ?", (table,))
        self._db.execute("DELETE FROM notes WHERE key = ?", (_key(table),))

    def count_again(self, table: str) -> None:
        """For a repair, which accepts the loss of those that are missing."""
        self._db.execute("DELETE FROM blobs WHERE table_id = ? AND ifnull(id, '?') GLOB '*[^0-9a-f]*'", (table,))
        self._db.execute("REPLACE INTO notes SELECT ?, count(*) FROM blobs WHERE table_id = ?", (_key(table), table))

    def _count(self, table: str, more: int) -> None:
        self._db.execute(
            "INSERT INTO notes VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = value + ?2", (_key(table), more)
        )
