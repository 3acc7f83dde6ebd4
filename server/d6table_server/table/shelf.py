"""A table's shelf on a server, where the contents of its encounters are blobs in the store."""

from d6table_rules.engine.revisions import contents_of, write_whole
from d6table_rules.engine.shelf import Shelf
from d6table_rules.engine.state import State
from d6table_rules.model.records import Encounter
from d6table_server.stores import Store, blob_id


class StoredShelf(Shelf):
    """Its calls block, so a request that may use it runs on a worker thread.

    A blob is durable before the change that names it is made. If that change is lost, the blob is merely unused.
    """

    def __init__(self, store: Store, table: str) -> None:
        super().__init__()
        self.store, self.table = store, table

    def get(self, hash: str) -> bytes | None:
        return self.store.blob(self.table, hash)

    def put(self, data: bytes) -> str:
        self.store.put_blobs(self.table, [data])
        return blob_id(data)


def shelve_old_encounters(state: State) -> bool:
    """Move to the shelf the contents that format 1 kept in the state, and say whether there were any.

    It needs no change in the history, since an encounter means the same wherever its contents are.
    """
    old = [each for each in state.all(Encounter) if each.characters or each.landmates or each.cover]
    for encounter in old:
        write_whole(state.shelf, shelved := encounter.copy(), contents_of(state.shelf, encounter).records)
        state.apply([(encounter, shelved, {})])
    return bool(old)
