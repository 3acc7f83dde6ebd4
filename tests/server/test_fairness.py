"""One table's long work does not hold up the others."""

import asyncio
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from d6table_rules.model.records import Clock
from d6table_server.cli.common import as_gm
from d6table_server.hosting import keys_of
from d6table_server.runtime import hub, long_work, outbox, room
from d6table_server.stores import Listing
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.registry import COMMANDS
from d6table_server.table.table import Table
from support.play import Play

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
        await live.gm.send(type="command", id="long", op="clock.advance", args={"days": 1})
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


async def test_others_play_while_every_worker_is_busy(live, store, monkeypatch):
    tables = dict(another_table(store, str(number)) for number in range(hub.WORKERS))
    wires = [await live.join(key) for key in tables.values()]
    for _ in range(3):
        with monkeypatch.context() as patch, stuck(patch, "command", *tables) as entered:
            advances = asyncio.gather(*(wire.do("clock.advance", days=1) for wire in wires))
            for _ in wires:
                await entered()
            await live.gm.do("roll", dice=1)
        await advances


@pytest.mark.parametrize(("op", "args"), [("roll", {"dice": 1}), ("clock.advance", {"days": 1})])
async def test_a_table_that_fails_is_loaded_again(live, monkeypatch, op, args):
    with monkeypatch.context() as patch:
        patch.setattr(Table, "unstored_bytes", None)
        assert (await live.gm.attempt(op, args))["code"] == "unavailable"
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
    outbox.Outbox().add({outbox.Callback(happened.append): b"" for _ in range(size)}, finished.set)
    asyncio.get_running_loop().call_soon(happened.append, "another table")
    await finished.wait()
    assert 0 < happened.index("another table") < size / 2
    assert len(happened) == size + 1


async def test_checks_in_steps_reach_every_table_and_unload_only_the_empty(live, store, monkeypatch):
    for name, value in {"ROOMS_A_STEP": 2, "CHECK_SECONDS": 0.02, "IDLE_SECONDS": 0}.items():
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
    monkeypatch.setattr(store, "load", lambda id, *more: loaded.append(id) or load(id, *more))
    async with asyncio.timeout(30):
        while not loaded:
            await asyncio.sleep(0.5)
            await live.join(live.gm_key)
            await (await live.join(left_key)).socket.close()
    assert loaded == [left_id]


def record_threads(monkeypatch, method):
    """For each call of a table's method from now on, whether it ran on the event loop."""
    on_loop, loop_thread, real = [], threading.current_thread(), getattr(Table, method)

    def recording(*args):
        on_loop.append(threading.current_thread() is loop_thread)
        return real(*args)

    monkeypatch.setattr(Table, method, recording)
    return on_loop


@pytest.mark.parametrize(
    ("op", "args", "on_loop"),
    [
        pytest.param("roll", {"dice": 4}, True, id="an ordinary command"),
        pytest.param("clock.advance", {"days": 366}, False, id="a command that is known to be long"),
        pytest.param("chat", {"text": "x" * 2000}, False, id="large arguments"),
    ],
)
async def test_where_a_command_runs(live, monkeypatch, op, args, on_loop):
    calls = record_threads(monkeypatch, "command")
    await live.gm.do(op, **args)
    await live.gm.do("roll", dice=1)
    assert calls == [on_loop, True]


async def test_odds_are_worked_out_on_a_worker(live, monkeypatch):
    calls = record_threads(monkeypatch, "query")
    await live.gm.ask("odds.check", dice=100)
    assert calls == [False]


async def test_a_table_moves_to_workers_for_as_long_as_it_is_large(live, monkeypatch):
    calls = record_threads(monkeypatch, "command")
    for _ in range(long_work.LARGE_TABLE_RECORDS):
        await live.gm.do("cover.create", model="metal-door")
        if not calls[-1]:
            break
    assert calls[0]
    assert not calls[-1]
    for _ in range(2):
        await live.gm.do("undo")
    await live.gm.do("roll", dice=1)
    assert calls[-1]


def test_any_command_is_long_while_the_clock_waits_to_go_on(address):
    state = (table := Play().table).state
    assert not long_work.is_slow_table(table)
    state.maps[Clock][Clock().id] = Clock(to_go=60)
    assert long_work.is_slow_table(table)


def test_every_long_command_exists(address):
    assert not long_work.LONG_COMMANDS - COMMANDS.keys()


@pytest.mark.parametrize(("letters", "on_loop"), [(1, True), (4000, False)], ids=["little", "much"])
async def test_where_a_table_catches_up_with_another_writer(live, store, monkeypatch, letters, on_loop):
    monkeypatch.setattr(long_work, "LARGE_CHANGES_BYTES", 4000)
    calls = record_threads(monkeypatch, "rewind")
    with closing(SqliteStore(Path(store.name))) as elsewhere:
        as_gm(elsewhere, "test", "chat", text="x" * letters)
    assert (await live.gm.attempt("roll", {"dice": 1}))["seq"] == 2
    assert calls == [on_loop]


async def test_a_batch_that_is_out_of_time_leaves_the_rest_for_the_next(live, store, monkeypatch):
    monkeypatch.setattr(hub, "BATCH_SECONDS", 0)
    sizes, append = [], store.append
    monkeypatch.setattr(store, "append", lambda some: sizes.extend(len(each.changes) for each in some) or append(some))
    for number in range(20):
        await live.gm.send(type="command", id=str(number), op="roll", args={"dice": 1})
    replies = [await live.gm.reply() for _ in range(20)]
    assert [(each["id"], each["seq"]) for each in replies] == [(str(number), number + 1) for number in range(20)]
    assert max(sizes) == 1
