"""How long the page takes over each frame while a large map is panned, and while a token is dragged across it.

A time is the CPU that the page's main thread uses: the event, scripts, style, layout and recording what to paint.
Rastering is left out, since a headless browser does it in software. Build the page first, with `make web`.
"""

import asyncio
import random
import shutil
import statistics
import sys
import tempfile
from itertools import product
from math import cos, sin

from measuring import print_table
from playwright.async_api import async_playwright

from d6table_protocol.client import Client
from support.server import Server

A_FRAME = 1000 / 60
SEGMENTS, THINGS, PARTY, STEPS = 5_000, 60, 8, 120
SIDE = 100


def walls():
    """Rough pillars of eight segments each, on a grid."""
    chance = random.Random(1)
    for x, y in list(product(range(2, SIDE, 4), repeat=2))[: SEGMENTS // 8]:
        corners = [[x + cos(n * 0.785) * (r := chance.uniform(0.4, 0.9)), y + sin(n * 0.785) * r] for n in range(8)]
        yield {"points": [*corners, corners[0]], "kind": chance.choice(["wall", "wall", "low", "window"])}


async def stage(table):
    await table.command("map.set", width=SIDE, height=SIDE, grid=1)
    pillars = list(walls())
    for first in range(0, len(pillars), 200):
        await table.command("walls.edit", add=pillars[first : first + 200])
    for number in range(THINGS):
        at = [32 + number % 10 * 4, 40 + number // 10 * 4]
        await table.command("character.create", name=f"Cop {number}", template="cop", npc=number >= PARTY, at=at)


async def frames(page, start, reach):
    """The milliseconds of each frame of a drag that goes round in a circle."""
    session = await page.context.new_cdp_session(page)
    await session.send("Performance.enable", {"timeDomain": "threadTicks"})

    async def used():
        await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        metrics = (await session.send("Performance.getMetrics"))["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration") * 1000

    await page.mouse.move(*start)
    await page.mouse.down()
    times, before = [], await used()
    for step in range(1, STEPS + 1):
        await page.mouse.move(start[0] + reach * sin(step / 19), start[1] + reach * (1 - cos(step / 19)) / 2)
        times.append((now := await used()) - before)
        before = now
    await page.keyboard.press("Escape")
    await page.mouse.up()
    return [statistics.median(times), sorted(times)[STEPS * 9 // 10], max(times)]


async def measure(link):
    async with Client(link) as table, async_playwright() as playwright:
        await stage(table)
        chromium = await playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        page = await chromium.new_page(viewport={"width": 1440, "height": 900})
        await page.goto(link)
        token = page.get_by_role("img", name="Cop 34,")

        async def middle():
            box = await token.bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

        x, y = await middle()
        rows = [["Dragging a token", *await frames(page, (x, y), 150)]]
        rows.append(["Panning the whole map", *await frames(page, (x, y - 180), 450)])
        for _ in range(4):
            await page.get_by_role("button", name="Zoom in").click()
        x, y = await middle()
        rows.append(["Panning close up", *await frames(page, (x + 70, y + 70), 450)])
        await chromium.close()
    print_table(["Milliseconds a frame", "Median", "9 in 10 within", "Worst"], rows)
    return max(most for _, _, most, _ in rows)


def main():
    print(f"{SEGMENTS:,} segments, {THINGS} things and a party of {PARTY}, on the GM's screen\n")
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--rate-limit", "0") as server:
        slowest = asyncio.run(measure(server.link(server.create("Large")["gm_key"])))
    if slowest > A_FRAME:
        sys.exit(f"Over budget: {A_FRAME:.1f} ms a frame")


if __name__ == "__main__":
    main()
