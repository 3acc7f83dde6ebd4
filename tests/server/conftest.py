import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
import structlog

from d6table_server.cli import main
from d6table_server.hosting import keys_of
from d6table_server.net.serve import Settings, serving
from d6table_server.stores import Listing
from d6table_server.stores.redis import RedisStore
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.table import Table
from support.programs import RedisServer
from support.wire import Switchboard


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(params=["sqlite", "redis"])
def address(request, tmp_path):
    """What `--store` takes, for an empty store of each kind."""
    if request.param == "sqlite":
        return tmp_path / "store.db"
    server = request.getfixturevalue("shared_redis")
    server.client.flushall()
    return server.url


@pytest.fixture
def reopen(address):
    return lambda: closing(RedisStore(address) if isinstance(address, str) else SqliteStore(address))


@pytest.fixture
def store(reopen):
    with reopen() as opened:
        yield opened


@pytest.fixture
def rate():
    return 0


@pytest.fixture
async def live(store, rate):
    """A server in this process, on real sockets and a real store, with one empty table and its GM connected."""
    table = Table(Listing.new("test"))
    store.create([(table.listing, 0, table.snapshot())])
    async with serving(store, Settings(rate=rate)) as port, Switchboard(port) as board:
        keys = keys_of(table)
        gm = await board.join(keys["gm_key"])
        yield SimpleNamespace(**keys, id=table.listing.id, port=port, open=board.open, join=board.join, gm=gm)


@pytest.fixture
def d6table(address, capsysbinary, monkeypatch):
    """Runs a command on the store in this process, which is quick. Any traceback fails the test."""

    def run(*args):
        # As in a new process, whatever an earlier test has done to the log.
        structlog.reset_defaults()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["d6table", *map(str, args), "--store", str(address)])
            patch.setattr(sys, "stdout", sys.stdout)
            with pytest.raises(SystemExit) as exited:
                main()
        structlog.reset_defaults()
        out, err = capsysbinary.readouterr()
        return SimpleNamespace(status=exited.value.code, out=out.decode(), err=err.decode())

    return run
