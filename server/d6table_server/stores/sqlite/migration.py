"""Bringing a file from format 1 to format 2. It is one transaction, so a crash leaves it in format 1."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import structlog

from d6table_server.stores import Listing
from d6table_server.stores.checksums import pack_snapshot
from d6table_server.stores.format_1 import with_checksums
from d6table_server.stores.sqlite import backups
from d6table_server.stores.sqlite.file import NEW_EPOCH, beside, create_tables, lock, name_checksum

log = structlog.get_logger()

OLD_TABLES = """
    SELECT id, name, CAST(secret AS BLOB), epoch, seq, CAST(data AS BLOB)
    FROM old_tables JOIN old_snapshots ON id = table_id ORDER BY old_tables.rowid
"""


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """The caller holds the write transaction."""
    with ExitStack() as stack:
        if beside(path, "lock").exists():
            in_use = f"An older d6table server has {path} open. Stop it, so that this version can upgrade the store."
            stack.enter_context(closing(lock(path, in_use)))
        copy = backups.take(path, "migration")
        log.info("upgrading the store to format 2", store=str(path), backup=str(copy))

        # With the column renamed, an older command that has the file open already can no longer write to the log.
        db.execute("ALTER TABLE log RENAME COLUMN changes TO data")
        db.create_function("with_checksums", 3, with_checksums)
        db.execute("UPDATE log SET data = with_checksums(table_id, seq, data)")

        db.execute("ALTER TABLE tables RENAME TO old_tables")
        db.execute("ALTER TABLE snapshots RENAME TO old_snapshots")
        create_tables(db)
        heads = dict(db.execute("SELECT table_id, max(seq) FROM log GROUP BY table_id"))
        for id, name, secret, epoch, seq, snapshot in db.execute(OLD_TABLES):
            db.execute("INSERT INTO tables VALUES (?, ?, ?, ?)", (id, name, epoch, name_checksum(id, name)))
            db.execute("INSERT INTO heads VALUES (?, ?)", (id, heads.get(id, 0)))
            saved = pack_snapshot(Listing(id, name, secret, epoch), seq, snapshot)
            db.execute("INSERT INTO origins VALUES (?, ?)", (id, saved))
        db.execute("INSERT INTO snapshots SELECT * FROM origins")
        db.execute("DROP TABLE old_tables")
        db.execute("DROP TABLE old_snapshots")
        db.execute(NEW_EPOCH)
