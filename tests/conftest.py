import pytest
from hypothesis import settings

from support.play import Play

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "table: a test of the rules whose `play` needs the server's Table, as for undo")
    config.addinivalue_line("markers", "whole_raid: a browser test whose server has the starter's maps")


@pytest.fixture
def play():
    return Play()
