"""The size of the browser table, and how long the GM's screen takes to draw an update at a large, old table.

A time runs from the update's arrival to the end of layout: decoding, patching, every component, style and layout.
Painting is left out, since a headless browser does it in software. Build the page first, with `make web`.
"""

import asyncio
import gzip
import shutil
import statistics
import sys
import tempfile
import time
from importlib.resources import files

from measuring import print_table
from playwright.async_api import async_playwright

from d6table_protocol.client import Client
from support.server import Server

MOST_BYTES, A_FRAME = 120_000, 1000 / 60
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


def main():
    served = (files("d6table_server") / "web").iterdir()
    page = [file for file in served if not file.name.startswith(("foundry", "map-"))]
    size = sum(len(gzip.compress(file.read_bytes())) for file in page)
    print(f"The page is {size / 1000:.0f} KB gzipped, without the map's script")
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--rate-limit", "0") as server:
        slowest = asyncio.run(measure(server.link(server.create("Large")["gm_key"])))
    if size > MOST_BYTES or slowest > A_FRAME:
        sys.exit(f"Over budget: {MOST_BYTES // 1000} KB, and {A_FRAME:.1f} ms an update")


if __name__ == "__main__":
    main()
