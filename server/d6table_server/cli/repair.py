"""`d6table table check` and `d6table table repair`."""

from typing import TYPE_CHECKING

from d6table_server.cli.common import Failure, StoreOption, TableNames, ids_of, opened
from d6table_server.cli.revoking import revoke_again

if TYPE_CHECKING:
    from d6table_server.stores import Store
    from d6table_server.table.repair import Diagnosis


def _diagnosed(store: "Store", names: list[str] | None) -> tuple[list["Diagnosis"], list[str]]:
    """Prints what it finds. Returns the tables that can be repaired, and the names of those that cannot."""
    from d6table_server.table.repair import BeyondRepair, diagnose

    damaged, hopeless = [], []
    for name, id in ids_of(store, names).items():
        try:
            found = diagnose(store, id)
        except BeyondRepair as error:
            print(f"{name}: damaged.\n  {error}")
            hopeless.append(name)
            continue
        print(f"{name}: {'damaged' if found.faults else 'no damage found'}.", *found.faults, sep="\n  ")
        damaged += [found] if found.faults else []
    return damaged, hopeless


def check(names: TableNames = None, store: StoreOption = None) -> None:
    """Read all of some tables, or of all, and name any damage. It changes nothing."""
    from d6table_server.stores import Damaged
    from d6table_server.stores.sqlite import SqliteStore

    with opened(store) as opened_store:
        if isinstance(opened_store, SqliteStore) and (fault := opened_store.fault()):
            raise Damaged(fault)
        if any(_diagnosed(opened_store, names)):
            raise Failure("The store is damaged. `d6table table repair` saves what it can.")


def repair(names: TableNames = None, store: StoreOption = None) -> None:
    """Mend some tables, or all. Everything from before the damage is saved, and the links stay the same."""
    from d6table_server.stores import new_epoch
    from d6table_server.stores.sqlite import SqliteStore, backups, rebuilding
    from d6table_server.table import repair
    from d6table_server.table.revoked_links import unrevoked_generations

    with opened(store) as opened_store:
        path = opened_store.path if isinstance(opened_store, SqliteStore) else None
        fault = opened_store.fault() if isinstance(opened_store, SqliteStore) else None
    if path and fault:
        print(f"The store is damaged: {fault}.")
        print(f"Rebuilt it from the rows that could be read. The damaged file is kept as {rebuilding.rebuild(path)}.")
    with opened(store) as opened_store:
        damaged, hopeless = _diagnosed(opened_store, names)
        if path and damaged and not fault:
            print(f"The store as it was is kept as {backups.take(path, 'repair')}.")
        for found in damaged:
            listing = found.saved.listing
            generations = unrevoked_generations(opened_store, listing.id)
            repair.repair(opened_store, found, new_epoch())
            revoke_again(opened_store, listing.name, generations)
            print(f"Repaired {listing.name}, up to change {found.saved.seq}.")
    if hopeless:
        raise Failure(f"Damaged beyond repair: {', '.join(hopeless)}. Restore a backup, or import an export.")
