import gc
import shutil

import pytest
import pytest_asyncio
from hypothesis import settings

from d6table_rules.engine.caches import Cache
from support.play import Play

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "table: a test of the rules whose `play` needs the server's Table, as for undo")
    config.addinivalue_line("markers", "whole_raid: a browser test whose server has the starter's maps")


def pytest_collection_finish():
    """Or every full collection of garbage goes through thousands of tests and all that they import."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _caches_are_true():
    """In every test, the random games included, whatever a `Cache` remembers is also worked out afresh and compared."""
    remembered = Cache.get

    def get(cache, game, inputs, work):
        fresh = work()
        assert remembered(cache, game, inputs, lambda: fresh) == fresh, "its inputs leave out something that it reads"
        return fresh

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Cache, "get", get)
        yield


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    from playwright.async_api import async_playwright

    options = [
        # Under any name but localhost a plain http page is not a secure context, just as on a LAN.
        "--host-resolver-rules=MAP *.test 127.0.0.1",
        # A test's page closes before V8's optimising compilers have earned what they cost.
        "--js-flags=--no-turbofan --no-maglev",
    ]
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"), args=options)


@pytest.fixture
def play():
    return Play()
