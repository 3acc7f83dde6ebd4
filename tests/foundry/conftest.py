import os
import shutil
import ssl

import pytest
import pytest_asyncio
import trustme
from playwright.async_api import async_playwright, expect
from websockets.asyncio.server import serve

from d6table_protocol.client import Client
from foundry.tab import PATIENCE, Tab, until
from foundry.world import World, user_id
from support.server import Server

expect.set_options(timeout=PATIENCE)
fixture = pytest_asyncio.fixture(loop_scope="session")


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    """Under any name but localhost a plain http page is not a secure context, just as on a LAN."""
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell"), args=["--host-resolver-rules=MAP *.test 127.0.0.1"]
        )


@pytest.fixture
def whole_raid():
    return False


@pytest.fixture
def server(tmp_path, whole_raid):
    with Server(tmp_path, "--rate-limit", "0", whole_raid=whole_raid) as running:
        yield running


@fixture
async def table(server):
    """The GM, outside Foundry."""
    key = server.out.partition("#")[2].split()[0]
    async with Client(server.link(key)) as client:
        yield client


@fixture
async def links(server, table):
    keys = (await table.query("links"))["keys"]
    return {seat: f"http://d6.test:{server.port}/#{key}" for seat, key in keys.items()}


@pytest.fixture(params=[13, 14] if os.environ.get("D6TABLE_TEST_LONG") else [14])
def generation(request):
    """Every test runs as both versions in a long run. Otherwise only those that are marked `both` do."""
    return request.param


@pytest.fixture
def world(server, generation):
    return World(server, generation)


@fixture
async def log_in(chromium, world, table):
    """Opens Foundry as a user. An error in any tab, or any key in anything sent to Foundry, fails the test."""
    browsers, tabs = {}, []
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("foundry.test").configure_cert(tls)
    async with (
        serve(world.attend, "127.0.0.1", 0, process_request=world.respond) as plain,
        serve(world.attend, "127.0.0.1", 0, process_request=world.respond, ssl=tls) as secure,
    ):

        async def log_in(name, scheme="http"):
            if name not in browsers:
                size = {"width": 1700, "height": 900}
                browsers[name] = await chromium.new_context(viewport=size, ignore_https_errors=True)
                browsers[name].set_default_timeout(PATIENCE)
            tab = Tab(await browsers[name].new_page())
            tabs.append(tab)
            port = (secure if scheme == "https" else plain).sockets[0].getsockname()[1]
            await tab.page.goto(f"{scheme}://foundry.test:{port}/?{user_id(name)}")
            await tab.page.wait_for_selector("body[data-ready]", state="attached")
            return tab

        yield log_in
        world.gate.set()
        for browser in browsers.values():
            await browser.close()
    assert [error for tab in tabs for error in tab.errors] == []
    proofs = [key.rpartition(".")[2] for key in (await table.query("links"))["keys"].values()]
    assert [proof for proof in proofs if proof in str(world.heard)] == []


@fixture
async def gm(log_in, links):
    tab = await log_in("Gail")
    await tab.paste(links["gm"])
    await expect(tab.light).to_have_text("Connected")
    return tab


@fixture
async def mina(gm, log_in, table, world):
    """She plays Kestrel."""
    await until(lambda: "d6table.place" in world.settings)
    tab = await log_in("Mina")
    await expect(tab.light).to_have_text("Watching")
    await tab.run("await game.modules.get('d6table').api.command('character.take', { character: 'kestrel' })")
    return tab
