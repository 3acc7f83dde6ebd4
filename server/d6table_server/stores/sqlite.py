"""The embedded store: one SQLite file, synced at every commit.

Changes go to the end of one log for all tables, which is the cheapest thing SQLite can write. The index from a table
to its rows is filled in batches, and a reader scans the few rows past the last indexed one (the watermark).
"""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import DecodeError

from d6table_server.stores import (
    FORMAT,
    Append,
    Attendance,
    Behind,
    BlobInfo,
    Head,
    Listing,
    OnNews,
    Outcome,
    Stored,
    StoreError,
    between,
    blob_id,
    checked_blob,
    pack,
    unpack,
)

APPLICATION_ID = int.from_bytes(b"d6tb")
INDEX_EVERY, INDEX_AT_MOST = 512, 8192
ROWS_A_PAGE = 32
"""Indexing rewrites a page for each table, so it waits until there are this many rows for each, within those bounds."""
ROWS_A_STATEMENT = 256
SCANS_WORTH_AN_INDEX = 8
BUSY_SECONDS = 10
CHECKPOINT_PAGES = 128
"""Every table waits for a checkpoint, so each is kept to 2 MiB."""

SCHEMA = (
    "CREATE TABLE tables (id TEXT PRIMARY KEY, name TEXT NOT NULL, secret BLOB, epoch TEXT)",
    "CREATE TABLE snapshots (table_id TEXT PRIMARY KEY, seq INTEGER, data BLOB)",
    "CREATE TABLE log (position INTEGER PRIMARY KEY, table_id TEXT, seq INTEGER, changes BLOB)",
    "CREATE TABLE log_index (table_id TEXT, seq INTEGER, position INTEGER, PRIMARY KEY (table_id, seq)) WITHOUT ROWID",
    "CREATE TABLE notes (key TEXT PRIMARY KEY, value)",
    "INSERT INTO notes VALUES ('watermark', 0)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
BLOBS = """CREATE TABLE IF NOT EXISTS blobs
    (table_id TEXT, id TEXT, size INTEGER, stored_at REAL, data BLOB, UNIQUE (table_id, id))"""
WATERMARK = "(SELECT value FROM notes WHERE key = 'watermark')"
INDEXED = """
    SELECT log.seq, changes FROM log_index AS i JOIN log USING (position)
    WHERE i.table_id = ? AND i.seq >= ? ORDER BY i.seq
"""
UNINDEXED = f"SELECT seq, changes FROM log WHERE position > {WATERMARK} AND table_id = ? AND seq >= ? ORDER BY position"
NEW_EPOCH = "UPDATE tables SET epoch = lower(hex(randomblob(8)))"
END = 2**62


class SqliteStore:
    shared = False

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._lock_path = Path(f"{path.resolve()}-lock")
        self._lock: sqlite3.Connection | None = None
        self._version = None
        self._heads: dict[str, int] = {}
        """Each table's last `seq`. This cache is cleared when another process writes or a commit fails."""
        self._leases: dict[str, tuple[str, float]] = {}
        self._unindexed = INDEX_AT_MOST
        self._written: set[str] = set()
        with self._as_store_error():
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                # It holds the tables' secrets. SQLite gives its side files the same mode.
                path.touch(0o600)
            elif not path.stat().st_size and self._lock_path.exists():
                raise StoreError(f"{path} has been in use and is now empty. Restore it from a backup, or delete it.")
            self._db = sqlite3.connect(
                path.resolve(),
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=512,
            )
            self._check_format()
            self._check_length(path.resolve())
            # Each page written is two system calls, so a burst is cheaper in large ones.
            self._db.execute("PRAGMA page_size = 16384")
            self._use_wal()
            # Before SQLite 3.51.3, two connections that both write and checkpoint can damage a file ("the WAL-reset
            # bug"). So checkpoints are left to the server, if the store has had one, or to whoever closes it last.
            self._db.execute(f"PRAGMA wal_autocheckpoint = {0 if self._lock_path.exists() else CHECKPOINT_PAGES}")
            self._db.execute("PRAGMA synchronous = FULL")
            self._db.execute("PRAGMA fullfsync = ON")
        if not self._value("PRAGMA user_version"):
            with self._transaction():
                for statement in () if self._value("PRAGMA user_version") else SCHEMA:
                    self._db.execute(statement)
        with self._as_store_error():
            self._db.execute(BLOBS)

    def _check_format(self) -> None:
        # In one statement, since another process may be making the store at this moment.
        ((application, version, tables),) = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if tables + version and application != APPLICATION_ID:
            raise StoreError(f"{self.name} is some other program's database, not a d6table store.")
        if version > FORMAT:
            raise StoreError(f"{self.name} was written by a newer d6table (format {version}). Upgrade to open it.")

    def _use_wal(self) -> None:
        """Retries, because when two processes create a file at once, SQLite refuses one at once to avoid a deadlock."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _check_length(self, path: Path) -> None:
        """SQLite reads the missing end of a last page as zeros. Only a checkpoint under way may leave one short."""
        log = path.with_name(f"{path.name}-wal")
        if path.stat().st_size % self._value("PRAGMA page_size") and not (log.exists() and log.stat().st_size):
            raise StoreError(f"{self.name} has been cut short. Restore it from a backup.")

    def serve(self, on_news: OnNews, *, accept_data_loss: bool) -> None:
        """One server at a time. The lock is a transaction on a file beside the store, so it ends with its process."""
        with self._as_store_error():
            found = self._lock_time() if self._lock_path.exists() else None
            lock = sqlite3.connect(self._lock_path, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                lock.close()
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise StoreError(
                    f"Another d6table server has {self.name} open. Stop it, or choose another --store."
                ) from None
        self._lock = lock
        with self._transaction():
            self._db.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")
            if self.note("mark") != found:
                self._db.execute(NEW_EPOCH)
        self._record_lock_time()

    def _lock_time(self) -> str:
        # On Windows `ctime` is when the file was made.
        times = self._lock_path.stat()
        return str(max(times.st_ctime_ns, times.st_mtime_ns))

    def _record_lock_time(self) -> None:
        """Record in the store when its lock file last changed. This is done at each start and stop.

        Copying cannot keep that time. So if the two differ, the store was restored or moved, and gets new epochs.
        """
        with self._as_store_error():
            self._lock_path.touch()
            self.set_note("mark", self._lock_time())

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            with suppress(StoreError):
                self._record_lock_time()
        self._db.close()

    def names(self) -> dict[str, str]:
        with self._as_store_error():
            return dict(self._db.execute("SELECT name, id FROM tables ORDER BY rowid"))

    def stage(self, table: str, seq: int, changes: list[bytes]) -> None:
        with self._transaction():
            self._insert([(table, seq, pack(changes))])
            self._fill_index()

    def create(self, tables: Sequence[tuple[Listing, int, bytes]]) -> None:
        with self._transaction():
            taken = {name.casefold() for name in self.names()}
            for listing, seq, snapshot in tables:
                if listing.name.casefold() in taken:
                    raise StoreError(f"There is a table named {listing.name!r} already. No table was made.")
                taken.add(listing.name.casefold())
                self._db.execute("INSERT INTO tables VALUES (?, ?, ?, ?)", listing)
                self._db.execute("INSERT INTO snapshots VALUES (?, ?, ?)", (listing.id, seq, snapshot))

    def delete(self, table: str) -> None:
        self._heads.pop(table, None)
        with self._transaction():
            self._fill_index()
            self._db.execute(
                "DELETE FROM log WHERE position IN (SELECT position FROM log_index WHERE table_id = ?)", (table,)
            )
            self._db.execute("DELETE FROM log_index WHERE table_id = ?", (table,))
            self._db.execute("DELETE FROM snapshots WHERE table_id = ?", (table,))
            self._db.execute("DELETE FROM blobs WHERE table_id = ?", (table,))
            self._db.execute("DELETE FROM tables WHERE id = ?", (table,))
            # Positions freed at the end of the log are used again, so the watermark must come down with them.
            self._fill_index()

    def note(self, key: str) -> str | None:
        value: str | None = self._value("SELECT max(value) FROM notes WHERE key = ?", key)
        return value

    def set_note(self, key: str, value: str) -> None:
        with self._transaction():
            self._db.execute("REPLACE INTO notes VALUES (?, ?)", (key, value))

    def load(self, table: str, recent: int) -> Stored | None:
        with self._transaction("DEFERRED"):
            found = "SELECT tables.*, seq, data FROM tables JOIN snapshots ON id = table_id WHERE id = ?"
            if not (row := self._db.execute(found, (table,)).fetchone()):
                return None
            rows = self._rows(table, row[4] - recent, END)
            return Stored(Listing(*row[:4]), Head(rows[-1][0] if rows else 0), row[5], unpack(rows))

    def changes(self, table: str, first: int, last: int) -> list[bytes]:
        with self._transaction("DEFERRED"):
            return between(self._rows(table, first, last), first, last)

    def _rows(self, table: str, first: int, last: int) -> list[tuple[int, bytes]]:
        """A row's `seq` is that of its last change, so the one that holds `last` is the first at or past it."""
        rows = []
        for statement in (INDEXED, UNINDEXED):
            with closing(self._db.execute(statement, (table, first))) as found:
                for row in found:
                    rows.append(row)
                    if row[0] >= last:
                        return rows
        return rows

    def append(self, appends: Sequence[Append]) -> list[Outcome]:
        try:
            if not any(each.changes for each in appends):
                self._notice_other_writers()
                if all(self._heads.get(each.listing.id) == each.after.seq for each in appends):
                    return [each.after for each in appends]
            with self._transaction():
                return self._append(appends)
        except StoreError as error:
            self._heads.clear()
            return [error] * len(appends)

    def _append(self, appends: Sequence[Append]) -> list[Outcome]:
        self._notice_other_writers()
        if not self._heads and len(appends) > SCANS_WORTH_AN_INDEX:
            self._fill_index()
        outcomes: list[Outcome] = []
        rows = []
        for each in appends:
            id, seq = each.listing.id, each.after.seq
            if self._heads.get(id) != seq and (conflict := self._conflict(id, seq)):
                outcomes.append(conflict)
                continue
            seq = self._heads[id] = seq + len(each.changes)
            outcomes.append(Head(seq))
            if each.changes:
                rows.append((id, seq, pack(each.changes)))
                self._written.add(id)
            if each.blobs:
                self._insert_blobs(id, each.blobs)
            if each.snapshot:
                self._db.execute("REPLACE INTO snapshots VALUES (?, ?, ?)", (id, seq, each.snapshot))
        self._insert(rows)
        if rows and self._unindexed >= min(max(INDEX_EVERY, ROWS_A_PAGE * len(self._written)), INDEX_AT_MOST):
            self._fill_index()
        return outcomes

    def _conflict(self, table: str, seq: int) -> Outcome | None:
        """Why changes cannot be appended after `seq`, or None if they can."""
        if not self._value("SELECT count(*) FROM tables WHERE id = ?", table):
            return "deleted"
        rows = self._rows(table, seq, END)
        if seq and (not rows or rows.pop(0)[0] != seq):
            # SQLite's backup interface can restore a file that is open. Going on would leave a gap in the log.
            self._db.execute(f"{NEW_EPOCH} WHERE id = ?", (table,))
            return "rolled-back"
        return Behind(Head(rows[-1][0]), unpack(rows)) if rows else None

    def _notice_other_writers(self) -> None:
        if (version := self._value("PRAGMA data_version")) != self._version:
            self._version, self._heads = version, {}

    def _insert(self, rows: list[tuple[str, int, bytes]]) -> None:
        """Many rows a statement, since this thread queues for the interpreter lock after each one."""
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            some = rows[start : start + ROWS_A_STATEMENT]
            statement = f"INSERT INTO log (table_id, seq, changes) VALUES {','.join(['(?,?,?)'] * len(some))}"
            self._db.execute(statement, [value for row in some for value in row])
        self._unindexed += len(rows)

    def _fill_index(self) -> None:
        self._db.execute(f"INSERT INTO log_index SELECT table_id, seq, position FROM log WHERE position > {WATERMARK}")
        self._db.execute("UPDATE notes SET value = (SELECT ifnull(max(position), 0) FROM log) WHERE key = 'watermark'")
        self._unindexed = 0
        self._written.clear()

    def put_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        with self._transaction():
            if not self._value("SELECT count(*) FROM tables WHERE id = ?", table):
                raise StoreError("The table has been deleted.")
            self._insert_blobs(table, blobs)

    def stage_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        with self._transaction():
            self._insert_blobs(table, blobs)

    def _insert_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        rows = [(table, blob_id(data), len(data), time.time(), data) for data in blobs]
        self._db.executemany("REPLACE INTO blobs VALUES (?, ?, ?, ?, ?)", rows)

    def blob(self, table: str, id: str) -> bytes | None:
        data = self._value("SELECT max(data) FROM blobs WHERE table_id = ? AND id = ?", table, id)
        return checked_blob(table, id, data)

    def blobs(self, table: str) -> dict[str, BlobInfo]:
        with self._as_store_error():
            rows = self._db.execute("SELECT id, size, stored_at FROM blobs WHERE table_id = ?", (table,))
            return {id: BlobInfo(size, stored_at) for id, size, stored_at in rows}

    def drop_blobs(self, table: str, ids: Sequence[str], stored_before: float) -> None:
        with self._transaction():
            rows = [(table, id, stored_before) for id in ids]
            self._db.executemany("DELETE FROM blobs WHERE table_id = ? AND id = ? AND stored_at < ?", rows)

    def watch(self, tables: Set[str]) -> None:
        """SQLite has no notifications. What `d6table table` writes is found at the next append or check."""

    def attendance(self, here: Mapping[str, Attendance]) -> Mapping[str, Attendance]:
        return here

    def lease(self, table: str, holder: str, seconds: int) -> bool:
        owner, until = self._leases.get(table, (holder, 0))
        if free := owner == holder or until <= time.monotonic():
            self._leases[table] = holder, time.monotonic() + seconds
        return free and seconds > 0

    def _value(self, statement: str, *values: object) -> Any:
        with self._as_store_error():
            return self._db.execute(statement, values).fetchall()[0][0]

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        with self._as_store_error():
            self._db.execute(f"BEGIN {mode}")
            with self._db:
                yield

    @contextmanager
    def _as_store_error(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, DecodeError) as error:
            raise StoreError(
                f"Cannot use the store {self.name}: {getattr(error, 'strerror', None) or error}."
            ) from error
