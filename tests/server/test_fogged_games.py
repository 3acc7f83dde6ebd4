"""In any game on a map with fog, sight is up to date, patches add up, and the unseen is in nothing that players get."""

import os

import msgpack
import pytest

from d6table_protocol.patches import apply
from d6table_rules.engine.game import Game
from d6table_rules.maps.positions import position, width
from d6table_rules.maps.sight import is_of_the_party
from d6table_rules.model.records import Character, Cover, Landmate, Map
from d6table_rules.model.sight import Lookout
from d6table_rules.space.layouts import layout
from d6table_rules.values.refusal import Refusal
from d6table_server.table.registry import QUERIES
from support.chaos import SECRETS, staged
from support.fogged import VAULT_SECRETS, FoggedChaos

SEEDS, STEPS = 60 if os.environ.get("D6TABLE_TEST_LONG") else 2, 150


def things(play):
    return [each for kind in (Character, Landmate, Cover) for each in play.table.state.all(kind)]


def strings(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return {each for part in value for each in strings(part)} if isinstance(value, list) else {value}


def assert_sight_is_up_to_date(play):
    """Against a look at everything from scratch."""
    game = Game(state := play.table.state, play.seat("gm"), play.table.chance)
    map, lookouts = state.get(Map, "map"), state.all(Lookout)
    walls, size = layout(map.walls), (map.width, map.height)
    for each in lookouts:
        assert each.at == position(game, state.thing(each.id))
        assert each.outline == tuple((walls.view(each.at, size).points * 100).round().ravel())
    for thing in things(play):
        in_view = not (at := position(game, thing)) or is_of_the_party(game, thing)
        if not in_view and not thing.hidden:
            in_view = any(walls.sees_some_of(each.at, at, width(game, thing)) for each in lookouts)
        assert thing.unseen != in_view, thing.id


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_game_in_the_fog(seed):
    play, seats = staged(seed, modules=seed % 2 == 1)
    chaos = FoggedChaos(play, seats, seed)
    states = {seat: play.state(seat) for seat in ("gm", "spectator", seats[1])}
    sightings = 0
    for step in range(STEPS):
        by, op, args = chaos.next()
        print(step, by, op, args)
        seq, before = play.table.seq, {each.id: each for each in things(play)}
        try:
            answer = msgpack.packb((play.ask if op in QUERIES else play.do)(op, by=by, **args))
        except Refusal as refusal:
            answer = str(refusal).encode()
        heard = answer if by != "gm" else b""
        for change in play.table.unstored[len(play.table.unstored) - (play.table.seq - seq) :]:
            for seat in filter(play.seat, states):
                if update := change.update_for(seat):
                    states[seat] = apply(states[seat], msgpack.unpackb(update)["patch"])
                    heard += update * (seat != "gm")
                if step % 10 == 0 or seat == "spectator":
                    assert states[seat] == play.state(seat)

            stayed_out = [each for each in things(play) if each.unseen and getattr(before.get(each.id), "unseen", True)]
            log = strings(change.log_for("spectator"))
            assert not [each.id for each in stayed_out if each.id in log and not each.last_seen]
            sightings += any(each.unseen != before.get(each.id, each).unseen for each in things(play))
        assert not [each for each in (*SECRETS, *VAULT_SECRETS) if each in heard and each not in msgpack.packb(args)]
        assert_sight_is_up_to_date(play)
        for thing in things(play):
            if thing.unseen:
                assert "at" not in states["spectator"][thing.collection].get(thing.id, ())
        assert states["gm"]["map"]["party"] == {each: states["spectator"]["map"][each] for each in ("walls", "zones")}
    assert sightings
