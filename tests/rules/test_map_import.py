"""`map.import`, which puts down what has been read from a file."""

import pytest

PICTURE = {"hash": "a" * 64, "width": 400, "height": 200, "tiles": {"0,0": "b" * 64}}
WALLS = [{"points": [[10, 0], [10, 10]], "kind": "wall"}]


@pytest.fixture
def walled(play):
    play.do("map.import", width=20, height=10, grid=2, walls=WALLS)
    return play


def test_a_new_map_gives_away_nothing_of_itself_or_of_who_was_unseen(walled):
    walled.do("character.create", id="kestrel", name="Kestrel", npc=False, at=[2, 5])
    walled.do("character.create", id="sniper", name="Sniper", npc=True, at=[18, 5])

    walled.do("map.import", width=12, height=12, walls=[{"points": [[1, 1], [2, 1]], "kind": "low"}], picture=PICTURE)

    seen = walled.state("spectator")
    assert (list(seen["characters"]), seen["map"]["walls"], seen["map"]["picture"]["tiles"]) == (["kestrel"], {}, {})
    assert not any(seen["map"].get("seen", {}).get("blocks", {}))
    assert "Sniper" not in str(walled.log(seat="spectator"))
    assert walled["kestrel"].at is None
    assert walled["sniper"].at[0] <= 12


@pytest.mark.parametrize(
    ("height", "result"),
    [
        pytest.param(3, {"width": 20, "height": 10, "walls": {"wall": 1}, "needs_scale": False}, id="the same shape"),
        pytest.param(4, {"width": 6, "height": 4, "walls": {}, "needs_scale": True}, id="another shape"),
    ],
)
def test_a_plain_picture_goes_under_walls_that_it_fits(walled, height, result):
    assert walled.do("map.import", width=6, height=height, picture=PICTURE) == result
    assert walled.state()["map"]["picture"]["tiles"] == PICTURE["tiles"]


def test_a_plain_picture_replaces_a_map_that_has_one(walled):
    walled.do("map.import", width=6, height=3, picture=PICTURE)
    assert walled.do("map.import", width=6, height=3, picture=PICTURE)["walls"] == {}
