"""A scene of 5,000 walls drawn into a real server as Foundry's module does it, with the party on the map under fog."""

import asyncio
import random
import tempfile
from statistics import median
from time import perf_counter

import msgpack

from d6table_protocol.client import Client
from support.map_files import Uploader
from support.server import Server

WALLS, RUNS, CELL = 5_000, 5, 1.5


def maze(seed: int) -> dict[str, dict[str, object]]:
    chance = random.Random(seed)
    edges = [(x, y, across) for x in range(80) for y in range(80) for across in (0, 1)]
    return {
        f"{chance.getrandbits(64):016x}": {
            "points": [[x * CELL, y * CELL], [(x + across) * CELL, (y + 1 - across) * CELL]],
            "kind": "wall",
        }
        for x, y, across in chance.sample(edges, WALLS)
    }


async def measure(server: Server) -> None:
    key = server.printed_keys["gm"]
    whole, one = [], []
    async with Client(server.link(key)) as gm:
        await gm.command("map.set", width=80 * CELL, height=80 * CELL)
        await gm.command("move", thing="kestrel", to=[60.75, 60.75], along=["anvil", "wren", "patch"])
        for seed in range(RUNS):
            walls = maze(seed)
            edit, start = msgpack.packb({"clear": True, "put": walls}), perf_counter()
            assert (await Uploader(server.port, key).upload(edit, kind="walls"))["type"] == "done"
            whole.append(perf_counter() - start)
            await gm.query("links")
            id, start = next(iter(walls)), perf_counter()
            await gm.command("walls.edit", put={id: walls[id] | {"kind": "low"}})
            one.append(perf_counter() - start)
    print(f"{WALLS:,} walls, {len(edit) >> 10} KiB: {median(whole) * 1000:.0f} ms, at worst {max(whole) * 1000:.0f}")
    print(f"one wall: {median(one) * 1000:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(folder) as running:
        asyncio.run(measure(running))
