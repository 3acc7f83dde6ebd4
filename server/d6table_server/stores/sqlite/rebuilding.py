"""Making a sound file from every row that can still be read in one whose structure is damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from d6table_server.stores import StoreError
from d6table_server.stores.sqlite import backups
from d6table_server.stores.sqlite.file import TABLES, connect, create_tables, prepare

MOST_MISSES = 10_000
"""After this many row numbers in a row that give nothing, a damaged table is taken to have ended."""
_UNREADABLE = sqlite3.DatabaseError, MemoryError


def _rows(db: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """A scan stops at the first bad page, so the rows after it are looked up one by one."""
    rowid = misses = 0
    with suppress(*_UNREADABLE):
        for row in db.execute(f"SELECT rowid, * FROM {table} NOT INDEXED"):
            rowid = row[0]
            yield row[1:]
        return
    for each in count(rowid + 1):
        misses += 1
        with suppress(*_UNREADABLE, OverflowError):
            for row in db.execute(f"SELECT * FROM {table} WHERE rowid = ?", (each,)).fetchall():
                misses = 0
                yield row
        if misses > MOST_MISSES:
            return


def _copy_rows(old: sqlite3.Connection, new: sqlite3.Connection, path: Path) -> None:
    """The log's index is left out. With the watermark at 0, it is made again at the first write."""
    for table in TABLES.keys() - {"heads", "log_index"}:
        width, expected = (len(db.execute(f"PRAGMA table_info({table})").fetchall()) for db in (old, new))
        if width != expected:
            raise StoreError(
                f"The schema of {path} is damaged beyond repair. `d6table backup restore` puts back a copy."
            )
        rows = ((None, *row[1:]) for row in _rows(old, table)) if table == "log" else _rows(old, table)
        new.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * width)})", rows)
    with suppress(*_UNREADABLE):
        new.executemany("INSERT OR IGNORE INTO heads VALUES (?, ?)", old.execute("SELECT * FROM heads"))


def rebuild(path: Path) -> Path | None:
    """Returns where the damaged file is kept."""
    with backups.without_server(path), backups.scratch_file(path, "repair") as scratch:
        with closing(connect(path)) as old, closing(connect(scratch)) as new:
            prepare(new, scratch)
            new.execute("BEGIN")
            create_tables(new)
            _copy_rows(old, new, path)
            new.execute("COMMIT")
        return backups.replace(path, scratch, "repair")
