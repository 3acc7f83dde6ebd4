"""What a browser fetches to show a table, before anything is touched."""

import asyncio

import pytest
from playwright.async_api import expect

from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

MOST_BYTES = 150_000
FETCHED = "performance.getEntries().reduce((sum, { encodedBodySize = 0 }) => sum + encodedBodySize, 0)"


@pytest.mark.parametrize("has_map", [pytest.param(True, marks=pytest.mark.whole_raid), False], ids=["map", "no map"])
async def test_every_seat_loads_in_under_150_kb_gzipped(visit, server, links, has_map):
    async with Client(links["invite"], name="Mina") as mina:
        await mina.command("character.take", character="kestrel")

    async def fetched(link, plays=False):
        seat = await visit(link)
        await expect(seat.card("Kestrel")).to_be_visible()
        if has_map:
            await expect(seat.page.get_by_role("application")).to_be_visible()
        elif plays:
            await expect(seat.sheet.get_by_label("Difficulty")).to_be_visible()
        await seat.page.wait_for_load_state("networkidle")
        return await seat.page.evaluate(FETCHED)

    sizes = await asyncio.gather(
        fetched(links["gm"]), fetched(server.link(mina.key), plays=True), fetched(links["spectator"])
    )

    assert all(0 < size < MOST_BYTES for size in sizes), sizes
