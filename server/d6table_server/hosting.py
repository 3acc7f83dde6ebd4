"""What the owner of a server does to its tables, from the command line or the host's page."""

import secrets
from collections.abc import Callable, Iterable

from d6table_rules.model.records import GM, INVITE, SPECTATOR, Seat
from d6table_rules.values.limits import MAX_NAME
from d6table_rules.values.refusal import Invalid
from d6table_server.stores import Listing, Store
from d6table_server.table.importing import Importer, stage_blobs, stage_changes
from d6table_server.table.table import Table
from d6table_server.table.unfinished_imports import staging

HOST = "host"
"""The first part of the host's key, and the store's note that holds it."""


def new_host_key() -> str:
    return f"{HOST}.{secrets.token_urlsafe(18)}"


def host_key(store: Store, *, replace: bool = False) -> str:
    if replace or not (key := store.note(HOST)):
        store.set_note(HOST, key := new_host_key())
    return key


def keys_of(table: Table) -> dict[str, str]:
    return {f"{id}_key": table.keys.of(table.state.maps[Seat][id]) for id in (GM, INVITE, SPECTATOR)}


def checked_name(name: str) -> str:
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise Invalid(f"A table's name is 1 to {MAX_NAME} printable characters, which {name[:MAX_NAME]!r} is not.")
    return name.strip()


def is_taken(store: Store, name: str, besides: str | None = None) -> bool:
    return any(each.casefold() == name.casefold() and id != besides for each, id in store.names().items())


def create(store: Store, names: Iterable[str]) -> list[Table]:
    tables = [Table(Listing.new(checked_name(name))) for name in names]
    store.create([(table.listing, 0, table.snapshot()) for table in tables])
    return tables


def restore(store: Store, export: Importer, name: str, on_progress: Callable[[int], object] = lambda _: None) -> Table:
    """Make a new table of an export, all or nothing. `on_progress` is told how many more changes have been stored."""
    table = Table(Listing.new(checked_name(name)), export.state)
    try:
        with staging(store, table.listing.id):
            for count in stage_changes(store, table, export.changes()):
                on_progress(count)
            stage_blobs(store, table, export.blobs())
        table.rewind()
        store.create([(table.listing, table.seq, table.snapshot())])
    except BaseException:
        store.delete(table.listing.id)
        raise
    return table
