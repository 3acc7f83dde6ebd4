"""Bits are flipped in real files and real Redis values. What comes out is the truth, or damage that is named."""

import json
import os
import random
import sqlite3
from contextlib import closing

import msgpack
import pytest
from msgspec import Raw

from d6table_protocol.messages import Command
from d6table_rules.model.records import GM, Seat
from d6table_server.cli.common import as_gm
from d6table_server.hosting import keys_of
from d6table_server.net.serve import Settings, serving
from d6table_server.stores import Append, Listing
from d6table_server.stores.sqlite import log
from d6table_server.table.table import Table
from support.wire import Switchboard

FLIPS = 3000 if os.environ.get("D6TABLE_TEST_LONG") else 25
SNAPSHOT_AT, LAST = 6, 12
KIM = {"id": "kim", "name": "Kim"}
ONLY_SQLITE = pytest.mark.parametrize("address", ["sqlite"], indirect=True)


def play(store, name):
    """Change 1 makes a character, each other odd one is a line of chat, and each even one sets her money."""
    new = Table(Listing.new(name))
    store.create([(new.listing, 0, new.snapshot())])
    table = Table.load(store, new.listing.id)
    for seq in range(1, LAST + 1):
        op, args = "override", {"target": "kim", "field": "money", "value": 1000 * seq}
        if seq % 2:
            op, args = ("chat", {"text": f"{name} line {seq}."}) if seq > 1 else ("character.create", KIM)
        table.command(table.state.maps[Seat][GM], Command(f"{name}-{seq:02}", op, Raw(msgpack.packb(args))), seq)
        snapshot = table.snapshot() if seq == SNAPSHOT_AT else None
        table.confirm(store.append([Append(table.listing, table.head, table.unstored_bytes(), snapshot)])[0])
    return table


@pytest.fixture
def tables(reopen, monkeypatch):
    """On SQLite all of Friday's rows are indexed, and the last of Sunday's are not."""
    monkeypatch.setattr(log, "INDEX_AT_MOST", 8)
    with reopen() as store:
        played = {name: play(store, name) for name in ("Friday", "Sunday")}
        store.put_blobs(played["Friday"].listing.id, [b"a picture"])
    return played


class SqliteBytes:
    """The store as named strings of bytes, which can be written back."""

    def __init__(self, path):
        self.path = path

    def read(self):
        return {"file": self.path.read_bytes()}

    def write(self, values):
        for old in self.path.parent.glob("**/*.db*"):
            if old.is_file():
                old.unlink()
        self.path.write_bytes(values["file"])


class RedisBytes:
    def __init__(self, client):
        self.client = client

    def read(self):
        values = {}
        for key in sorted(self.client.keys()):
            if self.client.type(key) == b"hash":
                values |= {(key, None, field): value for field, value in self.client.hgetall(key).items()}
            else:
                values |= {(key, id, name): each[name] for id, each in self.client.xrange(key) for name in each}
        return values

    def write(self, values):
        grouped, pipeline = {}, self.client.pipeline().flushall()
        for (key, id, field), value in values.items():
            grouped.setdefault((key, id), {})[field] = value
        for (key, id), fields in grouped.items():
            pipeline.xadd(key, fields, id) if id else pipeline.hset(key, mapping=fields)
        pipeline.execute()


@pytest.fixture
def raw(request, address, tables):
    return (
        RedisBytes(request.getfixturevalue("shared_redis").client) if isinstance(address, str) else SqliteBytes(address)
    )


def flipped(values, where, at, bit=0):
    data = bytearray(values[where])
    data[at] ^= 1 << bit
    return values | {where: bytes(data)}


def spoil_change(raw, seq):
    """Its command's id is followed by its op only in the change itself."""
    values = raw.read()
    for mark in (f"Friday-{seq:02}".encode() + msgpack.packb(op) for op in ("chat", "override")):
        for where, data in list(values.items()):
            if mark in data:
                values = flipped(values, where, data.index(mark))
    raw.write(values)


def spoil_snapshots(address, raw, *parts):
    if isinstance(raw, RedisBytes):
        values = raw.read()
        for where in [where for where in values if where[2].decode() in parts]:
            values = flipped(values, where, 99)
        raw.write(values)
    else:
        with closing(sqlite3.connect(address)) as db, db:
            for part in parts:
                db.execute(f"UPDATE {part}s SET data = substr(data, 1, 99)")


def lines_of(export, kind):
    return [line for line in map(json.loads, export.splitlines()) if line["type"] == kind]


def money_in(export):
    return [line["record"]["money"] for line in lines_of(export, "record") if line["record"]["id"] == "kim"]


def test_any_flipped_bit_gives_the_truth_or_is_named_and_repair_keeps_only_the_truth(raw, d6table):
    reads = [("table", "export", "Friday"), ("table", "links", "--json")]
    truth, values, chance = [d6table(*args).out for args in reads], raw.read(), random.Random(2)
    # Most of a file is empty space. Zeros count only beside other bytes, and each Redis value counts alike.
    places = {
        key: [at for at in range(len(data)) if any(data[max(at - 2, 0) : at + 3])] for key, data in values.items()
    }
    true_changes, named = lines_of(truth[0], "change"), 0
    for _ in range(FLIPS):
        where = chance.choice([key for key in places if places[key]])
        flip = where, chance.choice(places[where]), chance.randrange(8)
        raw.write(flipped(values, *flip))
        for args, true in zip(reads, truth, strict=True):
            if (done := d6table(*args)).status:
                assert (done.status, "damaged" in done.err) == (2, True), (flip, done.err)
                named += 1
            else:
                assert sorted(done.out.splitlines()) == sorted(true.splitlines()), flip

        if (done := d6table("table", "repair")).status:
            # What is left is a header or a schema that SQLite itself cannot read.
            assert where == "file" or where[2] == b"format", (flip, done.err)
            assert flip[1] < 16384, (flip, done.err)
            continue
        export, links = (d6table(*args) for args in reads)
        assert (export.status, sorted(links.out.splitlines())) == (0, sorted(truth[1].splitlines())), (flip, export.err)
        changes = lines_of(export.out, "change")
        assert all(each["op"] == "lost" or each == true_changes[each["seq"] - 1] for each in changes), flip
        assert len(changes) >= SNAPSHOT_AT, flip
        assert money_in(export.out) == [len(changes) // 2 * 2000], flip
        assert d6table("table", "check").status == 0, flip
    assert named


def test_every_command_names_the_table_and_the_change(raw, d6table, tmp_path):
    spoil_change(raw, 9)
    (toml := tmp_path / "house.toml").write_text("")
    for args in (
        ("table", "export", "Friday"),
        ("table", "export", "Friday", "--public"),
        ("table", "links", "Friday"),
        ("table", "content", "Friday", toml),
        ("character", "export", "Friday", "Kim"),
    ):
        done = d6table(*args)
        assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
        assert "'Friday' is damaged: change 9 " in done.err
    checked = d6table("table", "check")
    assert (checked.status, "Change 9 of 12" in checked.out, "Sunday: no damage" in checked.out) == (2, True, True)
    assert d6table("table", "delete", "Friday", "--yes").status == 0
    assert d6table("table", "check").status == 0


async def test_a_client_is_told_and_gets_back_in_after_a_repair_beside_the_server(
    raw, tables, reopen, d6table, capsysbinary
):
    spoil_change(raw, 9)
    friday, sunday = (keys_of(table)["gm_key"] for table in tables.values())
    with reopen() as store:
        async with serving(store, Settings()) as port, Switchboard(port) as board:
            await (wire := await board.open()).send(type="hello", version=1, key=friday)
            assert "damaged: change 9 " in (await wire.receive())["message"]
            assert b"'Friday' is damaged: change 9 " in capsysbinary.readouterr().out
            other = await board.join(sunday)

            assert "up to change 8" in d6table("table", "repair", "friday").out
            gm = await board.join(friday)
            assert (gm.state["characters"]["kim"]["money"], gm.log[-2]["text"][-7:]) == (8000, "line 7.")
            await gm.do("undo")
            assert gm.state["characters"]["kim"]["money"] == 6000
            await other.do("roll", dice=1)


def test_a_link_stays_revoked_when_a_repair_drops_the_change_that_revoked_it(raw, reopen, d6table):
    with reopen() as store:
        as_gm(store, "Friday", "seat.revoke", seat=GM)
    links = d6table("table", "links", "Friday").out
    spoil_change(raw, 9)
    assert "up to change 8" in d6table("table", "repair").out
    assert d6table("table", "links", "Friday").out == links


def test_a_change_that_a_snapshot_covers_costs_only_itself(raw, d6table, tmp_path):
    spoil_change(raw, 3)
    assert "change 3 " in d6table("table", "export", "Friday").err
    assert d6table("table", "repair").status == 0

    (file := tmp_path / "friday.jsonl").write_text(export := d6table("table", "export", "Friday").out)
    assert [each["seq"] for each in lines_of(export, "change") if each["op"] == "lost"] == [3]
    assert (money_in(export), len(lines_of(export, "blob"))) == ([12_000], 1)
    assert d6table("table", "import", file, "--name", "Again").status == 0


def test_a_damaged_snapshot_is_rebuilt_from_the_log(address, raw, d6table):
    truth = d6table("table", "export", "Friday").out
    spoil_snapshots(address, raw, "snapshot")
    done = d6table("table", "export", "Friday")
    assert (done.out, "snapshot is damaged" in done.err) == (truth, True)

    assert d6table("table", "repair").status == 0
    done = d6table("table", "export", "Friday")
    assert (done.out, done.err) == (truth, "")

    spoil_snapshots(address, raw, "snapshot", "origin")
    assert "both of its snapshots" in d6table("table", "export", "Friday").err
    assert "beyond repair" in d6table("table", "repair").err


@ONLY_SQLITE
@pytest.mark.parametrize(
    ("statement", "kept"),
    [
        ("DELETE FROM log WHERE seq = 12", 11),
        ("UPDATE log SET table_id = 'nobody' WHERE seq = 12", 12),
        ("UPDATE notes SET value = 1000 WHERE key = 'watermark'", 12),
        ("UPDATE heads SET seq = 10", 12),
        ("DELETE FROM heads", 12),
    ],
)
def test_a_log_that_seems_to_end_early_is_noticed(address, tables, d6table, statement, kept):
    with closing(sqlite3.connect(address)) as db, db:
        db.execute(statement)
    assert "is damaged" in d6table("table", "export", "Sunday").err
    assert f"Sunday, up to change {kept}." in d6table("table", "repair").out


@ONLY_SQLITE
def test_a_page_of_zeros_in_the_log_loses_nothing_of_the_tables_after_it(address, reopen, d6table):
    with reopen() as store:
        for number in range(12):
            play(store, f"Table {number}")
    truth, data = d6table("table", "export", "Table 11").out, bytearray(address.read_bytes())
    start = data.index(b"Table 5 line 9.") // 16384 * 16384
    data[start : start + 16384] = bytes(16384)
    address.write_bytes(data)

    assert "damaged" in d6table("table", "check").err
    assert "Rebuilt" in d6table("table", "repair").out
    assert (d6table("table", "check").status, d6table("table", "export", "Table 11").out) == (0, truth)


def test_a_damaged_blob_is_named_and_repair_removes_it(raw, d6table):
    values = raw.read()
    (where,) = (key for key, data in values.items() if b"a picture" in data)
    raw.write(flipped(values, where, values[where].index(b"a picture")))
    assert "fails its checksum" in d6table("table", "export", "Friday").err
    assert d6table("table", "repair").status == 0
    assert money_in(d6table("table", "export", "Friday").out) == [12_000]


@ONLY_SQLITE
def test_a_blob_that_has_gone_missing_is_not_left_out_of_an_export_in_silence(address, tables, d6table):
    with closing(sqlite3.connect(address)) as db, db:
        db.execute("UPDATE blobs SET table_id = 'nobody'")
    assert "missing from its list" in d6table("table", "export", "Friday").err
    assert d6table("table", "repair").status == d6table("table", "export", "Friday").status == 0
