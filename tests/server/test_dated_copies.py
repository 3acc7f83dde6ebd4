import asyncio
import json
import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from d6table_server.cli.common import as_gm
from d6table_server.net.serve import Settings, serving
from d6table_server.stores import StoreError
from d6table_server.stores.sqlite import backups
from d6table_server.table.table import Table
from support.wire import Switchboard

pytestmark = pytest.mark.parametrize("address", ["sqlite"], indirect=True)


async def test_a_copy_is_taken_when_a_game_session_ends_and_can_be_put_back(address, reopen, d6table):
    key = json.loads(d6table("table", "create", "Friday", "--json").out)["gm_key"]
    address.chmod(0o640)
    with reopen() as store:
        async with serving(store, Settings()) as port, Switchboard(port) as board:
            gm = await board.join(key)
            await gm.do("session.start")
            await gm.do("character.create", id="kim", name="Kim")
            await gm.do("session.end")
            assert d6table("backup", "create").status == 0
            assert "Stop it first" in d6table("backup", "restore", "latest").err
    manual, ended = sorted(backups.listed(address), key=lambda each: each.reason)
    assert (manual.reason, ended.reason, ended.path.stat().st_mode & 0o777) == ("manual", "session", 0o640)
    assert sorted(ended.path.parent.iterdir()) == sorted([manual.path, ended.path])

    d6table("table", "create", "Later")
    assert ended.path.name in d6table("backup", "list").out
    assert d6table("backup", "restore", ended.path.name).status == 0
    assert d6table("table", "list").out == "Friday\n"
    with reopen() as store:
        async with serving(store, Settings()) as port, Switchboard(port) as board:
            assert "kim" in (await board.join(key, resuming=gm)).welcome["state"]["characters"]

    d6table("backup", "restore", backups.listed(address)[0].path)
    assert d6table("table", "list").out == "Friday\nLater\n"


async def test_a_restore_opens_no_link_that_was_revoked_since_and_keeps_those_that_replaced_them(reopen, d6table):
    first = json.loads(d6table("table", "create", "Friday", "--json").out)
    d6table("host")
    with reopen() as store:
        async with serving(store, Settings()) as port, Switchboard(port) as board:
            gm = await board.join(first["gm_key"])
            ana, bo, cy = [(await board.join(first["invite_key"], name=name)).welcome for name in ("Ana", "Bo", "Cy")]
            d6table("backup", "create")
            for seat in (ana["seat"], "spectator", "spectator"):
                await gm.do("seat.revoke", seat=seat)
            await gm.do("seat.remove", seat=bo["seat"], replace_players_link=True)
            late = (await board.join((keys := (await gm.ask("links"))["keys"])["invite"], name="Di")).welcome
    host = d6table("host", "--replace").out

    assert "works again" not in d6table("backup", "restore", "latest").out

    def opens(*some):
        with reopen() as store:
            table = Table.load(store, store.names()["Friday"])
            return [bool(table.keys.opens(key, table.state)) for key in some]

    assert d6table("host").out == host
    assert not any(opens(ana["key"], bo["key"], first["invite_key"], first["spectator_key"]))
    assert all(opens(cy["key"], *keys.values()))
    d6table("backup", "restore", d6table("backup", "list").out.split()[0])
    assert opens(late["key"], bo["key"]) == [True, False]


def test_a_restore_warns_of_the_old_links_of_a_table_that_was_deleted_since(reopen, d6table):
    d6table("table", "create", "Friday")
    d6table("backup", "create")
    copy = d6table("backup", "list").out.split()[0]
    with reopen() as store:
        as_gm(store, "Friday", "seat.revoke", seat="gm")
    assert d6table("table", "delete", "Friday", "--yes").status == 0

    assert "works again" in d6table("backup", "restore", copy).out


def test_a_copy_from_an_older_release_is_put_back_as_that_release_can_read_it(address, d6table):
    d6table("table", "create", "Friday")
    old = shutil.copy(Path(__file__).with_name("format-1") / "store.sqlite", address.with_name("old.db"))
    assert "works again" in d6table("backup", "restore", old).out
    with closing(sqlite3.connect(address)) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(1,)]


def test_a_copy_and_an_export_that_are_taken_for_each_other_name_the_right_command(address, d6table):
    d6table("table", "create", "Friday")
    (export := address.with_name("friday.jsonl")).write_text(d6table("table", "export", "Friday").out)
    assert "`d6table table import`" in d6table("backup", "restore", export).err
    assert "`d6table backup restore`" in d6table("table", "import", d6table("backup", "create").out.strip()).err


async def test_play_goes_on_while_a_copy_is_taken_and_after_one_fails(live, store, monkeypatch):
    entered, release = threading.Semaphore(0), threading.Event()

    def stuck():
        entered.release()
        release.wait(30)
        raise StoreError("no room")

    monkeypatch.setattr(store, "back_up", stuck)
    # The rest after a copy grows with the time that it took, which here is up to the machine.
    monkeypatch.setattr("d6table_server.runtime.backups.REST_RATIO", 0)
    await live.gm.do("session.start")
    await live.gm.do("session.end")
    # Or one copy could serve both sessions.
    assert await asyncio.to_thread(entered.acquire, timeout=30)

    await live.gm.do("session.start")
    await live.gm.do("session.end")
    await live.gm.do("roll", dice=1)
    release.set()
    assert await asyncio.to_thread(entered.acquire, timeout=30)


def test_the_newest_copies_are_kept_and_the_last_of_three_earlier_days(address, store):
    upgrade, now = backups.take(address, "migration"), datetime.now().astimezone()
    old = [(now - timedelta(days)).replace(hour=hour) for days in (7, 14, 21, 28) for hour in (20, 19)]
    for time in old:
        (upgrade.parent / f"{time.astimezone(UTC):%Y-%m-%dT%H%M%S.%fZ}-session.db").touch()
    new = [backups.take(address, "session") for _ in range(5)]

    kept = backups.listed(address)
    assert [each.path for each in kept[:4]] == [*new[:1:-1], upgrade]
    assert [each.taken for each in kept[4:]] == old[:6:2]


def test_a_copy_does_not_fill_the_disk(address, d6table, monkeypatch):
    d6table("table", "create", "Friday")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=address.stat().st_size * 2))
    assert "no room" in d6table("backup", "create").err
    assert not list(address.parent.glob("*-backups/*"))


SPOILS = {
    "empty": lambda data: b"",
    "text": lambda data: b"not a database" * 99,
    "cut short": lambda data: data[:40_000],
    "a bad page": lambda data: data[:16_384] + bytes(16_384) + data[32_768:],
}


@pytest.mark.parametrize("spoil", [*SPOILS.values(), None], ids=[*SPOILS, "deleted"])
def test_a_copy_replaces_a_ruined_store_and_the_ruin_is_kept(address, d6table, spoil):
    d6table("table", "create", "Friday")
    d6table("backup", "create")
    address.write_bytes(spoil(address.read_bytes())) if spoil else address.unlink()

    assert d6table("backup", "restore", "latest").err == ""
    assert (d6table("table", "check").out, address.stat().st_mode & 0o077) == ("Friday: no damage found.\n", 0)
    assert len(backups.listed(address)) == 1 + bool(spoil)


@pytest.mark.parametrize("spoil", SPOILS.values(), ids=SPOILS)
def test_a_ruined_copy_is_refused_and_changes_nothing(address, d6table, spoil):
    d6table("table", "create", "Friday")
    (copy := address.with_name("copy.db")).write_bytes(spoil(before := address.read_bytes()))
    done = d6table("backup", "restore", copy)
    assert (done.status, address.read_bytes(), backups.listed(address)) == (2, before, [])
    assert "That copy cannot be used" in done.err
