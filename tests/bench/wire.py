"""What things cost through a real server and the command line, at a small table and at a large one. For Linux."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.server import Server, cli
from support.wire import Switchboard

SIZES = {"small": (10, 1_000), "large": (500, 20_000)}
"""Characters, and changes behind them."""
HIT = {"target": "cop", "dice": "6D"}
SHOT = {"attacker": "cop", "target": "thug", "weapon": "endless-gun", "distance": 8}
GUN = '[weapons.endless-gun]\nskill = "firearms"\ndamage = "4D"\nranges = [3, 10, 25, 50]\nammo = 100000'


def server_seconds(server):
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


async def burst(gm, op, args, count):
    for start in range(0, count, 50):
        for number in range(start, start + 50):
            await gm.send(type="command", id=f"{op}{gm.seq}-{number}", op=op, args=args)
        for _ in range(50):
            assert (reply := await gm.reply())["type"] == "done", reply


async def staged(board, keys, characters, changes):
    gm = await board.join(keys["gm_key"])
    await gm.do("content.load", toml=GUN)
    sturdy = {"body_points": 1_000_000, "armor_value": 0}
    await gm.do("character.create", id="cop", name="Cop", template="cop", weapons=["endless-gun"], **sturdy)
    await gm.do("character.create", id="thug", name="Thug", skills={"dodge": 6}, npc=True, **sturdy)
    for _ in range(characters - 2):
        await gm.do("character.create", name="Extra", template="soldier", npc=True)
    await burst(gm, "damage", HIT, changes)
    return gm


async def measure(server, name, characters, changes):
    """Yields each figure's name, and its value in milliseconds."""
    keys = server.create(name)
    async with Switchboard(server.port) as board:
        gm = await staged(board, keys, characters, changes)

        async def cpu(work, each=1, repeats=9):
            samples = []
            for _ in range(repeats):
                before = server_seconds(server)
                await work()
                samples.append((server_seconds(server) - before) / each * 1000)
            return statistics.median(samples)

        async def join(key, gap=None):
            resume = {} if gap is None else {"epoch": gm.welcome["epoch"], "seq": gm.seq - gap}
            (await board.join(keys[key], **resume)).socket.transport.abort()

        yield "damage, in a burst", await cpu(lambda: burst(gm, "damage", HIT, 200), 200)
        yield "attack with a Dodge, in a burst", await cpu(lambda: burst(gm, "attack", SHOT, 200), 200)
        yield "damage, alone", await cpu(lambda: gm.do("damage", **HIT))
        yield "attack with a Dodge, alone", await cpu(lambda: gm.do("attack", **SHOT))
        yield "undo", await cpu(lambda: gm.do("undo"))
        yield "joining as the GM", await cpu(lambda: join("gm_key"))
        yield "joining as a spectator", await cpu(lambda: join("spectator_key"))
        yield "resuming after 1 change", await cpu(lambda: join("spectator_key", 1))
        yield "resuming after 1,000", await cpu(lambda: join("spectator_key", 1000))
        yield "a page of history", await cpu(lambda: gm.ask("history", before=500))
        yield "advancing the clock a month", await cpu(lambda: gm.do("clock.advance", months=1))

    started = time.perf_counter()
    (file := server.folder / "export").write_text(cli("table", "export", name, "--store", server.store).stdout)
    yield "`table export`, elapsed", (time.perf_counter() - started) * 1000
    started = time.perf_counter()
    cli("table", "import", file, "--name", f"{name} again", "--store", server.store)
    yield "`table import`, elapsed", (time.perf_counter() - started) * 1000


def fastest(run):
    def once():
        started = time.perf_counter()
        run()
        return (time.perf_counter() - started) * 1000

    return min(once() for _ in range(9))


async def main(folder):
    with Server(folder, "--rate-limit", "0") as server:
        small, large = [
            {what: cost async for what, cost in measure(server, name, *size)} for name, size in SIZES.items()
        ]
    print(f"{'Server CPU, ms':36}{'small':>10}{'large':>10}")
    for what in small:
        print(f"{what:36}{small[what]:10.3f}{large[what]:10.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(scratch))
    bare = fastest(lambda: subprocess.run([sys.executable, "-c", "import typer, msgspec"]))
    print(f"d6table roll: {fastest(lambda: cli('roll', '4D')):.0f} ms. Importing typer and msgspec: {bare:.0f} ms.")
