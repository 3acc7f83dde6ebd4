"""The three promises, under random commands, drops, retries, failed commits, restarts and rival nodes."""

import os

import pytest

from d6table_protocol.messages import Command
from d6table_rules.model.records import Clock
from d6table_server.runtime import room
from support.simulation import World

SEEDS, STEPS = 500 if os.environ.get("D6TABLE_TEST_LONG") else 6, 2000


@pytest.mark.parametrize(
    ("seed", "fog"), [(seed, fog) for fog in (False, True) for seed in range(SEEDS // 6 if fog else SEEDS)]
)
def test_answers_last_and_apply_once_clients_converge_and_secrets_hold(tmp_path, seed, fog, monkeypatch):
    monkeypatch.setattr(room, "log", None)  # A rule that fails would be logged, and so fails the test.
    world = World(tmp_path / "store.db", seed, fog=fog)
    for _ in range(steps := STEPS // 2 if fog else STEPS):
        world.step()
    world.finish()
    assert world.truth.seq > steps // 40


@pytest.mark.parametrize("seed", [0, 1, 8])
def test_a_seed_replays_exactly(tmp_path, seed):
    worlds = [World(tmp_path / name, seed) for name in "ab"]
    for world in worlds:
        for step in range(500):
            if step == 250:
                world.clients[0].send(Command("seal", "session.start"))
            world.step()
        world.finish()
    assert worlds[0].truth.state.get(Clock, "clock").session, "the dice were sealed"
    assert worlds[0].stored == worlds[1].stored
    assert worlds[0].truth.state.maps == worlds[1].truth.state.maps
