"""The three promises, under random commands, drops, retries, failed commits, restarts and rival nodes."""

import os

import pytest

from d6table_server.runtime import room
from support.simulation import World

SEEDS, STEPS = 500 if os.environ.get("D6TABLE_TEST_LONG") else 6, 2000


@pytest.mark.parametrize("seed", range(SEEDS))
def test_answers_last_and_apply_once_clients_converge_and_secrets_hold(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(room, "log", None)  # A rule that fails would be logged, and so fails the test.
    world = World(tmp_path / "store.db", seed)
    for _ in range(STEPS):
        world.step()
    world.finish()
    assert world.truth.seq > STEPS // 40


def test_a_seed_replays_exactly(tmp_path):
    worlds = [World(tmp_path / name, 1) for name in "ab"]
    for world in worlds:
        for _ in range(500):
            world.step()
        world.finish()
    assert worlds[0].truth.state.maps == worlds[1].truth.state.maps
