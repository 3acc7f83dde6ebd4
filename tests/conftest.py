import pytest
from hypothesis import settings

from support.play import Play

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def play():
    return Play()
