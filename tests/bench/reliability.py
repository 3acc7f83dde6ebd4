"""Figures for running a server: `opening`, `failover` or `soak [minutes]`."""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from measuring import resident_kib

from d6table_protocol.client import Client
from d6table_protocol.messages import Command
from d6table_rules.model.records import Seat
from d6table_server.runtime.room import Room
from d6table_server.stores.redis import RedisStore
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.starter import create_starter
from d6table_server.table.starter_scenes import CAST
from d6table_server.table.table import Table
from support.programs import RedisServer
from support.server import Server

DUMMY = {"id": "dummy", "name": "Dummy", "body_points": 1_000_000}


def play(store, table, changes):
    """Commits of ten, as a room makes them."""
    room, gm = Room(table, None), table.state.get(Seat, "gm")
    hit, undo = msgspec.Raw(msgspec.msgpack.encode({"target": "leader", "amount": 19})), msgspec.Raw(b"\x80")
    for _ in range(changes // 10):
        for op, args in [("damage", hit), ("undo", undo)] * 5:
            table.command(gm, Command(f"{table.seq:016}", op, args), 0.0)
        batch = room.prepare_batch()
        room.confirm(batch, *store.append([batch.append]))


def opening(folder):
    """The cost depends on how long ago the last snapshot was, so each size is sampled over a stretch of play."""

    def milliseconds(store, table):
        samples = []
        for _ in range(20):
            play(store, table, 50)
            start = time.perf_counter()
            Table.load(store, table.listing.id)
            samples.append((time.perf_counter() - start) * 1000)
        return f"{statistics.median(samples):.1f} ms (at worst {max(samples):.1f})"

    with RedisServer(folder / "redis", "--appendfsync", "no") as redis:
        for store in (SqliteStore(folder / "store.db"), RedisStore(redis.url)):
            with closing(store):
                table = Table.load(store, create_starter(store, CAST).id)
                for size in (1_000, 1_000_000):
                    play(store, table, size - table.seq - 500)
                    print(
                        f"{type(store).__name__}, {size:,} changes: opens in {milliseconds(store, table)}", flush=True
                    )


async def failover(folder):
    """A balancer in front hands each new connection to the first node that answers."""

    async def pipe(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)

    async def balance(reader, writer):
        for node in nodes:
            with suppress(OSError):
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", node.port)
                await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))
                return

    with (
        RedisServer(folder / "redis") as redis,
        Server(folder / "a", store=redis.url) as a,
        Server(folder / "b", store=redis.url) as b,
    ):
        nodes, seconds = [a, b], []
        port = (await asyncio.start_server(balance, "127.0.0.1")).sockets[0].getsockname()[1]
        async with Client(f"http://127.0.0.1:{port}/#{a.keys()['gm_key']}") as gm:
            for _ in range(10):
                start = time.perf_counter()
                nodes[0].stop()
                await gm.command("roll", dice=4)
                seconds.append(time.perf_counter() - start)
                nodes.reverse()
                await asyncio.to_thread(nodes[1].start)
        await asyncio.sleep(0.1)
    print(f"From kill -9 to an answered command: {statistics.median(seconds):.2f} s (at worst {max(seconds):.2f})")


async def soak(folder, minutes="20"):
    """Ten tables at about 25 commands a second each, with a spectator at each who keeps coming and going."""

    async def keep_playing(keys):
        async with Client(server.link(keys["gm_key"])) as gm:
            await gm.command("character.create", **DUMMY)
            while True:
                async with Client(server.link(keys["spectator_key"])):
                    for _ in range(10):
                        thug = (await gm.command("character.create", name="Thug", template="terrorist", npc=True))["id"]
                        await gm.command("attack", attacker=thug, target="dummy", weapon="submachine-gun")
                        await gm.command("undo")
                        await gm.command("roll", character=thug, skill="dodge")
                        await gm.command("remove", target=thug)
                        await asyncio.sleep(random.uniform(0.1, 0.3))

    with Server(folder, "--rate-limit", "0") as server:
        players = asyncio.gather(*(keep_playing(server.create(str(number))) for number in range(10)))
        for minute in range(1, int(minutes) + 1):
            assert not (await asyncio.wait([players], timeout=60))[0], players.result()
            print(f"minute {minute}: {resident_kib(server.process.pid) / 1024:.1f} MiB", flush=True)
        players.cancel()
        await asyncio.gather(players, return_exceptions=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if run := {"opening": opening, "failover": failover, "soak": soak}[sys.argv[1]](Path(scratch), *sys.argv[2:]):
            asyncio.run(run)
