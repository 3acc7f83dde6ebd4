import os
import ssl

import pytest
import pytest_asyncio
import trustme
from playwright.async_api import expect
from websockets.asyncio.server import serve

from d6table_protocol.client import Client
from foundry.tab import PATIENCE, Tab
from foundry.world import World, install, user_id
from support.programs import until
from support.server import Server

expect.set_options(timeout=PATIENCE)
fixture = pytest_asyncio.fixture(loop_scope="session")


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """The files of the module and of the system, installed once from a real server."""
    with Server(tmp_path_factory.mktemp("packages")) as server:
        return {kind: install(f"{server.url}foundry/{kind}.json") for kind in ("module", "system")}


@pytest.fixture(scope="session")
def tls():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("foundry.test").configure_cert(context)
    return context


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
    async with Client(server.link(server.printed_keys["gm"])) as client:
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
def world(packages, generation):
    return World(packages, generation)


@fixture
async def log_in(chromium, world, table, tls):
    """Opens Foundry as a user. An error in any tab, or any key in anything sent to Foundry, fails the test."""
    browsers, tabs = {}, []
    async with (
        serve(world.attend, "127.0.0.1", 0, process_request=world.respond) as plain,
        serve(world.attend, "127.0.0.1", 0, process_request=world.respond, ssl=tls) as secure,
    ):

        async def log_in(name, scheme="http"):
            if name not in browsers:
                size = {"width": 1700, "height": 900}
                browsers[name] = await chromium.new_context(
                    viewport=size, ignore_https_errors=True, reduced_motion="reduce"
                )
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
