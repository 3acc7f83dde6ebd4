"""Dated copies of the store's file, in a folder beside it: taking them, thinning them out, and putting one back."""

import os
import re
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from d6table_server.stores import Damaged, StoreError
from d6table_server.stores.sqlite.file import NEW_EPOCH, as_store_error, beside, connect, format_of, lock

Reason = Literal["session", "migration", "repair", "restore", "manual"]

NEWEST_KEPT, DAYS_KEPT = 3, 3
"""For each reason the newest copies are kept, and for game sessions also the last copy of some earlier days."""
SPARE_BYTES = 1 << 26
"""A copy must leave this much of the disk free, so that it does not stop play."""
ABANDONED_SECONDS = 3600
_TIME = "%Y-%m-%dT%H%M%S.%fZ"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}\.\d{6}Z)-([a-z]+)\.db")


class Backup(NamedTuple):
    taken: datetime
    reason: str
    path: Path


def listed(store: Path) -> list[Backup]:
    """Newest first."""
    named = ((_NAME.fullmatch(path.name), path) for path in beside(store, "backups").glob("*.db"))
    found = (Backup(datetime.fromisoformat(name[1]), name[2], path) for name, path in named if name)
    return sorted(found, reverse=True)


def take(store: Path, reason: Reason) -> Path:
    """Copy the store as it is at one moment. This only reads it, on a connection of its own, so no writer waits."""
    with as_store_error(store):
        copy = _copy(store, reason)
        _thin_out(store, reason, copy)
    return copy


def _new_path(store: Path, reason: Reason) -> Path:
    folder = beside(store, "backups")
    if not folder.exists():
        readers = store.stat().st_mode & 0o044
        folder.mkdir(0o700 | readers | readers >> 2, exist_ok=True)
        _copy_owner(store, folder)
    return folder / f"{datetime.now(UTC):{_TIME}}-{reason}.db"


def _copy_owner(store: Path, path: Path) -> None:
    """A command run as root must not leave files that the server cannot replace."""
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(path, store.stat().st_uid, store.stat().st_gid)


@contextmanager
def scratch_file(store: Path, reason: Reason) -> Iterator[Path]:
    """An empty file with the store's permissions, and room to grow to its size. It is removed unless it is renamed."""
    path = _new_path(store, reason).with_suffix(".part")
    for old in path.parent.glob("*.part*"):
        if old.stat().st_mtime < time.time() - ABANDONED_SECONDS:
            old.unlink()
    if shutil.disk_usage(path.parent).free < (needed := store.stat().st_size + SPARE_BYTES):
        raise StoreError(f"There is no room for a backup in {path.parent}. It needs {needed / 1e6:,.0f} MB free.")
    try:
        path.touch(0o600)
        shutil.copymode(store, path)
        _copy_owner(store, path)
        yield path
    finally:
        path.unlink(missing_ok=True)


def _copy(store: Path, reason: Reason) -> Path:
    with scratch_file(store, reason) as part:
        with closing(connect(store)) as source, closing(connect(part)) as copy:
            source.backup(copy)
            # The copy is then one file, and reading it makes no others.
            copy.execute("PRAGMA journal_mode = DELETE")
        return part.replace(part.with_suffix(".db"))


def _thin_out(store: Path, reason: Reason, newest: Path) -> None:
    """The copy just taken stays even if the clock has been set back."""
    others = [each for each in listed(store) if each.reason == reason and each.path != newest]
    days = {datetime.now().astimezone().date()}
    for place, backup in enumerate(others, 1):
        day = backup.taken.astimezone().date()
        if reason == "session" and day not in days and len(days) <= DAYS_KEPT:
            days.add(day)
        elif place >= NEWEST_KEPT:
            backup.path.unlink(missing_ok=True)
            Path(f"{backup.path}-wal").unlink(missing_ok=True)


def fault_in(db: sqlite3.Connection, path: Path) -> str | None:
    """The first thing that SQLite finds wrong with a file's structure. It reads the whole file."""
    try:
        with as_store_error(path):
            ((verdict,),) = db.execute("PRAGMA integrity_check(1)")
    except Damaged as damage:
        return damage.what
    return None if verdict == "ok" else f"SQLite finds a fault in {path} ({verdict.splitlines()[-1]})"


@contextmanager
def without_server(store: Path) -> Iterator[None]:
    with as_store_error(store):
        if beside(store, "lock").exists():
            with closing(lock(store, f"A d6table server has {store} open. Stop it first. Nothing was changed.")):
                yield
        else:
            yield


def restore(store: Path, backup: Path) -> Path | None:
    """Put a copy back. Returns where the store that it replaces is kept, if there was one."""
    if store.exists() and backup.samefile(store):
        raise StoreError(f"{backup} is the store itself. Nothing was changed.")
    with without_server(store):
        kept = replace(store, backup, "restore")
        if kept:
            _thin_out(store, "restore", kept)
    return kept


def replace(store: Path, source: Path, reason: Reason) -> Path | None:
    """Give the store the contents of `source`, with new epochs. The caller keeps servers out."""
    with closing(connect(source)) as new:
        if fault := _unusable(new, source):
            raise StoreError(f"That copy cannot be used: {fault.rstrip('.')}. Nothing was changed.")
        kept = _set_aside(store, reason) if store.exists() else None
        if not store.exists():
            for suffix in ("wal", "shm"):
                beside(store, suffix).unlink(missing_ok=True)
            store.touch(0o600)
            shutil.copymode(kept or source, store)
            _copy_owner(kept or source, store)
        # SQLite does this in one transaction, which other connections and a crash both respect.
        with closing(connect(store)) as db:
            new.backup(db)
            db.execute(NEW_EPOCH)
            db.execute("DELETE FROM notes WHERE key = 'mark'")
    return kept


def _unusable(db: sqlite3.Connection, path: Path) -> str | None:
    try:
        with as_store_error(path):
            return fault_in(db, path) or (None if format_of(db, path) else f"{path} is empty")
    except StoreError as error:
        return str(error)


def _set_aside(store: Path, reason: Reason) -> Path:
    """Keep a copy of the store. A file that SQLite cannot even copy is moved instead."""
    try:
        with closing(connect(store)) as db:
            db.execute("SELECT count(*) FROM sqlite_master")
            db.execute("BEGIN IMMEDIATE")
            return _copy(store, reason)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
            raise
    kept = _new_path(store, reason)
    with suppress(FileNotFoundError):
        beside(store, "wal").replace(f"{kept}-wal")
    return store.resolve().replace(kept)
