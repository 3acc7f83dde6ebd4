"""Rehearsals on a real server and at the command line, with real worker processes."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from d6table_rules.model.records import Encounter
from d6table_server.net import rehearsals
from d6table_server.rehearsals.limits import MOST_FIGHTS
from d6table_server.rehearsals.workers import WORKER
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.starter import NAME, create_starter
from d6table_server.table.table import Table
from support.programs import until
from support.server import Server
from support.wire import Switchboard

DUEL = [
    ("character.create", {"id": "hero", "name": "Hero", "template": "cop"}),
    ("character.create", {"id": "thug", "name": "Thug\x1b[2J", "template": "terrorist", "npc": True}),
]
WITH_WORKERS = pytest.mark.skipif(sys.platform != "linux", reason="It finds the workers in /proc.")


@pytest.fixture
def address(tmp_path):
    return tmp_path / "store.db"


@pytest.fixture
async def board(live):
    for op, args in DUEL:
        await live.gm.do(op, **args)
    async with Switchboard(live.port) as board:
        board.url = board.url.replace("/ws", rehearsals.PATH)
        yield board


async def ask(board, key, **request):
    wire = await board.open(max_queue=None)
    await wire.send(type="hello", version=1, key=key)
    await wire.send(type="rehearse", **request)
    return wire


async def first(wire, kind, **fields):
    while True:
        message = await wire.receive()
        if message["type"] == kind and fields.items() <= message.items():
            return message
        assert message["type"] != "refused", message


def is_worker(pid):
    try:
        return WORKER in Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return False


def workers_of(pid):
    children = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [int(child) for some in children for child in some if is_worker(child)]


async def gone(pids):
    await until(lambda: not any(map(is_worker, pids)))


async def test_it_fills_in_and_touches_neither_the_table_nor_its_dice(live, board, store):
    await live.gm.do("session.start")
    before = (await live.gm.settle()).seq, store.blobs(live.id)
    wire = await ask(board, live.gm_key, fights=12, seed=7, cast={"thug": 2})
    begun = await first(wire, "begun")
    assert (begun["seed"], [each["count"] for each in begun["cast"]]) == (7, [1, 2, 1])
    assert "attacks" in str((await first(wire, "sample"))["lines"])
    assert (await first(wire, "report", last=False))["report"]["fights"] < 12
    assert (await first(wire, "report", last=True))["report"]["fights"] == 12
    assert await wire.closed() == 1000
    assert ((await live.gm.settle()).seq, store.blobs(live.id)) == before
    await live.gm.send(type="command", id="roll", op="roll", args={"character": "hero", "skill": "dodge"})
    assert (await first(live.gm, "update"))["draw"][0] == 0


async def test_only_the_gm_may(live, board):
    player = await live.join(live.invite_key, name="Mina")
    for key in (player.welcome["key"], live.invite_key, live.spectator_key, live.gm_key + "x"):
        wire = await board.open()
        await wire.send(type="hello", version=1, key=key)
        assert (await wire.receive())["code"] == "forbidden"


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"fights": MOST_FIGHTS + 1}, "fights"),
        ({"fights": 0}, "fights"),
        ({"cast": {"thug": 11}}, "cast"),
        ({"cast": {"thug": 0}}, "no foe"),
        ({"encounter": "nowhere"}, "no encounter"),
    ],
)
async def test_a_bad_request_is_refused_with_its_cause(live, board, request_, cause):
    assert cause in (await (await ask(board, live.gm_key, **request_)).receive())["message"]


@WITH_WORKERS
async def test_a_newer_one_takes_over_and_closing_cancels(live, board):
    assert workers_of(os.getpid()) == []
    older = await ask(board, live.gm_key, fights=MOST_FIGHTS)
    await first(older, "report")
    pids = workers_of(os.getpid())
    assert len(pids) == os.cpu_count()
    assert min(os.getpriority(os.PRIO_PROCESS, pid) for pid in pids) >= 10
    newer = await ask(board, live.gm_key, fights=MOST_FIGHTS)
    assert (await first(older, "refused"))["code"] == "stale"
    await gone(pids)
    await first(newer, "begun")
    await live.gm.do("roll", character="hero", skill="dodge")
    newer.socket.transport.abort()
    await live.gm.settle()
    await gone(workers_of(os.getpid()))


@WITH_WORKERS
async def test_a_dead_worker_is_reported(live, board):
    wire = await ask(board, live.gm_key, fights=MOST_FIGHTS)
    await first(wire, "begun")
    pids = await until(lambda: workers_of(os.getpid()))
    os.kill(pids[0], signal.SIGKILL)
    assert (await first(wire, "refused"))["code"] == "unavailable"
    await gone(pids)


@pytest.fixture
def one_short_one_at_once(monkeypatch):
    monkeypatch.setattr(rehearsals, "MOST_AT_ONCE", 1)
    return lambda: monkeypatch.setattr(rehearsals, "MOST_SECONDS", 0)


async def test_tables_wait_their_turn_and_time_runs_out(one_short_one_at_once, live, board, store, d6table):
    create_starter(store, DUEL)
    other_key = json.loads(d6table("table", "links", NAME, "--json").out)["gm_key"]
    running = await ask(board, live.gm_key, fights=MOST_FIGHTS)
    await first(running, "begun")
    waiting = await ask(board, other_key, fights=MOST_FIGHTS)
    assert (await waiting.receive())["type"] == "waiting"
    one_short_one_at_once()
    running.socket.transport.abort()
    await first(waiting, "begun")
    assert "Not one fight could be played in 0 seconds" in (await first(waiting, "refused"))["message"]


@WITH_WORKERS
async def test_workers_end_when_the_server_is_killed(tmp_path, address):
    with closing(SqliteStore(address)) as store:
        create_starter(store, DUEL)
    with Server(tmp_path) as server:
        async with Switchboard(server.port) as board:
            board.url = board.url.replace("/ws", rehearsals.PATH)
            await first(await ask(board, server.keys()["gm_key"], fights=MOST_FIGHTS), "report")
            pids = workers_of(server.process.pid)
            assert pids
            server.stop()
            await gone(pids)


def test_a_seed_repeats_exactly_with_any_number_of_workers(store, d6table):
    create_starter(store)
    one, two = (d6table("rehearse", NAME, "--fights", 5, "--seed", 3, "--json", "--workers", n) for n in (1, 2))
    assert (one.status, one.err, one.out) == (0, "", two.out)
    report = json.loads(one.out)
    assert (report["fights"], report["seed"], list(report["wins"])) == (5, 3, ["friend", "foe", "draw"])
    assert sum(report["wins"].values()) == pytest.approx(1)
    assert report["rounds"] >= 1
    assert 0 <= report["characters"]["kestrel"]["dead"] <= report["characters"]["kestrel"]["down"] <= 1


def test_the_chart_shows_before_and_after(store, d6table):
    create_starter(store, DUEL)
    out = d6table("rehearse", NAME, "--fights", 6, "--cast", "thug=3", "--sample").out
    for words in ("Round 1", "6 fights, seed", "Friends win", "###", "was ", "Real players fight differently"):
        assert words in out
    assert "\x1b" not in out


def test_people_and_scenes_go_by_the_names_that_the_gm_sees(store, d6table):
    create_starter(store)
    scene = Table.load(store, store.names()[NAME]).state.maps[Encounter]["dock"].name
    assert d6table("rehearse", NAME, "--fights", 1, "--encounter", scene.upper()).err == ""
    report = json.loads(d6table("rehearse", NAME, "--fights", 1, "--cast", "sniper=0", "--json").out)
    assert report["before"]["characters"].keys() - report["characters"].keys() == {"lookout"}
    assert "Did you mean 'Sniper'?" in d6table("rehearse", NAME, "--cast", "snipper=0").err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--encounter", "nowhere"], "no encounter"),
        (["--cast", "thug"], "--cast takes"),
        (["--fights", MOST_FIGHTS + 1], "--fights"),
    ],
)
def test_the_command_names_what_is_wrong(store, d6table, args, cause):
    create_starter(store, DUEL)
    done = d6table("rehearse", NAME, *args)
    assert (done.status, done.out, cause in done.err) == (2, "", True)


def test_other_commands_do_not_load_it():
    code = "import sys, d6table_server.cli; print([each for each in sys.modules if 'tactics' in each])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
