"""The embedded store: one SQLite file, synced at every commit.

Changes go to the end of one log for all tables, which is the cheapest thing SQLite can write. The index from a table
to its rows is filled in batches, and a reader scans the few rows past its watermark.
"""

import sqlite3
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import DecodeError, Raw, msgpack

from d6table_server.stores import Append, Listing, Stored, StoreError

APPLICATION_ID = int.from_bytes(b"d6tb")
FORMAT = 1
INDEX_EVERY = 4096
ROWS_A_STATEMENT = 256

SCHEMA = (
    "CREATE TABLE tables (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, secret BLOB, epoch TEXT)",
    "CREATE TABLE snapshots (table_id TEXT PRIMARY KEY, seq INTEGER, data BLOB)",
    "CREATE TABLE log (position INTEGER PRIMARY KEY, table_id TEXT, seq INTEGER, changes BLOB)",
    "CREATE TABLE log_index (table_id TEXT, seq INTEGER, position INTEGER, PRIMARY KEY (table_id, seq)) WITHOUT ROWID",
    "CREATE TABLE notes (key TEXT PRIMARY KEY, value)",
    "INSERT INTO notes VALUES ('watermark', 0)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
WATERMARK = "(SELECT value FROM notes WHERE key = 'watermark')"
ROWS_SINCE = f"""
    SELECT log.seq, changes FROM log_index JOIN log USING (position)
    WHERE log_index.table_id = :id AND log_index.seq > :seq
    UNION ALL SELECT seq, changes FROM log WHERE position > {WATERMARK} AND table_id = :id AND seq > :seq
    ORDER BY 1
"""


class StoreInUse(StoreError):
    pass


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock: sqlite3.Connection | None = None
        self._tables: tuple[int | None, Set[str]] = None, frozenset()
        self._unindexed = INDEX_EVERY
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            # It holds the tables' secrets. SQLite gives its side files the same mode.
            if not path.exists():
                path.touch(0o600)
            self._db = sqlite3.connect(
                path, timeout=10, isolation_level=None, check_same_thread=False, cached_statements=512
            )
            self._check_format()
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            self._db.execute("PRAGMA fullfsync = ON")
        if not self._value("PRAGMA user_version"):
            with self._transaction():
                for statement in () if self._value("PRAGMA user_version") else SCHEMA:
                    self._db.execute(statement)

    def _check_format(self) -> None:
        ours, version = self._value("PRAGMA application_id") == APPLICATION_ID, self._value("PRAGMA user_version")
        if not ours and (version or self._value("SELECT count(*) FROM sqlite_schema")):
            raise StoreError(f"{self.path} is some other program's database, not a d6table store.")
        if version > FORMAT:
            raise StoreError(f"{self.path} was written by a newer d6table (format {version}). Upgrade to open it.")

    def lock(self) -> None:
        """Become the only writer of changes, until this process closes the store or dies."""
        with self._explained():
            lock = sqlite3.connect(
                f"{self.path.resolve()}-lock", timeout=0, isolation_level=None, check_same_thread=False
            )
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                lock.close()
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise StoreInUse(
                    f"Another d6table server has {self.path} open. Stop it, or choose another --store."
                ) from None
        self._lock = lock

    def close(self) -> None:
        self._db.close()
        if self._lock:
            self._lock.close()

    def listings(self) -> list[Listing]:
        with self._explained():
            return [Listing(*row) for row in self._db.execute("SELECT * FROM tables ORDER BY rowid")]

    def create(self, tables: Sequence[tuple[Listing, bytes]], **notes: str) -> None:
        """Each with its first snapshot. All are made, or none."""
        with self._transaction():
            for listing, snapshot in tables:
                if self._value("SELECT count(*) FROM tables WHERE name = ?", listing.name):
                    raise StoreError(f"There is a table named {listing.name!r} already. No table was made.")
                self._db.execute("INSERT INTO tables VALUES (?, ?, ?, ?)", listing)
                self._db.execute("INSERT INTO snapshots VALUES (?, 0, ?)", (listing.id, snapshot))
            self._db.executemany("REPLACE INTO notes VALUES (?, ?)", notes.items())
        self._tables = None, frozenset()

    def delete(self, table: str) -> None:
        with self._transaction():
            self._fill_index()
            self._db.execute(
                "DELETE FROM log WHERE position IN (SELECT position FROM log_index WHERE table_id = ?)", (table,)
            )
            self._db.execute("DELETE FROM log_index WHERE table_id = ?", (table,))
            self._db.execute("DELETE FROM snapshots WHERE table_id = ?", (table,))
            self._db.execute("DELETE FROM tables WHERE id = ?", (table,))
            # Positions freed at the end of the log are used again, so the watermark must come down with them.
            self._fill_index()
        self._tables = None, frozenset()

    def note(self, key: str) -> str | None:
        value: str | None = self._value("SELECT max(value) FROM notes WHERE key = ?", key)
        return value

    def set_note(self, key: str, value: str) -> None:
        with self._transaction():
            self._db.execute("REPLACE INTO notes VALUES (?, ?)", (key, value))

    def load(self, table: str, recent: int) -> Stored | None:
        with self._transaction("DEFERRED"):
            row = self._db.execute(
                "SELECT tables.*, seq, data FROM tables JOIN snapshots ON id = table_id WHERE id = ?", (table,)
            ).fetchone()
            if not row:
                return None
            rows = self._db.execute(ROWS_SINCE, {"id": table, "seq": row[4] - recent}).fetchall()
            changes = [bytes(change) for _, group in rows for change in msgpack.decode(group, type=list[Raw])]
        return Stored(Listing(*row[:4]), row[5], changes)

    def append(self, appends: Sequence[Append]) -> Set[str]:
        if not appends:
            return self._existing()
        with self._transaction():
            existing = self._existing()
            appends = [each for each in appends if each.table in existing]
            # One statement for many rows, since this thread queues for the interpreter lock after every statement.
            for start in range(0, len(appends), ROWS_A_STATEMENT):
                some = appends[start : start + ROWS_A_STATEMENT]
                values = [
                    value
                    for each in some
                    for value in (each.table, each.seq, msgpack.encode(list(map(Raw, each.changes))))
                ]
                self._db.execute(
                    f"INSERT INTO log (table_id, seq, changes) VALUES {','.join(['(?,?,?)'] * len(some))}", values
                )
            for each in appends:
                if each.snapshot:
                    self._db.execute("REPLACE INTO snapshots VALUES (?, ?, ?)", (each.table, each.seq, each.snapshot))
            self._unindexed += len(appends)
            if self._unindexed >= INDEX_EVERY:
                self._fill_index()
        return existing

    def _existing(self) -> Set[str]:
        """Read again only when another process, such as `d6table table`, has written."""
        if (version := self._value("PRAGMA data_version")) != self._tables[0]:
            self._tables = version, frozenset(self._value("SELECT ifnull(group_concat(id), '') FROM tables").split(","))
        return self._tables[1]

    def _fill_index(self) -> None:
        self._db.execute(f"INSERT INTO log_index SELECT table_id, seq, position FROM log WHERE position > {WATERMARK}")
        self._db.execute("UPDATE notes SET value = (SELECT ifnull(max(position), 0) FROM log) WHERE key = 'watermark'")
        self._unindexed = 0

    def _value(self, statement: str, *values: object) -> Any:
        with self._explained():
            return self._db.execute(statement, values).fetchall()[0][0]

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        with self._explained():
            self._db.execute(f"BEGIN {mode}")
            with self._db:
                yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, DecodeError) as error:
            raise StoreError(
                f"Cannot use the store {self.path}: {getattr(error, 'strerror', None) or error}."
            ) from error
