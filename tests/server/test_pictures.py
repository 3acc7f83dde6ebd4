"""Uploading and importing maps, and keeping and serving their pictures, on real servers and stores."""

import asyncio
import json
import re
import subprocess
import sys
from base64 import b64encode
from io import BytesIO

import msgpack
import pytest
from msgspec.structs import asdict
from PIL import Image

from d6table_rules.values.refusal import Invalid
from d6table_server.net import uploads
from d6table_server.pictures import storing
from d6table_server.pictures.limits import MAX_FILE_BYTES
from d6table_server.pictures.reports import Tile
from d6table_server.stores import Listing
from d6table_server.table import unused_blobs
from support.map_files import BLUE, RED, Uploader, encoded, fetch, halves, noise, portal, uvtt
from support.server import Server, cli
from support.wire import Switchboard

# Three tiles across, and so 3 x 7.68 m. A wall with a door shuts the first third off from the rest.
ROOMS = uvtt(
    [(4, 0), (4, 5.12)], size=(15.36, 5.12), picture=encoded(halves(1536, 512)), portals=[portal((4, 2), (4, 3))]
)
on_sqlite = pytest.mark.parametrize("address", ["sqlite"], indirect=True)


async def colours(port, key, map):
    """The top left pixel of each tile."""
    bodies = [(await fetch(port, key, address))[2] for _, address in sorted(map["picture"]["tiles"].items())]
    return [pytest.approx(Image.open(BytesIO(body)).getpixel((0, 0)), abs=6) for body in bodies]


async def test_an_upload_is_one_change_that_undo_takes_back(live):
    await live.gm.do("map.set", width=5, height=5)
    uploader, before = Uploader(live.port, live.gm_key), dict(live.gm.state["map"])
    done = await uploader.upload(ROOMS)
    assert done["result"] == {"width": 23.04, "height": 7.68, "walls": {"wall": 2, "door": 1}, "needs_scale": False}
    assert {"stage": "reading", "done": 2, "of": 3, "type": "progress"} in uploader.heard
    map = (await live.gm.settle()).state["map"]
    assert (live.gm.seq, map["grid"], len(map["walls"])) == (2, 1.5, 3)
    assert await colours(live.port, live.gm_key, map) == [RED, RED, BLUE]

    status, headers, body = await fetch(live.port, live.gm_key, map["picture"]["tiles"]["0,0"], "-small")
    assert (status, headers["Content-Type"], Image.open(BytesIO(body)).size) == (200, "image/webp", (128, 128))
    assert "immutable" in headers["Cache-Control"]
    await live.gm.do("undo")
    assert live.gm.state["map"] == before


@on_sqlite
async def test_an_edit_of_walls_that_fits_no_message_is_uploaded_as_one_change(live):
    await live.gm.do("map.set", width=60, height=60)
    walls = {f"w{n}": {"points": [[n % 50, n // 50], [n % 50 + 0.5, n // 50]], "kind": "wall"} for n in range(2000)}
    await Uploader(live.port, live.gm_key).upload(msgpack.packb({"put": walls}), kind="walls")
    assert ((await live.gm.settle()).state["map"]["walls"], live.gm.seq) == (walls, 2)


async def test_players_are_told_only_the_addresses_of_tiles_they_have_seen(live, store):
    spectator = await live.join(live.spectator_key)
    await Uploader(live.port, live.gm_key).upload(ROOMS)
    await live.gm.do("character.create", id="kestrel", name="Kestrel", npc=False)
    await live.gm.do("move", thing="kestrel", to=[2, 2])
    tiles = live.gm.state["map"]["picture"]["tiles"]
    heard = (await spectator.settle()).heard
    assert [place for place, address in tiles.items() if address.encode() in heard] == ["0,0"]

    store.put_blobs(live.id, [b"an encounter"])
    guesses = {*store.blobs(live.id), *(each.decode() for each in re.findall(rb"[0-9a-f]{64}", heard))}
    served = {each for each in guesses if (await fetch(live.port, live.gm_key, each))[0] == 200}
    assert served == set(tiles.values())


@on_sqlite
def test_the_same_tile_has_another_address_in_each_place_and_at_each_table(store):
    tiles, tables = [Tile(place, b"same", b"same", 2) for place in ("0,0", "1,0")], [Listing.new(n) for n in "ab"]
    store.create([(table, 0, b"") for table in tables])
    first, again, other = (storing.store_picture(store, tables[which], (1024, 512), tiles) for which in (0, 0, 1))
    assert first == again
    assert len({*first.tiles.values(), *other.tiles.values()}) == 4


@on_sqlite
async def test_a_refused_upload_changes_nothing(live, store):
    async def refusal(key, data=b"x", **fields):
        uploader = Uploader(live.port, key)
        if (await uploader.offer(**{"size": len(data)} | fields))["type"] == "progress":
            await uploader.send(data)
        return (await uploader.outcome())["message"]

    player = (await live.join(live.invite_key, name="Mina")).welcome["key"]
    seq = (await live.gm.settle()).seq
    for key in (player, live.spectator_key, live.invite_key):
        assert "Only the GM" in await refusal(key)
    assert "does not open" in await refusal(live.gm_key[:-1])
    assert "129 MB, and the limit is 128" in await refusal(live.gm_key, size=MAX_FILE_BYTES + 1)
    assert "empty" in await refusal(live.gm_key, b"")
    assert "no encounter 'docks'" in await refusal(live.gm_key, encounter="docks")
    assert "metres_per_cell" in await refusal(live.gm_key, metres_per_cell=0)
    assert "more than the 2 bytes" in await refusal(live.gm_key, b"xyz", size=2)
    assert "at most 4 MiB" in await refusal(live.gm_key, kind="walls", size=uploads.MAX_WALLS_BYTES + 1)
    for damaged in (b"\xc1", b"\x91" * 50_000, b"\x80\x80", msgpack.packb({"put": {"a": {"points": []}}})):
        assert await refusal(live.gm_key, damaged, kind="walls")
    assert "cut short" in await refusal(live.gm_key, ROOMS[:-100])
    assert ((await live.gm.settle()).seq, store.blobs(live.id)) == (seq, {})


@on_sqlite
@pytest.mark.parametrize("rate", [1])
async def test_a_file_is_not_read_at_the_pace_of_commands(live, monkeypatch):
    monkeypatch.setattr("d6table_server.net.sockets.monotonic", lambda: 0)  # So a paced connection would stop for good.
    uploader = Uploader(live.port, live.gm_key)
    await uploader.offer(5 << 20)
    async with asyncio.timeout(30):
        await uploader.send(bytes(4 << 20))
        while (await uploader.receive())["done"] < 3 << 20:
            pass
    await uploader.socket.close()


@on_sqlite
async def test_an_upload_stops_when_its_link_drops_or_another_begins(live, store, monkeypatch):
    workers, popen = [], subprocess.Popen

    def watched(*args, **options):
        workers.append(popen(*args, **options))
        return workers[-1]

    monkeypatch.setattr(subprocess, "Popen", watched)
    first, second, file = Uploader(live.port, live.gm_key), Uploader(live.port, live.gm_key), noise(600, 600)
    await first.offer(len(file))
    await second.offer(len(file))
    assert (await first.outcome())["message"] == uploads.REPLACED

    await second.send(file)
    while (await second.receive())["stage"] != "reading":
        pass
    await live.gm.settle()
    second.socket.transport.abort()
    assert await asyncio.to_thread(workers[0].wait, 30) != 0
    assert ((await live.gm.settle()).seq, store.blobs(live.id)) == (0, {})


@on_sqlite
async def test_a_full_table_makes_room_from_pictures_that_undo_cannot_bring_back(live, store, monkeypatch):
    table = store.load(live.id).listing

    def put(letter):
        return storing.store_picture(store, table, (1, 1), [Tile("0,0", letter * 1000, b"", 1)])

    monkeypatch.setattr(storing, "MAX_TABLE_BYTES", 2500)
    monkeypatch.setattr(unused_blobs, "GRACE_SECONDS", -10)
    replaced, _never_used = put(b"a"), put(b"b")
    await live.gm.do("map.import", width=5, height=5, picture=asdict(replaced))
    await live.gm.do("map.import", width=5, height=5, picture=asdict(shown := put(b"c")))
    with pytest.raises(Invalid, match="over their limit"):
        put(b"d")
    assert set(store.blobs(live.id)) == {replaced.tiles["0,0"], shown.tiles["0,0"]}


async def test_a_picture_outlives_a_crash_and_an_export(tmp_path):
    (file := tmp_path / "rooms.dd2vtt").write_bytes(ROOMS)
    with Server(tmp_path) as server:
        key = server.create("Docks")["gm_key"]
        async with Switchboard(server.port) as board:
            gm = await board.join(key)
            loaded = server._ask("map", "import", "Docks", file, "--metres-per-cell", "2")
            assert (await gm.receive())["patch"]["map"]["width"] == loaded["width"] == 30.72
        server.stop()
        assert server._run(["table", "export", "Docks"], "export", "complaint").wait(60) == 0
        copy = server._ask("table", "import", tmp_path / "export", "--name", "Copy")["gm_key"]
        server.start()
        async with Switchboard(server.port) as board:
            for each in (key, copy):
                assert await colours(server.port, each, (await board.join(each)).state["map"]) == [RED, RED, BLUE]


@pytest.mark.parametrize("address", ["redis"], indirect=True)
async def test_a_picture_sent_to_one_node_is_served_by_another(live, address, tmp_path):
    with Server(tmp_path, store=address) as other:
        async with Switchboard(other.port) as board:
            there = await board.join(live.gm_key)
            await Uploader(live.port, live.gm_key).upload(ROOMS)
            await there.receive()
            assert await colours(other.port, live.gm_key, there.state["map"]) == [RED, RED, BLUE]


@on_sqlite
async def test_an_encounter_takes_its_picture_to_another_table(live, tmp_path):
    spectator = await live.join(live.spectator_key)
    await live.gm.do("encounter.save", id="docks", name="Docks")
    await Uploader(live.port, live.gm_key).upload(ROOMS, encounter="docks")
    assert "map" not in (await live.gm.settle()).state
    assert (await spectator.settle()).seq == 0

    file = json.loads((await live.gm.ask("encounter.export", encounter="docks"))["json"])
    addresses = file["records"]["map"][0]["picture"]["tiles"].items()
    tiles = {place: b64encode((await fetch(live.port, live.gm_key, each))[2]).decode() for place, each in addresses}
    with Server(tmp_path / "elsewhere") as other:
        key = other.create("Elsewhere")["gm_key"]
        done = await Uploader(other.port, key).upload(json.dumps(file | {"tiles": tiles}).encode(), kind="encounter")
        async with Switchboard(other.port) as board:
            gm = await board.join(key)
            await gm.do("encounter.stage", encounter=done["result"]["id"])
            assert await colours(other.port, key, gm.state["map"]) == [RED, RED, BLUE]


def test_the_server_itself_imports_no_picture_or_geometry_library():
    imported = cli("-c", "import sys, d6table_server.net.serve; print(*sys.modules)", program=[sys.executable]).stdout
    assert {"PIL", "numpy", "shapely", "websockets"} & set(imported.split()) == {"websockets"}
