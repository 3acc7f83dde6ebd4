"""Encounters on a real store: loaded when wanted, and whole after a restart, an export and on another node."""

import random

import pytest

from d6table_protocol.patches import apply
from d6table_rules.engine import revisions
from d6table_rules.engine.shelf import Shelf
from d6table_rules.model.records import Encounter
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import Refusal
from d6table_server.net.serve import Settings, serving
from d6table_server.stores import blob_id
from d6table_server.table import unused_blobs
from d6table_server.table.table import Table
from support.play import Play
from support.server import cli
from support.wire import Switchboard

on_sqlite = pytest.mark.parametrize("address", ["sqlite"], indirect=True)


async def prepare(gm, squads=1):
    await gm.do("encounter.save", id="docks", name="Docks")
    for number in range(squads):
        await gm.do("squad.create", encounter="docks", id=f"s{number}", name="Guard", template="soldier", count=50)
    await gm.do("override", encounter="docks", target="s0-1", field="money", value=7)


def loaded(store, id):
    play, table = Play(), Table.load(store, id)
    play.table, table.chance = table, play.table.chance
    return play


def stored_bytes(store, table):
    blobs = sum(each.size for each in store.blobs(table).values())
    return blobs + sum(map(len, store.changes(table, 1, 1_000)))


@on_sqlite
async def test_an_edit_costs_its_own_size_and_opening_the_table_reads_no_encounter(live, store, monkeypatch):
    await prepare(live.gm, squads=4)
    before, revision = stored_bytes(store, live.id), live.gm.state["encounters"]["docks"]["revision"]
    live.gm.heard.clear()

    for money in range(40):
        await live.gm.do("override", encounter="docks", target="s2-9", field="money", value=money)
    view = await live.gm.ask("encounter.view", encounter="docks", since=revision)

    assert view["patch"] == {"characters": {"s2-9": {"money": 39}}}
    assert stored_bytes(store, live.id) - before < 40 * 1_200
    assert len(live.gm.heard) < 40 * 500
    monkeypatch.setattr(type(store), "blob", None)
    assert len(Table.load(store, live.id).snapshot()) < 5_000


@pytest.mark.parametrize("address", ["redis"], indirect=True)
async def test_two_nodes_edit_undo_and_stage_one_encounter(live, reopen):
    await prepare(live.gm)
    with reopen() as store:
        async with serving(store, Settings(rate=0)) as port, Switchboard(port) as board:
            other = await board.join(live.gm_key)
            await other.do("override", encounter="docks", target="s0-2", field="money", value=8)
            await live.gm.do("remove", encounter="docks", target="s0-1")
            await other.do("undo")
            await live.gm.do("encounter.stage", encounter="docks")

    assert [live.gm.state["characters"][id]["money"] for id in ("s0-1", "s0-2")] == [7, 8]


@on_sqlite
async def test_an_export_restores_an_encounter_and_the_undo_of_its_edits(live, store, address, tmp_path):
    await prepare(live.gm)
    file = tmp_path / "table.jsonl"
    file.write_text(cli("table", "export", "test", "--store", str(address)).stdout)
    cli("table", "import", str(file), "--name", "again", "--store", str(address))
    play = loaded(store, store.names()["again"])

    def money():
        return play.ask("encounter.view", encounter="docks")["state"]["characters"]["s0-1"]["money"]

    assert money() == 7
    play.do("undo")
    assert money() == play.ask("encounter.view", encounter="docks")["state"]["characters"]["s0-2"]["money"]


@on_sqlite
async def test_what_is_rolled_backstage_takes_secret_dice_and_the_session_verifies(live, address, tmp_path):
    await live.gm.do("session.start")
    watcher = await live.join(live.spectator_key)
    await prepare(live.gm)
    await live.gm.do("roll", encounter="docks", dice="4D")
    assert (await watcher.settle()).seq == watcher.welcome["seq"]
    await live.gm.do("session.end")

    (file := tmp_path / "table.jsonl").write_text(cli("table", "export", "test", "--store", str(address)).stdout)
    assert cli("verify", str(file), check=False).returncode == 0


@on_sqlite
async def test_clearing_unused_blobs_spares_an_encounter_and_its_picture(live, store, monkeypatch):
    store.put_blobs(live.id, [b"tile", b"unused"])
    picture = {"hash": "p", "width": 9, "height": 9, "tiles": {"0,0": blob_id(b"tile")}}
    records = {"map": [{"width": 9, "height": 9, "picture": picture}]}
    await live.gm.do("encounter.import", id="docks", file={"d6table_encounter": 1, "name": "Docks", "records": records})
    await live.gm.do("wall.add", encounter="docks", points=[[1, 1], [2, 2]])
    monkeypatch.setattr(unused_blobs, "GRACE_SECONDS", 0)

    assert unused_blobs.remove_unused_blobs(store, live.id) == len(b"unused")


@on_sqlite
async def test_contents_that_the_store_has_lost_are_named_and_can_be_discarded(live, store):
    await prepare(live.gm)
    store.drop_blobs(live.id, list(store.blobs(live.id)), 2**40)
    play = loaded(store, live.id)

    with pytest.raises(Refusal, match="missing from the store"):
        play.do("encounter.stage", encounter="docks")
    play.do("encounter.remove", encounter="docks")


@pytest.mark.parametrize("seed", range(3))
def test_patches_and_a_cold_read_agree_with_the_scene_over_any_edits(seed, monkeypatch):
    monkeypatch.setattr(revisions, "FEWEST_LAYERS", 4)
    choose, play = random.Random(seed), Play()
    play.do("encounter.save", id="docks", name="Docks")
    play.do("map.set", encounter="docks", width=30, height=30)
    play.do("session.start")  # Undo stops here.
    held = play.ask("encounter.view", encounter="docks")
    for _ in range(80):
        id, point = f"n{choose.randrange(6)}", [choose.randrange(30), choose.randrange(30)]
        op, args = choose.choice(
            [
                ("character.create", {"id": id, "name": id, "npc": True}),
                ("remove", {"target": id}),
                ("move", {"thing": id, "to": point}),
                ("wall.add", {"id": f"w{id}", "points": [point, [15.5, 15.5]]}),
                ("wall.remove", {"wall": f"w{id}"}),
                ("undo", {"encounter": None}),
            ]
        )
        try:
            play.do(op, **{"encounter": "docks"} | args)
            now = play.ask("encounter.view", encounter="docks")
        except Refusal:
            continue
        patch = play.ask("encounter.view", encounter="docks", since=held["revision"])["patch"]
        assert apply(held["state"], patch) == now["state"]
        held, cold, shelf = now, Shelf(), play.table.state.shelf
        cold.blobs = shelf.blobs
        encounter = play.table.state.get(Encounter, "docks")
        assert revisions.contents_of(cold, encounter) == revisions.contents_of(shelf, encounter)
    assert play.table.seq > 20


def test_an_encounter_of_format_1_moves_to_the_shelf_whole_when_the_table_is_joined():
    play = Play()
    play.do("landmate.create", id="suit", model="guges")
    play.do("landmate.board", character=play.character("ann"), landmate="suit")
    old = Encounter(id="old", name="Old", characters=(replace(play["ann"], landmate=None),), landmates=(play["suit"],))
    play.table.state.apply([(None, old, {})])
    before = play.ask("encounter.view", encounter="old")["state"]

    play.join()

    assert play.table.state.get(Encounter, "old").characters == ()
    assert play.ask("encounter.view", encounter="old")["state"] == before
    assert before["characters"]["ann"]["landmate"] == "suit"
