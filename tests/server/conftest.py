from contextlib import closing
from types import SimpleNamespace

import pytest

from d6table_server.cli.common import keys_of
from d6table_server.serve import serving
from d6table_server.stores import Listing
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table import Table
from support.wire import Switchboard


@pytest.fixture
def store(tmp_path):
    with closing(SqliteStore(tmp_path / "store.db")) as opened:
        yield opened


@pytest.fixture
def rate():
    return 0


@pytest.fixture
async def live(store, rate):
    """A server in this process, on real sockets and a real store, with one empty table and its GM connected."""
    table = Table(Listing.new("test"))
    store.create([(table.listing, table.snapshot())])
    async with serving(store, "127.0.0.1", 0, rate) as port, Switchboard(port) as board:
        keys = keys_of(table)
        yield SimpleNamespace(
            **keys,
            id=table.listing.id,
            port=port,
            open=board.open,
            join=board.join,
            gm=await board.join(keys["gm_key"]),
        )
