import asyncio
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from browser.seat import LAN, PATIENCE, Seat
from support.server import Server

expect.set_options(timeout=PATIENCE)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as running:
        yield running


@pytest.fixture
def links(server):
    keys = server.keys()
    return {who: server.link(keys[f"{who}_key"]) for who in ("gm", "invite", "spectator")}


@pytest.fixture
async def visit(server):
    """Opens a link in a browser of its own. A console error or a breach of the CSP in any of them fails the test."""
    seats = []
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[f"--host-resolver-rules=MAP {LAN} 127.0.0.1"]
        )

        async def visit(link, *, width=1440, height=900, **options):
            context = await chromium.new_context(viewport={"width": width, "height": height}, **options)
            context.set_default_timeout(PATIENCE)
            seat = Seat(await context.new_page())
            seats.append(seat)
            await seat.page.goto(link)
            return seat

        yield visit
        await chromium.close()
    assert [error for seat in seats for error in seat.errors] == []


@pytest.fixture
async def gm(visit, links):
    return await visit(links["gm"])


@pytest.fixture
async def player(visit, links):
    """Mina, who plays Kestrel."""
    seat = await visit(links["invite"])
    await seat.join("Mina")
    await seat.press("Take Kestrel")
    await expect(seat.sheet).to_be_visible()
    return seat


@pytest.fixture
async def spectator(visit, links):
    seat = await visit(links["spectator"])
    await expect(seat.card("Kestrel")).to_be_visible()
    return seat


@pytest.fixture
def everyone(gm, player, spectator):
    """Runs one check on all three screens."""
    return lambda check: asyncio.gather(*map(check, (gm, player, spectator)))
