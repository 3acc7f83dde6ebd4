"""The size of the browser table, and how long the GM's screen takes to draw an update at a large, old table.

A time runs from the update's arrival to the end of layout: decoding, patching, every component, style and layout.
Painting is left out, since a headless browser does it in software. Build the page first, with `make web`.
"""

import asyncio
import shutil
import statistics
import sys
import tempfile
import time

from measuring import print_table
from playwright.async_api import async_playwright

from d6table_protocol.client import Client
from support.server import Server

MOST_BYTES, A_FRAME = 150_000, 1000 / 60
CHARACTERS, ENTRIES, SAMPLES = 200, 50_000, 40

# Lit draws in microtasks, which have all run by the time a later listener hears the same message.
STOPWATCH = """
window.drawn = [];
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    let start, update;
    this.addEventListener("message", ({ data }) => {
      update = new TextDecoder().decode(data.slice(0, 16)).includes("update");
      start = performance.now();
    });
    queueMicrotask(() => this.addEventListener("message", () => {
      document.documentElement.getBoundingClientRect();
      if (update) drawn.push(performance.now() - start);
    }));
  }
};
"""
FETCHED = """performance.getEntries().filter((each) => "encodedBodySize" in each)
    .map(({ name, encodedBodySize }) => [name, encodedBodySize])"""


async def stage(table):
    for squad in range(CHARACTERS // 50):
        await table.command("squad.create", name=f"Squad {squad}", template="cop", count=50, npc=True, body_points=900)
    for _ in range(ENTRIES // 500):
        await asyncio.gather(*(table.command("roll", dice="5D", difficulty=3) for _ in range(500)))
    await table.command("combat.start", combatants=list(table.state["characters"]))


async def measure(link):
    async with Client(link) as table, async_playwright() as playwright:
        await stage(table)
        target = next(iter(table.state["characters"]))
        chromium = await playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        page = await chromium.new_page(viewport={"width": 1440, "height": 900})
        await page.add_init_script(STOPWATCH)
        start = time.perf_counter()
        await page.goto(link)
        await page.get_by_role("region", name="Sheet").wait_for()
        print(f"{CHARACTERS} characters, {ENTRIES:,} entries: open in {time.perf_counter() - start:.1f} s\n")

        rows = []
        for op, args in [
            ("roll", {"dice": "5D", "difficulty": 3}),
            ("damage", {"target": target, "amount": 12}),
            ("combat.next", {}),
        ]:
            for count in range(1, SAMPLES + 1):
                await table.command(op, **args)
                await page.wait_for_function("count => drawn.length >= count", arg=count)
                await asyncio.sleep(0.4)
            times = sorted(await page.evaluate("drawn.splice(0)"))
            rows.append([f"`{op}`", statistics.median(times), times[len(times) * 9 // 10]])
        await chromium.close()
    print_table(["Milliseconds", "Median", "9 in 10 within"], rows)
    return max(median for _, median, _ in rows)


async def first_screen(server):
    """What a browser fetches, gzipped, to show the starter raid to each kind of seat, before anything is touched."""
    keys, rows = server.keys(), []
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        async with Client(server.link(keys["invite_key"]), name="Mina") as player:
            await player.command("character.take", character="kestrel")
            seats = {"GM": keys["gm_key"], "Player": player.key, "Spectator": keys["spectator_key"]}
        for who, key in seats.items():
            page = await chromium.new_page()
            await page.goto(server.link(key))
            await page.get_by_role("application").wait_for()
            await page.wait_for_load_state("networkidle")
            sizes = await page.evaluate(FETCHED)
            kinds = [sum(size for name, size in sizes if name.endswith(kind)) for kind in (".js", ".json", ".woff2")]
            rows.append([who, *(size / 1000 for size in kinds), sum(size for _, size in sizes) / 1000])
        await chromium.close()
    print_table(["First screen, KB", "Scripts", "Catalogue", "Typeface", "In all"], rows)
    return max(row[-1] for row in rows) * 1000


def main():
    with tempfile.TemporaryDirectory() as folder, Server(folder, whole_raid=True) as server:
        size = asyncio.run(first_screen(server))
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--rate-limit", "0") as server:
        slowest = asyncio.run(measure(server.link(server.create("Large")["gm_key"])))
    if size > MOST_BYTES or slowest > A_FRAME:
        sys.exit(f"Over budget: {MOST_BYTES // 1000} KB, and {A_FRAME:.1f} ms an update")


if __name__ == "__main__":
    main()
