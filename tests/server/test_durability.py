import asyncio
import itertools
import signal
import socket
import sqlite3
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgpack
import pytest

from d6table_server.runtime import hub
from d6table_server.stores import Append, Behind, Head, Listing, StoreError
from d6table_server.stores.sqlite import SqliteStore, log
from d6table_server.stores.sqlite.file import APPLICATION_ID
from d6table_server.table import replica
from d6table_server.table import table as tables
from support.server import Server
from support.wire import Switchboard

COP = {"id": "cop", "name": "Cop", "body_points": 100_000, "armor_value": 0}
ONLY_SQLITE = pytest.mark.parametrize("address", ["sqlite"], indirect=True)
HIT = {"target": "cop", "amount": 1}


def points(wire):
    return wire.state["characters"]["cop"]["body_points"]


async def test_nothing_is_sent_before_it_is_stored(live, store, monkeypatch):
    await live.gm.do("character.create", **COP)
    entered, release, append = threading.Event(), threading.Event(), store.append

    def slow(appends):
        if appends[0].changes:
            entered.set()
            release.wait()
        return append(appends)

    monkeypatch.setattr(store, "append", slow)
    await live.gm.send(type="command", id="a", op="damage", args=HIT)
    await asyncio.to_thread(entered.wait)
    joining = asyncio.create_task(live.join(live.spectator_key))
    answer = asyncio.create_task(live.gm.receive())
    done, _ = await asyncio.wait([joining, answer], timeout=0.3)
    release.set()

    assert not done
    assert (await answer)["type"] == "update"
    assert points(await joining) == 99_999


@pytest.mark.parametrize("took", [False, True], ids=["the commit was lost", "the commit took after all"])
async def test_after_a_failed_commit_the_same_id_applies_once(live, store, monkeypatch, took):
    await live.gm.do("character.create", **COP)
    spectator, append = await live.join(live.spectator_key), store.append

    def failing(appends):
        if not appends[0].changes:
            return append(appends)
        monkeypatch.setattr(store, "append", append)
        if took:
            append(appends)
        return [StoreError("disk trouble")]

    monkeypatch.setattr(store, "append", failing)
    assert (await live.gm.attempt("damage", HIT, id="a"))["code"] == "unavailable"
    while (reply := await live.gm.attempt("damage", HIT, id="a")).get("code") == "unavailable":
        pass

    assert reply["seq"] == 2
    assert points(live.gm) == points(await spectator.settle()) == points(await live.join(live.gm_key)) == 99_999


@ONLY_SQLITE
@pytest.mark.parametrize("method", ["append", "watch", "attendance"])
async def test_an_error_that_the_store_does_not_expect_leaves_nothing_stuck(live, store, monkeypatch, method):
    monkeypatch.setattr(hub, "REWATCH_SECONDS", 0)
    await live.gm.receive(presence=True)
    failed, real = threading.Event(), getattr(store, method)

    def failing(*args):
        monkeypatch.setattr(store, method, real)
        failed.set()
        raise MemoryError

    monkeypatch.setattr(store, method, failing)
    await (await live.open()).send(type="hello", version=1, key=live.gm_key)
    assert await asyncio.to_thread(failed.wait, 20)
    while (await live.gm.attempt("roll", {"dice": 1}))["type"] != "done":
        pass
    await live.join(live.spectator_key)
    while not (await live.gm.receive(presence=True)).get("spectators"):
        pass


@ONLY_SQLITE
async def test_a_file_restored_under_a_running_server_starts_a_new_epoch(live, address):
    await live.gm.do("character.create", **COP)
    with closing(sqlite3.connect(address)) as file, closing(sqlite3.connect(":memory:")) as backup:
        file.backup(backup)
        await live.gm.do("damage", **HIT)
        backup.backup(file)
    assert (await live.gm.attempt("damage", HIT))["code"] == "unavailable"

    back = await live.join(live.gm_key, resuming=live.gm)
    assert (points(back), back.welcome["epoch"] == live.gm.welcome["epoch"]) == (100_000, False)


@ONLY_SQLITE
async def test_only_the_server_checkpoints(live, reopen, address):
    size = address.stat().st_size
    with reopen() as beside:
        beside.stage("imported", 1, [msgpack.packb(bytes(4 << 20))])
    assert address.stat().st_size == size
    await live.gm.do("roll", dice=1)
    assert address.stat().st_size > 4 << 20


def test_a_store_can_be_made_by_several_at_once(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        for number in range(40):
            list(pool.map(lambda path: SqliteStore(path).close(), [tmp_path / str(number)] * 4))


async def test_links_that_are_reset_in_play_put_no_errors_in_the_log(tmp_path):
    with Server(tmp_path, "--rate-limit", "0") as server:
        keys = server.keys()
        async with Switchboard(server.port) as board:
            gm = await board.join(keys["gm_key"])

            async def come_and_go(replies):
                wire = await board.join(keys["spectator_key"])
                for _ in range(5):
                    await wire.send(type="query", id="q", op="history", args={"before": 99})
                await gm.send(type="command", id=str(id(wire)), op="roll", args={"dice": 3})
                for _ in range(replies):
                    await wire.receive()
                transport = wire.socket.transport
                transport.get_extra_info("socket").setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
                )
                transport.abort()

            await asyncio.gather(*(come_and_go(number % 4) for number in range(120)))
        server.stop(signal.SIGTERM)
    assert '"error"' not in server.err


@ONLY_SQLITE
async def test_a_full_disk_answers_unavailable_and_play_goes_on_once_there_is_room(live, store):
    await live.gm.do("character.create", **COP)
    store._db.execute("PRAGMA max_page_count = 1")
    note = {"target": "cop", "field": "notes", "value": "☃" * 4000}
    assert (await live.gm.attempt("override", note, id="a"))["code"] == "unavailable"
    assert (await live.join(live.gm_key)).state["characters"]["cop"]["notes"] == ""

    store._db.execute("PRAGMA max_page_count = 100000")
    assert (await live.gm.attempt("override", note, id="a"))["type"] == "done"


async def test_snapshots_and_the_index_lose_nothing(live, reopen, monkeypatch):
    monkeypatch.setattr(log, "INDEX_AT_MOST", 7)
    monkeypatch.setattr(replica, "SNAPSHOT_AFTER_BYTES", 1)
    first = await live.gm.attempt("character.create", COP, id="first")
    for number in range(300):
        await live.gm.do("override", target="cop", field="notes", value=f"{number:04}" * 1000)

    with reopen() as reopened:
        assert len(reopened.load(live.id).changes) < 301
        table = tables.Table.load(reopened, live.id)
        assert [change.seq for change in table.within_reach()] == list(range(301, 0, -1))
    assert table.state.thing("cop").notes == "0299" * 1000
    assert first["id"].encode() in table.answered["gm"]["first"]


async def test_a_deleted_table_is_closed_and_leaves_nothing_behind(live, reopen):
    await live.gm.do("character.create", **COP)
    with reopen() as other:
        other.delete(live.id)
        assert "deleted" in (await live.gm.attempt("damage", HIT))["message"]
        assert (other.names(), other.changes(live.id, 1, 9)) == ({}, [])
    with pytest.raises(AssertionError, match="forbidden"):
        await live.join(live.gm_key)


def test_rows_written_where_a_deleted_tables_were_are_found(store):
    kept, gone = Listing.new("kept"), Listing.new("gone")
    store.create([(kept, 0, b""), (gone, 0, b"")])
    kept, gone = (store.load(each.id).listing for each in (kept, gone))
    head, _ = store.append([Append(kept, Head(0), [b"\x01"]), Append(gone, Head(0), [b"\x09"])])
    store.delete(gone.id)
    store.append([Append(kept, head, [b"\x02"])])

    assert store.load(kept.id).changes == [b"\x01", b"\x02"]


def test_a_writer_that_is_behind_stores_nothing_and_any_range_reads_back(store, reopen, monkeypatch):
    monkeypatch.setattr(log, "INDEX_AT_MOST", 3)
    store.create([(listing := Listing.new("table"), 0, b"")])
    listing, head, changes = store.load(listing.id).listing, Head(0), [bytes([number]) for number in range(1, 16)]
    for size in range(1, 6):
        (head,) = store.append([Append(listing, head, changes[head.seq :][:size])])

    with reopen() as rival:
        assert rival.append([Append(listing, Head(0), [b"\x7f"])]) == [Behind(head, changes)]
    for first, last in itertools.combinations_with_replacement(range(1, 18), 2):
        assert store.changes(listing.id, first, last) == changes[first - 1 : last]


@pytest.mark.parametrize("address", ["redis"], indirect=True)
def test_a_node_that_keeps_losing_is_given_the_next_turn(store, reopen):
    store.create([(listing := Listing.new("table"), 0, b"")])
    listing = store.load(listing.id).listing
    (head,) = store.append([Append(listing, Head(0), [b"\x01"])])
    with reopen() as far:
        # The turn is made to last, so that it cannot lapse in the middle of the test.
        assert any(
            far.append([Append(listing, Head(0), [b"\x02"], starved=True)])
            and store._redis.persist(f"d6table:{{{listing.id}}}:turn")
            for _ in range(20)
        )
        assert store.append([Append(listing, head, [b"\x03"])]) == [Behind(head, [])]
        assert far.append([Append(listing, head, [b"\x02"])])[0].seq == 2


@ONLY_SQLITE
def test_a_store_is_private_to_its_user(store, address):
    assert {each.stat().st_mode & 0o077 for each in address.parent.glob("store.db*")} == {0}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("CREATE TABLE recipes (name)", "other program"),
        (f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 99", "newer"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_untouched(tmp_path, statement, cause):
    with closing(sqlite3.connect(path := tmp_path / "other.db")) as other:
        other.executescript(statement)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=cause):
        SqliteStore(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_a_server_stopped_under_load_keeps_every_answered_command_once(tmp_path, address, how):
    with Server(tmp_path, "--rate-limit", "0", store=address) as server:
        keys = server.create("load")
        async with Switchboard(server.port) as board:
            gm, spectator = await board.join(keys["gm_key"]), await board.join(keys["spectator_key"])
            await gm.do("character.create", **COP)
            for number in range(600):
                await gm.send(type="command", id=str(number), op="damage", args=HIT)
            answered = [await gm.reply() for _ in range(100)]
            await spectator.receive()
            assert server.stop(how) == (0 if how == signal.SIGTERM else -9)

            server.start()
            gm = await board.join(keys["gm_key"])
            assert points(gm) <= 100_000 - 100
            assert [await gm.attempt("damage", HIT, id=str(number)) for number in range(600)][:100] == answered
            back = await board.join(keys["spectator_key"], resuming=spectator)
            assert "missed" in back.welcome
            assert points(gm) == points(back) == 100_000 - 600
            await gm.do("undo")
            assert points(gm) == 100_000 - 599


@pytest.mark.parametrize("copied", ["store.db", "store.db*"])
async def test_a_store_put_back_from_a_copy_starts_a_new_epoch_and_a_restart_does_not(tmp_path, copied):
    with Server(tmp_path) as server:
        key = server.keys()["gm_key"]
        async with Switchboard(server.port) as board:
            first = await board.join(key)
            server.stop(signal.SIGTERM)
            copies = {file: file.read_bytes() for file in tmp_path.glob(copied)}
            server.start()
            gm = await board.join(key, resuming=first)
            assert "missed" in gm.welcome
            await gm.do("override", target="kestrel", field="body_points", value=3)
            server.stop(signal.SIGTERM)

            for file, data in copies.items():
                file.write_bytes(data)
            server.start()
            await (await board.join(key)).do("roll", dice=1)
            assert (await board.join(key, resuming=gm)).state == first.state
