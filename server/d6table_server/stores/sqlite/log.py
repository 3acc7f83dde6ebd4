"""The log of changes. Its caller holds the transaction.

Changes go to the end of one log for all tables, which is the cheapest thing SQLite can write. The index from a table
to its rows is filled in batches, and a reader scans the few rows past the last indexed one (the watermark). A row's
`seq` is that of its last change.
"""

import sqlite3
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import cache
from itertools import chain

from d6table_server.stores import checksums

INDEX_EVERY, INDEX_AT_MOST = 512, 8192
ROWS_A_PAGE = 32
"""Indexing rewrites a page for each table, so it waits until there are this many rows for each, within those bounds."""
ROWS_A_STATEMENT = 256

WATERMARK = "(SELECT value FROM notes WHERE key = 'watermark')"
INDEXED = "FROM log_index AS i JOIN log USING (position) WHERE i.table_id = ?"
UNINDEXED = f"FROM log WHERE position > {WATERMARK} AND table_id = ?"
UPWARDS = (
    f"SELECT data {INDEXED} AND i.seq >= ? ORDER BY i.seq",
    f"SELECT data {UNINDEXED} AND seq >= ? ORDER BY position",
)
DOWNWARDS = (
    f"SELECT data {UNINDEXED} AND seq < ? ORDER BY position DESC",
    f"SELECT data {INDEXED} AND i.seq < ? ORDER BY i.seq DESC",
)
Row = tuple[str, int, bytes]


@cache
def _statement(into: str, columns: int, rows: int) -> str:
    row = f"({','.join('?' * columns)})"
    return f"{into} VALUES {','.join([row] * rows)}"


class Log:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._unindexed = INDEX_AT_MOST
        self._written: set[str] = set()

    def changes(
        self, table: str, first: int, last: int, most_bytes: int | None = None, from_end: bool = False
    ) -> list[bytes]:
        groups = self._down_from(table, last) if from_end else self._groups(UPWARDS, table, first)
        with closing(groups):
            return checksums.read_changes(table, groups, first, last, most_bytes, from_end)

    def _groups(self, statements: Iterable[str], table: str, seq: int) -> Generator[object, None, None]:
        for statement in statements:
            with closing(self._db.execute(statement, (table, seq))) as rows:
                yield from (data for (data,) in rows)

    def _down_from(self, table: str, seq: int) -> Generator[object, None, None]:
        """The row that holds `seq` is the first at or past it."""
        with closing(self._groups(UPWARDS, table, seq)) as later:
            holder = next(later, None)
        yield holder
        yield from self._groups(DOWNWARDS, table, seq)

    def last_from(self, table: str, seq: int) -> int:
        """The number of the table's last intact change, if that is `seq` or more."""
        groups = self._groups(UPWARDS, table, seq)
        return max((number for group in groups for number, _ in checksums.intact(table, group)), default=0)

    def append(self, rows: list[Row]) -> None:
        """Add rows, and move their tables' heads."""
        self.add(rows)
        self._insert("REPLACE INTO heads", [row[:2] for row in rows])
        if rows and self._unindexed >= min(max(INDEX_EVERY, ROWS_A_PAGE * len(self._written)), INDEX_AT_MOST):
            self.fill_index()

    def add(self, rows: list[Row]) -> None:
        self._insert("INSERT INTO log (table_id, seq, data)", rows)
        self._unindexed += len(rows)
        self._written.update([row[0] for row in rows])

    def _insert(self, into: str, rows: list[Row] | list[tuple[str, int]]) -> None:
        """Many rows a statement, since this thread queues for the interpreter lock after each one."""
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            some = rows[start : start + ROWS_A_STATEMENT]
            self._db.execute(_statement(into, len(some[0]), len(some)), list(chain.from_iterable(some)))

    def fill_index(self) -> None:
        # A damaged row is passed over here, and named when it is read.
        self._db.execute(
            f"INSERT OR IGNORE INTO log_index SELECT table_id, seq, position FROM log WHERE position > {WATERMARK}"
        )
        self._db.execute("REPLACE INTO notes SELECT 'watermark', ifnull(max(position), 0) FROM log")
        self._unindexed = 0
        self._written.clear()

    def delete(self, table: str) -> None:
        self.fill_index()
        self._db.execute(
            "DELETE FROM log WHERE table_id = ?1 AND position IN (SELECT position FROM log_index WHERE table_id = ?1)",
            (table,),
        )
        self._db.execute("DELETE FROM log_index WHERE table_id = ?", (table,))
        # Positions freed at the end of the log are used again, so the watermark must come down with them.
        self.fill_index()

    def find(self, table: str) -> list[int]:
        """The positions of the rows that hold a table's intact changes, in order. It trusts only their checksums."""
        ownerless = "ifnull(table_id, '') NOT IN (SELECT table_id FROM heads)"
        rows = self._db.execute(f"SELECT position, data FROM log WHERE table_id = ? OR {ownerless}", (table,))
        found = [(frames[0][0], position) for position, data in rows if (frames := checksums.intact(table, data))]
        return [position for _, position in sorted(found)]

    def intact_changes(self, table: str, positions: list[int]) -> Iterator[tuple[int, bytes]]:
        for position in positions:
            for (data,) in self._db.execute("SELECT data FROM log WHERE position = ?", (position,)).fetchall():
                yield from checksums.intact(table, data)

    def rewrite(self, table: str, last: int, lost: Mapping[int, bytes]) -> None:
        self.fill_index()
        old = self.find(table)
        ((end,),) = self._db.execute("SELECT ifnull(max(position), 0) FROM log")
        self._db.execute("DELETE FROM log_index WHERE table_id = ?", (table,))
        for seq, group in checksums.mended(table, self.intact_changes(table, old), last, lost):
            self.add([(table, seq, group)])
        self._db.executemany("DELETE FROM log WHERE position = ?", [(position,) for position in old])
        self._db.execute("DELETE FROM log WHERE table_id = ? AND position <= ?", (table, end))
        self.fill_index()
