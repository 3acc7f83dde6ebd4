import pytest

from support.play import Play, RulesPlay


@pytest.fixture
def play(request):
    """The rules alone, unless the test is marked `table`."""
    return Play() if request.node.get_closest_marker("table") else RulesPlay()
