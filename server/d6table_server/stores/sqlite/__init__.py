"""The embedded store: one SQLite file, synced at every commit."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from d6table_server.stores import (
    FORMAT,
    Append,
    Attendance,
    Behind,
    BlobInfo,
    Damaged,
    Head,
    Listing,
    OnNews,
    Outcome,
    Remains,
    Saved,
    Stored,
    StoreError,
    checksums,
    name_of,
    new_epoch,
)
from d6table_server.stores.sqlite import backups, file
from d6table_server.stores.sqlite.blob_rows import BlobRows
from d6table_server.stores.sqlite.file import NEW_EPOCH, as_store_error, name_checksum
from d6table_server.stores.sqlite.log import Log
from d6table_server.stores.sqlite.migration import migrate


class SqliteStore:
    shared = False

    def __init__(self, path: Path) -> None:
        self.name, self.path = str(path), path
        self._lock_path = file.beside(path, "lock")
        self._lock: sqlite3.Connection | None = None
        self._version: object = None
        self._heads: dict[str, int] = {}
        """Each table's last `seq`. This cache is cleared when another process writes or a commit fails."""
        self._leases: dict[str, tuple[str, float]] = {}
        with as_store_error(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                # It holds the tables' secrets. SQLite gives its side files the same mode.
                path.touch(0o600)
            elif not path.stat().st_size and self._lock_path.exists():
                raise StoreError(f"{path} has been in use and is now empty. Restore it from a backup, or delete it.")
            self._db = file.connect(path)
            self._log, self._blobs = Log(self._db), BlobRows(self._db)
            try:
                self._set_up()
            except BaseException:
                self._db.close()
                raise

    def _set_up(self) -> None:
        found = file.format_of(self._db, self.path)
        file.prepare(self._db, self.path)
        if found != FORMAT:
            with self._transaction():
                # Another process may have done it while this one waited for the transaction.
                if (found := file.format_of(self._db, self.path)) == 0:
                    file.create_tables(self._db)
                elif found == 1:
                    migrate(self._db, self.path)

    def serve(self, on_news: OnNews, *, accept_data_loss: bool) -> None:
        """One server at a time."""
        with as_store_error(self.path):
            found = self._lock_time() if self._lock_path.exists() else None
            in_use = f"Another d6table server has {self.name} open. Stop it, or choose another --store."
            self._lock = file.lock(self.path, in_use)
        with self._transaction():
            self._db.execute(f"PRAGMA wal_autocheckpoint = {file.CHECKPOINT_PAGES}")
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
        with as_store_error(self.path):
            self._lock_path.touch()
            self.set_note("mark", self._lock_time())

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            with suppress(StoreError):
                self._record_lock_time()
        self._db.close()

    def names(self) -> dict[str, str]:
        with self._transaction("DEFERRED"):
            return self._names()

    def _names(self) -> dict[str, str]:
        rows = self._db.execute("SELECT id, name, checksum FROM tables ORDER BY rowid")
        names = {id: name for id, name, checksum in rows if checksum == name_checksum(id, name)}
        # A table whose row is damaged has its name in its snapshots too.
        for (id,) in self._db.execute("SELECT table_id FROM heads").fetchall():
            if id not in names and (saved := self._saved("origins", str(id))):
                names[id] = saved.name
        return {name: id for id, name in names.items()}

    def stage(self, table: str, seq: int, changes: list[bytes]) -> None:
        with self._transaction():
            self._log.add([(table, seq, checksums.pack(table, seq, changes))])
            self._log.fill_index()

    def create(self, tables: Sequence[tuple[Listing, int, bytes]]) -> None:
        with self._transaction():
            taken = {name.casefold() for name in self._names()}
            for listing, seq, snapshot in tables:
                if listing.name.casefold() in taken:
                    raise StoreError(f"There is a table named {listing.name!r} already. No table was made.")
                taken.add(listing.name.casefold())
                self._begin_at(listing, seq, snapshot)

    def _begin_at(self, listing: Listing, seq: int, snapshot: bytes) -> None:
        id, name, saved = listing.id, listing.name, checksums.pack_snapshot(listing, seq, snapshot)
        self._db.execute("REPLACE INTO tables VALUES (?, ?, ?, ?)", (id, name, listing.epoch, name_checksum(id, name)))
        self._db.execute("REPLACE INTO heads VALUES (?, ?)", (id, seq))
        self._db.execute("REPLACE INTO origins VALUES (?, ?)", (id, saved))
        self._db.execute("REPLACE INTO snapshots VALUES (?, ?)", (id, saved))

    def delete(self, table: str) -> None:
        self._heads.pop(table, None)
        with self._transaction():
            self._log.delete(table)
            self._blobs.delete(table)
            for part in ("heads", "origins", "snapshots"):
                self._db.execute(f"DELETE FROM {part} WHERE table_id = ?", (table,))
            self._db.execute("DELETE FROM tables WHERE id = ?", (table,))

    def rename(self, table: str, name: str) -> None:
        self._heads.pop(table, None)
        with self._transaction():
            if any(each.casefold() == name.casefold() and id != table for each, id in self._names().items()):
                raise StoreError(f"There is a table named {name!r} already.")
            for part in ("origins", "snapshots"):
                saved = checksums.renamed(table, self._snapshot(part, table), name)
                self._db.execute(f"REPLACE INTO {part} VALUES (?, ?)", (table, saved))
            row = table, name, new_epoch(), name_checksum(table, name)
            self._db.execute("UPDATE tables SET name = ?2, epoch = ?3, checksum = ?4 WHERE id = ?1", row)

    def note(self, key: str) -> str | None:
        value: str | None = self._value("SELECT CAST(value AS TEXT) FROM notes WHERE key = ?", key)
        return value

    def set_note(self, key: str, value: str) -> None:
        with self._transaction():
            self._db.execute("REPLACE INTO notes VALUES (?, ?)", (key, value))

    def _epoch_and_head(self, table: str) -> tuple[str, int] | None:
        """None if there is no such table."""
        epoch, head = self._value("SELECT epoch FROM tables WHERE id = ?", table), self._head(table)
        if epoch is None and head is None:
            return None
        if not isinstance(epoch, str) or head is None:
            raise Damaged("its entry in the list of tables cannot be read")
        return epoch, head

    def _head(self, table: str) -> int | None:
        head = self._value("SELECT seq FROM heads WHERE table_id = ?", table)
        return head if isinstance(head, int) else None

    def _snapshot(self, part: str, table: str) -> object:
        try:
            return self._value(f"SELECT data FROM {part} WHERE table_id = ?", table)
        except Damaged:
            return None

    def _saved(self, part: str, table: str) -> Saved | None:
        return checksums.read_snapshot(table, self._snapshot(part, table))

    def load(self, table: str) -> Stored | None:
        with self._reading(table):
            if not (found := self._epoch_and_head(table)):
                return None
            epoch, head = found
            saved = self._saved("snapshots", table) or checksums.fall_back_on(table, self._snapshot("origins", table))
            checksums.check_end(head, saved.seq, self._log.last_from(table, head))
            changes = self._log.changes(table, saved.seq + 1, head)
            return Stored(Listing(table, saved.name, saved.secret, epoch), Head(head), saved.snapshot, changes)

    def changes(
        self, table: str, first: int, last: int, most_bytes: int | None = None, from_end: bool = False
    ) -> list[bytes]:
        with self._reading(table):
            return self._log.changes(table, max(first, 1), min(last, self._head(table) or 0), most_bytes, from_end)

    def append(self, appends: Sequence[Append]) -> list[Outcome]:
        try:
            if not any(each.changes for each in appends):
                with as_store_error(self.path):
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
        outcomes: list[Outcome] = []
        rows = []
        for each in appends:
            id, seq = each.listing.id, each.after.seq
            if self._heads.get(id) != seq and (conflict := self._conflict(each.listing, seq)):
                outcomes.append(conflict)
                continue
            seq = self._heads[id] = seq + len(each.changes)
            outcomes.append(Head(seq))
            if each.changes:
                rows.append((id, seq, checksums.pack(id, seq, each.changes)))
            if each.snapshot:
                saved = checksums.pack_snapshot(each.listing, seq, each.snapshot)
                self._db.execute("REPLACE INTO snapshots VALUES (?, ?)", (id, saved))
        self._log.append(rows)
        return outcomes

    def _conflict(self, listing: Listing, seq: int) -> Outcome | None:
        """Why changes cannot be appended after `seq`, or None if they can."""
        try:
            if not (found := self._epoch_and_head(listing.id)):
                return "deleted"
            epoch, head = found
            if head < seq and epoch == listing.epoch:
                # SQLite's backup interface can restore a file that is open. Going on would leave a gap in the log.
                self._db.execute(f"{NEW_EPOCH} WHERE id = ?", (listing.id,))
            if head < seq or epoch != listing.epoch:
                return "rolled-back"
            return Behind(Head(head), self._log.changes(listing.id, seq + 1, head)) if head > seq else None
        except Damaged:
            # The table is then loaded again, which names the damage.
            return "rolled-back"

    def _notice_other_writers(self) -> None:
        if (version := self._db.execute("PRAGMA data_version").fetchall()) != self._version:
            self._version, self._heads = version, {}

    def put_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        with self._transaction():
            if self._head(table) is None:
                raise StoreError("The table has been deleted.")
            self._blobs.put(table, blobs)

    def stage_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        with self._transaction():
            self._blobs.put(table, blobs)

    def blob(self, table: str, id: str) -> bytes | None:
        with self._reading(table):
            return self._blobs.get(table, id)

    def blobs(self, table: str) -> dict[str, BlobInfo]:
        with self._reading(table):
            return self._blobs.listed(table)

    def drop_blobs(self, table: str, ids: Sequence[str], stored_before: float) -> None:
        with self._transaction():
            self._blobs.drop(table, ids, stored_before)

    def remains(self, table: str) -> Remains:
        with self._reading(table):
            return Remains(self._head(table), self._saved("origins", table), self._saved("snapshots", table))

    def intact_changes(self, table: str) -> Iterator[tuple[int, bytes]]:
        with as_store_error(self.path):
            yield from self._log.intact_changes(table, self._log.find(table))

    def mend(self, listing: Listing, head: int | None, seq: int, snapshot: bytes, lost: Mapping[int, bytes]) -> bool:
        self._heads.pop(listing.id, None)
        with self._transaction():
            if self._head(listing.id) != head:
                return False
            self._log.rewrite(listing.id, seq, lost)
            self._blobs.count_again(listing.id)
            self._begin_at(listing, seq, snapshot)
            return True

    def fault(self) -> str | None:
        """What is wrong with the file's own structure, if anything. `rebuilding` mends that."""
        with as_store_error(self.path):
            if not file.has_its_schema(self._db):
                return f"the schema of {self.path} is not as it was written"
        return backups.fault_in(self._db, self.path)

    def back_up(self) -> str | None:
        return str(backups.take(self.path, "session"))

    def probe(self, size: int) -> None:
        with self._transaction():
            self._db.execute("REPLACE INTO notes VALUES ('probe', randomblob(?))", (size,))
        with self._transaction():
            self._db.execute("DELETE FROM notes WHERE key = 'probe'")

    def relay(self, table: str, data: bytes) -> None:
        """There are no other nodes."""

    def receive_relays(self, receiver: Callable[[str, bytes], None]) -> None:
        """There are no other nodes."""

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
        """The first column of the first row, or None."""
        with as_store_error(self.path), closing(self._db.execute(statement, values)) as rows:
            return next((row[0] for row in rows), None)

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        with as_store_error(self.path):
            self._db.execute(f"BEGIN {mode}")
            with self._db:
                yield

    @contextmanager
    def _reading(self, table: str) -> Iterator[None]:
        """A read transaction that puts the table's name on any damage found."""
        try:
            with self._transaction("DEFERRED"):
                yield
        except Damaged as damage:
            damage.table = name_of(self, table)
            raise
