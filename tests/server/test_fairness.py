"""One table's long work holds up that table alone."""

import asyncio
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from d6table_server.cli.common import keys_of
from d6table_server.runtime import crew, hub, outbox, room, ticker
from d6table_server.stores import Listing
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.table import Table

pytestmark = pytest.mark.parametrize("address", ["sqlite"], indirect=True)


def another_table(store, name="other"):
    table = Table(Listing.new(name))
    store.create([(table.listing, 0, table.snapshot())])
    return table.listing.id, keys_of(table)["gm_key"]


@contextmanager
def stuck(monkeypatch, method, *tables):
    """A method of these tables does not return until the block ends. Yields a way to wait for one to be in it."""
    entered, release, real = threading.Semaphore(0), threading.Event(), getattr(Table, method)

    def slow(table, *args):
        if table.listing.id in tables:
            entered.release()
            assert release.wait(20)
        return real(table, *args)

    monkeypatch.setattr(Table, method, slow)
    try:
        yield lambda: asyncio.to_thread(entered.acquire)
    finally:
        release.set()


async def test_others_play_during_a_long_command_and_its_own_table_keeps_its_order(live, store, monkeypatch):
    other = await live.join(another_table(store)[1])
    with stuck(monkeypatch, "command", live.id) as entered:
        await live.gm.send(type="command", id="long", op="roll", args={"dice": 1})
        await entered()
        await live.gm.send(type="ping")
        await live.gm.send(type="command", id="next", op="roll", args={"dice": 1})
        await other.do("roll", dice=1)
    replies = [await live.gm.reply() for _ in range(3)]
    assert [(each.get("id"), each.get("seq")) for each in replies] == [("long", 1), (None, None), ("next", 2)]


@pytest.mark.parametrize("method", ["catch_up", "welcome"], ids=["it is loaded", "its welcome is made"])
async def test_others_play_while(live, store, monkeypatch, method):
    id, key = another_table(store)
    with stuck(monkeypatch, method, id) as entered:
        joining = asyncio.create_task(live.join(key))
        await entered()
        await live.gm.do("roll", dice=1)
        assert not joining.done()
    await (await joining).do("roll", dice=1)


async def test_threads_that_were_left_on_long_jobs_are_used_again(live, store, monkeypatch):
    tables = dict(another_table(store, str(number)) for number in range(crew.MOST_THREADS - 1))
    wires = [await live.join(key) for key in tables.values()]
    for _ in range(3):
        with monkeypatch.context() as patch, stuck(patch, "command", *tables) as entered:
            rolls = asyncio.gather(*(wire.do("roll", dice=1) for wire in wires))
            for _ in wires:
                await entered()
            await live.gm.do("roll", dice=1)
        await rolls


async def test_a_table_that_fails_is_loaded_again(live, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Table, "unstored_bytes", None)
        assert (await live.gm.attempt("roll", {"dice": 1}))["code"] == "unavailable"
        assert await live.gm.closed() == 1013
    assert (await (await live.join(live.gm_key)).attempt("roll", {"dice": 1}))["seq"] == 1


async def test_a_burst_and_a_crowd_served_in_slices_miss_nothing(live, store, monkeypatch):
    monkeypatch.setattr(outbox, "BYTES_A_TURN", 0)
    monkeypatch.setattr(hub, "CROWD", 10)
    monkeypatch.setattr(room, "LARGEST_BATCH", 7)
    crowd = await asyncio.gather(*(live.join(live.spectator_key) for _ in range(20)))
    for number in range(200):
        await live.gm.send(type="command", id=str(number), op="chat", args={"text": str(number)})
    assert [(await live.gm.reply())["id"] for _ in range(200)] == [str(number) for number in range(200)]
    for wire in crowd:
        assert [entry["said"] for entry in (await wire.settle()).log] == [str(number) for number in range(200)]


async def test_the_loop_turns_between_the_slices_of_a_crowd(address):
    happened, finished = [], asyncio.Event()
    size = outbox.BYTES_A_TURN // outbox.WRITE_BYTES * 3
    outbox.Post().add({outbox.Courier(happened.append): b"" for _ in range(size)}, finished.set)
    asyncio.get_running_loop().call_soon(happened.append, "another table")
    await finished.wait()
    assert 0 < happened.index("another table") < size / 2
    assert len(happened) == size + 1


async def test_rounds_in_steps_reach_every_table_and_unload_only_the_empty(live, store, monkeypatch):
    for name, value in {"ROOMS_A_STEP": 2, "ROUNDS_SECONDS": 0.02, "IDLE_SECONDS": 0}.items():
        monkeypatch.setattr(hub, name, value)
    tables = dict(another_table(store, str(number)) for number in range(5))
    left, *stayed = [await live.join(key) for key in tables.values()]
    (left_id, left_key), *others = tables.items()
    await left.socket.close()
    with closing(SqliteStore(Path(store.name))) as elsewhere:
        for id, _ in others:
            elsewhere.delete(id)
    assert [await wire.closed() for wire in stayed] == [1008] * 4

    loaded, load = [], store.load
    monkeypatch.setattr(store, "load", lambda id, recent: loaded.append(id) or load(id, recent))
    async with asyncio.timeout(30):
        while not loaded:
            await asyncio.sleep(0.5)
            await live.join(live.gm_key)
            await (await live.join(left_key)).socket.close()
    assert loaded == [left_id]


async def test_the_ticker_runs_during_long_work_and_then_rests(live, monkeypatch):
    ticked = threading.Event()
    monkeypatch.setattr(ticker, "sleep", lambda seconds: ticked.set() or time.sleep(seconds))
    with stuck(monkeypatch, "command", live.id) as entered:
        roll = asyncio.create_task(live.gm.do("roll", dice=1))
        await entered()
        ticked.clear()
        assert await asyncio.to_thread(ticked.wait, 20)
    await roll
    async with asyncio.timeout(20):
        while await asyncio.to_thread(ticked.wait, 0.2):
            ticked.clear()
