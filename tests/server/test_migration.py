"""`played.*` were written by 0.2.0: a game session under way, with a player, a whisper, a wound and an open prompt."""

import gzip
import json
import multiprocessing
import os
import signal
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import msgpack
import pytest
import redis

from d6table_server.net.serve import Settings, serving
from d6table_server.stores import Append, Head, StoreError
from d6table_server.stores.redis import table as redis_table
from d6table_server.stores.sqlite import backups, file
from support.formats import holds
from support.wire import Switchboard

FIXTURES = Path(__file__).parent / "format-1"
NAME = "ESWAT raid"
ONLY_SQLITE, ONLY_REDIS = (pytest.mark.parametrize("address", [kind], indirect=True) for kind in ("sqlite", "redis"))


@pytest.fixture
def put_back(address):
    def put():
        if isinstance(address, Path):
            for old in address.parent.glob("store.db-[ws]*"):
                old.unlink()
            address.write_bytes(gzip.decompress((FIXTURES / "played.sqlite.gz").read_bytes()))
            return
        with redis.Redis.from_url(address) as client:
            client.flushall()
            for key, value in msgpack.unpackb(gzip.decompress((FIXTURES / "played.redis.gz").read_bytes())).items():
                client.restore(key, 0, value)

    return put


@pytest.fixture
def then(address, put_back):
    """What the GM saw before the upgrade."""
    put_back()
    return json.loads((FIXTURES / "played.json").read_text())["sqlite" if isinstance(address, Path) else "redis"]


def key_of(then, part):
    return f"d6table:{{{then['keys']['gm_key'][:10]}}}:{part}"


async def test_an_old_store_opens_with_its_links_history_prompts_and_undo(then, reopen):
    with reopen() as store:
        async with serving(store, Settings()) as port, Switchboard(port) as board:
            gm = await board.join(then["keys"]["gm_key"], epoch=then["epoch"], seq=then["seq"])
            player = await board.join(then["keys"]["player_key"])
            assert holds(gm.welcome["state"]["characters"], then["characters"])
            assert [entry["text"] for entry in gm.log][: len(then["log"])] == then["log"]
            assert list(player.state["prompts"]) == then["prompts"]
            (prompt,) = player.state["prompts"].values()
            # The usual ids would be taken for the old commands, which the table still remembers.
            answer = {"prompt": prompt["id"], "choice": prompt["choices"][0]["id"]}
            assert (await player.attempt("prompt.answer", answer, id="new"))["type"] == "done"
            for number in range(5):
                assert gm.state["characters"]["anvil"]["wound_state"] != "unhurt"
                assert (await gm.attempt("undo", id=f"undo{number}"))["type"] == "done"
            assert gm.state["characters"]["anvil"]["wound_state"] == "unhurt"


def test_a_migration_killed_at_any_step_is_done_again_whole(then, put_back, reopen, d6table, monkeypatch):
    def migrate_and_die(step):
        steps, connect, send = count(), file.connect, redis.Redis.execute_command

        def tick(*_):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        monkeypatch.setattr(file, "connect", lambda path: (db := connect(path)).set_trace_callback(tick) or db)
        monkeypatch.setattr(redis.Redis, "execute_command", lambda *args, **more: tick() or send(*args, **more))
        monkeypatch.setattr(redis_table, "PAGE_BYTES", 2000)
        with reopen() as store:
            store.load(store.names()[NAME])

    truth = d6table("table", "export", NAME).out
    for step in count(0, 1 if os.environ.get("D6TABLE_TEST_LONG") else 3):
        put_back()
        (child := multiprocessing.get_context("fork").Process(target=migrate_and_die, args=(step,))).start()
        child.join()
        assert d6table("table", "export", NAME).out == truth, step
        if child.exitcode != -signal.SIGKILL:
            break
    assert (child.exitcode, step > 10, truth.count('"type":"change"')) == (0, True, then["seq"])


@ONLY_SQLITE
def test_the_file_is_copied_first_and_not_touched_while_an_older_server_has_it(then, address, reopen):
    before = address.read_bytes()
    with closing(file.lock(address, "")), pytest.raises(StoreError, match="older d6table server"):
        reopen()
    assert (address.read_bytes(), backups.listed(address)) == (before, [])

    with reopen():
        (copy,) = backups.listed(address)
    for path, version in ((copy.path, 1), (address, 2)):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (version,)


@ONLY_SQLITE
def test_an_older_command_that_has_the_file_open_can_no_longer_write(then, address, reopen):
    with closing(sqlite3.connect(address)) as old, reopen(), pytest.raises(sqlite3.OperationalError):
        old.execute("INSERT INTO log (table_id, seq, changes) VALUES ('x', 1, x'90')")


@ONLY_REDIS
def test_what_an_older_node_writes_meanwhile_is_kept_and_its_epoch_then_ends(then, store, shared_redis, monkeypatch):
    client, convert, table = shared_redis.client, redis_table.with_checksums, store.names()[NAME]
    ((_, entry),) = client.xrevrange(key_of(then, "log"), count=1)
    late, epoch = msgpack.unpackb(entry[b"changes"])[-1], client.hget(key_of(then, "table"), "epoch").decode()
    late[0] += 1

    def write_first(*args):
        monkeypatch.setattr(redis_table, "with_checksums", convert)
        client.xadd(key_of(then, "log"), {"tag": "late", "changes": msgpack.packb([late])}, f"{late[0]}-0")
        client.hset(key_of(then, "table"), mapping={"seq": late[0], "tag": "late"})
        return convert(*args)

    monkeypatch.setattr(redis_table, "with_checksums", write_first)
    stored = store.load(table)

    assert (stored.head.seq, msgpack.unpackb(stored.changes[-1])) == (then["seq"] + 1, late)
    old = stored.listing._replace(epoch=f"{epoch}.{stored.listing.epoch.partition('.')[2]}")
    assert store.append([Append(old, Head(late[0]), [b"\x01"])]) == ["rolled-back"]
    assert not client.keys("*new_log*")


@ONLY_SQLITE
def test_a_bad_byte_from_before_the_checksums_is_named_and_repaired(then, address, d6table):
    address.write_bytes(address.read_bytes().replace(b"a whisper", b"a wh\xffsper"))
    assert f"{NAME!r} is damaged: change 4 " in d6table("table", "export", NAME).err
    assert "up to change 3" in d6table("table", "repair").out
    assert "Anaïs" in d6table("table", "export", NAME).out
