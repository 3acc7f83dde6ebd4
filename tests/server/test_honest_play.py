"""Any honest game gives a clean pass, and any edit to a session's public updates fails."""

import copy
import os
import random

import pytest

from d6table_protocol.messages import Command
from d6table_rules.values.refusal import Invalid
from d6table_server.table.history import decoded
from support import simulation
from support.play import Play
from support.sealed import CountedStreams, audited, changes, do, export, random_game, with_real_dice

LONG = bool(os.environ.get("D6TABLE_TEST_LONG"))
SEEDS, STEPS = range(200 if LONG else 4), 600


@pytest.fixture(scope="module", params=SEEDS)
def game(request):
    return random_game(request.param, STEPS, modules=request.param % 4 > 0, fog=request.param % 4 > 1)


def assert_clean(result):
    assert result.faults == []
    assert {each.kind for seed in result.seeds for each in seed.findings} <= {"typed", "undone", "unlogged"}
    assert sum(seed.rolls for seed in result.seeds if seed.status == "revealed") > 10
    assert result.closings


@pytest.mark.parametrize("public", [True, False])
def test_an_honest_game_gives_a_clean_pass(game, public):
    result = audited(export(game.table, public=public))
    assert_clean(result)
    assert {seed.stream for seed in result.seeds} == ({"public"} if public else {"public", "secret"})
    assert result.unsealed == 0


@pytest.mark.parametrize("seed", range(30 if LONG else 1))
def test_a_game_verifies_through_rival_nodes_failed_commits_and_restarts(monkeypatch, tmp_path, seed):
    restart = simulation.Node.restart

    def restart_with_real_dice(node):
        restart(node)
        table = node.room.table
        table.chance = CountedStreams(node.world.ids, table.drawn, table.chance.random_bytes)

    monkeypatch.setattr(simulation.Node, "restart", restart_with_real_dice)
    world = simulation.World(tmp_path / "store.db", seed)
    for step in range(3000):
        if step % 50 == 0:
            world.clients[0].send(Command(f"s{step}", "session.start" if step % 1000 < 850 else "session.end"))
        world.step()
    result = audited(export(world.truth, public=False, store=world.store))
    world.finish()
    assert_clean(result)


def test_a_blow_that_fells_the_only_one_who_saw_the_attacker_still_shows_its_faces():
    play = Play()
    play.do("map.set", width=20, height=20, fog=True)
    play.character("ann", owners=[play.join()], at=[5, 5], body_points=2)
    play.character("thug", npc=True, at=[6, 5])
    do(with_real_dice(play), "session.start")
    do(play, "attack", attacker="thug", target="ann", weapon="brawling", pulled=True, faces=[4, 4, 6, 6, 4])
    (blow,) = play.log("damage", "spectator")
    assert play["thug"].unseen
    assert blow["faces"]
    do(play, "session.end")
    assert audited(export(play.table, public=False)).faults == []


def test_draws_tell_no_seat_more_than_its_log_does(game):
    """A secret draw reaches only the GM, and leaves no trace in the public positions."""
    for change in changes(game.table):
        for seat in ("spectator", *(seat for seats, _ in change.private for seat in seats if seat != "gm")):
            update = decoded(change.update_for(seat)) or {}
            assert not update.keys() & {"secret_draw", "secret_draws"}
            assert "secret_seed" not in update.get("seal", ())
            assert "draw" not in update or update["log"] or update["patch"]
            for draw in update.get("draws", ()):
                assert draw.get("source") != "secret"
                assert "entry" in draw or draw["purpose"] in ("knock-out", "fuse", "discarded")
                assert "entry" not in draw or "faces" in update["log"][draw["entry"]]


def test_every_seat_reads_all_that_spectators_do(game):
    """The page relies on it, to check the public record against what its own seat saw."""
    for change in changes(game.table):
        public = [entry["text"] for entry in change.log_for("spectator")]
        for seats, _ in change.private:
            seen = [each for each in change.log_for(seats[0]) if "seen_as" in each or not each.get("private")]
            assert [each.get("seen_as", each["text"]) for each in seen] == public


def paths(value, path=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, key)
        yield from paths(item, (*path, key))


def mutants(update, path):
    """The update with the value at this path changed, with it removed, and with something added beside it."""
    for how in ("change", "remove", "add"):
        parent = mutant = copy.deepcopy(update)
        for key in path[:-1]:
            parent = parent[key]
        value = parent[path[-1]]
        if how == "remove":
            del parent[path[-1]]
        elif how == "add":
            parent.append(value) if isinstance(parent, list) else parent.update(extra=value)
        elif isinstance(value, bool | dict | list | None):
            parent[path[-1]] = not value
        else:
            parent[path[-1]] = value + (1 if isinstance(value, int | float) else "0")
        yield mutant


@pytest.mark.parametrize("seed", range(10 if LONG else 1))
def test_any_edit_to_any_field_of_any_public_update_fails_against_the_closing_hash(seed):
    # Every new op changes what a seed plays, so it takes the first game whose session is long enough.
    for game in range(seed * 20, seed * 20 + 20):
        header, *updates, _ = export(random_game(game, 30, modules=True).table, public=True)
        closing = audited([header, *updates, {"type": "end", "updates": len(updates)}]).closings[0]
        session = [each for each in updates if closing.first <= each["seq"] <= closing.last]
        fields = [(index, path) for index, update in enumerate(session) for path in paths(update)]
        if len(fields) > 300:
            break

    def passes(updates):
        try:
            result = audited([header, *updates, {"type": "end", "updates": len(updates)}])
        except Invalid:
            return False
        return closing.hash in {each.hash for each in result.closings}

    assert passes(session)
    assert len(fields) > 300
    for index, path in fields if LONG else random.Random(seed).sample(fields, 250):
        for mutant in mutants(session[index], path):
            assert not passes([*session[:index], mutant, *session[index + 1 :]]), (index, path)
    for index in range(len(session) - 1):
        before, (first, second), after = session[:index], session[index : index + 2], session[index + 2 :]
        for between in ([second], [second, first], [first, first, second]):
            assert not passes([*before, *between, *after]), index
