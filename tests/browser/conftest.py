import asyncio

import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from browser.link import Link
from browser.seat import PATIENCE, Seat
from support.server import Server

expect.set_options(timeout=PATIENCE)


@pytest.fixture
def server(tmp_path, request):
    with Server(tmp_path, whole_raid=bool(request.node.get_closest_marker("whole_raid"))) as running:
        yield running


@pytest.fixture
def links(server):
    return {who: server.link(key) for who, key in server.printed_keys.items()}


@pytest.fixture
def blank_links(server):
    """Those of an empty table. A file uses it in place of the starter raid by making this its `links`."""
    keys = server.create("Depot")
    return {who: server.link(keys[f"{who}_key"]) for who in ("gm", "invite", "spectator")}


@fixture(loop_scope="session")
async def link(server):
    async with Link(server.port) as link:
        yield link


@fixture(loop_scope="session")
async def visit(chromium, server):
    """Opens a link in a profile of its own. A console error or a breach of the CSP in any of them fails the test."""
    seats = []

    async def visit(link, *, width=1440, height=900, **options):
        viewport = {"width": width, "height": height}
        context = await chromium.new_context(viewport=viewport, reduced_motion="reduce", **options)
        context.set_default_timeout(PATIENCE)
        seat = Seat(await context.new_page())
        seats.append(seat)
        await seat.page.goto(link)
        return seat

    yield visit
    for seat in seats:
        await seat.page.context.close()
    assert [error for seat in seats for error in seat.errors] == []


@fixture(loop_scope="session")
async def gm(visit, links):
    return await visit(links["gm"])


@fixture(loop_scope="session")
async def player(visit, links):
    """Mina, who plays Kestrel."""
    seat = await visit(links["invite"])
    await seat.join("Mina")
    await seat.press("Take Kestrel")
    await expect(seat.card("Kestrel")).to_contain_text("Played by Mina")
    await expect(seat.sheet.or_(seat.page.get_by_role("application"))).to_be_visible()
    return seat


@fixture(loop_scope="session")
async def spectator(visit, links):
    seat = await visit(links["spectator"])
    await expect(seat.card("Kestrel")).to_be_visible()
    return seat


@pytest.fixture
def everyone(gm, player, spectator):
    """Runs one check on all three screens."""
    return lambda check: asyncio.gather(*map(check, (gm, player, spectator)))
