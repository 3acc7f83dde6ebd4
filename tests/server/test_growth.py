"""What is stored, kept in memory, sent and queued grows with the job, and no faster."""

import asyncio
import json
import random

import msgpack
import pytest

from d6table_server.runtime import background_queries
from d6table_server.stores import Append
from d6table_server.table import history
from d6table_server.table.commands import chat, exporting
from d6table_server.table.history import read_change
from d6table_server.table.importing import Importer
from d6table_server.table.shared_updates import packed, unpacked
from d6table_server.table.table import Table
from support.play import Play

LONG_LINE = "é" * 4000
on_sqlite = pytest.mark.parametrize("address", ["sqlite"], indirect=True)


def a_month_with(players):
    """The stored change, at a table of wounded NPCs and wounded players."""
    play = Play()
    for number in range(30):
        play.character(f"pc{number}", owners=[play.join(f"Player {number}")] if number < players else [])
        play.character(f"npc{number}", npc=True)
        for id in (f"pc{number}", f"npc{number}"):
            play.set(id, body_points=12)
    play.do("clock.advance", days=30)
    return play.table.history.changes[-1]


def test_what_several_seats_see_is_stored_once():
    alone, together = a_month_with(1), a_month_with(30)
    change = read_change(together)
    assert len({change.update_for(seat) for seats, _ in change.private for seat in seats}) == 31
    assert len(together) < 1.25 * len(alone)


@pytest.mark.parametrize("seed", range(20))
def test_each_seat_gets_back_exactly_its_own_update(seed):
    chance = random.Random(seed)
    entries = [{"text": chance.choice("abc") * chance.choice([0, 1, 300])} for _ in range(40)]
    things = {f"t{number}": {"a": chance.randrange(3), "b": entry} for number, entry in enumerate(entries)}

    def update():
        share = chance.choice([0, 0.5, 0.95, 1])
        patch = {"things": {id: each for id, each in things.items() if chance.random() < share}}
        log = [each for each in entries if chance.random() < share]
        return msgpack.packb({"type": "update", "seq": 1, "patch": patch, "log": log}) if share else b""

    public, private = update(), [([f"seat{number}"], update()) for number in range(12)]
    groups, shared = packed(public, private)
    assert [(seats, unpacked(ranges, public, shared)) for seats, ranges in groups] == private


@on_sqlite
def test_history_in_memory_is_bounded_and_undo_reaches_past_it(store, monkeypatch):
    monkeypatch.setattr(history, "KEPT_BYTES", 100_000)
    play = Play()
    store.create([(play.table.listing, 0, play.table.snapshot())])
    play.do("character.create", id="ana", name="Ana")
    for _ in range(50):
        play.do("chat", text=LONG_LINE)
    store.append([Append(play.table.listing, play.table.head, play.table.unstored_bytes())])
    dice, play.table = play.table.chance, Table.load(store, play.table.listing.id)
    play.table.chance = dice
    assert 50_000 < play.table.history.size == sum(map(len, play.table.history.changes)) <= 100_000
    play.do("undo")
    assert play["ana"] is None


async def talk(live, lines):
    for number in range(lines):
        await live.gm.send(type="command", id=f"line{number}", op="chat", args={"text": f"{number} {LONG_LINE[9:]}"})
    for _ in range(lines):
        await live.gm.reply()


@on_sqlite
async def test_resumes_welcomes_and_pages_are_bounded_in_bytes_and_miss_nothing(live):
    early = await live.join(live.spectator_key)
    early.socket.transport.abort()
    await talk(live, 150)
    late = await live.join(live.spectator_key, resuming=early)
    assert "missed" not in late.welcome
    assert len(late.heard) < 1.1 * history.RECENT_BYTES
    log, before = late.log, late.log[0]["seq"]
    while before:
        page = await late.ask("history", before=before)
        assert len(msgpack.packb(page)) < chat.BYTES_A_PAGE
        log, before = page["log"] + log, page["before"]
    assert log == live.gm.log


async def fetched(gm, between=None):
    pieces, args = [], {}
    while args is not None:
        answer = await gm.ask("export", **args)
        pieces.append(answer["text"])
        args = answer["next"]
        if between:
            await between()
    return pieces


@on_sqlite
async def test_an_export_in_small_pages_is_the_same_though_play_goes_on(live, store, monkeypatch):
    gm = live.gm
    for number in range(3):
        seat = (await live.join(live.invite_key, name=f"P{number}")).welcome["seat"]
        await gm.do("character.create", id=f"pc{number}", name="Ünï", owners=[seat])
        await gm.do("override", target=f"pc{number}", field="body_points", value=9)
    await gm.do("override", target="pc0", field="notes", value="語" * 3000)
    await gm.do("clock.advance", days=30)
    store.put_blobs(live.id, [bytes(5000), b"small"])
    whole = "".join(await fetched(gm))
    monkeypatch.setattr(exporting, "PAGE_BYTES", 1000)
    pieces = await fetched(gm, lambda: gm.do("cover.create", model="metal-door"))
    assert max(len(piece.encode()) for piece in pieces) <= 1000
    assert "".join(pieces) == whole
    lines = whole.splitlines()
    assert [json.loads(line)["type"] for line in lines[-3:]] == ["change", "blob", "blob"]
    assert len(Importer(lines).state.maps) > 1


async def ask_at_once(wire, count):
    for number in range(count):
        await wire.send(type="query", id=f"many{number}", op="dice.record", args={"before": 10**6})


@on_sqlite
async def test_background_queries_are_bounded_take_turns_and_go_with_their_connection(live, monkeypatch):
    answered, held = [], asyncio.Event()
    add = background_queries.BackgroundQueries.add
    loop = asyncio.get_running_loop()

    def add_and_note(self, query, member, id):
        def noted(store):
            asyncio.run_coroutine_threadsafe(held.wait(), loop).result(30)
            answered.append(id)
            return query(store)

        add(self, noted, member, id)

    monkeypatch.setattr(background_queries.BackgroundQueries, "add", add_and_note)
    leaver, stayer = await live.join(live.spectator_key), await live.join(live.spectator_key)
    await ask_at_once(leaver, background_queries.MOST_WAITING + 2)
    assert (await leaver.reply())["code"] == "rate-limited"
    await leaver.socket.close()
    await ask_at_once(stayer, 10)
    await stayer.settle()
    await live.gm.send(type="query", id="one", op="history", args={"before": 9})
    await live.gm.settle()
    held.set()
    assert [(await stayer.reply())["id"] for _ in range(10)] == [f"many{number}" for number in range(10)]
    assert answered.index("one") == 2
    assert len(answered) == 12
