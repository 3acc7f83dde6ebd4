import asyncio
import resource
import sys
import time

import pytest

from d6table_server.runtime import hub, store_thread
from support.server import Server
from support.wire import Switchboard

LONG_LINE = {"text": "☃" * 1000}


async def health(port):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
    status = int((await reader.readline()).split()[1])
    writer.close()
    return status


@pytest.fixture(autouse=True)
def _quick_checks(monkeypatch):
    monkeypatch.setattr(hub, "CHECK_SECONDS", 0.01)
    monkeypatch.setattr(store_thread, "FAILURE_SECONDS", 0)


async def test_a_full_store_is_unwell_until_a_write_succeeds_even_with_no_commands(live, store, monkeypatch):
    def set_room(full):
        if store.shared:
            store._redis.config_set("maxmemory", int(full))
        else:
            store._db.execute(f"PRAGMA max_page_count = {1 if full else 100_000}")

    probes, probe = [], store.probe
    monkeypatch.setattr(store, "probe", lambda size: probes.append(size) or probe(size))
    set_room(full=True)
    try:
        while (await live.gm.attempt("chat", LONG_LINE))["type"] == "done":
            pass
        while len(probes) < 5:
            assert await health(live.port) == 503
    finally:
        set_room(full=False)

    deadline = time.monotonic() + 30
    while await health(live.port) == 503:
        assert time.monotonic() < deadline


@pytest.mark.skipif(sys.platform != "linux", reason="It sets another process's limit.")
async def test_a_file_that_cannot_grow_is_unwell_while_reading_goes_on(tmp_path):
    with Server(tmp_path, "--rate-limit", "0") as server:
        async with Switchboard(server.port) as board:
            gm = await board.join(key := server.keys()["gm_key"])
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1 << 19, resource.RLIM_INFINITY))
            while (await gm.attempt("chat", LONG_LINE))["type"] == "done":
                pass
            await (await board.join(key)).ask("history", before=2)
            assert await health(server.port) == 503

            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            await gm.do("chat", **LONG_LINE)
            assert await health(server.port) == 200
