"""The store's file: its schema, opening it safely, and the lock that a server holds on it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

from d6table_server.stores import FORMAT, NEWER, Damaged, StoreError

APPLICATION_ID = int.from_bytes(b"d6tb")
BUSY_SECONDS = 10
CHECKPOINT_PAGES = 128
"""Every table waits for a checkpoint, so each is kept to 2 MiB."""
WAL_BYTES = 1 << 24
"""What the write-ahead log is cut back to, after a migration or a backup has let it grow."""

TABLES = {
    "tables": "(id TEXT PRIMARY KEY, name TEXT, epoch TEXT, checksum INTEGER)",
    "heads": "(table_id TEXT PRIMARY KEY, seq INTEGER) WITHOUT ROWID",
    "origins": "(table_id TEXT PRIMARY KEY, data BLOB)",
    "snapshots": "(table_id TEXT PRIMARY KEY, data BLOB)",
    "log": "(position INTEGER PRIMARY KEY, table_id TEXT, seq INTEGER, data BLOB)",
    "log_index": "(table_id TEXT, seq INTEGER, position INTEGER, PRIMARY KEY (table_id, seq)) WITHOUT ROWID",
    "blobs": "(table_id TEXT, id TEXT, stored_at REAL, data BLOB, UNIQUE (table_id, id))",
    "notes": "(key TEXT PRIMARY KEY, value)",
}
NEW_EPOCH = "UPDATE tables SET epoch = lower(hex(randomblob(8)))"
_SIGNS_OF_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG}
"""A plain error means that the schema is not what was written."""


def name_checksum(id: object, name: object) -> int:
    return crc32(f"{id} {name}".encode())


@contextmanager
def as_store_error(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise StoreError(f"{path} is not a database, or its header is damaged.") from error
        if code in _SIGNS_OF_DAMAGE or isinstance(error, UnicodeDecodeError):
            raise Damaged(f"SQLite cannot read {path} ({cause})") from error
        raise StoreError(f"Cannot use the store {path}: {cause}.") from error


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(
        path.resolve(), timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, cached_statements=512
    )
    # A damaged name must not stop the other rows from being read.
    db.text_factory = lambda data: data.decode(errors="replace")
    return db


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file. Refuses a file that this version cannot use."""
    # In one statement, since another process may be making the store at this moment.
    ((application, version, tables),) = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    )
    if tables + version and application != APPLICATION_ID:
        raise StoreError(f"{path} is some other program's database, or its header is damaged.")
    if version > FORMAT:
        raise StoreError(f"{path} {NEWER.format(version)}")
    if tables and version < 1:
        raise Damaged(f"the header of {path} gives no format")
    return int(version)


def prepare(db: sqlite3.Connection, path: Path) -> None:
    """Set a connection up for durable writing."""
    # SQLite reads the missing end of a last page as zeros. Only a checkpoint under way may leave one short.
    wal, (page_size,) = beside(path, "wal"), db.execute("PRAGMA page_size").fetchone()
    if path.stat().st_size % page_size and not (wal.exists() and wal.stat().st_size):
        raise StoreError(f"{path} has been cut short. `d6table backup restore` puts back a copy.")
    # Each page written is two system calls, so a burst is cheaper in large ones.
    db.execute("PRAGMA page_size = 16384")
    _use_wal(db)
    # Before SQLite 3.51.3, two connections that both write and checkpoint can damage a file ("the WAL-reset bug").
    # So checkpoints are left to the server, if the store has had one, or to whoever closes it last.
    db.execute(f"PRAGMA wal_autocheckpoint = {0 if beside(path, 'lock').exists() else CHECKPOINT_PAGES}")
    db.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")


def _use_wal(db: sqlite3.Connection) -> None:
    """Retries, because when two processes create a file at once, SQLite refuses one at once to avoid a deadlock."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def create_tables(db: sqlite3.Connection) -> None:
    """Add the tables that are missing, and mark the file as being in the present format."""
    for name, columns in TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} {columns}")
    db.execute("INSERT OR IGNORE INTO notes VALUES ('watermark', 0)")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def has_its_schema(db: sqlite3.Connection) -> bool:
    """Damage can turn the schema into another that is just as valid."""
    with closing(sqlite3.connect(":memory:")) as fresh:
        create_tables(fresh)
        queries = [f"PRAGMA table_info({name})" for name in TABLES]
        return all(db.execute(each).fetchall() == fresh.execute(each).fetchall() for each in queries)


def beside(path: Path, suffix: str) -> Path:
    return Path(f"{path.resolve()}-{suffix}")


def lock(path: Path, if_taken: str) -> sqlite3.Connection:
    """Take the server's lock, until the result is closed. It is a transaction, so it ends with its process."""
    held = sqlite3.connect(beside(path, "lock"), timeout=0, isolation_level=None, check_same_thread=False)
    try:
        held.execute("PRAGMA journal_mode = OFF")
        held.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        held.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise StoreError(if_taken) from None
    return held
