"""Keeps a revoked link shut when a restore or a repair takes a store back to a time when it worked."""

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from d6table_server.cli.common import as_gm, opened, table_named

if TYPE_CHECKING:
    from d6table_server.stores import Store
    from d6table_server.table.revoked_links import Generations


class Access(NamedTuple):
    """Which links open a store."""

    host_key: str | None
    generations: dict[str, "Generations"]
    """By table id."""


def revoke_again(store: "Store", name: str, generations: "Generations") -> None:
    """A key depends only on its seat and generation, so the links that replaced the revoked ones go on working."""
    from d6table_rules.model.records import Seat

    for seat in table_named(store, name).state.all(Seat) if generations else ():
        for _ in range(seat.generation, generations.get(seat.id, 0)):
            as_gm(store, name, "seat.revoke", seat=seat.id)


def access_to(path: Path) -> Access | None:
    """None if the store cannot be read as it is."""
    from d6table_server.hosting import HOST
    from d6table_server.stores import StoreError
    from d6table_server.table.revoked_links import unrevoked_generations

    with suppress(StoreError):
        if _is_in_this_format(path):
            with opened(str(path)) as store:
                ids = store.names().values()
                return Access(store.note(HOST), {id: unrevoked_generations(store, id) for id in ids})
    return None


def give_access(path: Path, access: Access) -> bool:
    """Returns whether every revoked link is sure to be shut. `access` knows nothing of a table that was deleted."""
    from d6table_server.hosting import HOST
    from d6table_server.stores import Damaged

    if not _is_in_this_format(path):
        return False
    with opened(str(path)) as store:
        is_sure = access.generations.keys() >= {*store.names().values()}
        if access.host_key:
            store.set_note(HOST, access.host_key)
        for name, id in store.names().items():
            try:
                revoke_again(store, name, access.generations.get(id, {}))
            except Damaged:
                is_sure = False
    return is_sure


def _is_in_this_format(path: Path) -> bool:
    """Opening an older store would upgrade it, and it may have been restored for an older release to use."""
    from d6table_server.stores import FORMAT
    from d6table_server.stores.sqlite import file

    with file.as_store_error(path), closing(file.connect(path)) as db:
        return file.format_of(db, path) == FORMAT
