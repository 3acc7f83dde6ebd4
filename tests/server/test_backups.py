import asyncio
import json
import shutil
import time
import tracemalloc
from contextlib import closing, redirect_stdout
from itertools import count
from pathlib import Path

import pytest

from d6table_protocol.codec import encode
from d6table_rules.model.records import Prompt
from d6table_server.cli import tables
from d6table_server.cli.common import table_named
from d6table_server.stores import Append
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table import history, replica
from d6table_server.table.history import Change
from d6table_server.table.unfinished_imports import ABANDONED_SECONDS, remove_abandoned
from support.formats import holds
from support.play import Play
from support.server import Server, cli
from support.wire import Switchboard

FIXTURES = Path(__file__).parent / "format-1"
WAITING = json.loads((FIXTURES / "waiting.json").read_text())
"""What the GM saw in 0.2.0 at each table of `waiting.sqlite`. Each has a prompt open, and `squad` has petitions too."""


async def played(server):
    """The starter table, with some history of each kind."""
    keys = server.keys()
    async with Switchboard(server.port) as board:
        gm, ana = (
            await board.join(keys["gm_key"]),
            await board.join(keys["invite_key"], name="Anaïs ☃\u2028x", claim="c"),
        )
        await ana.do("character.take", character="kestrel")
        await ana.do("chat", text="a whisper\u2028in two lines", to=["gm"])
        await gm.do("content.load", toml='[weapons.handgun]\ndamage = "6D"')
        await gm.do("combat.start", combatants=["kestrel", "leader", "lookout"])
        await gm.do("override", target="combat", field="turn", value="leader")
        await gm.do("attack", attacker="leader", target="kestrel", weapon="sword", distance=1.5)
        for _ in range(230):
            await gm.do("roll", dice=3, visibility="gm")
        await gm.attempt("damage", {"target": "anvil", "amount": 40}, id="last")
        return keys, gm, await ana.settle()


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    with Server(folder := tmp_path_factory.mktemp("backup"), "--rate-limit", "0") as server:
        keys, gm, ana = asyncio.run(played(server))
        (file := folder / "table.jsonl").write_text(
            cli("table", "export", "ESWAT raid", "--store", server.store).stdout
        )
    return file, keys, gm, ana


async def test_an_export_comes_back_whole_in_either_store_with_new_keys(backup, tmp_path, address):
    file, old_keys, old_gm, old_ana = backup
    assert not any(key.rpartition(".")[2] in file.read_text() for name, key in old_keys.items() if name != "table")
    assert '"claim":"' not in file.read_text()
    keys = json.loads(cli("table", "import", file, "--json", "--store", address).stdout)
    assert keys.keys() == old_keys.keys()

    with Server(tmp_path, store=address) as server:
        assert cli("table", "export", "ESWAT raid", "--store", address).stdout == file.read_text()
        async with Switchboard(server.port) as board:
            gm = await board.join(keys["gm_key"], resuming=old_gm)
            ana = await board.join((await gm.ask("links"))["keys"][old_ana.welcome["seat"]])
            assert (gm.welcome["state"], ana.state) == (old_gm.state, old_ana.state)
            with pytest.raises(AssertionError, match="forbidden"):
                await board.join(old_keys["gm_key"])

            text, args = "", {}
            while args is not None:
                piece = await gm.ask("export", **args)
                text, args = text + piece["text"], piece["next"]
            assert text == file.read_text()
            assert (await gm.attempt("damage", {"target": "anvil", "amount": 40}, id="last"))["seq"] == old_gm.seq
            await gm.do("undo")
            assert gm.state["characters"]["anvil"]["wound_state"] == "unhurt"


def test_a_file_saved_again_by_a_windows_editor_imports(backup, tmp_path):
    (saved := tmp_path / "saved.txt").write_bytes(b"\xef\xbb\xbf" + backup[0].read_bytes().replace(b"\n", b" \r\n\r\n"))
    cli("table", "import", saved, "--name", "Again", "--store", tmp_path / "s.db")
    again = cli("table", "export", "Again", "--store", tmp_path / "s.db").stdout
    assert again.replace("Again", "ESWAT raid", 1) == backup[0].read_text()


def staged(store):
    """The rows or keys that hold any table's log."""
    return store._redis.keys("*:log") if store.shared else store._db.execute("SELECT * FROM log").fetchall()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        pytest.param(lambda data: b"", "not a d6table export", id="empty"),
        pytest.param(lambda data: data[:-9], "Line", id="cut in a line"),
        pytest.param(lambda data: b"\n".join(data.split(b"\n")[:-2]), "cut short", id="cut between lines"),
        pytest.param(lambda data: b"\n".join(data.split(b"\n")[:9]), "records are missing", id="cut in the records"),
        pytest.param(lambda data: data + data, "more after", id="twice over"),
        pytest.param(lambda data: data.replace(b'"format":2', b'"format":3,"novelty":1'), "newer", id="newer"),
        pytest.param(lambda data: data.replace(b'"armor":"leather"', b'"armor":"mithril"'), "mithril", id="edited"),
        pytest.param(lambda data: data.decode().encode("utf-16"), "UTF-8", id="UTF-16"),
    ],
)
def test_a_spoilt_file_names_its_fault_and_imports_nothing(backup, tmp_path, address, store, spoil, cause):
    (file := tmp_path / "spoilt").write_bytes(spoil(backup[0].read_bytes()))
    refused = cli("table", "import", file, "--store", address, check=False)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in refused.stderr
    left = staged(store)
    assert (store.names(), left) == ({}, [])


def test_what_a_killed_import_stored_is_removed_a_day_later_and_a_finished_one_is_kept(
    backup, store, d6table, monkeypatch
):
    def killed(*_):
        raise SystemExit(9)

    assert d6table("table", "import", backup[0]).status == 0
    export, one = d6table("table", "export", "ESWAT raid").out, len(staged(store))
    with monkeypatch.context() as patch:
        for method in ("create", "delete"):
            patch.setattr(type(store), method, killed)
        assert d6table("table", "import", backup[0], "--name", "Killed").status == 9
    remove_abandoned(store)
    assert len(staged(store)) == 2 * one

    tomorrow = time.time() + ABANDONED_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert d6table("table", "import", backup[0], "--name", "Later").status == 0
    assert (len(staged(store)), d6table("table", "export", "ESWAT raid").out) == (2 * one, export)
    assert d6table("table", "check").status == 0


def test_an_import_that_may_have_been_taken_for_abandoned_makes_no_table(backup, store, d6table, monkeypatch):
    days = count(0, ABANDONED_SECONDS)
    monkeypatch.setattr(time, "time", lambda: next(days))
    assert "nothing was imported" in d6table("table", "import", backup[0]).err
    assert (store.names(), staged(store)) == ({}, [])


def test_a_character_moves_between_tables(backup, tmp_path):
    store = "--store", tmp_path / "s.db"
    cli("table", "import", backup[0], *store)
    cli("table", "create", "Other", *store)
    anvil = cli("character", "export", "ESWAT raid", "ANVIL", *store).stdout
    (file := tmp_path / "anvil.json").write_text("\ufeff" + anvil, newline="\r\n")

    id = cli("character", "import", "Other", file, *store).stdout.split()[-1].rstrip(".")

    assert cli("character", "export", "Other", id, *store).stdout.replace(id, "anvil") == anvil
    file.write_text(anvil.replace("cyborg-rifle", "ray-gun"))
    assert "no weapon 'ray-gun'" in cli("character", "import", "Other", file, *store, check=False).stderr


@pytest.mark.parametrize("kind", ["store", "export"])
async def test_what_format_1_wrote_still_opens_whole(tmp_path, kind):
    server = Server(tmp_path)
    if kind == "store":
        shutil.copy(FIXTURES / "store.sqlite", server.store)
    else:
        cli("table", "import", FIXTURES / "export.jsonl", "--store", server.store)
    cli("character", "import", "ESWAT raid", FIXTURES / "character.json", "--store", server.store)

    with server:
        async with Switchboard(server.port) as board:
            gm, then = await board.join(server.keys()["gm_key"]), json.loads((FIXTURES / "seen.json").read_text())
            assert holds(gm.state, then["state"])
            assert [entry["text"] for entry in gm.log[:-1]][-len(then["log"]) :] == then["log"]
            for _ in range(2):
                await gm.do("undo")
            await gm.do("prompt.skip", prompt=next(iter(gm.state["prompts"])))


def left_waiting(tmp_path, name):
    play = Play()
    with closing(SqliteStore(Path(shutil.copy(FIXTURES / "waiting.sqlite", tmp_path)))) as store:
        play.table, play.table.chance = table_named(store, name), play.table.chance
    play.ids, play.table.chance.ids = (f"new{id}" for id in play.ids), iter(range(1000, 2000))
    return play


@pytest.mark.parametrize("name", WAITING)
def test_a_table_left_waiting_in_format_1_opens_unchanged_and_takes_every_answer(tmp_path, name):
    assert holds(left_waiting(tmp_path, name).state(), WAITING[name])
    assert WAITING[name]["prompts"]
    for id, prompt in WAITING[name]["prompts"].items():
        for choice in (None, *prompt["choices"]):
            play = left_waiting(tmp_path, name)
            (owner,) = play[prompt["character"]].owners
            if choice:
                play.do("prompt.answer", by=owner, prompt=id, choice=choice["id"])
            else:
                play.do("prompt.skip", prompt=id)
            assert not play.table.state.get(Prompt, id)


def test_petitions_conditions_and_encounters_from_format_1_play_on(tmp_path):
    play = left_waiting(tmp_path, "squad")
    petitions = WAITING["squad"]["modules"]["petitions"]
    assert len(petitions) == 2
    for petition in petitions:
        play.do("petition.approve", petition=petition)
        play.do("undo")
        play.do("petition.decline", petition=petition)
    for id in play.state()["characters"]:
        play.ask("sheet", character=id)
    assert play[play.do("encounter.deploy", encounter="ambush")["ids"]["sniper"]].hidden
    assert "afraid" in play["kim"].conditions
    assert "dazzled" in play["thug"].conditions

    play.do("combat.end")
    play.do("clock.advance", minutes=2)

    assert (play["kim"].conditions, play["thug"].conditions) == ({}, {})


def test_blobs_travel_in_an_export_and_none_can_be_left_out_or_altered(store, d6table, tmp_path):
    d6table("table", "create", "Maps")
    store.put_blobs(store.names()["Maps"], tiles := [bytes([number]) * 50_000 for number in range(3)])
    lines, file = d6table("table", "export", "Maps").out.splitlines(keepends=True), tmp_path / "maps.jsonl"
    altered = [line.replace("AQEB", "AQEC", 1) for line in lines]
    for spoilt in (lines[:-1], lines[:-3], lines[:-2] + lines[-1:], altered):
        file.write_text("".join(spoilt))
        assert "a picture or an encounter" in d6table("table", "import", file, "--name", "Copy").err

    file.write_text("".join(lines))
    d6table("table", "import", file, "--name", "Copy")
    assert sorted(store.blob(store.names()["Copy"], id) for id in store.blobs(store.names()["Copy"])) == tiles


@pytest.mark.parametrize("address", ["sqlite"], indirect=True)
def test_an_export_and_an_import_hold_little_of_a_large_table_at_once(store, d6table, address, tmp_path, monkeypatch):
    d6table("table", "create", "Large")
    table = table_named(store, "Large")
    store.put_blobs(table.listing.id, [number.to_bytes() * 100_000 for number in range(100)])
    for number in range(100):
        change = Change(number + 1, 0.0, "gm", None, "x" * 100_000, b"", [], b"", [], False, "passes", 0, (0, 0))
        table.remember(change, encode(change))
        table.confirm(*store.append([Append(table.listing, table.head, table.unstored_bytes(), table.snapshot())]))
    monkeypatch.setattr(history, "KEPT_BYTES", 0)
    monkeypatch.setattr(replica, "KEPT_BYTES", 0)

    tracemalloc.start()
    try:
        with (file := tmp_path / "large.jsonl").open("w") as out, redirect_stdout(out):
            tables.export("Large", str(address))
        tables.import_table(file, "Copy", str(address))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (file.stat().st_size > 20e6, peak < 4e6, table_named(store, "Copy").seq) == (True, True, 100)
